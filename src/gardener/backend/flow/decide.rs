//! From a survey to changes. Pure, and shared by `plan` and the real run.

use std::collections::BTreeMap;

use crate::flow::{Action, Change, Field};
use crate::gardener::backend::survey::{Source, SubnetSurvey, Survey, subnet_description};
use crate::gardener::wanted::{GROUP_DESCRIPTION, Purpose};
use crate::openstack::manila::ShareNetwork;
use crate::openstack::neutron::{Network, Router, SecurityGroup, Subnet};
use crate::resources::{Decision, Named, Owner};
use crate::resources::{interface, key_pair, network, router, security_group, share_network, subnet};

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
    pub share_network: Option<Decision<ShareNetwork>>,
}

impl Decisions {
    pub fn of(survey: &Survey, owner: &Owner) -> Self {
        let (wanted, name) = (&survey.wanted, &survey.wanted.name);
        let (group, shares) = (survey.security_group.as_ref(), survey.share_network.as_ref());
        let rules = wanted.rules();
        let rules = security_group::missing(&rules, group).into_iter().map(|rule| rule.change(group.map(Named::id)));
        Self {
            router: match &survey.router {
                Some(given) if wanted.router_id.is_some() => Decision::Keep(given.clone()),
                Some(own) if survey.holds_gateway => router::rename(name, own),
                observed => router::decide(name, &survey.gateway, owner, observed.as_ref()),
            },
            network: match &survey.network {
                Some(given) if wanted.network_id.is_some() => Decision::Keep(given.clone()),
                observed => network::decide(name, owner, observed.as_ref()),
            },
            subnets: survey
                .subnets
                .iter()
                .map(|subnet| (subnet.purpose, decide_subnet(survey, subnet, owner)))
                .collect(),
            interfaces: survey.subnets.iter().filter_map(|subnet| missing_interface(survey, subnet)).collect(),
            security_group: security_group::decide(name, GROUP_DESCRIPTION, owner, group),
            rules: rules.collect(),
            key_pair: survey.key_pair_decision(),
            share_network: survey
                .has_share_network()
                .then(|| share_network::decide(name, survey.subnet(Purpose::Nodes), owner, shares)),
        }
    }

    pub fn changes(&self) -> Vec<Change> {
        let key_pair = self.key_pair.change();
        let changes = [self.router.change(), self.network.change()].into_iter().flatten();
        let changes = changes.chain(self.subnets.values().filter_map(Decision::change)).chain(self.interfaces.values());
        let changes = changes.chain(self.security_group.change()).chain(&self.rules).chain(&key_pair);
        changes.chain(self.share_network.as_ref().and_then(Decision::change)).cloned().collect()
    }
}

fn decide_subnet(survey: &Survey, found: &SubnetSurvey, owner: &Owner) -> Decision<Subnet> {
    match &found.source {
        Source::Exists(existing) => subnet::correct(&found.spec, existing),
        Source::ToMake(range) => subnet::create(&found.spec, range, survey.network.as_ref().map(Named::id), owner)
            .created_with([Field::set("description", subnet_description(&survey.wanted, found.purpose, owner))]),
    }
}

fn missing_interface(survey: &Survey, subnet: &SubnetSurvey) -> Option<(Purpose, Change)> {
    let fields = [
        Field::reference("router_id", survey.router.as_ref().map(Named::id)),
        Field::reference("subnet_id", subnet.existing().map(Named::id)),
    ];
    let is_missing = subnet.purpose.is_routed() && survey.interface(subnet.purpose).is_none();
    is_missing
        .then(|| (subnet.purpose, Change::new(Action::Create, interface::LABEL, &subnet.spec.name).with_fields(fields)))
}
