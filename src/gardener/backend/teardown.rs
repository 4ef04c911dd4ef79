//! Deletes a shoot's resources, task by task.

use std::time::Duration;

use futures::future::join_all;
use tokio_util::sync::CancellationToken;

use super::state_writer::StateWriter;
use super::tasks::{self, Teardown};
use crate::engine::{Change, Journal, Outcome};
use crate::gardener::backend::deletion::DeletionTargets;
use crate::gardener::backend::{DeletionConfig, Job, key_owners};
use crate::gardener::error::Error;
use crate::gardener::optional;
use crate::gardener::state::{FlowState, Key};
use crate::openstack::Cloud;
use crate::openstack::neutron::{FloatingIp, Network};
use crate::openstack::nova::KeyPair;
use crate::openstack::octavia::LoadBalancer;
use crate::resources::blockers::{self, UsedByPorts};
use crate::resources::{self, CloudResource, Owned, interface, load_balancer};

/// The changes that one step made.
type Step = Result<Vec<Change>, resources::Error>;

/// The IDs then stay in the state to the end. They cost nothing once gone, and an
/// emptied state would make upstream skip the rest after a hand-back.
pub async fn note(job: &Job<'_>, targets: &DeletionTargets, writer: &StateWriter<'_>) -> Result<(), Error> {
    if !targets.shows_the_project() {
        // A pending create that has been seen now will not be seen by the next pass.
        return if job.known.get(Key::PENDING_CREATES).is_some() { Ok(writer.flush().await?) } else { Ok(()) };
    }
    let note = |state: &mut FlowState| {
        state.set(Key::PROJECT, Some(job.scope.cloud.project_id()));
        state.set(Key::OWNER_UID, job.scope.owner.uid());
        if targets.unknown_owner.is_empty() {
            note_findings(state, targets);
        }
    };
    Ok(writer.record(note).await?)
}

pub async fn run(job: &Job<'_>, config: &DeletionConfig<'_>, targets: &DeletionTargets) -> Result<(), Error> {
    run_tasks(job, config, targets, |_| true).await?;
    match targets.awaited.clone() {
        _ if !targets.unknown_owner.is_empty() => Err(Error::UnclearOwner(targets.unknown_owner.clone())),
        Some(reason) => Err(resources::Error::Waiting { reason, delay: Duration::from_secs(5) }.into()),
        None => Ok(()),
    }
}

pub async fn run_tasks(
    job: &Job<'_>,
    config: &DeletionConfig<'_>,
    targets: &DeletionTargets,
    chosen: fn(Teardown) -> bool,
) -> Result<(), Error> {
    let work = |task| async move {
        if !chosen(task) {
            return Ok(Outcome::Skipped);
        }
        if task == Teardown::KeyPair {
            key_owners::clean_up(job, config.name).await;
        }
        report(job.journal, steps(task, &job.scope.cloud, job.journal, targets).await)
    };
    Ok(tasks::teardown().run(job.journal, job.stop, work).await?)
}

/// For a shoot that is gone, and so has no job and no state.
pub async fn remove_orphans(
    cloud: &Cloud,
    targets: &DeletionTargets,
    journal: &Journal,
    stop: &CancellationToken,
) -> Result<(), Error> {
    let work = |task| async move { report(journal, steps(task, cloud, journal, targets).await) };
    Ok(tasks::teardown().run(journal, stop, work).await?)
}

/// Fixes what was found by name, so that a later pass cannot take a namesake for it.
fn note_findings(state: &mut FlowState, targets: &DeletionTargets) {
    state.set(Key::DELETING, Some("true"));
    let is_recorded = |state: &FlowState, key, found: &[&str]| state.get(key).is_some_and(|id| found.contains(&id));
    let mut note = |key, found: Vec<&str>| {
        if !found.is_empty() && !is_recorded(state, key, &found) {
            state.set(key, found.first().copied());
        }
    };
    note(Key::ROUTER, targets.routers.iter().map(|one| one.id()).collect());
    note(Key::NETWORK, targets.networks.iter().map(|one| one.id()).collect());
    note(Key::SECURITY_GROUP, targets.security_groups.iter().map(|one| one.id()).collect());
    for kind in optional::ALL {
        note(Key::id_of(kind), targets.optional_of(kind).filter_map(|write| write.change.id.as_deref()).collect());
    }
    note(Key::KEY_PAIR, targets.key_pair.iter().map(|deletion| &*deletion.name).collect());
    for (purpose, _) in &targets.subnets {
        let found = targets.subnets.iter().filter(|(other, _)| other == purpose);
        note(Key::subnet(*purpose), found.map(|(_, subnet)| subnet.id()).collect());
    }
}

