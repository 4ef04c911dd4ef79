//! The Terraform backend: renders templates and runs Terraform.
//!
//! Each run starts from the same observation as flow's. Terraform is given only the part of
//! the state that the observation confirms, and imports whatever else was found. That one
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
use super::deletion::DeletionTargets;
use super::observed::Observed;
use super::state_writer::StateWriter;
use super::tasks::Teardown;
use super::{DeletionConfig, Job, Reconciler, key_owners, record, repairs, teardown};
use crate::engine::Plan;
use crate::gardener::desired::Desired;
use crate::gardener::error::Error;
use crate::gardener::inventory::Inventory;
use crate::gardener::state::Key;
use crate::gardener::state::terraform::address;
use crate::resources::interface;
use crate::terraform::{Instance, Program};

pub struct Terraform(pub Arc<Program>);

#[async_trait]
impl Reconciler for Terraform {
    async fn plan(&self, job: &Job<'_>, desired: &Desired) -> Result<(Plan, Option<Inventory>), Error> {
        let _turn = session::wait_for_turn(&self.0, job).await?;
        let observed = Observed::read(job, desired).await?;
        let configuration = Configuration::of(&observed, &job.scope.owner, &job.stored.tfstate())?;
        let (_, planned) = session::plan(&self.0, job, &configuration, &relay(job).await?).await?;
        let blockers =
            changes::refusals(&planned.changes, job.is_switch()).into_iter().map(|it| it.to_string()).collect();
        let mut changes = repairs::changes(job, &observed);
        changes.extend(planned.changes.iter().flat_map(changes::describe));
        let plan = super::preflight::plan(job, &observed, changes).await;
        Ok((Plan { blockers: [blockers, plan.blockers].concat(), ..plan }, observed.inventory().and_then(Result::ok)))
    }

    async fn reconcile(&self, job: &Job<'_>, desired: &Desired) -> Result<Inventory, Error> {
        let _turn = session::wait_for_turn(&self.0, job).await?;
        let writer = StateWriter::open(job);
        let observed = writer.recording_creates(self.converge(job, desired, &writer)).await?;
        let users = key_owners::hand_over(job, &desired.name).await;
        writer.record(|state| state.set(Key::KEY_PAIR_USERS, Some(&users))).await?;
        wait_for_new_interfaces(job, &observed, &writer).await?;
        let inventory = observed.inventory().ok_or_else(|| {
            crate::resources::Error::Broken("a resource was gone again right after Terraform had run".into())
        })??;
        writer.close().await?;
        Ok(inventory)
    }

    /// Terraform removes most, and the sweep after it the rest, so the end is that of flow's plan.
    async fn plan_deletion(&self, job: &Job<'_>, config: &DeletionConfig<'_>) -> Result<Plan, Error> {
        DeletionTargets::find(job, config).await?.plan(&job.scope.cloud).await
    }

    async fn delete(&self, job: &Job<'_>, config: &DeletionConfig<'_>) -> Result<(), Error> {
        let (targets, writer) = (DeletionTargets::find(job, config).await?, StateWriter::open(job));
        teardown::note(job, &targets, &writer).await?;
        // Terraform knows no load balancers or routes, and cannot name what is on a subnet, such as a share server.
        let is_in_the_way = |task| {
            matches!(task, Teardown::LoadBalancers | Teardown::Optional(_) | Teardown::Routes | Teardown::Interfaces)
        };
        teardown::run_tasks(job, config, &targets, is_in_the_way).await?;
        // The provider would retry a blocked deletion for ten minutes, and then name no cause.
        if targets.obstacles(&job.scope.cloud).await?.is_empty() {
            match self.destroy(job, &targets, &writer).await {
                Err(Error::Terraform(error, _)) => job.journal.warn(format!("deleting without Terraform: {error}")),
                result => result?,
            }
        }
        // A state proves nothing: a run that was killed may have made more than it recorded.
        let job = job.knowing(writer.known());
        teardown::run(&job, config, &DeletionTargets::find(&job, config).await?).await
    }
}

