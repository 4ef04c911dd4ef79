//! What the runner asks of a controller.

use std::time::Duration;

use kube::api::{ApiResource, DynamicObject};

use super::context::ReconcileContext;
use crate::engine::Change;
use crate::engine::text::summarise;

/// The controller of one namespaced kind.
pub trait Controller: Send + Sync + 'static {
    /// What is kept of an object between its runs.
    type Memory: Default + Send + Sync;
    /// Whether an object whose run has asked for no other takes no memory until it is due again.
    const FORGETS_FINISHED: bool = false;

    fn kind(&self) -> ApiResource;

    /// The other kinds whose changes are to wake a run that has read them. Their CRDs may be absent.
    fn reads(&self) -> Vec<ApiResource> {
        Vec::new()
    }

    /// What readers of a kind care about beside its metadata, as JSON pointers.
    fn shown_fields(_kind: &str) -> &'static [&'static str] {
        &[]
    }

    fn concurrency(&self) -> u16;

    fn serves(&self, _object: &DynamicObject) -> bool {
        true
    }

    /// Is shown every version of every object that is served.
    fn observe(&self, _object: &DynamicObject) {}

    fn is_due(&self, _object: &DynamicObject, _trigger: Trigger) -> bool {
        true
    }

    fn span(context: &ReconcileContext) -> tracing::Span;

    /// Ends when something outside the cluster has changed that concerns every object.
    fn resync_trigger(&self) -> impl Future<Output = ()> + Send {
        std::future::pending()
    }

    /// One run. Says when the next is due, if nothing changes before.
    fn run(&self, context: &ReconcileContext, memory: &Self::Memory) -> impl Future<Output = Option<Duration>> + Send;

    /// The pause between two rounds of drift detection. Without it, there is none.
    fn drift_interval(&self) -> Option<Duration>;

    /// Changes nothing in the cloud. `None` for an object that is busy, or not served.
    fn drift(&self, context: &ReconcileContext, memory: &Self::Memory) -> impl Future<Output = Option<Drift>> + Send;
}

/// What a watch has seen of an object. A change of its status is none of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trigger {
    FirstSight,
    Spec,
    Metadata,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Drift {
    InSync,
    Drifted(String),
    Unknown(String),
}

impl Drift {
    /// `left` are the differences that a reconcile would leave as they are.
    pub fn of<'a>(changes: impl IntoIterator<Item = &'a Change>, left: &[String]) -> Self {
        let changes: Vec<_> = changes.into_iter().map(Change::title).collect();
        let changes = (!changes.is_empty()).then(|| format!("A reconcile would change: {}", summarise(&changes)));
        let parts: Vec<_> = changes.into_iter().chain((!left.is_empty()).then(|| summarise(left))).collect();
        if parts.is_empty() { Self::InSync } else { Self::Drifted(parts.join("; ")) }
    }
}
