//! Holds back while upstream's controller is at work in the seed.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use k8s_openapi::api::core::v1::ObjectReference;
use k8s_openapi::jiff::Timestamp;
use kube::Resource;
use kube::api::ObjectMeta;
use parking_lot::Mutex;

use crate::gardener::api::{Infrastructure, annotation};
use crate::gardener::error::Error;
use crate::gardener::upstream_guard::{self, Upstream};
use crate::gardener::upstream_version::Reader;
use crate::operator::Runtime;
use crate::operator::events::Events;

/// How long a look at upstream's pods counts, and so how often a held object is looked at again.
pub const INTERVAL: Duration = Duration::from_secs(5);
const INFRASTRUCTURE: &str = "Infrastructure";

pub struct Hold {
    runtime: Runtime,
    kind: &'static str,
    classes: Vec<String>,
    last_write: Mutex<Option<Timestamp>>,
    pod: tokio::sync::Mutex<Option<(Instant, Upstream)>>,
}

impl Hold {
    pub fn new(runtime: &Runtime, classes: &[String]) -> Self {
        Self::for_kind(runtime, INFRASTRUCTURE, classes)
    }

    pub fn for_kind(runtime: &Runtime, kind: &'static str, classes: &[String]) -> Self {
        Self {
            runtime: runtime.clone(),
            kind,
            classes: classes.into(),
            last_write: Mutex::default(),
            pod: Default::default(),
        }
    }

    /// Shown every version of every object that we serve.
    pub fn watch(&self, metadata: &ObjectMeta) {
        let mut last = self.last_write.lock();
        *last = upstream_guard::last_write(metadata).max(*last);
    }

    /// Why we must not write, if so.
    pub async fn reason(&self) -> Result<Option<String>, Error> {
        let mut pod = self.pod.lock().await;
        if pod.as_ref().is_none_or(|(seen, _)| seen.elapsed() >= INTERVAL) {
            *pod = Some((Instant::now(), Upstream::for_kind(&self.runtime.client, self.kind, &self.classes).await?));
        }
        let reason = pod
            .as_ref()
            .and_then(|(_, found)| found.conflict.clone())
            .or_else(|| upstream_guard::recent_write_to(self.kind, *self.last_write.lock()));
        if self.kind == INFRASTRUCTURE {
            self.runtime.metrics.held_back.set(reason.is_some().into());
        }
        Ok(reason)
    }

    /// As of the last call of `reason`.
    pub async fn reader(&self) -> Reader {
        Reader::InSeed(self.pod.lock().await.as_ref().and_then(|(_, upstream)| upstream.version))
    }

    /// Whether to work on the object. A held object is not written to at all, since it is upstream's
    /// to serve; and if upstream has served it meanwhile, nothing is left to do.
    pub async fn admits(&self, infra: &Infrastructure, is_held: &AtomicBool) -> Result<bool, Error> {
        self.admits_object(infra.object_ref(&()), is_pending(infra), is_held).await
    }

    pub async fn admits_object(
        &self,
        regarding: ObjectReference,
        is_pending: bool,
        is_held: &AtomicBool,
    ) -> Result<bool, Error> {
        let is_due = !is_held.load(Ordering::Relaxed) || is_pending;
        let reason = if is_due { self.reason().await? } else { None };
        let Some(reason) = reason else {
            is_held.store(false, Ordering::Relaxed);
            return Ok(is_due);
        };
        if !is_held.swap(true, Ordering::Relaxed) {
            tracing::warn!(reason, "holding back");
            let events = Events { runtime: &self.runtime, regarding, action: "Hold" };
            events.warning(&format!("{}HeldBack", self.kind), &format!("Rootstock holds back: {reason}")).await;
        }
        Err(Error::HeldBack(reason))
    }

    /// Keeps the metric true while no object asks.
    pub async fn refresh(&self) -> Infallible {
        loop {
            if let Err(error) = self.reason().await {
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
