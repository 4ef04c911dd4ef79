//! How each resource is written into flow state. `None` takes it out.

use crate::gardener::backend::observed::Observed;
use crate::gardener::desired::Purpose;
use crate::gardener::inventory::reported_range;
use crate::gardener::optional::{Found, Kind};
use crate::gardener::state::{FlowState, Key};
use crate::openstack::neutron::{Network, SecurityGroup, Subnet};
use crate::resources::{CloudResource, Scope};

/// All that was found, so that what is adopted is on record before anything is made.
pub fn observed(state: &mut FlowState, observed: &Observed, scope: &Scope) {
    let desired = &observed.desired;
    state.set(Key::PROJECT, Some(scope.cloud.project_id()));
    state.set(Key::OWNER_UID, scope.owner.uid());
    state.set(Key::DELETING, None);
    state.set(Key::ROUTER_IP, None);
    named(state, Key::FLOATING_NETWORK, Key::FLOATING_NETWORK_NAME, Some(&observed.floating_pool));
    let has_pattern = desired.floating_subnet.is_some() && state.get(Key::FLOATING_SUBNET_PATTERN).is_some();
    if has_pattern || !observed.gateway.subnet_ids.is_empty() {
        state.set(Key::FLOATING_SUBNET_PATTERN, desired.gateway_pattern());
    }
    state.set(Key::HELD_GATEWAY, observed.held_gateway().as_deref());
    state.set(Key::ROUTER, observed.router.as_ref().map(CloudResource::id));
    state.set(Key::GIVEN_ROUTER, given(&desired.router_id, &observed.router));
    state.set(Key::GIVEN_NETWORK, given(&desired.network_id, &observed.network));
    network(state, observed.network.as_ref());
    for found in &observed.subnets {
        subnet(state, found.purpose, found.existing());
    }
    security_group(state, observed.security_group.as_ref());
    observed.optional.iter().for_each(|it| optional(state, it.kind, it.found.as_ref()));
    state.set(Key::KEY_PAIR, observed.key_pair.as_ref().map(|pair| &*pair.name));
}

/// Marks the router ports that must be seen `ACTIVE` before the shoot is ready: those that are, or will be, new.
pub fn pending_interfaces(state: &mut FlowState, observed: &Observed, is_new_shoot: bool) {
    let purposes = observed.subnets.iter().map(|subnet| subnet.purpose);
    for purpose in purposes.filter(|it| observed.lacks_interface(*it) || (is_new_shoot && it.is_routed())) {
        state.set(Key::pending_interface(purpose), Some("true"));
    }
}

fn given<'a, T: CloudResource>(id: &Option<String>, found: &'a Option<T>) -> Option<&'a str> {
    found.as_ref().filter(|_| id.is_some()).map(CloudResource::id)
}

pub fn network(state: &mut FlowState, network: Option<&Network>) {
    named(state, Key::NETWORK, Key::NETWORK_NAME, network);
}

pub fn security_group(state: &mut FlowState, group: Option<&SecurityGroup>) {
    named(state, Key::SECURITY_GROUP, Key::SECURITY_GROUP_NAME, group);
}

pub fn optional(state: &mut FlowState, kind: &Kind, found: Option<&Found>) {
    state.set(Key::id_of(kind), found.map(|found| &*found.id));
    state.set(Key::name_of(kind), found.map(|found| &*found.name));
}

pub fn subnet(state: &mut FlowState, purpose: Purpose, subnet: Option<&Subnet>) {
    state.set(Key::subnet(purpose), subnet.map(CloudResource::id));
    // Upstream takes a recorded IPv4 range to mean that a pool chose it.
    let subnet = subnet.filter(|subnet| purpose != Purpose::Nodes || subnet.subnetpool_id.is_some());
    state.set(Key::cidr(purpose), subnet.map(|subnet| reported_range(purpose, subnet.cidr).to_string()).as_deref());
}

fn named(state: &mut FlowState, id: Key, name: Key, resource: Option<&impl CloudResource>) {
    state.set(id, resource.map(CloudResource::id));
    state.set(name, resource.map(CloudResource::name));
}
