//! What a backend does.

use async_trait::async_trait;

use super::job::Job;
use super::target::Target;
use crate::flow::Plan;
use crate::gardener::error::Error;
use crate::gardener::inventory::Inventory;
use crate::gardener::wanted::Wanted;

/// Names and contents.
pub type Files = Vec<(&'static str, String)>;

/// A backend. The two planning methods write nothing.
#[async_trait]
pub trait Reconciler: Send + Sync {
    /// With what the shoot has now, if that is everything.
    async fn plan(&self, job: &Job<'_>, wanted: &Wanted) -> Result<(Plan, Option<Inventory>), Error>;

    /// Also restores: all that a restore needs is in the job's state.
    async fn reconcile(&self, job: &Job<'_>, wanted: &Wanted) -> Result<Inventory, Error>;

    async fn plan_deletion(&self, job: &Job<'_>, target: &Target<'_>) -> Result<Plan, Error>;

    async fn delete(&self, job: &Job<'_>, target: &Target<'_>) -> Result<(), Error>;
}
