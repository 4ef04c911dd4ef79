//! What a backend does.

use async_trait::async_trait;

use super::deletion_config::DeletionConfig;
use super::job::Job;
use crate::engine::Plan;
use crate::gardener::desired::Desired;
use crate::gardener::error::Error;
use crate::gardener::inventory::Inventory;

/// Names and contents.
pub type Files = Vec<(&'static str, String)>;

/// A backend. The two planning methods write nothing.
#[async_trait]
pub trait Reconciler: Send + Sync {
    /// With what the shoot has now, if that is everything.
    async fn plan(&self, job: &Job<'_>, desired: &Desired) -> Result<(Plan, Option<Inventory>), Error>;

    /// Also restores: all that a restore needs is in the job's state.
    async fn reconcile(&self, job: &Job<'_>, desired: &Desired) -> Result<Inventory, Error>;

    async fn plan_deletion(&self, job: &Job<'_>, config: &DeletionConfig<'_>) -> Result<Plan, Error>;

    async fn delete(&self, job: &Job<'_>, config: &DeletionConfig<'_>) -> Result<(), Error>;
}