/// Every step of a task is tried, whatever becomes of the others.
async fn steps(task: Teardown, cloud: &Cloud, journal: &Journal, targets: &DeletionTargets) -> Vec<Step> {
    match task {
        Teardown::LoadBalancers => {
            let each =
                targets.load_balancers.iter().map(|balancer| delete_load_balancer(cloud, journal, targets, balancer));
            join_all(each).await.into_iter().flatten().collect()
        }
        Teardown::Routes => {
            let checks =
                targets.attachments.iter().map(|one| done(targets.check_unused(cloud, &one.subnet), Vec::new()));
            let checks = join_all(checks).await;
            if checks.iter().any(Result::is_err) {
                return checks;
            }
            let routed = targets.attachments.iter().filter(|attachment| !attachment.routes().is_empty());
            join_all(routed.map(|attachment| async move {
                done(cloud.remove_routes(attachment.router.id(), &attachment.routes()), attachment.route_changes())
                    .await
            }))
            .await
        }
        Teardown::Optional(kind) => {
            join_all(targets.optional_of(kind).map(|write| done(write.send(cloud), vec![write.change.clone()]))).await
        }
        Teardown::Interfaces => {
            let all = targets.attachments.iter();
            join_all(all.map(|one| done(interface::remove(cloud, one.router.id(), &one.subnet), vec![one.change()])))
                .await
        }
        Teardown::Subnets => delete_each(cloud, targets.subnets_in_given_networks().collect()).await,
        Teardown::Network => {
            join_all(targets.networks.iter().map(|network| delete_network(cloud, targets, network))).await
        }
        Teardown::Router => delete_each(cloud, targets.routers.iter().collect()).await,
        Teardown::SecurityGroup => delete_each(cloud, targets.security_groups.iter().collect()).await,
        Teardown::KeyPair => match &targets.key_pair {
            Some(change) => vec![done(cloud.delete::<KeyPair>(&change.name), vec![change.clone()]).await],
            None => Vec::new(),
        },
    }
}

/// Its address goes first: once it is gone, nothing shows that the address was not kept on purpose.
async fn delete_load_balancer(
    cloud: &Cloud,
    journal: &Journal,
    targets: &DeletionTargets,
    balancer: &Owned<LoadBalancer>,
) -> Vec<Step> {
    let its = targets.floating_ips.iter().filter(|address| address.port_id == balancer.vip_port_id);
    let mut steps = join_all(its.map(|it| done(cloud.delete::<FloatingIp>(it.id()), vec![it.deletion()]))).await;
    if steps.iter().all(Result::is_ok) {
        steps.push(done(load_balancer::delete(cloud, balancer, journal), Vec::new()).await);
    }
    steps
}

async fn delete_each<T: UsedByPorts>(cloud: &Cloud, resources: Vec<&Owned<T>>) -> Vec<Step> {
    join_all(resources.into_iter().map(|found| done(blockers::delete(cloud, found), vec![found.deletion()]))).await
}

async fn delete_network(cloud: &Cloud, targets: &DeletionTargets, network: &Owned<Network>) -> Step {
    let foreign_subnets = targets.foreign_subnets_in(network);
    if !foreign_subnets.is_empty() {
        return Err(resources::Error::Blocked { what: network.title(), blockers: foreign_subnets });
    }
    let changes = targets.subnets_in(network).map(Owned::deletion).chain([network.deletion()]).collect();
    done(blockers::delete(cloud, network), changes).await
}

async fn done<E: Into<resources::Error>>(work: impl Future<Output = Result<(), E>>, changes: Vec<Change>) -> Step {
    work.await.map(|()| changes).map_err(Into::into)
}

fn report(journal: &Journal, steps: Vec<Step>) -> Result<Outcome, Error> {
    journal.record_applied(steps.iter().flatten().flatten().cloned());
    let outcome = if steps.is_empty() { Outcome::Skipped } else { Outcome::Changed };
    // A failure says more than a wait.
    let errors = steps.into_iter().filter_map(Result::err);
    errors
        .min_by_key(|error| matches!(error, resources::Error::Waiting { .. }))
        .map_or(Ok(outcome), |error| Err(error.into()))
}
