//! From an observation to changes. Pure, and shared by `plan` and the real run.

use std::collections::BTreeMap;

use crate::engine::{Action, Change, Field};
use crate::gardener::backend::observed::{Observed, ObservedSubnet, Source, subnet_description};
use crate::gardener::desired::{GROUP_DESCRIPTION, Purpose};

use crate::openstack::neutron::{Network, Router, SecurityGroup, Subnet};
use crate::resources::{CloudResource, Decision, Owner};
use crate::resources::{interface, key_pair, network, router, security_group, subnet};

pub struct Decisions {
    pub router: Decision<Router>,
    pub network: Decision<Network>,
    pub subnets: BTreeMap<Purpose, Decision<Subnet>>,
    /// The interfaces to add.
    pub interfaces: BTreeMap<Purpose, Change>,
    pub security_group: Decision<SecurityGroup>,
    /// The rules to add.
    pub rules: Vec<Change>,
    pub key_pair: key_pair::Decision,
    /// The optional resources to make.
    pub optional: Vec<Change>,
}

impl Decisions {
    pub fn of(observed: &Observed, owner: &Owner) -> Self {
        let (desired, name) = (&observed.desired, &observed.desired.name);
        let (group, nodes) = (observed.security_group.as_ref(), observed.subnet(Purpose::Nodes));
        let absent = observed.wanted_optional().filter(|(_, found)| found.is_none());
        let detached = observed.subnets.iter().filter(|subnet| observed.lacks_interface(subnet.purpose));
        let rules = desired.rules();
        let rules =
            security_group::missing(&rules, group).into_iter().map(|rule| rule.change(group.map(CloudResource::id)));
        Self {
            router: match &observed.router {
                Some(given) if desired.router_id.is_some() => Decision::Keep(given.clone()),
                Some(own) if observed.holds_gateway => router::rename(name, own),
                found => router::decide(name, &observed.gateway, owner, found.as_ref()),
            },
            network: match &observed.network {
                Some(given) if desired.network_id.is_some() => Decision::Keep(given.clone()),
                found => network::decide(name, owner, found.as_ref()),
            },
            subnets: observed
                .subnets
                .iter()
                .map(|subnet| (subnet.purpose, decide_subnet(observed, subnet, owner)))
                .collect(),
            interfaces: detached.map(|subnet| (subnet.purpose, new_interface(observed, subnet))).collect(),
            security_group: security_group::decide(name, GROUP_DESCRIPTION, owner, group),
            rules: rules.collect(),
            key_pair: observed.key_pair_decision(),
            optional: absent.filter_map(|(kind, _)| kind.api.creation(name, nodes, owner)).collect(),
        }
    }

    pub fn changes(&self) -> Vec<Change> {
        let key_pair = self.key_pair.change();
        let changes = [self.router.change(), self.network.change()].into_iter().flatten();
        let changes = changes.chain(self.subnets.values().filter_map(Decision::change)).chain(self.interfaces.values());
        let changes = changes.chain(self.security_group.change()).chain(&self.rules).chain(&key_pair);
        changes.chain(&self.optional).cloned().collect()
    }
}

fn decide_subnet(observed: &Observed, found: &ObservedSubnet, owner: &Owner) -> Decision<Subnet> {
    match &found.source {
        Source::Exists(existing) => subnet::correct(&found.spec, existing),
        Source::ToMake(range) => {
            subnet::create(&found.spec, range, observed.network.as_ref().map(CloudResource::id), owner)
                .created_with([Field::set("description", subnet_description(&observed.desired, found.purpose, owner))])
        }
    }
}

fn new_interface(observed: &Observed, subnet: &ObservedSubnet) -> Change {
    let fields = [
        Field::reference("router_id", observed.router.as_ref().map(CloudResource::id)),
        Field::reference("subnet_id", subnet.existing().map(CloudResource::id)),
    ];
    Change::new(Action::Create, interface::LABEL, &subnet.spec.name).with_fields(fields)
}
