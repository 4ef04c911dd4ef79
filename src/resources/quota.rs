//! What a plan's creates take from the project's quotas.

use std::collections::HashMap;

use super::interface;
use crate::engine::{Action, Change, Need};
use crate::openstack::cinder::Volume;
use crate::openstack::neutron::{FloatingIp, Network, Port, Router, SecurityGroup, SecurityGroupRule, Subnet};
use crate::openstack::nova::Server;
use crate::openstack::{Cloud, Resource, Service};

/// Each quota's service and name, and the kinds that take one of it.
const COUNTED: [(Service, &str, &[&str]); 9] = [
    (Service::Nova, "instances", &[Server::LABEL]),
    (Service::Cinder, "volumes", &[Volume::LABEL]),
    (Service::Neutron, Network::ONE, &[Network::LABEL]),
    (Service::Neutron, Subnet::ONE, &[Subnet::LABEL]),
    (Service::Neutron, Router::ONE, &[Router::LABEL]),
    (Service::Neutron, Port::ONE, &[Port::LABEL, interface::LABEL]),
    (Service::Neutron, FloatingIp::ONE, &[FloatingIp::LABEL]),
    (Service::Neutron, SecurityGroup::ONE, &[SecurityGroup::LABEL]),
    (Service::Neutron, SecurityGroupRule::ONE, &[SecurityGroupRule::LABEL]),
];

/// `sizes` are what cannot be counted, such as cores. A quota that cannot be read counts as no limit: the project may
/// not be allowed to see it.
pub async fn needs(cloud: &Cloud, changes: &[&Change], sizes: &[(Service, &str, usize)]) -> Vec<Need> {
    let creates =
        |kinds: &[&str]| changes.iter().filter(|it| it.action == Action::Create && kinds.contains(&&*it.kind)).count();
    let counts = COUNTED.map(|(service, quota, kinds)| (service, quota, creates(kinds)));
    let mut needs = Vec::new();
    for service in [Service::Nova, Service::Cinder, Service::Neutron] {
        let its: Vec<_> = counts.iter().chain(sizes).filter(|(of, _, amount)| *of == service && *amount > 0).collect();
        let free = if its.is_empty() { Ok(HashMap::new()) } else { cloud.free_quotas(service).await };
        let free = free.inspect_err(|error| tracing::debug!(%error, "no quotas")).unwrap_or_default();
        let need = |&(_, quota, amount): &(_, &str, _)| Need {
            quota: quota.into(),
            amount,
            free: free.get(quota).copied().flatten(),
        };
        needs.extend(its.into_iter().map(need));
    }
    needs
}
