//! Refuses a config that changed where Gardener's admission allows no change.
//!
//! Nodes cannot move to another network, range or router, and a gateway that moves takes the shoot's addresses along.
//! Each check passes once the cloud is as the config says, so a change that was made by hand is accepted.

use super::Observed;
use crate::gardener::backend::Job;
use crate::gardener::desired::{Desired, Purpose};
use crate::gardener::error::Error;
use crate::gardener::state::Key;
use crate::gardener::validation::Problems;
use crate::openstack::neutron::Subnet;
use crate::resources::pattern::Pattern;
use crate::resources::{CloudResource, interface};

fn refuse(problems: &mut Problems, field: &str, fact: String) {
    problems.in_config(field, format!("cannot change once the infrastructure exists; {fact}"));
}

/// Comes before the observation, which would look in the new place. It reads only if the config and the state disagree.
pub(super) async fn check_layout(job: &Job<'_>, desired: &Desired) -> Result<(), Error> {
    let moved = |given: &Option<String>, key| {
        job.known.get(key).filter(|recorded| given.as_deref().or(job.recorded(key)) != Some(recorded))
    };
    let (router, network) = (moved(&desired.router_id, Key::ROUTER), moved(&desired.network_id, Key::NETWORK));
    let nodes = job.known.get(Key::subnet(Purpose::Nodes)).filter(|_| router.or(network).is_some());
    let Some(subnet) = job.scope.recorded::<Subnet>(nodes).await? else { return Ok(()) };
    let mut problems = Problems::default();
    if let Some(id) = network.filter(|id| subnet.network_id == *id) {
        refuse(&mut problems, "networks.id", format!("the shoot is in network {id}"));
    }
    if let Some(id) = router {
        let ports = interface::in_network(&job.scope.cloud, &subnet.network_id).await?;
        if interface::between(&ports, id, subnet.id()).is_some() {
            refuse(&mut problems, "networks.router", format!("the shoot is on router {id}"));
        }
    }
    Ok(problems.or(())?)
}

pub(super) async fn check(job: &Job<'_>, observed: &Observed, problems: &mut Problems) -> Result<(), Error> {
    for desired in &observed.desired.subnets {
        let (Some(range), Some(subnet)) = (&desired.range, observed.subnet(desired.purpose)) else { continue };
        if !range.describes(subnet) {
            refuse(problems, desired.purpose.config_field(), format!("{} has {}", subnet.title(), subnet.cidr));
        }
    }
    // A router that leads to no subnet yet carries no traffic.
    let router = observed.router.as_ref().filter(|_| observed.interface(Purpose::Nodes).is_some());
    let Some((router, gateway)) = router.and_then(|router| Some((router, router.gateway.as_ref()?))) else {
        return Ok(());
    };
    let (desired, pool) = (&observed.desired, observed.floating_pool.id());
    if gateway.network_id != pool {
        let before = job.known.get(Key::FLOATING_NETWORK).or(job.reported(Key::FLOATING_NETWORK));
        // With the pool unchanged, the gateway was moved by hand. The user's router may have been elsewhere all along.
        let is_drift = before == Some(pool) && job.known.get(Key::HELD_GATEWAY).is_none() && job.known.is_ours();
        if if desired.router_id.is_some() { before == Some(&gateway.network_id) } else { !is_drift } {
            let fact = format!("{} has its gateway on network {}", router.title(), gateway.network_id);
            refuse(problems, "floatingPoolName", fact);
        }
        return Ok(());
    }
    let patterns = desired.floating_subnet.as_deref().zip(job.known.get(Key::FLOATING_SUBNET_PATTERN));
    if let Some((now, before)) = patterns.filter(|(now, before)| now != before && desired.router_id.is_none()) {
        let subnets: Vec<Subnet> = job.scope.cloud.list(&[("network_id", pool)]).await?;
        let matching = Pattern::parse(now).map(|pattern| pattern.select(&subnets)).unwrap_or_default();
        if !gateway.external_fixed_ips.iter().any(|address| matching.contains(&address.subnet_id)) {
            refuse(problems, "floatingPoolSubnetName", format!("{} got its address by {before:?}", router.title()));
        }
    }
    Ok(())
}
