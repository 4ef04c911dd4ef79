//! Applies the decisions of a reconcile, task by task.

use std::sync::OnceLock;

use parking_lot::Mutex;

use super::decide::Decisions;
use crate::engine::{Change, Outcome};
use crate::gardener::backend::observed::Observed;
use crate::gardener::backend::state_writer::StateWriter;
use crate::gardener::backend::tasks::{self, Build};
use crate::gardener::backend::{Job, key_owners, record, repairs};
use crate::gardener::desired::Purpose;
use crate::gardener::error::Error;
use crate::gardener::inventory::Inventory;
use crate::gardener::optional::{Found, Kind};
use crate::gardener::state::Key;
use crate::openstack::neutron::{Network, Router, SecurityGroup, Subnet};
use crate::resources::{CloudResource, Decision, interface, router, security_group, subnet};

struct Run<'a> {
    job: &'a Job<'a>,
    observed: &'a Observed,
    decisions: &'a Decisions,
    writer: StateWriter<'a>,
    made: Made,
}

/// What the finished tasks hand to those that need them.
#[derive(Default)]
struct Made {
    router: OnceLock<Router>,
    network: OnceLock<Network>,
    subnets: [OnceLock<Subnet>; Purpose::ALL.len()],
    security_group: OnceLock<SecurityGroup>,
    optional: Mutex<Vec<(&'static Kind, Found)>>,
}

pub async fn run(job: &Job<'_>, observed: &Observed, decisions: &Decisions) -> Result<Inventory, Error> {
    let run = Run { job, observed, decisions, writer: StateWriter::open(job), made: Made::default() };
    run.writer
        .record(|state| {
            record::observed(state, observed, &job.scope);
            record::pending_interfaces(state, observed, job.is_new);
        })
        .await?;
    repairs::apply(job, observed, &run.writer).await?;
    let tasks = async { Ok(tasks::build().run(job.journal, job.stop, |task| run.task(task)).await?) };
    run.writer.recording_creates(tasks).await?;
    run.writer.close().await?;
    run.inventory()
}

impl Run<'_> {
    async fn task(&self, task: Build) -> Result<Outcome, Error> {
        // While an ID is unsaved, nothing more is made.
        self.writer.flush().await?;
        match task {
            Build::Router => self.router().await,
            Build::Network => self.network().await,
            Build::Subnet(purpose) => self.subnet(purpose).await,
            Build::Interface(purpose) => self.interface(purpose).await,
            Build::SecurityGroup => self.security_group().await,
            Build::Rules => self.rules().await,
            Build::KeyPair => self.key_pair().await,
            Build::Optional(kind) => self.optional(kind).await,
        }
    }

    async fn router(&self) -> Result<Outcome, Error> {
        let decision = &self.decisions.router;
        let router = router::apply(decision, &self.observed.gateway, &self.job.scope).await?;
        self.writer.record(|state| state.set(Key::ROUTER, Some(router.id()))).await?;
        Ok(self.keep(&self.made.router, router, decision))
    }

    async fn network(&self) -> Result<Outcome, Error> {
        let decision = &self.decisions.network;
        let network = decision.apply(&self.job.scope).await?;
        self.writer.record(|state| record::network(state, Some(&network))).await?;
        Ok(self.keep(&self.made.network, network, decision))
    }

    async fn subnet(&self, purpose: Purpose) -> Result<Outcome, Error> {
        let Some(decision) = self.decisions.subnets.get(&purpose) else { return Ok(Outcome::Skipped) };
        let subnet = subnet::apply(decision, &self.job.scope, needed(&self.made.network)?.id()).await?;
        self.writer.record(|state| record::subnet(state, purpose, Some(&subnet))).await?;
        Ok(self.keep(&self.made.subnets[purpose as usize], subnet, decision))
    }

    async fn interface(&self, purpose: Purpose) -> Result<Outcome, Error> {
        let Some(subnet) = self.made.subnets[purpose as usize].get() else { return Ok(Outcome::Skipped) };
        let (cloud, pending) = (&self.job.scope.cloud, Key::pending_interface(purpose));
        let awaited = match self.observed.interface(purpose) {
            None => Some(interface::add(cloud, needed(&self.made.router)?.id(), subnet).await?),
            Some(port) if self.job.awaits_interface(purpose) => Some(port.header.id.clone()),
            Some(_) => None,
        };
        let outcome = self.applied(self.decisions.interfaces.get(&purpose).cloned());
        if let Some(port_id) = awaited {
            interface::wait_until_active(cloud, &port_id).await?;
            self.writer.record(|state| state.set(pending, None)).await?;
        }
        Ok(outcome)
    }

    async fn security_group(&self) -> Result<Outcome, Error> {
        let decision = &self.decisions.security_group;
        let group = decision.apply(&self.job.scope).await?;
        self.writer.record(|state| record::security_group(state, Some(&group))).await?;
        Ok(self.keep(&self.made.security_group, group, decision))
    }

    async fn rules(&self) -> Result<Outcome, Error> {
        let group = needed(&self.made.security_group)?;
        security_group::add_missing(&self.job.scope.cloud, &self.observed.desired.rules(), group).await?;
        Ok(self.applied(self.decisions.rules.iter().cloned()))
    }

    async fn key_pair(&self) -> Result<Outcome, Error> {
        let name = &self.observed.desired.name;
        self.decisions.key_pair.apply(&self.job.scope.cloud).await?;
        let users = key_owners::hand_over(self.job, name).await;
        self.writer
            .record(|state| {
                state.set(Key::KEY_PAIR, Some(name));
                state.set(Key::KEY_PAIR_USERS, Some(&users));
            })
            .await?;
        Ok(self.applied(self.decisions.key_pair.change()))
    }

    async fn optional(&self, kind: &'static Kind) -> Result<Outcome, Error> {
        let Some((_, found)) = self.observed.wanted_optional().find(|(its, _)| *its == kind) else {
            return Ok(Outcome::Skipped);
        };
        let nodes = needed(&self.made.subnets[Purpose::Nodes as usize])?;
        let found = match found {
            Some(found) => found.clone(),
            None => kind.api.create(&self.job.scope, &self.observed.desired.name, nodes).await?,
        };
        self.writer.record(|state| record::optional(state, kind, Some(&found))).await?;
        let creation = self.decisions.optional.iter().find(|change| change.kind == kind.label);
        let outcome = self.applied(creation.map(|change| change.clone().with_id(&found.id)));
        self.made.optional.lock().push((kind, found));
        Ok(outcome)
    }

    fn keep<T: CloudResource>(&self, slot: &OnceLock<T>, resource: T, decision: &Decision<T>) -> Outcome {
        let resource = slot.get_or_init(|| resource);
        self.applied(decision.change().map(|change| change.clone().with_id(resource.id())))
    }

    fn applied(&self, changes: impl IntoIterator<Item = Change>) -> Outcome {
        self.job.journal.record_applied(changes)
    }

    fn inventory(&self) -> Result<Inventory, Error> {
        let made = &self.made;
        let subnets =
            Purpose::ALL.into_iter().zip(&made.subnets).filter_map(|(purpose, slot)| Some((purpose, slot.get()?)));
        let parts = (needed(&made.router)?, needed(&made.network)?, needed(&made.security_group)?);
        self.observed.inventory_of(parts, subnets, &made.optional.lock())
    }
}

fn needed<T: CloudResource>(slot: &OnceLock<T>) -> Result<&T, Error> {
    slot.get()
        .ok_or_else(|| Error::Operator(format!("a task ran before the {} that it needs; this is a bug", T::LABEL)))
}
