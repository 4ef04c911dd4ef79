//! Objects in memory, on top of a cluster's if there is one. The cluster is read once, and never written.

use std::collections::{HashMap, HashSet};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::Value;

use super::{InMemory, Place, Store, Write};
use crate::operator::requests::Error;

type Saver = Box<dyn Fn(&Place, Option<&Value>) -> Result<(), String> + Send + Sync>;

#[derive(Default)]
pub struct Overlay {
    objects: InMemory,
    base: Option<Box<dyn Store>>,
    /// The objects and lists that the base is not asked for any more.
    known: Mutex<HashSet<Place>>,
    revisions: Mutex<HashMap<Place, u64>>,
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
    pub fn saving(self, save: impl Fn(&Place, Option<&Value>) -> Result<(), String> + Send + Sync + 'static) -> Self {
        Self { saver: Some(Box::new(save)), ..self }
    }

    /// What has been read or written so far.
    pub fn objects(&self) -> &InMemory {
        &self.objects
    }

    /// `None` removes it, whatever its finalizers.
    pub fn set(&self, place: &Place, object: Option<Value>) {
        match object {
            Some(object) => self.objects.put(place, object),
            None => self.objects.remove(place),
        }
        self.note_change(place);
    }

    /// It grows with each change of an object, or of any object in a list.
    pub fn revision(&self, place: &Place) -> u64 {
        self.revisions.lock().get(place).copied().unwrap_or_default()
    }

    fn note_change(&self, place: &Place) {
        self.known.lock().insert(place.clone());
        let mut revisions = self.revisions.lock();
        for place in [place.clone(), place.list()] {
            *revisions.entry(place).or_default() += 1;
        }
    }

    fn base_for(&self, place: &Place) -> Option<&dyn Store> {
        let known = self.known.lock();
        self.base.as_deref().filter(|_| !known.contains(place) && !known.contains(&place.list()))
    }

    fn learn(&self, place: &Place, object: Option<Value>) {
        if self.known.lock().insert(place.clone()) {
            object.into_iter().for_each(|object| self.objects.put(place, object));
        }
    }
}

#[async_trait]
impl Store for Overlay {
    async fn get(&self, place: &Place) -> Result<Option<Value>, Error> {
        if let Some(base) = self.base_for(place) {
            self.learn(place, base.get(place).await?);
        }
        Ok(self.objects.read(place))
    }

    async fn list(&self, place: &Place) -> Result<Vec<Value>, Error> {
        if let Some(base) = self.base_for(place) {
            for object in base.list(place).await? {
                self.learn(&Place::of_value(&place.kind, &object), Some(object));
            }
            self.known.lock().insert(place.clone());
        }
        Ok(self.objects.read_all(place))
    }

    async fn write(&self, place: &Place, write: Write<'_>) -> Result<Option<Value>, Error> {
        let before = self.get(place).await?;
        let written = self.objects.write(place, write).await?;
        let after = self.objects.read(place);
        if after != before {
            self.note_change(place);
            self.saver.iter().try_for_each(|save| save(place, after.as_ref())).map_err(Error::Other)?;
        }
        Ok(written)
    }
}
