//! The Bastion controller.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kube::Resource;
use kube::api::{ApiResource, DynamicObject};
use kube::core::PartialObjectMeta;

use super::input::{Context, Overrides};
use super::lifecycle::{self, FINALIZER};
use super::preview;
use crate::engine::Journal;
use crate::gardener::api::annotation::OPERATION;
use crate::gardener::api::{self, Bastion};
use crate::gardener::controller::hold::Hold;
use crate::gardener::controller::outcome::{self, Recorder};
use crate::gardener::controller::trigger;
use crate::gardener::error::Error;
use crate::gardener::health;
use crate::operator::objects::{self, Object};
use crate::operator::runner::{self, Drift, ReconcileContext, Trigger};
use crate::operator::{self, Runtime};
use crate::resources::writes::only_marks;

/// In `--controllers` and in metrics.
const NAME: &str = "bastion";

/// Options of the Bastion controller.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// How many objects are worked on at once.
    pub max_concurrent_reconciles: u16,
    /// Reconcile each Bastion at start, also one that has succeeded.
    pub ignore_operation_annotation: bool,
    /// The values of `spec.class` to serve. An object without one is of class `shoot`.
    pub extension_classes: Vec<String>,
    /// The pause between two rounds of drift detection. Without it, there is none.
    pub drift_interval: Option<Duration>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_concurrent_reconciles: 5,
            ignore_operation_annotation: false,
            extension_classes: vec!["shoot".into()],
            drift_interval: None,
        }
    }
}

/// Reconciles Bastion objects until the runtime is shut down. Only the leader should run this.
pub async fn start(runtime: &Runtime, options: Options) -> Result<(), operator::Error> {
    runtime.metrics.troubles.count(NAME);
    let hold = Hold::for_kind(runtime, "Bastion", &options.extension_classes);
    let worker = Worker { runtime: runtime.clone(), options, hold, overrides: Overrides::default() };
    runner::run::<Worker>(runtime, "Bastion", None, [worker]).await
}

struct Worker {
    runtime: Runtime,
    options: Options,
    hold: Hold,
    overrides: Overrides,
}

/// Whether it has a request, or an operation that has not succeeded.
fn is_pending(bastion: &Bastion) -> bool {
    bastion.annotation(OPERATION).is_some()
        || bastion.is_deleting()
        || !bastion.last_operation().is_some_and(|last| last.succeeded())
        || bastion.status.as_ref().and_then(|status| status.observed_generation) != bastion.metadata.generation
}

impl Worker {
    fn context<'a>(&'a self, context: &'a ReconcileContext, journal: &'a Journal) -> Context<'a> {
        Context { objects: &context.objects, connector: &self.runtime.connector, journal, overrides: &self.overrides }
    }

    /// `None` if it is gone, or none of our business.
    async fn read(&self, context: &ReconcileContext) -> Result<Option<Bastion>, objects::Error> {
        let found = context.objects.quietly().get::<Bastion>(&context.key.namespace, &context.key.name).await?;
        Ok(found.filter(|it| {
            api::is_served(&it.spec.provider, it.spec.class.as_deref(), &self.options.extension_classes)
                && (!it.is_deleting() || it.has_finalizer(FINALIZER))
        }))
    }

    async fn pass(&self, context: &ReconcileContext, is_held: &AtomicBool) -> Result<(), Error> {
        let found = self.read(context).await;
        // An event is all that can tell of an object that does not decode.
        if let Err(objects::Error::Unreadable(problem)) = &found {
            let (key, objects) = (&context.key, context.objects.quietly());
            let metadata = objects.get::<PartialObjectMeta<Bastion>>(&key.namespace, &key.name).await?;
            context
                .events(metadata.and_then(|it| it.metadata.uid).as_ref())
                .warning("BastionUnreadable", problem)
                .await;
        }
        let Some(mut bastion) = found? else { return Ok(()) };
        if !self.hold.admits_object(bastion.object_ref(&()), is_pending(&bastion), is_held).await? {
            return Ok(());
        }
        let recorder = Recorder::begin(&self.runtime, bastion.object_ref(&()), lifecycle::operation(&bastion));
        let may_wait = || outcome::may_wait(context);
        let result = Box::pin(lifecycle::run(self.context(context, &recorder.journal), &mut bastion, may_wait)).await;
        match &result {
            Ok(()) => recorder.succeeded().await,
            Err(error) if outcome::wait(context, error).is_some() => recorder.ended("waiting").await,
            Err(error) => recorder.failed(error).await,
        }
        result
    }

    async fn check(&self, context: &ReconcileContext) -> Result<Option<Drift>, Error> {
        let Some(bastion) = self.read(context).await?.filter(|it| !is_pending(it)) else { return Ok(None) };
        if self.hold.reason().await?.is_some() {
            return Ok(None);
        }
        let plan = Box::pin(preview::plan(self.context(context, &Journal::default()), &bastion, false)).await?;
        // If the object has changed, a run may have been under way, and what we saw means nothing.
        let version = self.read(context).await?.and_then(|now| now.metadata.resource_version);
        let drift = Drift::of(plan.changes.iter().filter(|change| !only_marks(change)), &plan.blockers);
        Ok((version == bastion.metadata.resource_version).then_some(drift))
    }
}

impl runner::Controller for Worker {
    /// Whether the object is being held back.
    type Memory = AtomicBool;
    const FORGETS_FINISHED: bool = true;

    fn kind(&self) -> ApiResource {
        runner::kind::<Bastion>()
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

    /// A range that has been taken out of the spec is shut without anyone having to ask.
    fn is_due(&self, object: &DynamicObject, trigger: Trigger) -> bool {
        object.data["status"]["observedGeneration"].as_i64() != object.metadata.generation
            && trigger != Trigger::Metadata
            || trigger::starts_work(object, trigger, self.options.ignore_operation_annotation)
    }

    fn span(context: &ReconcileContext) -> tracing::Span {
        tracing::info_span!("bastion", namespace = context.key.namespace, object = context.key.name)
    }

    async fn run(&self, context: &ReconcileContext, is_held: &AtomicBool) -> Option<Duration> {
        outcome::next_run(context, self.pass(context, is_held).await)
    }

    fn drift_interval(&self) -> Option<Duration> {
        self.options.drift_interval
    }

    async fn drift(&self, context: &ReconcileContext, _: &AtomicBool) -> Option<Drift> {
        self.check(context).await.unwrap_or_else(|error| Some(Drift::Unknown(error.to_string())))
    }
}
