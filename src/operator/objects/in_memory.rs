//! Objects without a cluster, for standalone runs. As on an API server, finalizers hold up a deletion.

use std::collections::BTreeMap;

use async_trait::async_trait;
use k8s_openapi::jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};

use super::{ObjectKey, Store, Write};
use crate::operator::requests::Error;

type Key = (String, String, String);

#[derive(Default)]
pub struct InMemory(Mutex<BTreeMap<Key, Value>>);

impl Clone for InMemory {
    fn clone(&self) -> Self {
        Self(self.objects().clone().into())
    }
}

fn map_key(key: &ObjectKey) -> Key {
    (format!("{}.{}", key.kind.kind, key.kind.group), key.namespace.clone(), key.name.clone())
}

impl InMemory {
    pub fn put(&self, key: &ObjectKey, object: Value) {
        self.objects().insert(map_key(key), object);
    }

    pub fn read(&self, key: &ObjectKey) -> Option<Value> {
        self.objects().get(&map_key(key)).cloned()
    }

    pub fn remove(&self, key: &ObjectKey) {
        self.objects().remove(&map_key(key));
    }

    /// Those of a kind in one namespace, or in all for an empty one.
    pub fn read_all(&self, key: &ObjectKey) -> Vec<Value> {
        let (first, objects) = (map_key(&ObjectKey { name: String::new(), ..key.clone() }), self.objects());
        let is_meant = |(kind, namespace, _): &Key| *kind == first.0 && (first.1.is_empty() || *namespace == first.1);
        objects.range(&first..).take_while(|(key, _)| is_meant(key)).map(|(_, object)| object.clone()).collect()
    }

    fn objects(&self) -> MutexGuard<'_, BTreeMap<Key, Value>> {
        self.0.lock()
    }
}

#[async_trait]
impl Store for InMemory {
    async fn get(&self, key: &ObjectKey) -> Result<Option<Value>, Error> {
        Ok(self.read(key))
    }

    async fn list(&self, key: &ObjectKey) -> Result<Vec<Value>, Error> {
        Ok(self.read_all(key))
    }

    async fn write(&self, key: &ObjectKey, write: Write<'_>) -> Result<Option<Value>, Error> {
        let (key, mut objects) = (map_key(key), self.objects());
        let mut object = match (objects.get(&key), &write) {
            (Some(_), Write::Create(_)) => return Err(Error::Other(format!("{} {} exists already", key.0, key.2))),
            (None, Write::Create(new)) => (*new).clone(),
            (None, _) => return Ok(None),
            (Some(object), _) => object.clone(),
        };
        match write {
            // An owner reference needs one. It is empty since marks with a UID would not outlive a lost state file.
            Write::Create(_) => object["metadata"]["uid"] = "".into(),
            Write::Patch(patch) => json_patch::merge(&mut object, patch),
            Write::Status { status, .. } => object["status"] = status.clone(),
            Write::Delete { .. } => object["metadata"]["deletionTimestamp"] = json!(format!("{:.0}", Timestamp::now())),
        }
        let metadata = &object["metadata"];
        match metadata["deletionTimestamp"].is_null() || !metadata["finalizers"][0].is_null() {
            true => objects.insert(key, object.clone()),
            false => objects.remove(&key),
        };
        Ok(Some(object))
    }
}
