//! Objects without a cluster, for standalone runs. As on an API server, finalizers hold up a deletion.

use std::collections::BTreeMap;

use async_trait::async_trait;
use k8s_openapi::jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};

use super::{Place, Store, Write};
use crate::operator::requests::Error;

type Key = (String, String, String);

#[derive(Default)]
pub struct InMemory(Mutex<BTreeMap<Key, Value>>);

fn key(place: &Place) -> Key {
    (format!("{}.{}", place.kind.kind, place.kind.group), place.namespace.clone(), place.name.clone())
}

impl InMemory {
    pub fn put(&self, place: &Place, object: Value) {
        self.objects().insert(key(place), object);
    }

    pub fn read(&self, place: &Place) -> Option<Value> {
        self.objects().get(&key(place)).cloned()
    }

    fn objects(&self) -> MutexGuard<'_, BTreeMap<Key, Value>> {
        self.0.lock()
    }
}

#[async_trait]
impl Store for InMemory {
    async fn get(&self, place: &Place) -> Result<Option<Value>, Error> {
        Ok(self.read(place))
    }

    async fn list(&self, place: &Place) -> Result<Vec<Value>, Error> {
        let (wanted, objects) = (key(place), self.objects());
        let found = objects.iter().filter(|((kind, namespace, _), _)| (kind, namespace) == (&wanted.0, &wanted.1));
        Ok(found.map(|(_, object)| object.clone()).collect())
    }

    async fn write(&self, place: &Place, write: Write<'_>) -> Result<Option<Value>, Error> {
        let (key, mut objects) = (key(place), self.objects());
        let mut object = match (objects.get(&key), &write) {
            (Some(_), Write::Create(_)) => return Err(Error::Other(format!("{} {} exists already", key.0, key.2))),
            (None, Write::Create(new)) => (*new).clone(),
            (None, _) => return Ok(None),
            (Some(object), _) => object.clone(),
        };
        match write {
            Write::Create(_) => object["metadata"]["uid"] = uuid::Uuid::new_v4().to_string().into(),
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
