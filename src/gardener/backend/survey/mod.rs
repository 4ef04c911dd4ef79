//! Everything that a reconcile needs to know of the cloud, read before anything is written.

mod checks;
mod gateway;
mod immutable;
mod overlaps;
mod read;
mod warnings;

pub use self::overlaps::subnet_description;
pub use self::read::floating_pool;
use super::Job;
use crate::gardener::error::Error;
use crate::gardener::inventory::{Inventory, Item, SubnetItem};
use crate::gardener::state::Key;
use crate::gardener::wanted::{Purpose, Wanted, WantedSubnet};
use crate::openstack::manila::ShareNetwork;
use crate::openstack::neutron::{Network, Port, Router, SecurityGroup, Subnet};
use crate::openstack::nova::KeyPair;
use crate::resources::router::GatewaySpec;
use crate::resources::subnet::{Range, Spec};
use crate::resources::{self, Named, Write, interface, key_pair};

#[derive(Default)]
pub struct Survey {
    /// With the subnets that are left from a time as a dual-stack shoot.
    pub wanted: Wanted,
    pub floating_pool: Network,
    pub gateway: GatewaySpec,
    /// The router's gateway differs from that, and is to be left so.
    pub holds_gateway: bool,
    pub router: Option<Router>,
    pub network: Option<Network>,
    /// One for each wanted subnet.
    pub subnets: Vec<SubnetSurvey>,
    pub interfaces: Vec<Port>,
    pub security_group: Option<SecurityGroup>,
    pub key_pair: Option<KeyPair>,
    pub share_network: Option<ShareNetwork>,
    /// One that the config no longer asks for. Its deletion is among the repairs.
    pub unwanted_share_network: Option<ShareNetwork>,
    pub repairs: Vec<Write>,
    pub drift: Vec<String>,
}

pub struct SubnetSurvey {
    pub purpose: Purpose,
    pub spec: Spec,
    pub source: Source,
}

pub enum Source {
    Exists(Subnet),
    ToMake(Range),
}

impl Survey {
    /// Fails if the config cannot be met in this cloud.
    pub async fn take(job: &Job<'_>, wanted: &Wanted) -> Result<Self, Error> {
        job.observe("read the cloud", async {
            immutable::check_layout(job, wanted).await?;
            let wanted = with_leftover_subnets(job, wanted.clone());
            let found = read::everything(job, &wanted).await?;
            let mut survey = checks::complete(job, wanted, found).await?;
            survey.drift = warnings::drift(&survey);
            survey.check_project(job)?;
            warnings::report(job, &survey);
            Ok(survey)
        })
        .await
    }

    /// An empty project, whose floating pool has no ID.
    pub fn of_nothing(wanted: Wanted) -> Self {
        let to_make = |subnet: &WantedSubnet| {
            Some(SubnetSurvey {
                purpose: subnet.purpose,
                spec: subnet.spec.clone(),
                source: Source::ToMake(subnet.range.clone()?),
            })
        };
        let gateway = GatewaySpec { snat: wanted.snat, ..GatewaySpec::default() };
        Self { subnets: wanted.subnets.iter().filter_map(to_make).collect(), gateway, wanted, ..Self::default() }
    }

    /// The value of `Key::HELD_GATEWAY`.
    pub fn held_gateway(&self) -> Option<String> {
        self.holds_gateway.then(|| gateway::signature(&self.gateway))
    }

    pub fn has_share_network(&self) -> bool {
        self.wanted.share_network || self.share_network.is_some()
    }

    pub fn key_pair_decision(&self) -> key_pair::Decision {
        key_pair::decide(&self.wanted.name, self.wanted.public_key.as_deref(), self.key_pair.as_ref())
    }

    /// `None` unless everything exists.
    pub fn inventory(&self) -> Option<Result<Inventory, Error>> {
        let subnets: Vec<_> =
            self.subnets.iter().map(|found| Some((found.purpose, found.existing()?))).collect::<Option<_>>()?;
        let parts = (self.router.as_ref()?, self.network.as_ref()?, self.security_group.as_ref()?);
        let is_whole = self.key_pair.is_some() && self.has_share_network() == self.share_network.is_some();
        is_whole.then(|| self.inventory_of(parts, subnets, self.share_network.as_ref()))
    }

    pub fn inventory_of<'a>(
        &self,
        (router, network, group): (&Router, &Network, &SecurityGroup),
        subnets: impl IntoIterator<Item = (Purpose, &'a Subnet)>,
        share_network: Option<&ShareNetwork>,
    ) -> Result<Inventory, Error> {
        if router.external_addresses().is_empty() {
            return Err(resources::Error::Broken(format!("{} has no external address", router.title())).into());
        }
        let item =
            |(purpose, subnet): (Purpose, &Subnet)| SubnetItem { purpose, id: subnet.id().into(), cidr: subnet.cidr };
        Ok(Inventory {
            floating_pool: Item::of(&self.floating_pool),
            router_id: router.id().into(),
            router_addresses: router.external_addresses(),
            network: Item::of(network),
            subnets: subnets.into_iter().map(item).collect(),
            security_group: Item::of(group),
            key_name: self.wanted.name.clone(),
            share_network: share_network.map(Item::of),
            drift: self.drift.clone(),
        })
    }

    pub fn subnet(&self, purpose: Purpose) -> Option<&Subnet> {
        self.subnets.iter().find(|subnet| subnet.purpose == purpose)?.existing()
    }

    pub fn interface(&self, purpose: Purpose) -> Option<&Port> {
        interface::between(&self.interfaces, self.router.as_ref()?.id(), self.subnet(purpose)?.id())
    }

    fn check_project(&self, job: &Job<'_>) -> Result<(), Error> {
        let Wanted { router_id, network_id, .. } = &self.wanted;
        let is_given = |id: &str| [router_id, network_id].iter().any(|given| given.as_deref() == Some(id));
        let finds_some = (self.router.is_some() && router_id.is_none())
            || (self.network.is_some() && network_id.is_none())
            || self.subnets.iter().any(|subnet| subnet.existing().is_some())
            || self.security_group.is_some()
            || self.share_network.is_some();
        if finds_some { Ok(()) } else { job.check_empty_project(is_given) }
    }
}

/// gardenlet finishes a migration from dual stack only while the status has the ranges of both families.
fn with_leftover_subnets(job: &Job<'_>, mut wanted: Wanted) -> Wanted {
    for purpose in Purpose::ALL.into_iter().skip(wanted.subnets.len()) {
        if job.known.get(Key::subnet(purpose)).is_some() {
            wanted.subnets.push(WantedSubnet {
                purpose,
                spec: purpose.subnet_spec(&job.name),
                range: None,
                is_leftover: true,
            });
        }
    }
    wanted
}

impl SubnetSurvey {
    pub fn existing(&self) -> Option<&Subnet> {
        if let Source::Exists(subnet) = &self.source { Some(subnet) } else { None }
    }
}
