//! One TCP port of a load balancer: its listener, pool and monitor, which share a name.
//!
//! Octavia allows one listener for a port, one pool for a listener and one monitor for a pool. So each is found
//! through its parent, and none can be made twice.

use ipnet::IpNet;

use super::decision::{body, create_once};
use super::load_balancer::{in_turn, tags};
use super::{CloudResource, Error, Owned};
use crate::engine::{Action, Change, Field, Journal};
use crate::openstack::octavia::{Listener, LoadBalancer, Monitor, Pool};
use crate::openstack::{Cloud, Resource};

const ALLOWED: &str = "allowed_cidrs";
const NOT_IMPLEMENTED: u16 = 501;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spec {
    pub name: String,
    pub port: u16,
    /// Sorted. Empty admits everyone, and `None` leaves the ranges as they are.
    pub allowed: Option<Vec<IpNet>>,
    /// So many single addresses beyond those are no reason for a change.
    pub unknown_hosts: usize,
    pub probe: Probe,
    pub tags: Vec<String>,
}

/// In seconds and counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Probe {
    pub delay: i64,
    pub timeout: i64,
    pub max_retries: i64,
    pub max_retries_down: i64,
}

impl Spec {
    fn is_met_by(&self, listener: &Listener) -> bool {
        let Some(wanted) = &self.allowed else { return true };
        let present: Vec<IpNet> = listener.allowed_cidrs.iter().filter_map(|cidr| cidr.parse().ok()).collect();
        let extra: Vec<_> = present.iter().filter(|range| !wanted.contains(range)).collect();
        let is_tolerated =
            extra.len() <= self.unknown_hosts && extra.iter().all(|it| it.prefix_len() == it.max_prefix_len());
        wanted.iter().all(|range| present.contains(range)) && is_tolerated
    }
}

pub async fn on_port(cloud: &Cloud, balancer: &LoadBalancer, port: u16) -> Result<Option<Listener>, Error> {
    let found: Vec<Listener> = cloud.list(&[("loadbalancer_id", balancer.id())]).await?;
    let is_its = |listener: &Listener| balancer.listeners.iter().any(|link| link.id == listener.id());
    Ok(found.into_iter().find(|listener| listener.protocol_port == port && is_its(listener)))
}

/// The steps for one load balancer.
pub struct Tree<'a> {
    pub cloud: &'a Cloud,
    /// Its listeners, pools, monitors and members are ours with it.
    pub balancer: &'a Owned<LoadBalancer>,
    pub journal: &'a Journal,
}

