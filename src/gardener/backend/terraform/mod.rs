//! The Terraform backend: renders templates and runs the real program.
//!
//! Each run starts from the same survey as flow's. The program is given only the part of
//! the state that the survey confirms, and imports whatever else was found. That one
//! mechanism recovers from a kill, opens old states, and takes a shoot back from flow.

mod apply;
mod changes;
pub mod configuration;
mod relay;
mod rounds;
mod session;

use std::sync::Arc;

use async_trait::async_trait;

use self::configuration::Configuration;
use self::relay::Relay;
use super::ledger::Ledger;
use super::remains::Remains;
use super::survey::Survey;
use super::tasks::Teardown;
use super::{Job, Reconciler, Target, key_owners, record, repairs, teardown};
use crate::flow::Plan;
use crate::gardener::error::Error;
use crate::gardener::inventory::Inventory;
use crate::gardener::state::Key;
use crate::gardener::state::terraform::address;
use crate::gardener::wanted::Wanted;
use crate::terraform::{Instance, Program};

pub struct Terraform(pub Arc<Program>);

#[async_trait]
impl Reconciler for Terraform {
    async fn plan(&self, job: &Job<'_>, wanted: &Wanted) -> Result<(Plan, Option<Inventory>), Error> {
        let _turn = session::wait_for_turn(&self.0, job).await?;
        let survey = Survey::take(job, wanted).await?;
        let configuration = Configuration::of(&survey, &job.scope.owner, &job.stored.tfstate())?;
        let (_, planned) = session::plan(&self.0, job, &configuration, &relay(job).await?).await?;
        let blockers =
            changes::refusals(&planned.changes, job.is_switch()).into_iter().map(|it| it.to_string()).collect();
        let mut changes = repairs::changes(job, &survey);
        changes.extend(planned.changes.iter().flat_map(changes::describe));
        let plan = super::forecast::plan(job, &survey, changes).await;
        Ok((Plan { blockers: [blockers, plan.blockers].concat(), ..plan }, survey.inventory().and_then(Result::ok)))
    }

    async fn reconcile(&self, job: &Job<'_>, wanted: &Wanted) -> Result<Inventory, Error> {
        let _turn = session::wait_for_turn(&self.0, job).await?;
        let ledger = Ledger::open(job);
        let survey = ledger.recording_creates(self.converge(job, wanted, &ledger)).await?;
        let users = key_owners::hand_over(job, &wanted.name).await;
        ledger.record(|state| state.set(Key::KEY_PAIR_USERS, Some(&users))).await?;
        let inventory = survey.inventory().ok_or_else(|| {
            crate::resources::Error::Broken("a resource was gone again right after the program had run".into())
        })??;
        ledger.close().await?;
        Ok(inventory)
    }

    /// The program removes most, and the sweep after it the rest, so the end is that of flow's plan.
    async fn plan_deletion(&self, job: &Job<'_>, target: &Target<'_>) -> Result<Plan, Error> {
        Remains::find(job, target).await?.plan(&job.scope.cloud).await
    }

    async fn delete(&self, job: &Job<'_>, target: &Target<'_>) -> Result<(), Error> {
        let (remains, ledger) = (Remains::find(job, target).await?, Ledger::open(job));
        teardown::note(job, &remains, &ledger).await?;
        // The program knows no load balancers or routes, and cannot name what is on a subnet, such as a share server.
        let is_in_the_way = |task| {
            matches!(task, Teardown::LoadBalancers | Teardown::ShareNetwork | Teardown::Routes | Teardown::Interfaces)
        };
        teardown::run_tasks(job, target, &remains, is_in_the_way).await?;
        // The provider would retry a blocked deletion for ten minutes, and then name no cause.
        if remains.obstacles(&job.scope.cloud).await?.is_empty() {
            match self.destroy(job, &remains, &ledger).await {
                Err(Error::Terraform(error)) => job.journal.warn(format!("deleting without the program: {error}")),
                result => result?,
            }
        }
        // A state proves nothing: a run that was killed may have made more than it recorded.
        let job = job.knowing(ledger.known());
        teardown::run(&job, target, &Remains::find(&job, target).await?).await
    }
}

