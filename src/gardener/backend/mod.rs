//! The backends, and what they share: both start from the same observation of the cloud.

mod deletion;
mod deletion_config;
mod flow;
mod job;
mod key_owners;
mod observed;
mod preflight;
mod reconciler;
mod record;
mod repairs;
mod state_writer;
pub mod tasks;
mod teardown;
mod terraform;

use std::sync::Arc;

pub use self::deletion::DeletionTargets;
pub use self::deletion_config::DeletionConfig;
pub use self::job::Job;
use self::observed::Observed;
pub use self::observed::floating_pool;
pub use self::reconciler::{Files, Reconciler};
pub use self::teardown::remove_orphans;
use self::terraform::configuration::Configuration;
use super::Backend;
use super::desired::Desired;
use super::error::Error;
use crate::engine::Journal;
use crate::resources::Owner;
use crate::terraform::{Program, State};

pub fn reconciler(backend: Backend, program: &Arc<Program>) -> Box<dyn Reconciler> {
    match backend {
        Backend::Flow => Box::new(flow::Flow),
        Backend::Terraform => Box::new(terraform::Terraform(program.clone())),
    }
}

/// The Terraform files for the cloud as it is. They import all that exists, and so need no state.
pub async fn render(job: &Job<'_>, desired: &Desired) -> Result<Files, Error> {
    Ok(Configuration::of(&Observed::read(job, desired).await?, &job.scope.owner, &State::default())?.files)
}

/// The Terraform files for an empty project.
pub fn render_offline(desired: Desired, owner: &Owner, journal: &Journal) -> Result<Files, Error> {
    if desired.router_id.is_none() && desired.gateway_pattern().is_some() {
        journal.warn("the floating subnet is left out, since only the cloud can resolve its pattern");
    }
    Ok(Configuration::of(&Observed::of_nothing(desired), owner, &State::default())?.files)
}
