//! The backends, and what they share: both start from the same survey of the cloud.

mod flow;
mod forecast;
mod job;
mod key_owners;
mod ledger;
mod reconciler;
mod record;
mod remains;
mod repairs;
mod survey;
mod target;
pub mod tasks;
mod teardown;
mod terraform;

use std::sync::Arc;

pub use self::job::Job;
pub use self::reconciler::{Files, Reconciler};
use self::survey::Survey;
pub use self::survey::floating_pool;
pub use self::target::Target;
use self::terraform::configuration::Configuration;
use super::Backend;
use super::error::Error;
use super::wanted::Wanted;
use crate::flow::Journal;
use crate::resources::Owner;
use crate::terraform::{Program, State};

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
