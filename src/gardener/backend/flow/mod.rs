//! The flow backend: a graph of OpenStack calls.

mod build;
mod decide;

use async_trait::async_trait;

use self::decide::Decisions;
use super::ledger::Ledger;
use super::remains::Remains;
use super::survey::Survey;
use super::{Job, Reconciler, Target, repairs, teardown};
use crate::flow::Plan;
use crate::gardener::error::Error;
use crate::gardener::inventory::Inventory;
use crate::gardener::wanted::Wanted;

pub struct Flow;

#[async_trait]
impl Reconciler for Flow {
    async fn plan(&self, job: &Job<'_>, wanted: &Wanted) -> Result<(Plan, Option<Inventory>), Error> {
        let survey = Survey::take(job, wanted).await?;
        let changes = [repairs::changes(job, &survey), Decisions::of(&survey, &job.scope.owner).changes()].concat();
        Ok((super::forecast::plan(job, &survey, changes).await, survey.inventory().and_then(Result::ok)))
    }

    async fn reconcile(&self, job: &Job<'_>, wanted: &Wanted) -> Result<Inventory, Error> {
        let survey = Survey::take(job, wanted).await?;
        build::run(job, &survey, &Decisions::of(&survey, &job.scope.owner)).await
    }

    async fn plan_deletion(&self, job: &Job<'_>, target: &Target<'_>) -> Result<Plan, Error> {
        Remains::find(job, target).await?.plan(&job.scope.cloud).await
    }

    async fn delete(&self, job: &Job<'_>, target: &Target<'_>) -> Result<(), Error> {
        let remains = Remains::find(job, target).await?;
        teardown::note(job, &remains, &Ledger::open(job)).await?;
        teardown::run(job, target, &remains).await
    }
}
