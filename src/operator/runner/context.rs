//! What the runner gives to one run: the object's place, and the means to tell of the run and to time the next.

use std::sync::Arc;
use std::time::{Duration, Instant};

use k8s_openapi::api::core::v1::ObjectReference;
use kube::api::ApiResource;
use parking_lot::Mutex;

use super::secrets::{Cause, SecretsRead};
use crate::engine::Journal;
use crate::operator::Runtime;
use crate::operator::backoff::Backoff;
use crate::operator::events::Events;
use crate::operator::objects::{ObjectKey, Objects};

const MIN_RESYNC: Duration = Duration::from_millis(500);

/// A controller's name, as `--controllers` and the metrics have it.
pub(super) fn name(kind: &ApiResource) -> String {
    kind.kind.to_lowercase()
}

/// What the backoff knows an object by.
pub(super) fn id(key: &ObjectKey) -> String {
    format!("{}/{}/{}", name(&key.kind), key.namespace, key.name)
}

pub struct ReconcileContext {
    pub runtime: Runtime,
    pub key: ObjectKey,
    /// Each read signs the object up for a run at the next change of what was read.
    pub objects: Objects,
    /// When the object was last woken or last ran. What was read before that is too old for this run.
    pub since: Instant,
    /// After a failure, a change of one of these starts the next run at once.
    pub secrets: Arc<SecretsRead>,
    pub(super) backoff: Arc<Backoff>,
    pub(super) started: Instant,
}

impl ReconcileContext {
    pub fn controller(&self) -> String {
        name(&self.key.kind)
    }

    /// `kubectl describe` finds events by the object's `uid`.
    pub fn events(&self, uid: Option<&String>) -> Events<'_> {
        let regarding = ObjectReference {
            api_version: Some(self.key.kind.api_version.clone()),
            kind: Some(self.key.kind.kind.clone()),
            namespace: Some(self.key.namespace.clone()),
            name: Some(self.key.name.clone()),
            uid: uid.cloned(),
            ..ObjectReference::default()
        };
        Events { runtime: &self.runtime, regarding, action: "Reconcile" }
    }

    pub fn count(&self, result: &str) {
        self.runtime.metrics.operation(&self.controller(), "reconcile", result, self.started.elapsed());
    }

    pub fn count_error(&self, code: &str) {
        self.secrets.note_failure(Cause::Unlikely);
        self.runtime.metrics.error(&self.controller(), code);
    }

    /// The jitter spreads out objects that were all first seen at start.
    pub fn resync(&self, period: Duration) -> Duration {
        period.mul_f32(1.0 - fastrand::f32() / 10.0).max(MIN_RESYNC)
    }

    pub fn after_failure(&self, asked: Option<Duration>) -> Duration {
        self.secrets.note_failure(Cause::Unlikely);
        self.backoff.after_failure(&id(&self.key), asked)
    }

    pub fn waited(&self) -> Duration {
        self.backoff.waited(&id(&self.key))
    }

    pub fn reset_backoff(&self) {
        self.backoff.reset(&id(&self.key));
    }
}

/// The warnings of an object's last run. They are not repeated, so that a run with nothing to do writes nothing.
#[derive(Default)]
pub struct Warnings(Mutex<Vec<String>>);

impl Warnings {
    pub async fn publish_new(&self, journal: &Journal, events: &Events<'_>) {
        let before = std::mem::replace(&mut *self.0.lock(), journal.warnings());
        for warning in journal.warnings().into_iter().filter(|warning| !before.contains(warning)) {
            tracing::warn!(warning, "warning");
            events.warning("Warning", &warning).await;
        }
    }
}
