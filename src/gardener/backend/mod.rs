//! The backends, and what they share: both start from the same survey of the cloud.

mod flow;
mod forecast;
mod job;
mod key_owners;
mod ledger;
mod record;
mod remains;
mod repairs;
mod survey;
mod target;
pub mod tasks;
mod teardown;
mod terraform;

use std::sync::Arc;

use async_trait::async_trait;

pub use self::job::Job;
use self::survey::Survey;
pub use self::survey::floating_pool;
pub use self::target::Target;
use self::terraform::configuration::Configuration;
pub use self::terraform::diagnosis;
use super::Backend;
use super::error::Error;
use super::inventory::Inventory;
use super::wanted::Wanted;
use crate::flow::{Journal, Plan};
use crate::resources::Owner;
use crate::terraform::{Program, State};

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

pub fn reconciler(backend: Backend, program: &Arc<Program>) -> Box<dyn Reconciler> {
    match backend {
        Backend::Flow => Box::new(flow::Flow),
        Backend::Terraform => Box::new(terraform::Terraform(program.clone())),
    }
}

/// The Terraform files for the cloud as it is. They import all that exists, and so need no state.
pub async fn render(job: &Job<'_>, wanted: &Wanted) -> Result<Files, Error> {
    Ok(Configuration::of(&Survey::take(job, wanted).await?, &job.scope.owner, &State::default())?.files)
}

/// The Terraform files for an empty project.
pub fn render_offline(wanted: Wanted, owner: &Owner, journal: &Journal) -> Result<Files, Error> {
    if wanted.router_id.is_none() && wanted.gateway_pattern().is_some() {
        journal.warn("the floating subnet is left out, since only the cloud can resolve its pattern");
    }
    Ok(Configuration::of(&Survey::of_nothing(wanted), owner, &State::default())?.files)
}
