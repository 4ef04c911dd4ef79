//! The flow backend: a graph of OpenStack calls.

mod build;
mod decide;

use async_trait::async_trait;

use self::decide::Decisions;
use super::deletion::DeletionTargets;
use super::observed::Observed;
use super::state_writer::StateWriter;
use super::{DeletionConfig, Job, Reconciler, repairs, teardown};
use crate::engine::Plan;
use crate::gardener::desired::Desired;
use crate::gardener::error::Error;
use crate::gardener::inventory::Inventory;
use crate::gardener::status::Operation;

pub struct Flow;

#[async_trait]
impl Reconciler for Flow {
    async fn plan(&self, job: &Job<'_>, desired: &Desired) -> Result<(Plan, Option<Inventory>), Error> {
        let observed = observe(job, desired).await?;
        let changes = [repairs::changes(job, &observed), Decisions::of(&observed, &job.scope.owner).changes()].concat();
        Ok((super::preflight::plan(job, &observed, changes).await, observed.inventory().and_then(Result::ok)))
    }

    async fn reconcile(&self, job: &Job<'_>, desired: &Desired) -> Result<Inventory, Error> {
        let observed = observe(job, desired).await?;
        build::run(job, &observed, &Decisions::of(&observed, &job.scope.owner)).await
    }

    async fn plan_deletion(&self, job: &Job<'_>, config: &DeletionConfig<'_>) -> Result<Plan, Error> {
        DeletionTargets::find(job, config).await?.plan(&job.scope.cloud).await
    }

    async fn delete(&self, job: &Job<'_>, config: &DeletionConfig<'_>) -> Result<(), Error> {
        let targets = DeletionTargets::find(job, config).await?;
        teardown::note(job, &targets, &StateWriter::open(job)).await?;
        teardown::run(job, config, &targets).await
    }
}

/// Only a shoot that has been built, and has nothing under way, can be shown by a listing to be idle.
async fn observe(job: &Job<'_>, desired: &Desired) -> Result<Observed, Error> {
    let is_settled = job.input.operation == Operation::Reconcile
        && job.input.infra.provider_status().is_some()
        && job.known.is_ours()
        && job.scope.cloud.intents().awaited().is_none();
    Observed::read_unless_idle(job, desired, is_settled.then_some(is_idle)).await
}

fn is_idle(job: &Job<'_>, observed: &Observed) -> bool {
    observed.repairs.is_empty() && Decisions::of(observed, &job.scope.owner).changes().is_empty()
}
