//! What a plan would run into, found before it is applied.

use super::Job;
use super::observed::Observed;
use crate::engine::{Change, Need, Plan};
use crate::resources::quota;

pub async fn plan(job: &Job<'_>, observed: &Observed, changes: Vec<Change>) -> Plan {
    let needs = quota::needs(&job.scope.cloud, &Vec::from_iter(&changes), &[]).await;
    Plan {
        changes,
        blockers: needs.iter().filter_map(Need::shortfall).collect(),
        drift: observed.drift.clone(),
        leaves_differences: observed.holds_gateway,
        ..Plan::default()
    }
}