impl Terraform {
    /// Plans and applies, and returns the cloud as it then is.
    async fn converge(&self, job: &Job<'_>, wanted: &Wanted, ledger: &Ledger<'_>) -> Result<Survey, Error> {
        let look = async || {
            let survey = Box::pin(Survey::take(&job.knowing(ledger.known()), wanted)).await?;
            ledger.record(|state| record::survey(state, &survey, &job.scope)).await?;
            repairs::apply(job, &survey, ledger).await?;
            Ok::<_, Error>(survey)
        };
        let (mut survey, mut full_subnets, mut repeats) =
            (look().await?, Vec::new(), job.scope.cloud.retry_policy().retries);
        loop {
            survey.gateway.subnet_ids.retain(|id| !full_subnets.contains(id));
            let error = match self.run_once(job, &survey, ledger).await {
                Ok(false) => return Ok(survey),
                Ok(true) => break,
                Err(error) if rounds::failures(&error).is_empty() => return Err(error),
                Err(error) => error,
            };
            let after = look().await?;
            let may_repeat = |failure| rounds::is_passing(failure) || rounds::was_overtaken(failure, &survey, &after);
            match &survey.gateway.subnet_ids[..] {
                // Provider 1.31 has no `external_subnet_ids`, so moving on to the next subnet is up to us.
                [tried, _, ..] if rounds::gateway_subnet_is_full(&error) => full_subnets.push(tried.clone()),
                _ if repeats > 0 && rounds::failures(&error).iter().all(may_repeat) => repeats -= 1,
                _ => return Err(error),
            }
            job.journal.note(format!("trying again: {error}"));
            survey = after;
        }
        let survey = look().await?;
        // The provider sends only what changes, so a gateway that it sets anew gets Neutron's default SNAT.
        if gateway_is_unmet(&survey) && self.run_once(job, &survey, ledger).await? { look().await } else { Ok(survey) }
    }

    /// Says whether there was anything to apply.
    async fn run_once(&self, job: &Job<'_>, survey: &Survey, ledger: &Ledger<'_>) -> Result<bool, Error> {
        let configuration = Configuration::of(survey, &job.scope.owner, &ledger.tfstate())?;
        let relay = relay(job).await?;
        let (workspace, planned) = session::plan(&self.0, job, &configuration, &relay).await?;
        let refused = if job.is_switch() { Error::SwitchRefused } else { Error::Config };
        changes::refusals(&planned.changes, job.is_switch()).or(()).map_err(refused)?;
        if planned.is_empty {
            return Ok(false);
        }
        let result = apply::run(job, &workspace, &planned.changes, ledger).await;
        if result.as_ref().is_err_and(rounds::key_was_refused) {
            survey.key_pair_decision().put_back(&job.scope.cloud).await?;
        }
        result.map(|()| true)
    }

    /// Destroys only what the search has found to be ours.
    async fn destroy(&self, job: &Job<'_>, remains: &Remains, ledger: &Ledger<'_>) -> Result<(), Error> {
        let (tfstate, changes) = (ledger.tfstate(), remains.changes());
        let is_doomed = |id: &str| changes.iter().any(|change| change.id.as_deref() == Some(id));
        let is_ours = |instance: &Instance| match &*instance.address {
            address::KEY_PAIR => remains.key_pair.as_ref().is_some_and(|deletion| deletion.name == instance.id),
            // Rules go with their group. The interfaces and the share network are gone already.
            address::SHARE_NETWORK => false,
            other => address::key(other).is_some() && is_doomed(&instance.id),
        };
        let configuration = Configuration::to_destroy(&tfstate, is_ours);
        if configuration.state.instances().is_empty() {
            return Ok(());
        }
        let _turn = session::wait_for_turn(&self.0, job).await?;
        let relay = relay(job).await?;
        let (workspace, planned) = session::plan(&self.0, job, &configuration, &relay).await?;
        if planned.is_empty { Ok(()) } else { apply::run(job, &workspace, &planned.changes, ledger).await }
    }
}

fn gateway_is_unmet(survey: &Survey) -> bool {
    let is_ours_to_set = survey.wanted.router_id.is_none() && !survey.holds_gateway;
    is_ours_to_set && survey.router.as_ref().is_some_and(|router| !survey.gateway.is_met_by(router))
}

async fn relay(job: &Job<'_>) -> Result<Relay, Error> {
    Ok(Relay::start(&job.scope.cloud, &job.credentials()?.auth_url).await?)
}
