//! Refuses to join a router on which the shoot's ranges are taken.
//!
//! Neutron would refuse a subnet that overlaps another, but only after the rest has been made. Nothing would refuse
//! the routes of a shoot without an overlay, which would draw off a neighbour's pod traffic.

use ipnet::IpNet;

use super::{Observed, ObservedSubnet, Source};
use crate::gardener::backend::Job;
use crate::gardener::desired::{Desired, Purpose};
use crate::gardener::error::Error;
use crate::gardener::validation::Problems;
use crate::openstack::neutron::{Port, Router, Subnet};
use crate::resources::subnet::Range;
use crate::resources::{CloudResource, Owner};

/// A shoot has no routes until it has nodes, so its subnet's description tells neighbours of its pod range.
const ROUTED_PODS: &str = "Managed by Rootstock; routes to pods in ";

pub fn subnet_description(desired: &Desired, purpose: Purpose, owner: &Owner) -> String {
    match desired.shoot.routed_pods().filter(|_| purpose == Purpose::Nodes) {
        Some(pods) => owner.describe(&format!("{ROUTED_PODS}{pods}")),
        None => owner.description(),
    }
}

/// It reads only while a subnet has still to join a router that exists.
pub(super) async fn check(job: &Job<'_>, observed: &Observed, problems: &mut Problems) -> Result<(), Error> {
    let is_joining =
        |subnet: &&ObservedSubnet| subnet.purpose.is_routed() && observed.interface(subnet.purpose).is_none();
    let joining: Vec<_> = observed.subnets.iter().filter(is_joining).collect();
    let Some(router) = observed.router.as_ref().filter(|_| !joining.is_empty()) else { return Ok(()) };
    let others = subnets_on(job, router).await?;
    for (purpose, ours) in joining.iter().filter_map(|subnet| Some((subnet.purpose, range(subnet)?))) {
        for other in others.iter().filter(|other| overlap(ours, other.cidr)) {
            let problem =
                format!("{ours} overlaps {} of {}, which is on {}", other.cidr, other.title(), router.title());
            problems.in_config(purpose.config_field(), problem);
        }
    }
    let pods = observed.desired.shoot.routed_pods().filter(|_| observed.interface(Purpose::Nodes).is_none());
    let announced = others.iter().filter_map(|other| {
        let range = other.header.description.strip_prefix(ROUTED_PODS)?.split(' ').next()?.parse().ok()?;
        Some((range, format!("the pods behind {}", other.title())))
    });
    // A route to more than the pods' range, such as a default route, is outranked by theirs and keeps the rest.
    let routed = router.routes.iter().filter_map(|route| {
        let range = route.destination.parse().ok().filter(|range: &IpNet| pods.is_some_and(|it| it.contains(range)))?;
        Some((range, format!("the route to {}", route.nexthop)))
    });
    if let Some(pods) = pods
        && let Some((taken, holder)) = announced.chain(routed).find(|(taken, _)| overlap(pods, *taken))
    {
        let problem =
            format!("{pods} overlaps {taken} of {holder}, and with no overlay both would use {}", router.title());
        problems.add("shoot.spec.networking.pods", problem);
    }
    Ok(())
}

async fn subnets_on(job: &Job<'_>, router: &Router) -> Result<Vec<Subnet>, Error> {
    let ports: Vec<Port> = job.scope.cloud.list(&[("device_id", router.id())]).await?;
    let ids: Vec<_> = ports.iter().flat_map(|port| &port.fixed_ips).map(|fixed| ("id", &*fixed.subnet_id)).collect();
    let mut subnets = Vec::new();
    // In parts, since a shared router can have more subnets than a URL has room for.
    for filters in ids.chunks(50) {
        subnets.extend(job.scope.cloud.list::<Subnet>(filters).await?);
    }
    Ok(subnets)
}

fn overlap(one: IpNet, other: IpNet) -> bool {
    one.contains(&other) || other.contains(&one)
}

fn range(subnet: &ObservedSubnet) -> Option<IpNet> {
    match &subnet.source {
        Source::Exists(Subnet { cidr, .. }) | Source::ToMake(Range::Cidr(cidr)) => Some(*cidr),
        Source::ToMake(Range::Pool { .. }) => None,
    }
}
