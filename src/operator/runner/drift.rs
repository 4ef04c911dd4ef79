//! Drift detection: after each pause, a read-only plan for every idle object, told in an event and a metric.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use kube::ResourceExt;
use tracing::Instrument;

use super::context::name;
use super::controller::{Controller, Drift};
use super::shared::{PAGE_SIZE, Shared};
use crate::operator::events::Events;
use crate::operator::objects::ObjectKey;
use crate::operator::requests::{self, for_each_listed};

const MIN_INTERVAL: Duration = Duration::from_secs(1);

/// Never returns. It takes one object at a time, beside the workers.
pub(super) async fn run<C: Controller>(shared: &Arc<Shared<C::Memory>>, controller: &C) {
    let Some(interval) = controller.drift_interval() else { return std::future::pending().await };
    let mut told = HashMap::new();
    loop {
        tokio::time::sleep(interval.max(MIN_INTERVAL)).await;
        match round(shared, controller, &told).await {
            Ok(drifted) => told = drifted,
            Err(error) => tracing::warn!(%error, "cannot list the objects for drift detection"),
        }
    }
}

/// Returns each drifted object's message by its UID. One that is in `told` gets no second event.
async fn round<C: Controller>(
    shared: &Arc<Shared<C::Memory>>,
    controller: &C,
    told: &HashMap<String, String>,
) -> Result<HashMap<String, String>, requests::Error> {
    let (kind, mut drifted, mut in_sync, mut unknown) = (controller.kind(), HashMap::new(), 0, 0);
    let (mut names, started) = (Vec::new(), Instant::now());
    for (namespace, object, uid) in list(shared, controller).await? {
        let key = ObjectKey { kind: kind.clone(), namespace, name: object };
        let (memory, context) = (shared.wakers.memory(&key).unwrap_or_default(), shared.context(key, started));
        let span = C::span(&context);
        match controller.drift(&context, &memory).instrument(span.clone()).await {
            None => {}
            Some(Drift::InSync) => in_sync += 1,
            Some(Drift::Unknown(_)) => unknown += 1,
            Some(Drift::Drifted(message)) => {
                if told.get(&uid) != Some(&message) {
                    span.in_scope(|| tracing::warn!(drift = message, "drifted"));
                    let events = Events { action: "DetectDrift", ..context.events(Some(&uid)) };
                    events.warning(&format!("{}Drift", kind.kind), &message).await;
                }
                drifted.insert(uid, message);
                names.push((context.key.namespace, context.key.name));
            }
        }
    }
    for (verdict, count) in [("in_sync", in_sync), ("drifted", drifted.len() as i64), ("unknown", unknown)] {
        shared.runtime.metrics.drift(&name(&kind), verdict, count);
    }
    shared.runtime.metrics.troubles.set_drifted(&name(&kind), names);
    tracing::debug!(controller = name(&kind), "drift checked");
    Ok(drifted)
}

/// The namespace, name and UID of each object.
async fn list<C: Controller>(
    shared: &Shared<C::Memory>,
    controller: &C,
) -> Result<Vec<(String, String, String)>, requests::Error> {
    let (api, mut all) = (&shared.api(&controller.kind()), Vec::new());
    let list = |page| async move { api.list_metadata(&page).await };
    for_each_listed(PAGE_SIZE, list, |it| {
        all.push((it.namespace().unwrap_or_default(), it.name_any(), it.uid().unwrap_or_default()));
    })
    .await?;
    Ok(all)
}
