//! What a plan would run into, found before it is applied.
//!
//! A read that fails blocks no plan: the project may not be allowed to see its quotas.

use super::Job;
use super::observed::Observed;
use crate::engine::{Action, Change, Plan};
use crate::openstack::neutron::{Network, Port, Router, SecurityGroup, SecurityGroupRule, Subnet};
use crate::openstack::{self, Resource};
use crate::resources::interface;

/// Kinds of change, and Neutron's name for the quota that each draws on.
const QUOTAS: [(&str, &str); 6] = [
    (Network::LABEL, Network::ONE),
    (Subnet::LABEL, Subnet::ONE),
    (Router::LABEL, Router::ONE),
    (interface::LABEL, Port::ONE),
    (SecurityGroup::LABEL, SecurityGroup::ONE),
    (SecurityGroupRule::LABEL, SecurityGroupRule::ONE),
];

pub async fn plan(job: &Job<'_>, observed: &Observed, changes: Vec<Change>) -> Plan {
    let blockers =
        quotas(job, &changes).await.inspect_err(|error| tracing::debug!(%error, "no quotas")).unwrap_or_default();
    Plan {
        changes,
        blockers,
        drift: observed.drift.clone(),
        leaves_differences: observed.holds_gateway,
        ..Plan::default()
    }
}

async fn quotas(job: &Job<'_>, changes: &[Change]) -> Result<Vec<String>, openstack::Error> {
    let creates = |kind| changes.iter().filter(|change| change.action == Action::Create && change.kind == kind).count();
    let needs: Vec<_> =
        QUOTAS.iter().map(|(kind, quota)| (*quota, creates(*kind))).filter(|(_, count)| *count > 0).collect();
    if needs.is_empty() {
        return Ok(Vec::new());
    }
    let quotas = job.scope.cloud.network_quotas().await?;
    let shortfall = |(name, needed): (&str, usize)| {
        let free = quotas.get(name)?.free().filter(|free| *free < needed)?;
        Some(format!("the project's {name} quota has room for {free} more, and this needs {needed}"))
    };
    Ok(needs.into_iter().filter_map(shortfall).collect())
}
