//! The cloud's resources with a dry run's writes laid over them.

use std::marker::PhantomData;

use serde::Deserialize;
use serde_json::Value;

use super::state::{Collection, DryRun};
use super::values::{text, with};
use crate::{Cloud, Error, Resource, Service};

/// A `T` with all its fields.
#[derive(Deserialize)]
#[serde(transparent, bound = "")]
struct Raw<T>(Value, #[serde(skip)] PhantomData<T>);

impl<T: Resource> Resource for Raw<T> {
    const SERVICE: Service = T::SERVICE;
    const PATH: &'static [&'static str] = T::PATH;
    const LIST_PATH: &'static [&'static str] = T::LIST_PATH;
    const ONE: &'static str = T::ONE;
    const MANY: &'static str = T::MANY;
    const LABEL: &'static str = T::LABEL;
    const HEADER: Option<(&'static str, &'static str)> = T::HEADER;
}

/// One project's part of a dry run.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub run: &'a DryRun,
    pub cloud: &'a Cloud,
}

impl<'a> View<'a> {
    pub(super) async fn get<T: Resource>(self, id: &Value) -> Result<Option<Value>, Error> {
        Ok(self.cloud.get::<Raw<T>>(text(id)).await?.map(|raw| raw.0))
    }

    pub(super) async fn find<T: Resource>(self, key: &str, value: &str) -> Result<Vec<Value>, Error> {
        Ok(self.cloud.list::<Raw<T>>(&[(key, value)]).await?.into_iter().map(|raw| raw.0).collect())
    }

    pub(super) async fn edit<T: Resource>(self, id: &Value, fields: impl FnOnce(&Value) -> Value) -> Result<(), Error> {
        if let Some(item) = self.get::<T>(id).await? {
            self.put(T::MANY, with(&item, &fields(&item)));
        }
        Ok(())
    }

    pub(super) fn put(self, many: &'static str, item: Value) -> Value {
        self.set(many, text(&item["id"]), Some(item.clone()));
        item
    }

    pub(super) fn set(self, many: &'static str, id: &str, item: Option<Value>) {
        self.run.written.lock().entry(self.collection(many)).or_default().insert(id.into(), item);
    }

    pub(super) fn written(self, many: &'static str, id: &str) -> Option<Option<Value>> {
        self.run.written.lock().get(&self.collection(many))?.get(id).cloned()
    }

    pub(super) fn is_deleted<T: Resource>(self, id: &Value) -> bool {
        self.written(T::MANY, text(id)) == Some(None)
    }

    pub(super) fn collection(self, many: &'static str) -> Collection {
        (self.cloud.project_id().into(), self.cloud.region().into(), many)
    }
}
