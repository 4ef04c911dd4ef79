//! Objects in a cluster.

use async_trait::async_trait;
use kube::Api;
use kube::api::{DeleteParams, DynamicObject, Patch, PostParams, Preconditions};
use serde_json::{Value, json};

use super::{ObjectKey, Store, Write};
use crate::operator::requests::{Error, absent_as_none, for_each_listed, once, with_retry};
use crate::operator::writes::params;

const PAGE_SIZE: u32 = 200;

pub struct ApiServer(pub kube::Client);

impl ApiServer {
    fn api(&self, key: &ObjectKey) -> Api<DynamicObject> {
        match &*key.namespace {
            "" => Api::all_with(self.0.clone(), &key.kind),
            namespace => Api::namespaced_with(self.0.clone(), namespace, &key.kind),
        }
    }
}

#[async_trait]
impl Store for ApiServer {
    async fn get(&self, key: &ObjectKey) -> Result<Option<Value>, Error> {
        let api = self.api(key);
        Ok(absent_as_none(with_retry(|| api.get(&key.name)).await)?.map(value_of))
    }

    async fn list(&self, key: &ObjectKey) -> Result<Vec<Value>, Error> {
        let (api, mut all) = (&self.api(key), Vec::new());
        let list = |page| async move { api.list(&page).await };
        let listed = for_each_listed(PAGE_SIZE, list, |object| all.push(value_of(object))).await;
        listed.map(|()| all).map_err(|error| explained(error, key))
    }

    async fn write(&self, key: &ObjectKey, write: Write<'_>) -> Result<Option<Value>, Error> {
        let (api, name, params) = (self.api(key), &key.name, params());
        let invalid = |error: serde_json::Error| Error::Other(error.to_string());
        let written = match write {
            Write::Create(object) => {
                let params = PostParams { field_manager: params.field_manager, ..PostParams::default() };
                let object = serde_json::from_value(object.clone()).map_err(invalid)?;
                Some(once(api.create(&params, &object)).await.map_err(|error| explained(error, key))?)
            }
            Write::Patch(patch) => {
                let patch = Patch::Merge(patch);
                absent_as_none(with_retry(|| api.patch(name, &params, &patch)).await)?
            }
            Write::Status { uid, status } => {
                let steps = json!([
                    {"op": "test", "path": "/metadata/uid", "value": uid},
                    {"op": "add", "path": "/status", "value": status},
                ]);
                let patch = Patch::<()>::Json(serde_json::from_value(steps).map_err(invalid)?);
                absent_as_none(with_retry(|| api.patch_status(name, &params, &patch)).await)?
            }
            Write::Delete { uid } => {
                let params = DeleteParams::default().preconditions(Preconditions { uid, resource_version: None });
                absent_as_none(with_retry(|| api.delete(name, &params)).await)?.and(None)
            }
        };
        Ok(written.map(value_of))
    }
}

/// The lists of managed fields take more memory than all the rest of an object. Only who wrote when is of use here.
pub fn without_field_lists(mut object: DynamicObject) -> DynamicObject {
    object.metadata.managed_fields.iter_mut().flatten().for_each(|entry| entry.fields_v1 = None);
    object
}

fn value_of(object: DynamicObject) -> Value {
    json!(without_field_lists(object))
}

/// The API server's own 404 does not say what is missing.
fn explained(error: Error, key: &ObjectKey) -> Error {
    match error.has_code(404) {
        true => Error::NoCrd(format!("{} in {}", key.kind.kind, key.kind.api_version)),
        false => error,
    }
}
