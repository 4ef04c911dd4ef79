//! Differences between the config and the cloud that a reconcile does not mend.

use super::Observed;
use crate::gardener::backend::Job;
use crate::gardener::desired::Purpose;
use crate::gardener::optional::Found;
use crate::gardener::state::Key;
use crate::resources::router::GatewaySpec;
use crate::resources::{CloudResource, interface, security_group};

/// The settings that someone has chosen against the spec.
pub(super) fn drift(observed: &Observed) -> Vec<String> {
    let held = observed.router.iter().filter(|_| observed.holds_gateway);
    let mut drift: Vec<_> = held.map(|router| super::gateway::difference(&observed.gateway, router)).collect();
    let Some(group) = &observed.security_group else { return drift };
    let mut rules = security_group::unknown(&observed.desired.rules(), group);
    // Gardener's Bastion controller adds one of these for each bastion.
    rules.retain(|rule| {
        rule.direction == "ingress" && !(rule.remote_group_id.is_some() && rule.port_range_max == Some(22))
    });
    rules.sort_by_key(|rule| &rule.id);
    drift.extend(rules.into_iter().map(|rule| {
        let admitted = security_group::describe(rule);
        format!("{} admits {admitted} by rule {}, which is not ours and is left", group.title(), rule.id)
    }));
    drift
}

pub(super) fn report(job: &Job<'_>, observed: &Observed) {
    gateway(job, observed);
    subnets(job, observed);
    vanished(job, observed);
    observed.drift.iter().for_each(|difference| job.journal.warn(difference));
    for (kind, found) in observed.wanted_optional() {
        if let Some(Found { id, name, is_on_nodes: false }) = found {
            let title = format!("{} {name:?} ({id})", kind.label);
            job.journal.warn(format!("{title} is on another subnet than the nodes; delete it to get a new one"));
        }
    }
}

fn gateway(job: &Job<'_>, observed: &Observed) {
    let (desired, Some(router)) = (&observed.desired, &observed.router) else { return };
    if desired.router_id.is_some() && GatewaySpec::needs_address(observed.floating_pool.id(), Some(router)) {
        job.journal.warn(format!("the gateway of {} is not on {:?}", router.title(), desired.floating_pool));
    }
}

fn subnets(job: &Job<'_>, observed: &Observed) {
    for desired in &observed.desired.subnets {
        let purpose = desired.purpose;
        // A port that we have just added is waited for. An older one is the cloud's trouble.
        let is_new = job.awaits_interface(purpose);
        if let Some(port) = observed.interface(purpose).filter(|port| !is_new && !interface::is_active(port)) {
            job.journal.warn(format!("router port {} is {}", port.header.id, port.status));
        }
    }
}

fn vanished(job: &Job<'_>, observed: &Observed) {
    let nodes = observed.subnet(Purpose::Nodes);
    for (label, recorded, is_missing) in [
        ("router", job.known.own_router(), observed.router.is_none()),
        ("network", job.known.own_network(), observed.network.is_none()),
        ("subnet", job.known.get(Key::subnet(Purpose::Nodes)), nodes.is_none()),
        ("security group", job.known.get(Key::SECURITY_GROUP), observed.security_group.is_none()),
    ] {
        if let Some(id) = recorded.filter(|_| is_missing) {
            job.journal.warn(format!("the recorded {label} {id} is gone, so a new one is needed"));
        }
    }
}
