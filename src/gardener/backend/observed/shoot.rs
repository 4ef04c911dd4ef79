//! What the cloud holds of a shoot, beside what is wanted.

use super::gateway;
use crate::gardener::desired::{Desired, DesiredSubnet, Purpose};
use crate::gardener::error::Error;
use crate::gardener::inventory::{Inventory, Item, SubnetItem};
use crate::gardener::optional::{self, Found, Kind};
use crate::openstack::neutron::{Network, Port, Router, SecurityGroup, Subnet};
use crate::openstack::nova::KeyPair;
use crate::resources::router::GatewaySpec;
use crate::resources::subnet::{Range, Spec};
use crate::resources::{self, CloudResource, Write, interface, key_pair};

#[derive(Default)]
pub struct Observed {
    /// With the subnets that are left from a time as a dual-stack shoot.
    pub desired: Desired,
    pub floating_pool: Network,
    pub gateway: GatewaySpec,
    /// The router's gateway differs from that, and is to be left so.
    pub holds_gateway: bool,
    pub router: Option<Router>,
    pub network: Option<Network>,
    /// One for each wanted subnet.
    pub subnets: Vec<ObservedSubnet>,
    pub interfaces: Vec<Port>,
    pub security_group: Option<SecurityGroup>,
    pub key_pair: Option<KeyPair>,
    pub optional: Vec<ObservedOptional>,
    pub repairs: Vec<Write>,
    pub drift: Vec<String>,
}

pub struct ObservedSubnet {
    pub purpose: Purpose,
    pub spec: Spec,
    pub source: Source,
}

pub struct ObservedOptional {
    pub kind: &'static Kind,
    /// One that exists and is not wanted has its deletion among the repairs.
    pub is_wanted: bool,
    pub found: Option<Found>,
}

#[allow(clippy::large_enum_variant, reason = "a shoot has at most four, and the large variant is the usual one")]
pub enum Source {
    Exists(Subnet),
    ToMake(Range),
}

impl Observed {
    /// An empty project, whose floating pool has no ID.
    pub fn of_nothing(desired: Desired) -> Self {
        let to_make = |subnet: &DesiredSubnet| {
            Some(ObservedSubnet {
                purpose: subnet.purpose,
                spec: subnet.spec.clone(),
                source: Source::ToMake(subnet.range.clone()?),
            })
        };
        let gateway = GatewaySpec { snat: desired.snat, ..GatewaySpec::default() };
        let absent = |kind: &&'static Kind| ObservedOptional { kind, is_wanted: desired.wants(kind), found: None };
        let optional = optional::ALL.iter().map(absent).collect();
        Self {
            subnets: desired.subnets.iter().filter_map(to_make).collect(),
            optional,
            gateway,
            desired,
            ..Self::default()
        }
    }

    /// The value of `Key::HELD_GATEWAY`.
    pub fn held_gateway(&self) -> Option<String> {
        self.holds_gateway.then(|| gateway::signature(&self.gateway))
    }

    pub fn wanted_optional(&self) -> impl Iterator<Item = (&'static Kind, Option<&Found>)> {
        self.optional.iter().filter(|it| it.is_wanted).map(|it| (it.kind, it.found.as_ref()))
    }

    pub fn key_pair_decision(&self) -> key_pair::Decision {
        key_pair::decide(&self.desired.name, self.desired.public_key.as_deref(), self.key_pair.as_ref())
    }

    /// `None` unless everything exists.
    pub fn inventory(&self) -> Option<Result<Inventory, Error>> {
        let subnets: Vec<_> =
            self.subnets.iter().map(|found| Some((found.purpose, found.existing()?))).collect::<Option<_>>()?;
        let parts = (self.router.as_ref()?, self.network.as_ref()?, self.security_group.as_ref()?);
        let optional: Vec<_> =
            self.wanted_optional().map(|(kind, found)| Some((kind, found?.clone()))).collect::<Option<_>>()?;
        self.key_pair.is_some().then(|| self.inventory_of(parts, subnets, &optional))
    }

    pub fn inventory_of<'a>(
        &self,
        (router, network, group): (&Router, &Network, &SecurityGroup),
        subnets: impl IntoIterator<Item = (Purpose, &'a Subnet)>,
        optional: &[(&Kind, Found)],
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
            key_name: self.desired.name.clone(),
            optional: optional
                .iter()
                .map(|(kind, found)| (kind.field, Item { id: found.id.clone(), name: found.name.clone() }))
                .collect(),
            drift: self.drift.clone(),
        })
    }

    pub fn subnet(&self, purpose: Purpose) -> Option<&Subnet> {
        self.subnets.iter().find(|subnet| subnet.purpose == purpose)?.existing()
    }

    pub fn interface(&self, purpose: Purpose) -> Option<&Port> {
        interface::between(&self.interfaces, self.router.as_ref()?.id(), self.subnet(purpose)?.id())
    }

    /// Whether the subnet is to be on the router and has no port there.
    pub fn lacks_interface(&self, purpose: Purpose) -> bool {
        purpose.is_routed() && self.interface(purpose).is_none()
    }
}

impl ObservedSubnet {
    pub fn existing(&self) -> Option<&Subnet> {
        if let Source::Exists(subnet) = &self.source { Some(subnet) } else { None }
    }
}
