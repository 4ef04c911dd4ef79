//! What the cloud still holds of a shoot, found from any partial or lost state.

mod find;
mod marked;
mod obstacles;
mod targets;

pub use self::targets::{Attachment, DeletionTargets};
use super::{DeletionConfig, Job};
use crate::gardener::error::Error;

impl DeletionTargets {
    pub async fn find(job: &Job<'_>, config: &DeletionConfig<'_>) -> Result<Self, Error> {
        let mut targets = job.observe("read the cloud", find::everything(job, config)).await?;
        targets.awaited = job.scope.cloud.intents().awaited();
        if !targets.shows_the_project() {
            job.check_empty_project(|id| config.mentions(id))?;
        }
        Ok(targets)
    }
}
