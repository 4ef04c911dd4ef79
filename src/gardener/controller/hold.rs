//! Holds back while upstream's controller is at work in the seed.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use k8s_openapi::jiff::Timestamp;
use kube::api::ObjectMeta;
use kube::{Resource, ResourceExt};
use parking_lot::Mutex;

use super::Shared;
use crate::gardener::api::{Infrastructure, annotation};
use crate::gardener::error::Error;
use crate::gardener::rival::{self, Upstream};
use crate::gardener::upstream_version::Reader;
use crate::operator::events::Events;

/// How long a look at upstream's pods counts, and so how often a held object is looked at again.
pub const INTERVAL: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Hold {
    last_write: Mutex<Option<Timestamp>>,
    pod: tokio::sync::Mutex<Option<(Instant, Upstream)>>,
    /// The UIDs of the objects that are being held back.
    held: Mutex<HashSet<String>>,
}

impl Hold {
    /// Shown every version of every object that we serve.
    pub fn watch(&self, metadata: &ObjectMeta) {
        let mut last = self.last_write.lock();
        *last = rival::last_write(metadata).max(*last);
    }

    /// Why we must not write, if so.
    pub async fn reason(&self, shared: &Shared) -> Result<Option<String>, Error> {
        let mut pod = self.pod.lock().await;
        if pod.as_ref().is_none_or(|(seen, _)| seen.elapsed() >= INTERVAL) {
            *pod = Some((
                Instant::now(),
                Upstream::of_seed(&shared.runtime.client, &shared.options.extension_classes).await?,
            ));
        }
        let reason = pod
            .as_ref()
            .and_then(|(_, found)| found.rival.clone())
            .or_else(|| rival::recent_write(*self.last_write.lock()));
        shared.runtime.metrics.held_back.set(reason.is_some().into());
        Ok(reason)
    }

    /// As of the last call of `reason`.
    pub async fn reader(&self) -> Reader {
        Reader::InSeed(self.pod.lock().await.as_ref().and_then(|(_, upstream)| upstream.version))
    }

    /// Whether to work on the object. A held object is not written to at all, since it is upstream's
    /// to serve; and if upstream has served it meanwhile, nothing is left to do.
    pub async fn admits(&self, shared: &Shared, infra: &Infrastructure) -> Result<bool, Error> {
        let uid = infra.uid().unwrap_or_default();
        let was_held = self.held.lock().contains(&uid);
        let is_due = !was_held || is_pending(infra);
        let reason = if is_due { self.reason(shared).await? } else { None };
        let Some(reason) = reason else {
            self.forget(&uid);
            return Ok(is_due);
        };
        if self.held.lock().insert(uid) {
            tracing::warn!(reason, "holding back");
            let events = Events { runtime: &shared.runtime, regarding: infra.object_ref(&()), action: "Hold" };
            events.warning("InfrastructureHeldBack", &format!("Rootstock holds back: {reason}")).await;
        }
        Err(Error::HeldBack(reason))
    }

    pub fn forget(&self, uid: &str) {
        self.held.lock().remove(uid);
    }

    /// Keeps the metric true while no object asks.
    pub async fn refresh(&self, shared: &Shared) {
        loop {
            if let Err(error) = self.reason(shared).await {
                tracing::debug!(%error, "cannot look for upstream's pods");
            }
            tokio::time::sleep(12 * INTERVAL).await;
        }
    }
}

/// Whether the object has a request, or an operation that has not succeeded.
pub(super) fn is_pending(infra: &Infrastructure) -> bool {
    let observed = infra.status.as_ref().and_then(|status| status.observed_generation);
    infra.annotation(annotation::OPERATION).is_some()
        || infra.metadata.deletion_timestamp.is_some()
        || !infra
            .last_operation()
            .is_some_and(|last| last.succeeded() && Some(last.last_update_time.0.as_second()) >= infra.asked_at())
        || observed != infra.metadata.generation
}
