//! How each resource is written into flow state. `None` takes it out.

use crate::gardener::backend::survey::Survey;
use crate::gardener::inventory::reported_range;
use crate::gardener::state::{FlowState, Key};
use crate::gardener::wanted::Purpose;
use crate::openstack::manila::ShareNetwork;
use crate::openstack::neutron::{Network, SecurityGroup, Subnet};
use crate::resources::{Named, Scope};

/// All that was found, so that what is adopted is on record before anything is made.
pub fn survey(state: &mut FlowState, survey: &Survey, scope: &Scope) {
    let wanted = &survey.wanted;
    state.set(Key::PROJECT, Some(scope.cloud.project_id()));
    state.set(Key::OWNER_UID, scope.owner.uid());
    state.set(Key::DELETING, None);
    state.set(Key::ROUTER_IP, None);
    named(state, Key::FLOATING_NETWORK, Key::FLOATING_NETWORK_NAME, Some(&survey.floating_pool));
    let has_pattern = wanted.floating_subnet.is_some() && state.get(Key::FLOATING_SUBNET_PATTERN).is_some();
    if has_pattern || !survey.gateway.subnet_ids.is_empty() {
        state.set(Key::FLOATING_SUBNET_PATTERN, wanted.gateway_pattern());
    }
    state.set(Key::HELD_GATEWAY, survey.held_gateway().as_deref());
    state.set(Key::ROUTER, survey.router.as_ref().map(Named::id));
    state.set(Key::GIVEN_ROUTER, given(&wanted.router_id, &survey.router));
    state.set(Key::GIVEN_NETWORK, given(&wanted.network_id, &survey.network));
    network(state, survey.network.as_ref());
    for found in &survey.subnets {
        subnet(state, found.purpose, found.existing());
    }
    security_group(state, survey.security_group.as_ref());
    share_network(state, survey.share_network.as_ref().or(survey.unwanted_share_network.as_ref()));
    state.set(Key::KEY_PAIR, survey.key_pair.as_ref().map(|pair| &*pair.name));
}

fn given<'a, T: Named>(id: &Option<String>, found: &'a Option<T>) -> Option<&'a str> {
    found.as_ref().filter(|_| id.is_some()).map(Named::id)
}

pub fn network(state: &mut FlowState, network: Option<&Network>) {
    named(state, Key::NETWORK, Key::NETWORK_NAME, network);
}

pub fn security_group(state: &mut FlowState, group: Option<&SecurityGroup>) {
    named(state, Key::SECURITY_GROUP, Key::SECURITY_GROUP_NAME, group);
}

pub fn share_network(state: &mut FlowState, share_network: Option<&ShareNetwork>) {
    named(state, Key::SHARE_NETWORK, Key::SHARE_NETWORK_NAME, share_network);
}

pub fn subnet(state: &mut FlowState, purpose: Purpose, subnet: Option<&Subnet>) {
    state.set(Key::subnet(purpose), subnet.map(Named::id));
    // Upstream takes a recorded IPv4 range to mean that a pool chose it.
    let subnet = subnet.filter(|subnet| purpose != Purpose::Nodes || subnet.subnetpool_id.is_some());
    state.set(Key::cidr(purpose), subnet.map(|subnet| reported_range(purpose, subnet.cidr).to_string()).as_deref());
}

fn named(state: &mut FlowState, id: Key, name: Key, resource: Option<&impl Named>) {
    state.set(id, resource.map(Named::id));
    state.set(name, resource.map(Named::name));
}