impl Terraform {
    /// Plans and applies, and returns the cloud as it then is.
    async fn converge(&self, job: &Job<'_>, desired: &Desired, writer: &StateWriter<'_>) -> Result<Observed, Error> {
        let look = async || {
            let observed = Box::pin(Observed::read(&job.knowing(writer.known()), desired)).await?;
            let note = |state: &mut _| {
                record::observed(state, &observed, &job.scope);
                record::pending_interfaces(state, &observed, job.is_new);
            };
            writer.record(note).await?;
            repairs::apply(job, &observed, writer).await?;
            Ok::<_, Error>(observed)
        };
        let (mut observed, mut full_subnets, mut repeats) =
            (look().await?, Vec::new(), job.scope.cloud.retry_policy().retries);
        loop {
            observed.gateway.subnet_ids.retain(|id| !full_subnets.contains(id));
            let error = match self.run_once(job, &observed, writer).await {
                Ok(false) => return Ok(observed),
                Ok(true) => break,
                Err(error) if rounds::failed_apply(&error).is_none() => return Err(error),
                Err(error) => error,
            };
            let after = look().await?;
            match &observed.gateway.subnet_ids[..] {
                // Provider 1.31 has no `external_subnet_ids`, so moving on to the next subnet is up to us.
                [tried, _, ..] if rounds::gateway_subnet_is_full(&error) => full_subnets.push(tried.clone()),
                _ if repeats > 0 && rounds::may_repeat(&error, &observed, &after) => repeats -= 1,
                _ => return Err(error),
            }
            job.journal.note(format!("trying again: {error}"));
            observed = after;
        }
        let observed = look().await?;
        // The provider sends only what changes, so a gateway that it sets anew gets Neutron's default SNAT.
        if gateway_is_unmet(&observed) && self.run_once(job, &observed, writer).await? {
            look().await
        } else {
            Ok(observed)
        }
    }

    /// Says whether there was anything to apply.
    async fn run_once(&self, job: &Job<'_>, observed: &Observed, writer: &StateWriter<'_>) -> Result<bool, Error> {
        let configuration = Configuration::of(observed, &job.scope.owner, &writer.tfstate())?;
        let relay = relay(job).await?;
        let (workspace, planned) = session::plan(&self.0, job, &configuration, &relay).await?;
        let refused = if job.is_switch() { Error::SwitchRefused } else { Error::Config };
        changes::refusals(&planned.changes, job.is_switch()).or(()).map_err(refused)?;
        if planned.is_empty {
            return Ok(false);
        }
        let result = apply::run(job, &workspace, &relay, &planned.changes, writer).await;
        if result.as_ref().is_err_and(rounds::was_cut_off) {
            apply::record_abandoned(job, &observed.desired, writer).await?;
        }
        if result.as_ref().is_err_and(rounds::key_was_refused) {
            observed.key_pair_decision().put_back(&job.scope.cloud).await?;
        }
        result.map(|()| true)
    }

    /// Destroys only what the search has found to be ours.
    async fn destroy(&self, job: &Job<'_>, targets: &DeletionTargets, writer: &StateWriter<'_>) -> Result<(), Error> {
        let (tfstate, changes) = (writer.tfstate(), targets.changes());
        let is_doomed = |id: &str| changes.iter().any(|change| change.id.as_deref() == Some(id));
        let is_ours = |instance: &Instance| match &*instance.address {
            address::KEY_PAIR => targets.key_pair.as_ref().is_some_and(|deletion| deletion.name == instance.id),
            // Rules go with their group. The interfaces and the optional resources are gone already.
            other if address::optional(other).is_some() => false,
            other => address::key(other).is_some() && is_doomed(&instance.id),
        };
        let configuration = Configuration::to_destroy(&tfstate, is_ours);
        if configuration.state.instances().is_empty() {
            return Ok(());
        }
        let _turn = session::wait_for_turn(&self.0, job).await?;
        let relay = relay(job).await?;
        let (workspace, planned) = session::plan(&self.0, job, &configuration, &relay).await?;
        if planned.is_empty { Ok(()) } else { apply::run(job, &workspace, &relay, &planned.changes, writer).await }
    }
}

/// Current providers take a router port that is still `DOWN` for finished.
async fn wait_for_new_interfaces(job: &Job<'_>, observed: &Observed, writer: &StateWriter<'_>) -> Result<(), Error> {
    for purpose in observed.desired.subnets.iter().map(|subnet| subnet.purpose) {
        let pending = Key::pending_interface(purpose);
        if let Some(port) = observed.interface(purpose).filter(|_| writer.known().get(pending).is_some()) {
            if !interface::is_active(port) {
                interface::wait_until_active(&job.scope.cloud, &port.header.id).await?;
            }
            writer.record(|state| state.set(pending, None)).await?;
        }
    }
    Ok(())
}

fn gateway_is_unmet(observed: &Observed) -> bool {
    let is_ours_to_set = observed.desired.router_id.is_none() && !observed.holds_gateway;
    is_ours_to_set && observed.router.as_ref().is_some_and(|router| !observed.gateway.is_met_by(router))
}

async fn relay(job: &Job<'_>) -> Result<Relay, Error> {
    Relay::start(&job.scope.cloud, &job.credentials()?.auth_url).await
}
