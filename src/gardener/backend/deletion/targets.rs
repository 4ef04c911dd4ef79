//! What a deletion takes, and what it has to leave.

use crate::engine::{Action, Change, Field};
use crate::gardener::desired::Purpose;
use crate::gardener::optional::Kind;
use crate::openstack::neutron::{FloatingIp, Network, Port, Route, Router, SecurityGroup, Subnet};
use crate::openstack::octavia::LoadBalancer;
use crate::resources::{CloudResource, Owned, Write, interface, router};

/// Each is a list because a create whose reply was lost can leave a duplicate, which bears our mark.
#[derive(Default)]
pub struct DeletionTargets {
    pub floating_ips: Vec<Owned<FloatingIp>>,
    pub load_balancers: Vec<Owned<LoadBalancer>>,
    pub attachments: Vec<Attachment>,
    /// Their deletions.
    pub optional: Vec<Write>,
    pub subnets: Vec<(Purpose, Owned<Subnet>)>,
    pub networks: Vec<Owned<Network>>,
    pub routers: Vec<Owned<Router>>,
    pub security_groups: Vec<Owned<SecurityGroup>>,
    /// Its deletion.
    pub key_pair: Option<Change>,
    /// A create that may still land.
    pub awaited: Option<String>,
    /// Others' subnets in our networks, which Neutron would delete along with those.
    pub foreign_subnets: Vec<Subnet>,
    /// Those in our subnets' networks that Neutron does not remove by itself, as the search found them.
    pub ports: Vec<Port>,
    /// What may be the user's, and therefore stays.
    pub unknown_owner: Vec<String>,
}

/// One of our subnets on a router.
pub struct Attachment {
    pub router: Router,
    pub subnet: Owned<Subnet>,
    pub port_id: String,
}

impl DeletionTargets {
    /// Whether anything was found that belongs to the project, which a key pair does not.
    pub fn shows_the_project(&self) -> bool {
        !self.unknown_owner.is_empty() || self.changes().len() > usize::from(self.key_pair.is_some())
    }

    pub fn optional_of(&self, kind: &Kind) -> impl Iterator<Item = &Write> {
        self.optional.iter().filter(|write| write.change.kind == kind.label)
    }

    /// The others go with their network.
    pub fn subnets_in_given_networks(&self) -> impl Iterator<Item = &Owned<Subnet>> {
        let subnets = self.subnets.iter().map(|(_, subnet)| subnet);
        subnets.filter(|subnet| !self.networks.iter().any(|network| network.id() == subnet.network_id))
    }

    pub fn subnets_in<'a>(&'a self, network: &'a Network) -> impl Iterator<Item = &'a Owned<Subnet>> {
        self.subnets.iter().map(|(_, subnet)| subnet).filter(|subnet| subnet.network_id == network.id())
    }

    pub fn foreign_subnets_in(&self, network: &Network) -> Vec<String> {
        self.foreign_subnets
            .iter()
            .filter(|subnet| subnet.network_id == network.id())
            .map(CloudResource::title)
            .collect()
    }

    pub fn changes(&self) -> Vec<Change> {
        let mut changes: Vec<_> = self.floating_ips.iter().map(Owned::deletion).collect();
        changes.extend(self.load_balancers.iter().map(Owned::deletion));
        changes.extend(self.optional.iter().map(|write| write.change.clone()));
        changes.extend(self.attachments.iter().flat_map(Attachment::route_changes));
        changes.extend(self.attachments.iter().map(Attachment::change));
        changes.extend(self.subnets.iter().map(|(_, subnet)| subnet.deletion()));
        changes.extend(self.networks.iter().map(Owned::deletion));
        changes.extend(self.routers.iter().map(Owned::deletion));
        changes.extend(self.security_groups.iter().map(Owned::deletion));
        changes.extend(self.key_pair.clone());
        changes
    }
}

impl Attachment {
    /// Going by the attached subnet, not by the config, spares the routes of a
    /// shoot that has the same range on this router.
    pub fn routes(&self) -> Vec<Route> {
        router::routes_into(&self.router, &self.subnet).cloned().collect()
    }

    pub fn route_changes(&self) -> Vec<Change> {
        let change = |route: Route| {
            let fields = [Field::set("nexthop", route.nexthop), Field::set("router_id", self.router.id())];
            Change::new(Action::Delete, "route", &route.destination)
                .with_fields(fields)
                .found_by_name(self.subnet.is_by_name())
        };
        self.routes().into_iter().map(change).collect()
    }

    pub fn change(&self) -> Change {
        Change::new(Action::Delete, interface::LABEL, self.subnet.name())
            .with_id(&self.port_id)
            .found_by_name(self.subnet.is_by_name())
    }
}