impl Tree<'_> {
    pub async fn ensure(&self, spec: &Spec) -> Result<(), Error> {
        let listener = self.listener(spec).await?;
        self.repair(&listener, &listener.provisioning_status).await?;
        let pool = self.pool(spec, &listener).await?;
        self.repair(&pool, &pool.provisioning_status).await?;
        match self.monitor(spec, &pool).await {
            Err(Error::Cloud(error)) if error.status() == Some(NOT_IMPLEMENTED) => {
                self.journal.warn(format!("provider {:?} has no health monitors", self.balancer.provider));
                Ok(())
            }
            result => result,
        }
    }

    /// An update makes Octavia provision it again. Deleting it would cut the traffic that it may still carry.
    async fn repair<T: CloudResource>(&self, part: &T, provisioning_status: &str) -> Result<(), Error> {
        if provisioning_status != "ERROR" {
            return Ok(());
        }
        self.update(part, [Field::set("admin_state_up", true)]).await?;
        Err(Error::Broken(format!("{} was in ERROR, and is being provisioned again", part.title())))
    }

    async fn listener(&self, spec: &Spec) -> Result<Listener, Error> {
        let wanted: Vec<_> = spec.allowed.iter().flatten().map(ToString::to_string).collect();
        let Some(listener) = on_port(self.cloud, self.balancer, spec.port).await? else {
            let fields = [
                Field::set("loadbalancer_id", self.balancer.id()),
                Field::set("protocol", "TCP"),
                Field::set("protocol_port", spec.port),
            ];
            let allowed = (!wanted.is_empty()).then(|| Field::set(ALLOWED, wanted));
            let find = || async {
                let Some(fresh) = self.cloud.get(self.balancer.id()).await? else { return Ok(None) };
                on_port(self.cloud, &fresh, spec.port).await
            };
            return self.create(spec, fields.into_iter().chain(allowed).chain(tags(&spec.tags)), find).await;
        };
        if !spec.is_met_by(&listener) {
            self.update(&listener, [Field::changed(ALLOWED, listener.allowed_cidrs.clone(), wanted)]).await?;
        }
        Ok(listener)
    }

    async fn pool(&self, spec: &Spec, listener: &Listener) -> Result<Pool, Error> {
        if let Some(pool) = self.child(listener.default_pool_id.clone()).await? {
            return Ok(pool);
        }
        // The one method that OVN has.
        let method = if self.balancer.provider == "ovn" { "SOURCE_IP_PORT" } else { "ROUND_ROBIN" };
        let fields = [
            Field::set("listener_id", listener.id()),
            Field::set("protocol", "TCP"),
            Field::set("lb_algorithm", method),
        ];
        let find = || async {
            let fresh: Option<Listener> = self.cloud.get(listener.id()).await?;
            self.child(fresh.and_then(|fresh| fresh.default_pool_id)).await
        };
        self.create(spec, fields.into_iter().chain(tags(&spec.tags)), find).await
    }

    async fn monitor(&self, spec: &Spec, pool: &Pool) -> Result<(), Error> {
        let Probe { delay, timeout, max_retries, max_retries_down } = spec.probe;
        let wanted = [
            ("delay", delay),
            ("timeout", timeout),
            ("max_retries", max_retries),
            ("max_retries_down", max_retries_down),
        ];
        let Some(monitor) = self.child::<Monitor>(pool.healthmonitor_id.clone()).await? else {
            let fields = [Field::set("pool_id", pool.id()), Field::set("type", "TCP")];
            let find = || async {
                let fresh: Option<Pool> = self.cloud.get(pool.id()).await?;
                self.child::<Monitor>(fresh.and_then(|fresh| fresh.healthmonitor_id)).await
            };
            let fields = fields.into_iter().chain(wanted.map(|(name, value)| Field::set(name, value)));
            return self.create(spec, fields, find).await.map(drop);
        };
        self.repair(&monitor, &monitor.provisioning_status).await?;
        let present =
            [monitor.delay, monitor.timeout, monitor.max_retries, monitor.max_retries_down.unwrap_or(max_retries_down)];
        let changed = wanted.into_iter().zip(present).filter(|((_, to), from)| to != from);
        self.update(&monitor, changed.map(|((name, to), from)| Field::changed(name, from, to)).collect::<Vec<_>>())
            .await
    }

    async fn child<T: Resource>(&self, id: Option<String>) -> Result<Option<T>, Error> {
        match id {
            Some(id) => Ok(self.cloud.get(&id).await?),
            None => Ok(None),
        }
    }

    async fn create<T: CloudResource, F>(
        &self,
        spec: &Spec,
        fields: impl Iterator<Item = Field>,
        find: impl Fn() -> F,
    ) -> Result<T, Error>
    where
        F: Future<Output = Result<Option<T>, Error>>,
    {
        let change = Change::new(Action::Create, T::LABEL, &spec.name).with_fields(fields);
        let body = body(&change.clone().with_fields([Field::set("name", spec.name.as_str())]), &[]);
        let made: T =
            in_turn(self.cloud, self.balancer.id(), create_once(self.cloud, || self.cloud.create(&body), find)).await?;
        self.journal.record_applied([change.with_id(made.id())]);
        Ok(made)
    }

    async fn update<T: CloudResource>(
        &self,
        current: &T,
        fields: impl IntoIterator<Item = Field>,
    ) -> Result<(), Error> {
        let change = Change::new(Action::Update, T::LABEL, current.name()).with_id(current.id()).with_fields(fields);
        if !change.fields.is_empty() {
            let update = async { Ok(self.cloud.update::<T>(current.id(), &body(&change, &[])).await?) };
            in_turn(self.cloud, self.balancer.id(), update).await?;
            self.journal.record_applied([change]);
        }
        Ok(())
    }
}
