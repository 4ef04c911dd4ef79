//! Objects in memory, on top of a cluster's if there is one. The cluster is read once, and never written.

use std::collections::{HashMap, HashSet};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;

use super::{InMemory, ObjectKey, Store, Write};
use crate::operator::requests::Error;

type Saver = Box<dyn Fn(&ObjectKey, Option<&Value>) -> Result<(), String> + Send + Sync>;

#[derive(Default)]
pub struct Overlay {
    objects: InMemory,
    base: Option<Box<dyn Store>>,
    /// The objects and lists that the base is not asked for any more.
    known: Mutex<HashSet<ObjectKey>>,
    revisions: Mutex<HashMap<ObjectKey, u64>>,
    saver: Option<Saver>,
}

impl Overlay {
    pub fn of(objects: InMemory) -> Self {
        Self { objects, ..Self::default() }
    }

    pub fn over(base: impl Store + 'static) -> Self {
        Self { base: Some(Box::new(base)), ..Self::default() }
    }

    /// `save` is given each object that a controller has written, before the controller goes on.
    pub fn saving(
        self,
        save: impl Fn(&ObjectKey, Option<&Value>) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self { saver: Some(Box::new(save)), ..self }
    }

    /// What has been read or written so far.
    pub fn objects(&self) -> &InMemory {
        &self.objects
    }

    /// `None` removes it, whatever its finalizers.
    pub fn set(&self, key: &ObjectKey, object: Option<Value>) {
        match object {
            Some(object) => self.objects.put(key, object),
            None => self.objects.remove(key),
        }
        self.note_change(key);
    }

    /// It grows with each change of an object, or of any object in a list.
    pub fn revision(&self, key: &ObjectKey) -> u64 {
        self.revisions.lock().get(key).copied().unwrap_or_default()
    }

    fn note_change(&self, key: &ObjectKey) {
        self.known.lock().insert(key.clone());
        let mut revisions = self.revisions.lock();
        for key in [key.clone(), key.list()] {
            *revisions.entry(key).or_default() += 1;
        }
    }

    fn base_for(&self, key: &ObjectKey) -> Option<&dyn Store> {
        let known = self.known.lock();
        self.base.as_deref().filter(|_| !known.contains(key) && !known.contains(&key.list()))
    }

    fn learn(&self, key: &ObjectKey, object: Option<Value>) {
        if self.known.lock().insert(key.clone()) {
            object.into_iter().for_each(|object| self.objects.put(key, object));
        }
    }
}

#[async_trait]
impl Store for Overlay {
    async fn get(&self, key: &ObjectKey) -> Result<Option<Value>, Error> {
        if let Some(base) = self.base_for(key) {
            self.learn(key, base.get(key).await?);
        }
        Ok(self.objects.read(key))
    }

    async fn list(&self, key: &ObjectKey) -> Result<Vec<Value>, Error> {
        if let Some(base) = self.base_for(key) {
            for object in base.list(key).await? {
                self.learn(&ObjectKey::of_value(&key.kind, &object), Some(object));
            }
            self.known.lock().insert(key.clone());
        }
        Ok(self.objects.read_all(key))
    }

    async fn write(&self, key: &ObjectKey, write: Write<'_>) -> Result<Option<Value>, Error> {
        let before = self.get(key).await?;
        let written = self.objects.write(key, write).await?;
        let after = self.objects.read(key);
        if after != before {
            self.note_change(key);
            self.saver.iter().try_for_each(|save| save(key, after.as_ref())).map_err(Error::Other)?;
        }
        Ok(written)
    }
}
