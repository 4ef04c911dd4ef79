//! What the cloud still holds of a shoot, found from any partial or lost state.

mod find;
mod obstacles;
mod targets;

pub use self::targets::{Attachment, Remains};
use super::{Job, Target};
use crate::gardener::error::Error;

impl Remains {
    pub async fn find(job: &Job<'_>, target: &Target<'_>) -> Result<Self, Error> {
        let mut remains = job.observe("read the cloud", find::everything(job, target)).await?;
        remains.awaited = job.scope.cloud.intents().awaited();
        if !remains.shows_the_project() {
            job.check_empty_project(|id| target.mentions(id))?;
        }
        Ok(remains)
    }
}
