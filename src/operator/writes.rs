//! Writes to one object: its status, annotations and finalizers.

use std::fmt::Debug;

use kube::api::{ObjectMeta, Patch, PatchParams};
use kube::{Api, Resource, ResourceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::requests::{Error, absent_as_none, with_retry};

const MAX_CONFLICTS: usize = 10;

/// Never touches a later object of the same name.
pub struct Writer<K> {
    api: Api<K>,
    name: String,
    uid: Option<String>,
}

pub fn params() -> PatchParams {
    PatchParams { field_manager: Some("rootstock".into()), ..PatchParams::default() }
}

impl<K: Resource + Clone + Debug + DeserializeOwned> Writer<K> {
    pub fn new(api: Api<K>, object: &K) -> Self {
        Self { api, name: object.name_any(), uid: object.uid() }
    }

    /// Makes an empty status if there is none, which `replace_status` needs.
    ///
    /// It carries no fields, since the server ignores a UID in a merge into the status.
    pub async fn ensure_status(&self) -> Result<(), Error> {
        let (params, patch) = (params(), Patch::Merge(json!({"status": {}})));
        with_retry(|| self.api.patch_status(&self.name, &params, &patch)).await.map(drop)
    }

    /// Replaces each field whole, where a merge would keep stale keys. Null removes a field.
    pub async fn replace_status(&self, fields: &Map<String, Value>) -> Result<(), Error> {
        let mut steps = vec![json!({"op": "test", "path": "/metadata/uid", "value": self.uid})];
        for (name, value) in fields {
            let path = format!("/status/{name}");
            steps.push(json!({"op": "add", "path": path, "value": value}));
            // Removing fails on an absent field, hence the add before it.
            steps.extend(value.is_null().then(|| json!({"op": "remove", "path": path})));
        }
        let steps: json_patch::Patch =
            serde_json::from_value(steps.into()).map_err(|error| Error::Other(error.to_string()))?;
        let (params, patch) = (params(), Patch::<()>::Json(steps));
        with_retry(|| self.api.patch_status(&self.name, &params, &patch)).await.map(drop)
    }

    /// The status as it is now. `None` if it cannot be read.
    pub async fn read_status(&self) -> Option<Value>
    where
        K: Serialize,
    {
        Some(json!(with_retry(|| self.api.get(&self.name)).await.ok()?)["status"].take())
    }

    /// Says whether it wrote: it does not if the object has changed since `seen`.
    pub async fn replace_conditions(&self, seen: &K, conditions: &impl Serialize) -> Result<bool, Error> {
        let patch =
            json!({"metadata": {"resourceVersion": seen.resource_version()}, "status": {"conditions": conditions}});
        let (params, patch) = (params(), Patch::Merge(patch));
        match with_retry(|| self.api.patch_status(&self.name, &params, &patch)).await {
            Err(error) if error.has_code(409) || error.has_code(404) => Ok(false),
            result => result.map(|_| true),
        }
    }

    pub async fn add_finalizer(&self, seen: &K, finalizer: &str) -> Result<(), Error> {
        let edit = |meta: &ObjectMeta| {
            let present = meta.finalizers.clone().unwrap_or_default();
            let is_missing = !present.iter().any(|name| name == finalizer);
            is_missing.then(|| json!({"finalizers": ([present, vec![finalizer.into()]].concat())}))
        };
        self.edit(seen, edit).await?.map(drop).ok_or_else(|| Error::Other("the object is gone".into()))
    }

    pub async fn remove_finalizer(&self, seen: &K, finalizer: &str) -> Result<(), Error> {
        let edit = |meta: &ObjectMeta| {
            let (ours, others): (Vec<_>, Vec<_>) =
                meta.finalizers.iter().flatten().partition(|name| *name == finalizer);
            (!ours.is_empty()).then(|| json!({"finalizers": others}))
        };
        self.edit(seen, edit).await.map(drop)
    }

    /// Removes the annotation only while it has this value, so that a newer request survives.
    /// Returns the object as it then is.
    pub async fn remove_annotation(&self, seen: &K, key: &str, value: &str) -> Result<Option<K>, Error> {
        let edit = |meta: &ObjectMeta| {
            (meta.annotations.as_ref()?.get(key)? == value).then(|| json!({"annotations": {key: null}}))
        };
        self.edit(seen, edit).await
    }

    /// Applies `edit`, which is asked again if the object has changed since `seen`.
    pub async fn edit(&self, seen: &K, edit: impl Fn(&ObjectMeta) -> Option<Value>) -> Result<Option<K>, Error> {
        let mut object = seen.clone();
        for _ in 0..MAX_CONFLICTS {
            let Some(mut metadata) = edit(object.meta()) else { return Ok(Some(object)) };
            metadata["resourceVersion"] = object.resource_version().into();
            let (params, patch) = (params(), Patch::Merge(json!({"metadata": metadata})));
            match absent_as_none(with_retry(|| self.api.patch(&self.name, &params, &patch)).await) {
                Err(error) if error.has_code(409) => {}
                result => return result,
            }
            match absent_as_none(with_retry(|| self.api.get(&self.name)).await)? {
                Some(fresh) if fresh.uid() == self.uid => object = fresh,
                _ => return Ok(None),
            }
        }
        Err(Error::Other(format!("{} keeps changing under us", self.name)))
    }
}
