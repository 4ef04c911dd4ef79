//! An Infrastructure's drift, and the condition that tells of it.
//!
//! gardenlet judges by `lastOperation`, `lastError`, `observedGeneration` and four
//! conditions of other types. None of those is touched.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::Api;

use super::hold::is_pending;
use super::worker::Worker;
use crate::engine::{Action, Journal};
use crate::gardener::actuator::Actuator;
use crate::gardener::api::{Cluster, Condition, Infrastructure};
use crate::gardener::error::Error;
use crate::gardener::input::Context;
use crate::gardener::seed;
use crate::gardener::status::Operation;
use crate::operator::requests::{absent_as_none, with_retry};
use crate::operator::runner::{Drift, ReconcileContext};
use crate::operator::writes::Writer;
use crate::resources::writes::only_marks;

const CONDITION: &str = "InfrastructureInSync";

/// The conditions after a successful reconcile, if they have one of ours that it outdates.
pub(super) fn after_success(infra: &Infrastructure, drift: &[String]) -> Option<Vec<Condition>> {
    conditions(infra).iter().any(|found| found.name == CONDITION).then(|| with_verdict(infra, &Drift::of([], drift)))?
}

/// `None` for an object that is busy, or not ours to judge.
pub(super) async fn check(worker: &Worker, context: &ReconcileContext) -> Result<Option<Drift>, Error> {
    let (namespace, name) = (&context.key.namespace, &context.key.name);
    let api = Api::<Infrastructure>::namespaced(worker.runtime.client.clone(), namespace);
    let Some(infra) = absent_as_none(with_retry(|| api.get(name)).await)?.filter(|infra| is_idle(worker, infra)) else {
        return Ok(None);
    };
    let cluster = seed::cluster(&worker.runtime.client, &infra).await?;
    if cluster.shoot_has_failed() || worker.hold.reason().await?.is_some() {
        return Ok(None);
    }
    let verdict = match judge(worker, context, &infra, cluster).await {
        Err(Error::Interrupted | Error::Queued) => return Ok(None),
        result => result.unwrap_or_else(|error| Drift::Unknown(error.to_string())),
    };
    let Some(conditions) = with_verdict(&infra, &verdict) else { return Ok(Some(verdict)) };
    // If the object has changed, a run may have been under way, and what we saw means nothing.
    Ok(Writer::new(api, &infra).replace_conditions(&infra, &conditions).await?.then_some(verdict))
}

fn is_idle(worker: &Worker, infra: &Infrastructure) -> bool {
    worker.options.serves(&infra.spec.provider, infra.spec.class.as_deref())
        && !is_pending(infra)
        && infra.last_operation().is_some_and(|last| last.operation != Operation::Migrate.name())
}

async fn judge(
    worker: &Worker,
    context: &ReconcileContext,
    infra: &Infrastructure,
    cluster: Cluster,
) -> Result<Drift, Error> {
    let input = seed::input(&worker.runtime.client, Operation::Reconcile, infra.clone(), cluster).await?;
    // A switch that waits for the next reconcile is no drift, and neither is an import or a mark.
    let actuator = Actuator { forced_backend: input.stored()?.backend(), ..worker.actuator.clone() };
    let journal = Journal::default();
    let context = Context { sharing: worker.sharing(context), ..Context::read_only(&journal, &worker.runtime.stop) };
    let plan = actuator.preview(&input, context).await?.plan;
    let changes = plan.changes.iter().filter(|change| change.action != Action::Import && !only_marks(change));
    Ok(Drift::of(changes, &plan.drift))
}

fn conditions(infra: &Infrastructure) -> &[Condition] {
    infra.status.as_ref().and_then(|status| status.conditions.as_deref()).unwrap_or_default()
}

/// All of the object's conditions, or `None` if ours says this already.
fn with_verdict(infra: &Infrastructure, verdict: &Drift) -> Option<Vec<Condition>> {
    let (status, reason, message) = match verdict {
        Drift::InSync => ("True", "NoDrift", "The cloud is as the spec describes it"),
        Drift::Drifted(message) => ("False", "Drifted", message.as_str()),
        Drift::Unknown(message) => ("Unknown", "CheckFailed", message.as_str()),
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
