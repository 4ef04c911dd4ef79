//! A pool's side in Neutron: its floating IPs.
//!
//! A new one is described as unused until an IPAddress holds it. Only such a one is ever deleted unasked, since
//! one that was handed out may still be in someone's DNS, or belong to a claim that has moved.

use crate::cluster_api::api::OpenStackFloatingIpPool;
use crate::cluster_api::object_scope::ObjectScope;
use crate::cluster_api::{Error, owner};
use crate::engine::Journal;
use crate::openstack::neutron::FloatingIp;
use crate::openstack::{Cloud, Kind};
use crate::operator::objects::Object;
use crate::resources::{CloudResource, Evidence, Owned, Scope, Write, floating_ip, tags};

pub(super) type Pool = ObjectScope<OpenStackFloatingIpPool>;

pub(super) struct FloatingIps {
    scope: Scope,
    network_id: String,
    /// Upstream's tag. It has no namespace, so a mark outranks it.
    tag: String,
    unused: String,
    handed_out: String,
    limit: Option<usize>,
    /// The pre-allocated addresses, which are never deleted or changed, with what Neutron knows of each.
    given: Vec<(String, Option<FloatingIp>)>,
    own: Vec<Owned<FloatingIp>>,
}

impl FloatingIps {
    /// `recorded` are the addresses in the pool's status and in its IPAddresses.
    pub async fn read(cloud: &Cloud, pool: &Pool, recorded: &[String]) -> Result<Self, Error> {
        let name = pool.own_name();
        let scope = Scope { cloud: cloud.clone(), owner: owner::of(&pool.object, "pool", name) };
        let tag = format!("cluster-api-provider-openstack-fip-pool-{name}");
        let mut own = floating_ip::in_project(cloud).await?;
        let mut given = Vec::new();
        for address in tags::merged(&[&pool.spec.pre_allocated_floating_ips]) {
            let found = match own.extract_if(.., |one| one.name() == address).next() {
                None => floating_ip::with_address(cloud, &address).await?,
                found => found,
            };
            given.push((address, found));
        }
        let text = format!("Created by cluster-api-provider-openstack OpenStackFloatingIPPool {name}");
        // Upstream's tagging is a second request, which may have failed. Its description comes with the create.
        let evidence = |one: &FloatingIp| {
            let is_upstreams = one.header.tags().contains(&tag) || one.header.description == text;
            let is_recorded = recorded.iter().any(|address| address == one.name());
            if is_recorded { Evidence::Recorded } else { Evidence::Name }.when(is_upstreams)
        };
        let own = scope.resolve(own, evidence).into_owned();
        Ok(Self {
            network_id: pool.status.floating_ip_network.as_ref().map(|network| network.id.clone()).unwrap_or_default(),
            unused: scope.owner.describe(&format!("(unused) {text}")),
            handed_out: scope.owner.describe(&text),
            limit: pool.spec.max_ips.and_then(|limit| limit.try_into().ok()),
            scope,
            tag,
            given,
            own,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.own.is_empty() && self.given.iter().all(|(_, found)| found.is_none())
    }

    /// Marks what is the pool's beyond doubt. A pool of this name in another namespace has upstream's tag too,
    /// so an address that has no more than that is marked only when it is taken.
    pub async fn adopt(&mut self, journal: &Journal) -> Result<(), Error> {
        for index in 0..self.own.len() {
            if !self.own[index].is_by_name() {
                self.mark(index, journal).await?;
            }
        }
        Ok(())
    }

    async fn mark(&mut self, index: usize, journal: &Journal) -> Result<(), Error> {
        match self.own[index].marked_description().map(String::from) {
            Some(description) => self.describe(index, description, journal).await,
            None => Ok(()),
        }
    }

    async fn describe(&mut self, index: usize, description: String, journal: &Journal) -> Result<(), Error> {
        Write::description(&self.own[index], &description).apply(&self.scope.cloud, journal).await?;
        let mut changed = FloatingIp::clone(&self.own[index]);
        changed.header.description = description;
        self.own.splice(index..=index, self.scope.resolve([changed], |_| Evidence::Recorded).into_owned());
        Ok(())
    }

    /// The pre-allocated ones first. One that is on a port is somebody's, whatever the claims say.
    pub fn available(&self, claimed: &[String]) -> Vec<String> {
        let all = self.given.iter().filter_map(|(_, found)| found.as_ref()).chain(self.own.iter().map(|one| &**one));
        all.filter(|one| is_idle(one, claimed)).map(|one| one.name().into()).collect()
    }

    /// The pre-allocated addresses that Neutron does not know. Each run asks again.
    pub fn failed(&self) -> Vec<String> {
        self.given.iter().filter(|(_, found)| found.is_none()).map(|(address, _)| address.clone()).collect()
    }

    /// An available address, else a new one, else `None` at `maxIPs`.
    pub async fn take(&mut self, claimed: &[String], journal: &Journal) -> Result<Option<String>, Error> {
        if let Some(address) = self.available(claimed).into_iter().next() {
            if let Some(index) = self.own.iter().position(|one| one.name() == address) {
                self.mark(index, journal).await?;
            }
            return Ok(Some(address));
        }
        if self.limit.is_some_and(|limit| claimed.len() >= limit) {
            return Ok(None);
        }
        let is_new = |found: &FloatingIp| self.own.iter().all(|known| known.id() != found.id());
        let creation = floating_ip::creation(&self.network_id, &self.unused, None);
        let made = floating_ip::create(&self.scope.cloud, &creation, is_new, journal).await?;
        let address = made.name().to_owned();
        self.own.extend(self.scope.resolve([made], |_| Evidence::Recorded).into_owned());
        Ok(Some(address))
    }

    /// Notes that an address which we made is in use, and gives it upstream's tag.
    pub async fn hand_out(&mut self, address: &str, journal: &Journal) -> Result<(), Error> {
        let is_fresh = |one: &Owned<FloatingIp>| one.name() == address && one.header.description == self.unused;
        let Some((index, fresh)) = self.own.iter().enumerate().find(|(_, one)| is_fresh(one)) else { return Ok(()) };
        let (cloud, tags) = (&self.scope.cloud, tags::merged(&[fresh.header.tags(), std::slice::from_ref(&self.tag)]));
        match cloud.set_tags::<FloatingIp>(fresh.id(), &tags).await {
            // Older clouds take 60 characters, and some keep no tags. We go by the mark.
            Err(error) if matches!(error.kind(), Kind::Invalid | Kind::NotFound | Kind::Forbidden) => {
                journal.warn(format!("this cloud refuses the tag {:?}", self.tag));
            }
            result => result?,
        }
        self.describe(index, self.handed_out.clone(), journal).await
    }

    pub async fn release(&mut self, address: &str, journal: &Journal) -> Result<(), Error> {
        self.remove(|one| one.name() == address, journal).await
    }

    /// Removes what a crash or a repeated create has left.
    pub async fn remove_unused(&mut self, claimed: &[String], journal: &Journal) -> Result<(), Error> {
        let unused = self.unused.clone();
        self.remove(|one| one.header.description == unused && is_idle(one, claimed), journal).await
    }

    pub async fn remove_all(&mut self, journal: &Journal) -> Result<(), Error> {
        for busy in self.own.iter().filter(|one| one.port_id.is_some()) {
            journal.warn(format!("{} stays, since it is still on a port", busy.title()));
        }
        self.remove(|one| one.port_id.is_none(), journal).await
    }

    async fn remove(&mut self, is_due: impl Fn(&FloatingIp) -> bool, journal: &Journal) -> Result<(), Error> {
        while let Some(index) = self.own.iter().position(|one| is_due(one)) {
            Write::deletion(&self.own[index]).apply(&self.scope.cloud, journal).await?;
            self.own.remove(index);
        }
        Ok(())
    }
}

fn is_idle(address: &FloatingIp, claimed: &[String]) -> bool {
    address.port_id.is_none() && claimed.iter().all(|other| other != address.name())
}
