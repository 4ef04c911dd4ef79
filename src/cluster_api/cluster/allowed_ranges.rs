//! Who may reach the API's load balancer. In doubt, a port stays closed.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::cluster_api::Error;
use crate::cluster_api::api::{ApiServerLoadBalancer, Condition, ConditionSeverity, OpenStackClusterStatus};
use crate::engine::Journal;
use crate::openstack::octavia::LoadBalancer;
use crate::resources::CloudResource;

const FIELD: &str = "spec.apiServerLoadBalancer.allowedCIDRs";

/// The user's ranges and the cluster's own, sorted. With none from the user, everyone is admitted.
pub(super) fn of(
    journal: &Journal,
    status: &OpenStackClusterStatus,
    wanted: &ApiServerLoadBalancer,
    vip: IpAddr,
) -> Vec<IpNet> {
    if wanted.allowed_cidrs.is_empty() {
        return Vec::new();
    }
    let usable = |text: &String| range(text).filter(|range| range.addr().is_ipv4() == vip.is_ipv4());
    for text in wanted.allowed_cidrs.iter().filter(|text| usable(text).is_none()) {
        journal.warn(format!("{FIELD}: {text:?} is no range of the family of {vip}, and is left out"));
    }
    let bastion = status.bastion.iter().flat_map(|bastion| bastion.ip.iter().chain(&bastion.floating_ip));
    let subnets = status.network.iter().flat_map(|network| &network.subnets).map(|subnet| &subnet.cidr);
    let router = status.router.iter().flat_map(|router| &router.ips);
    let mut ranges: Vec<_> =
        wanted.allowed_cidrs.iter().chain(bastion).chain(subnets).chain(router).filter_map(usable).collect();
    ranges.sort_unstable();
    ranges.dedup();
    // An empty list would admit everyone.
    if ranges.is_empty() { vec![vip.into()] } else { ranges }
}

/// OVN cannot enforce ranges, so no port is opened. The condition names those that are open already.
pub(super) fn unenforced(
    balancer: &LoadBalancer,
    allowed: &[IpNet],
    ports: &[u16],
) -> Result<Option<Condition>, Error> {
    if allowed.is_empty() || balancer.provider != "ovn" {
        return Ok(None);
    }
    let refusal = Error::spec(FIELD, "the provider ovn cannot enforce it");
    if balancer.listeners.len() < ports.len() {
        return Err(refusal);
    }
    let ports = ports.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let message = format!("{refusal}, so port {ports} of {} is open to everyone", balancer.title());
    Ok(Some(Condition::unmet("PortOpenToEveryone", ConditionSeverity::Error, message)))
}

/// A CIDR, or one address.
pub(super) fn range(text: &str) -> Option<IpNet> {
    let text = text.trim();
    Some(text.parse::<IpNet>().ok().or_else(|| text.parse::<std::net::IpAddr>().ok().map(IpNet::from))?.trunc())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openstack::octavia::Link;

    #[test]
    fn ovn_opens_no_port_that_was_to_be_restricted_and_names_one_that_is_open() {
        let ranges = ["192.0.2.0/24".parse().unwrap()];
        let ovn = LoadBalancer {
            provider: "ovn".into(),
            listeners: vec![Link { id: "l".into() }],
            ..LoadBalancer::default()
        };
        assert_eq!(unenforced(&ovn, &[], &[6443, 80]).unwrap(), None);
        let end = "cannot enforce it (in v1beta2, the field is spec.apiServer.managedLoadBalancer.allowedCIDRs)";
        assert!(unenforced(&ovn, &ranges, &[6443, 80]).unwrap_err().to_string().ends_with(end));
        assert!(unenforced(&ovn, &ranges, &[6443]).unwrap().unwrap().message.unwrap().contains("port 6443 of"));
    }

    #[test]
    fn a_list_with_no_usable_range_does_not_admit_everyone() {
        let wanted = ApiServerLoadBalancer { allowed_cidrs: vec!["junk".into()], ..Default::default() };
        let ranges = of(&Journal::default(), &OpenStackClusterStatus::default(), &wanted, "10.0.0.5".parse().unwrap());
        assert_eq!(ranges, ["10.0.0.5/32".parse().unwrap()]);
    }
}
