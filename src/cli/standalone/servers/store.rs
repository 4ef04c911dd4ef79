//! Stands in for the API server. What a run writes on its server is in the state file before the run goes on.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value;

use super::input::record;
use crate::cli::standalone::state_file::StateFile;
use crate::operator::objects::{InMemory, Place, Store, Write};
use crate::operator::requests::Error;

pub struct Saving {
    pub objects: Arc<InMemory>,
    pub file: Option<Arc<StateFile>>,
    pub server: Place,
    pub title: String,
}

#[async_trait]
impl Store for Saving {
    async fn get(&self, place: &Place) -> Result<Option<Value>, Error> {
        self.objects.get(place).await
    }

    async fn list(&self, place: &Place) -> Result<Vec<Value>, Error> {
        self.objects.list(place).await
    }

    async fn write(&self, place: &Place, write: Write<'_>) -> Result<Option<Value>, Error> {
        let written = self.objects.write(place, write).await?;
        if let Some(file) = &self.file {
            let record = self.objects.read(&self.server).as_ref().map(record).unwrap_or_default();
            file.put_server(&self.title, record).map_err(|error| Error::Other(format!("{error:#}")))?;
        }
        Ok(written)
    }
}
