//! Differences between the config and the cloud that a reconcile does not mend.

use super::Survey;
use crate::gardener::backend::Job;
use crate::gardener::state::Key;
use crate::gardener::wanted::Purpose;
use crate::resources::router::GatewaySpec;
use crate::resources::{Named, interface, security_group, share_network};

/// The settings that someone has chosen against the spec.
pub(super) fn drift(survey: &Survey) -> Vec<String> {
    let held = survey.router.iter().filter(|_| survey.holds_gateway);
    let mut drift: Vec<_> = held.map(|router| super::gateway::difference(&survey.gateway, router)).collect();
    let Some(group) = &survey.security_group else { return drift };
    let mut rules = security_group::unknown(&survey.wanted.rules(), group);
    // Gardener's Bastion controller adds one of these for each bastion.
    rules.retain(|rule| {
        rule.direction == "ingress" && !(rule.remote_group_id.is_some() && rule.port_range_max == Some(22))
    });
    rules.sort_by_key(|rule| &rule.id);
    drift.extend(rules.into_iter().map(|rule| {
        let admitted = security_group::describe_ingress(rule);
        format!("{} admits {admitted} by rule {}, which is not ours and is left", group.title(), rule.id)
    }));
    drift
}

pub(super) fn report(job: &Job<'_>, survey: &Survey) {
    gateway(job, survey);
    subnets(job, survey);
    vanished(job, survey);
    survey.drift.iter().for_each(|difference| job.journal.warn(difference));
    let Some(found) = &survey.share_network else { return };
    if survey.subnet(Purpose::Nodes).is_none_or(|nodes| !share_network::is_on(found, nodes)) {
        job.journal.warn(format!("{} is on another subnet than the nodes; delete it to get a new one", found.title()));
    }
}

fn gateway(job: &Job<'_>, survey: &Survey) {
    let (wanted, Some(router)) = (&survey.wanted, &survey.router) else { return };
    if wanted.router_id.is_some() && GatewaySpec::needs_address(survey.floating_pool.id(), Some(router)) {
        job.journal.warn(format!("the gateway of {} is not on {:?}", router.title(), wanted.floating_pool));
    }
}

fn subnets(job: &Job<'_>, survey: &Survey) {
    for wanted in &survey.wanted.subnets {
        let purpose = wanted.purpose;
        // A port that we have just added is waited for. An older one is the cloud's trouble.
        let is_new = job.awaits_interface(purpose);
        if let Some(port) = survey.interface(purpose).filter(|port| !is_new && !interface::is_active(port)) {
            job.journal.warn(format!("router port {} is {}", port.header.id, port.status));
        }
    }
}

fn vanished(job: &Job<'_>, survey: &Survey) {
    let nodes = survey.subnet(Purpose::Nodes);
    for (label, recorded, is_missing) in [
        ("router", job.known.own_router(), survey.router.is_none()),
        ("network", job.known.own_network(), survey.network.is_none()),
        ("subnet", job.known.get(Key::subnet(Purpose::Nodes)), nodes.is_none()),
        ("security group", job.known.get(Key::SECURITY_GROUP), survey.security_group.is_none()),
    ] {
        if let Some(id) = recorded.filter(|_| is_missing) {
            job.journal.warn(format!("the recorded {label} {id} is gone, so a new one is needed"));
        }
    }
}
