//! One run of a controller: its events and metrics, and when the next is due.

use std::sync::Arc;
use std::time::{Duration, Instant};

use kube::ResourceExt;
use kube::api::{ApiResource, DynamicObject};
use parking_lot::Mutex;

use super::{Controller, Options};
use crate::cluster_api::context::{Context, Next, Settings};
use crate::cluster_api::image::UploadSlot;
use crate::cluster_api::names::WATCH_FILTER_LABEL;
use crate::cluster_api::{Error, ErrorKind};
use crate::engine::Change;
use crate::openstack::Cloud;
use crate::operator::runner::{self, Cause, Drift, ReconcileContext, Warnings};
use crate::resources::listing::Freshness;

/// Most waits for the cloud are short, so it is asked often at first.
const FIRST_POLL: Duration = Duration::from_millis(500);
const MAX_POLL: Duration = Duration::from_secs(10);

pub(super) struct Worker {
    pub controller: Controller,
    pub options: Options,
    pub settings: Arc<Settings>,
}

#[derive(Default)]
pub(super) struct Memory {
    last_cloud: Arc<Mutex<Option<Cloud>>>,
    upload: UploadSlot,
    warnings: Warnings,
    /// When the last run ended, if it went well and no other has begun.
    idle_since: Mutex<Option<Instant>>,
}

impl runner::Controller for Worker {
    type Memory = Memory;

    fn kind(&self) -> ApiResource {
        self.controller.kind()
    }

    fn reads(&self) -> Vec<ApiResource> {
        self.controller.reads()
    }

    /// Core's conditions change too often to be among them.
    fn shown_fields(kind: &str) -> &'static [&'static str] {
        match kind {
            "Cluster" => &["/spec/paused", "/spec/infrastructureRef", "/status/initialization"],
            "Machine" => &["/spec", "/status/nodeRef"],
            "OpenStackCluster" => &[
                "/spec",
                "/status/ready",
                "/status/network",
                "/status/apiServerLoadBalancer",
                "/status/controlPlaneSecurityGroup",
                "/status/workerSecurityGroup",
            ],
            "OpenStackMachineTemplate" => &["/spec"],
            _ => &["/spec", "/status"],
        }
    }

    fn concurrency(&self) -> u16 {
        self.options.concurrency(self.controller)
    }

    fn serves(&self, object: &DynamicObject) -> bool {
        let filter = self.options.watch_filter.as_ref();
        filter.is_none() || object.labels().get(WATCH_FILTER_LABEL) == filter
    }

    fn span(context: &ReconcileContext) -> tracing::Span {
        // In a JSON line, `name` is the span's own.
        let (namespace, object) = (&context.key.namespace, &context.key.name);
        tracing::info_span!("cluster-api", controller = context.controller(), namespace, object)
    }

    async fn run(&self, context: &ReconcileContext, memory: &Memory) -> Option<Duration> {
        let cx = Context::new(context.objects.clone(), context.runtime.connector.clone(), self.settings.clone());
        // As long as the resyncs of one period are spread over.
        let freshness = Some(Freshness { since: context.since, max_age: self.options.sync_period / 10 });
        let cx = Context { last_cloud: memory.last_cloud.clone(), upload: memory.upload.clone(), freshness, ..cx };
        *memory.idle_since.lock() = None;
        let result = self.controller.run(&cx, &context.key.namespace, &context.key.name).await;
        *memory.idle_since.lock() = result.is_ok().then(Instant::now);
        context.count(
            result.as_ref().map_or_else(|error| if error.is_wait() { "waiting" } else { "failed" }, |_| "succeeded"),
        );
        publish(context, memory, &cx, &result).await;
        // The period counts from the listing, so that those who have shared one come back together.
        let age = cx.listed_at.get().filter(|_| matches!(result, Ok(Next::AtResync))).map(Instant::elapsed);
        let delay = delay(context, self.options.sync_period, &result);
        let delay = delay.map(|delay| delay - age.unwrap_or_default().min(delay / 2));
        let again_in = delay.map(tracing::field::debug);
        match &result {
            Ok(_) => tracing::debug!(again_in, "reconciled"),
            Err(error) if error.is_wait() => tracing::info!(reason = %error, again_in, "not finished"),
            Err(error) => tracing::error!(%error, again_in, "failed"),
        }
        delay
    }

    fn drift_interval(&self) -> Option<Duration> {
        self.options.drift_interval
    }

    async fn drift(&self, context: &ReconcileContext, memory: &Memory) -> Option<Drift> {
        let idle_since = (*memory.idle_since.lock())?;
        let drift = super::drift::check(self.controller, context, &self.settings).await;
        // A run in between may have been seen half done.
        drift.filter(|_| *memory.idle_since.lock() == Some(idle_since))
    }
}

fn delay(context: &ReconcileContext, sync_period: Duration, result: &Result<Next, Error>) -> Option<Duration> {
    let resync = context.resync(sync_period);
    let delay = match result {
        Err(error) if error.kind() == ErrorKind::Waiting => (context.waited() / 4).clamp(FIRST_POLL, MAX_POLL),
        Err(error) if error.kind() == ErrorKind::Pending => resync,
        Err(error) => context.after_failure(error.retry_after()),
        Ok(next) => {
            context.reset_backoff();
            match next {
                Next::OnChange => return None,
                Next::AtResync => resync,
                Next::After(delay) => *delay,
            }
        }
    };
    Some(delay.min(resync))
}

async fn publish(context: &ReconcileContext, memory: &Memory, cx: &Context, result: &Result<Next, Error>) {
    let events = context.events(cx.uid.get());
    for change in cx.journal.applied() {
        tracing::info!(change = change.title(), "changed");
        events.normal(&reason(&change), &change.title()).await;
    }
    memory.warnings.publish_new(&cx.journal, &events).await;
    if let Some(error) = result.as_ref().err().filter(|error| !error.is_wait()) {
        context.count_error(&format!("{:?}", error.kind()));
        if error.kind() == ErrorKind::Credentials {
            context.secrets.note_failure(Cause::Likely);
        }
        events.warning("ReconcileFailed", &error.to_string()).await;
    }
}

/// Such as `SuccessfulCreateFloatingIP`.
fn reason(change: &Change) -> String {
    let capitalised = |word: &str| word.split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest);
    format!("Successful{:?}{}", change.action, change.kind.split(' ').filter_map(capitalised).collect::<String>())
}
