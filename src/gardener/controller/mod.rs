//! The Infrastructure controller: Gardener's extension contract around the actuator.

mod drift;
pub(super) mod hold;
mod lifecycle;
mod options;
pub(super) mod outcome;
mod reporter;
pub(super) mod trigger;
mod worker;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kube::api::{ApiResource, DynamicObject};

use self::hold::Hold;
pub use self::options::Options;
use self::worker::{NAME, Worker};
use super::api::Infrastructure;
use super::health;
use crate::operator::runner::{self, Drift, ReconcileContext, Trigger};
use crate::operator::{self, Runtime};

/// Reconciles Infrastructure objects until the runtime is shut down. Only the leader should run this.
///
/// Dropping the future stops all work at once, which is what a lost lease calls for.
pub async fn start(runtime: &Runtime, options: Options) -> Result<(), operator::Error> {
    // One worker is kept from the queue for Terraform, so that shoots on flow never wait behind it.
    let actuator =
        options.actuator(runtime.connector.clone(), Some(options.max_concurrent_reconciles.saturating_sub(1)));
    runtime.metrics.troubles.count(NAME);
    let hold = Hold::new(runtime, &options.extension_classes);
    let worker = Arc::new(Worker { runtime: runtime.clone(), options, actuator, hold, listings: Default::default() });
    tokio::select! {
        result = runner::run::<Worker>(runtime, "Gardener", None, [worker.clone()]) => result,
        never = worker.hold.refresh() => match never {},
    }
}

impl runner::Controller for Worker {
    /// Whether the object is being held back.
    type Memory = AtomicBool;
    const FORGETS_FINISHED: bool = true;

    fn kind(&self) -> ApiResource {
        ApiResource::erase::<Infrastructure>(&())
    }

    fn concurrency(&self) -> u16 {
        self.options.max_concurrent_reconciles
    }

    fn serves(&self, object: &DynamicObject) -> bool {
        trigger::is_served(object, &self.options.extension_classes)
    }

    fn observe(&self, object: &DynamicObject) {
        self.hold.watch(&object.metadata);
        health::observe(&self.runtime, NAME, object);
    }

    fn is_due(&self, object: &DynamicObject, trigger: Trigger) -> bool {
        trigger::starts_work(object, trigger, self.options.ignore_operation_annotation)
    }

    fn span(context: &ReconcileContext) -> tracing::Span {
        tracing::info_span!("infrastructure", namespace = context.key.namespace, object = context.key.name)
    }

    async fn run(&self, context: &ReconcileContext, is_held: &AtomicBool) -> Option<Duration> {
        outcome::next_run(context, lifecycle::run(self, context, is_held).await)
    }

    fn drift_interval(&self) -> Option<Duration> {
        self.options.drift_interval
    }

    async fn drift(&self, context: &ReconcileContext, _: &AtomicBool) -> Option<Drift> {
        drift::check(self, context).await.unwrap_or_else(|error| Some(Drift::Unknown(error.to_string())))
    }
}
