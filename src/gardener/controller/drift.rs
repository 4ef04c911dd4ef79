//! Drift detection: a read-only plan for each idle object, told in a condition, an event and a metric.
//!
//! gardenlet judges by `lastOperation`, `lastError`, `observedGeneration` and four
//! conditions of other types. None of those is touched.

use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::runtime::reflector::Store;
use kube::{Api, Resource, ResourceExt};
use tracing::Instrument;

use super::Shared;
use super::hold::is_pending;
use super::trigger::Watched;
use crate::flow::{Action, Journal};
use crate::gardener::actuator::{Actuator, Context};
use crate::gardener::api::{Cluster, Condition, Infrastructure};
use crate::gardener::error::Error;
use crate::gardener::seed;
use crate::gardener::status::Operation;
use crate::operator::events::Events;
use crate::operator::requests::{absent_as_none, patiently};
use crate::operator::writes::Writer;
use crate::resources::blockers::summarise;
use crate::resources::writes::only_marks;

const CONDITION: &str = "InfrastructureInSync";

#[derive(Debug, Clone, PartialEq, Eq)]
enum Verdict {
    InSync,
    Drifted(String),
    Unknown(String),
}

/// One object at a time, beside the workers. A shoot on Terraform takes its turn at the runners.
pub(super) async fn watch(shared: &Shared, cache: Store<Watched>) {
    let Some(interval) = shared.options.drift_interval else { return std::future::pending().await };
    loop {
        tokio::time::sleep(interval.max(Duration::from_secs(1))).await;
        let mut counts = [("in_sync", 0), ("drifted", 0), ("unknown", 0)];
        for object in cache.state() {
            let (namespace, name) = (object.namespace().unwrap_or_default(), object.name_any());
            let span = tracing::info_span!("drift", namespace, object = name);
            match check(shared, &namespace, &name).instrument(span).await {
                Ok(None) => {}
                Ok(Some(Verdict::InSync)) => counts[0].1 += 1,
                Ok(Some(Verdict::Drifted(_))) => counts[1].1 += 1,
                Ok(Some(Verdict::Unknown(_))) | Err(_) => counts[2].1 += 1,
            }
        }
        counts.into_iter().for_each(|(verdict, count)| shared.runtime.metrics.drift(verdict, count));
        tracing::debug!("drift checked");
    }
}

/// The conditions after a successful reconcile, if they have one of ours that it outdates.
pub(super) fn after_success(infra: &Infrastructure, drift: &[String]) -> Option<Vec<Condition>> {
    conditions(infra).iter().any(|found| found.name == CONDITION).then(|| with_verdict(infra, &verdict(&[], drift)))?
}

/// `None` for an object that is busy, or not ours to judge.
async fn check(shared: &Shared, namespace: &str, name: &str) -> Result<Option<Verdict>, Error> {
    let api = Api::<Infrastructure>::namespaced(shared.runtime.client.clone(), namespace);
    let Some(infra) = absent_as_none(patiently(|| api.get(name)).await)?.filter(|infra| is_idle(shared, infra)) else {
        return Ok(None);
    };
    let cluster = seed::cluster(&shared.runtime.client, &infra).await?;
    if cluster.shoot_has_failed() || shared.hold.reason(shared).await?.is_some() {
        return Ok(None);
    }
    let verdict = match judge(shared, &infra, cluster).await {
        Err(Error::Interrupted | Error::Queued) => return Ok(None),
        result => result.unwrap_or_else(|error| Verdict::Unknown(error.to_string())),
    };
    let Some(conditions) = with_verdict(&infra, &verdict) else { return Ok(Some(verdict)) };
    // If the object has changed, a run may have been under way, and what we saw means nothing.
    if !Writer::new(api, &infra).replace_conditions(&infra, &conditions).await? {
        return Ok(None);
    }
    if let Verdict::Drifted(message) = &verdict {
        tracing::warn!(drift = message, "drifted");
        let events = Events { runtime: &shared.runtime, regarding: infra.object_ref(&()), action: "DetectDrift" };
        events.warning("InfrastructureDrift", message).await;
    }
    Ok(Some(verdict))
}

fn is_idle(shared: &Shared, infra: &Infrastructure) -> bool {
    shared.options.serves(&infra.spec.provider, infra.spec.class.as_deref())
        && !is_pending(infra)
        && infra.last_operation().is_some_and(|last| last.operation != Operation::Migrate.name())
}

async fn judge(shared: &Shared, infra: &Infrastructure, cluster: Cluster) -> Result<Verdict, Error> {
    let input = seed::input(&shared.runtime.client, Operation::Reconcile, infra.clone(), cluster).await?;
    // A switch that waits for the next reconcile is no drift, and neither is an import or a mark.
    let actuator = Actuator { forced_backend: input.stored()?.backend(), ..shared.actuator.clone() };
    let plan = actuator.preview(&input, Context::read_only(&Journal::default(), &shared.runtime.stop)).await?.plan;
    let changes = plan.changes.iter().filter(|change| change.action != Action::Import && !only_marks(change));
    Ok(verdict(&changes.map(|change| change.title()).collect::<Vec<_>>(), &plan.drift))
}

fn verdict(changes: &[String], left: &[String]) -> Verdict {
    let changes = (!changes.is_empty()).then(|| format!("A reconcile would change: {}", summarise(changes)));
    let parts: Vec<_> = changes.into_iter().chain((!left.is_empty()).then(|| summarise(left))).collect();
    if parts.is_empty() { Verdict::InSync } else { Verdict::Drifted(parts.join("; ")) }
}

fn conditions(infra: &Infrastructure) -> &[Condition] {
    infra.status.as_ref().and_then(|status| status.conditions.as_deref()).unwrap_or_default()
}

/// All of the object's conditions, or `None` if ours says this already.
fn with_verdict(infra: &Infrastructure, verdict: &Verdict) -> Option<Vec<Condition>> {
    let (status, reason, message) = match verdict {
        Verdict::InSync => ("True", "NoDrift", "The cloud is as the spec describes it"),
        Verdict::Drifted(message) => ("False", "Drifted", message.as_str()),
        Verdict::Unknown(message) => ("Unknown", "CheckFailed", message.as_str()),
    };
    let (ours, mut all): (Vec<_>, Vec<_>) =
        conditions(infra).iter().cloned().partition(|found| found.name == CONDITION);
    let same_status = ours.first().filter(|before| before.status == status);
    // An error's text holds a new request ID each time.
    if same_status.is_some_and(|before| before.message == message || status == "Unknown") {
        return None;
    }
    let now = Time(Timestamp::now());
    all.push(Condition {
        name: CONDITION.into(),
        status: status.into(),
        reason: reason.into(),
        message: message.chars().take(2000).collect(),
        codes: None,
        last_transition_time: same_status.map_or(&now, |before| &before.last_transition_time).clone(),
        last_update_time: now,
    });
    Some(all)
}
