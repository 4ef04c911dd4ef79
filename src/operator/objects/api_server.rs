//! Objects in a cluster.

use async_trait::async_trait;
use kube::Api;
use kube::api::{DeleteParams, DynamicObject, ListParams, Patch, PostParams, Preconditions};
use serde_json::{Value, json};

use super::{Place, Store, Write};
use crate::operator::requests::{Error, absent_as_none, once, patiently};
use crate::operator::writes::params;

const PAGE_SIZE: u32 = 200;

pub struct ApiServer(pub kube::Client);

impl ApiServer {
    fn api(&self, place: &Place) -> Api<DynamicObject> {
        match &*place.namespace {
            "" => Api::all_with(self.0.clone(), &place.kind),
            namespace => Api::namespaced_with(self.0.clone(), namespace, &place.kind),
        }
    }
}

#[async_trait]
impl Store for ApiServer {
    async fn get(&self, place: &Place) -> Result<Option<Value>, Error> {
        let api = self.api(place);
        Ok(absent_as_none(patiently(|| api.get(&place.name)).await)?.map(|object| json!(object)))
    }

    async fn list(&self, place: &Place) -> Result<Vec<Value>, Error> {
        let (api, mut page, mut all) = (self.api(place), ListParams::default().limit(PAGE_SIZE), Vec::new());
        loop {
            let list = patiently(|| api.list(&page)).await.map_err(|error| explained(error, place))?;
            all.extend(list.items.iter().map(|object| json!(object)));
            page.continue_token = list.metadata.continue_.filter(|token| !token.is_empty());
            if page.continue_token.is_none() {
                return Ok(all);
            }
        }
    }

    async fn write(&self, place: &Place, write: Write<'_>) -> Result<Option<Value>, Error> {
        let (api, name, params) = (self.api(place), &place.name, params());
        let invalid = |error: serde_json::Error| Error::Other(error.to_string());
        let written = match write {
            Write::Create(object) => {
                let params = PostParams { field_manager: params.field_manager, ..PostParams::default() };
                let object = serde_json::from_value(object.clone()).map_err(invalid)?;
                Some(once(api.create(&params, &object)).await.map_err(|error| explained(error, place))?)
            }
            Write::Patch(patch) => {
                let patch = Patch::Merge(patch);
                absent_as_none(patiently(|| api.patch(name, &params, &patch)).await)?
            }
            Write::Status { uid, status } => {
                let steps = json!([
                    {"op": "test", "path": "/metadata/uid", "value": uid},
                    {"op": "add", "path": "/status", "value": status},
                ]);
                let patch = Patch::<()>::Json(serde_json::from_value(steps).map_err(invalid)?);
                absent_as_none(patiently(|| api.patch_status(name, &params, &patch)).await)?
            }
            Write::Delete { uid } => {
                let params = DeleteParams::default().preconditions(Preconditions { uid, resource_version: None });
                absent_as_none(patiently(|| api.delete(name, &params)).await)?.and(None)
            }
        };
        Ok(written.map(|object| json!(object)))
    }
}

/// The API server's own 404 does not say what is missing.
fn explained(error: Error, place: &Place) -> Error {
    match error.has_code(404) {
        true => Error::NoCrd(format!("{} in {}", place.kind.kind, place.kind.api_version)),
        false => error,
    }
}
