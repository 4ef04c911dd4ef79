//! One controller's workers: a run, its events and metrics, and when the next is due.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use futures::{FutureExt, StreamExt};
use k8s_openapi::api::core::v1::ObjectReference;
use kube::ResourceExt;
use kube::api::DynamicObject;
use kube::runtime::controller::{self, Action};
use tracing::Instrument;

use super::Shared;
use super::wakers::{Memory, Queue, Task};
use crate::cluster_api::context::{Context, Next};
use crate::cluster_api::{Error, ErrorKind};
use crate::flow::{Change, Journal};
use crate::operator::events::Events;
use crate::operator::objects::{ApiServer, Objects};

/// Most waits for the cloud are short, so it is asked often at first.
const FIRST_POLL: Duration = Duration::from_millis(500);
const SLOWEST_POLL: Duration = Duration::from_secs(10);

pub(super) async fn run(shared: &Arc<Shared>, Queue { controller, requests, known }: Queue) {
    let reconcile = move |object: Arc<DynamicObject>, shared| {
        let task = Task { controller, namespace: object.namespace().unwrap_or_default(), name: object.name_any() };
        // In a JSON line, `name` is the span's own.
        let span = tracing::info_span!(
            "cluster-api",
            controller = controller.name(),
            namespace = task.namespace,
            object = task.name
        );
        reconcile(task, shared).instrument(span).map(Ok::<_, Infallible>).boxed()
    };
    let requests = requests.take_until(shared.runtime.stop.clone().cancelled_owned()).map(Ok::<_, Infallible>);
    let config = controller::Config::default().concurrency(shared.options.concurrency(controller));
    tracing::info!(controller = controller.name(), "started");
    controller::applier(reconcile, |_, never, _| match *never {}, shared.clone(), known, requests, config)
        .count()
        .await;
}

async fn reconcile(task: Task, shared: Arc<Shared>) -> Action {
    let Some(memory) = shared.wakers.memory(&task).filter(|_| !shared.runtime.stop.is_cancelled()) else {
        return Action::await_change();
    };
    let (reader, listener) = (task.clone(), shared.clone());
    let objects = Objects::new(Arc::new(ApiServer(shared.runtime.client.clone())))
        .telling(move |place| listener.wakers.note_read(&reader, place));
    let cx = Context::new(objects, shared.runtime.connector.clone(), shared.settings.clone());
    let (cx, started) =
        (Context { last_cloud: memory.last_cloud.clone(), upload: memory.upload.clone(), ..cx }, Instant::now());
    let result = task.controller.run(&cx, &task.namespace, &task.name).await;
    let outcome =
        result.as_ref().map_or_else(|error| if error.is_wait() { "waiting" } else { "failed" }, |_| "succeeded");
    shared.runtime.metrics.operation(&task.controller.name(), "reconcile", outcome, started.elapsed());
    publish(&shared, &task, &memory, &cx, &result).await;
    let delay = delay(&shared, &task.key(), &result);
    match &result {
        Ok(_) => tracing::debug!(again_in = ?delay, "reconciled"),
        Err(error) if error.is_wait() => tracing::info!(reason = %error, again_in = ?delay, "not finished"),
        Err(error) => tracing::error!(%error, again_in = ?delay, "failed"),
    }
    delay.map_or_else(Action::await_change, Action::requeue)
}

fn delay(shared: &Shared, key: &str, result: &Result<Next, Error>) -> Option<Duration> {
    // The jitter spreads out objects that were all first seen at start.
    let resync = shared.options.sync_period.mul_f32(1.0 - fastrand::f32() / 10.0).max(FIRST_POLL);
    let delay = match result {
        Err(error) if error.kind() == ErrorKind::Waiting => {
            (shared.backoff.waited(key) / 4).clamp(FIRST_POLL, SLOWEST_POLL)
        }
        Err(error) if error.kind() == ErrorKind::Pending => resync,
        Err(error) => shared.backoff.after_failure(key, error.retry_after()),
        Ok(next) => {
            shared.backoff.reset(key);
            match next {
                Next::OnChange => return None,
                Next::AtResync => resync,
                Next::After(delay) => *delay,
            }
        }
    };
    Some(delay.min(resync))
}

/// A warning that the run before had too is not repeated, so that a run with nothing to do writes nothing.
async fn publish(shared: &Shared, task: &Task, memory: &Memory, cx: &Context, result: &Result<Next, Error>) {
    let kind = task.controller.kind();
    let regarding = ObjectReference {
        api_version: Some(kind.api_version),
        kind: Some(kind.kind),
        namespace: Some(task.namespace.clone()),
        name: Some(task.name.clone()),
        uid: cx.uid.get().cloned(),
        ..ObjectReference::default()
    };
    let events = Events { runtime: &shared.runtime, regarding, action: "Reconcile" };
    for change in cx.journal.applied() {
        tracing::info!(change = change.title(), "changed");
        events.normal(&reason(&change), &change.title()).await;
    }
    for warning in new_warnings(&memory.last_warnings, &cx.journal) {
        tracing::warn!(warning, "warning");
        events.warning("Warning", &warning).await;
    }
    if let Err(error) = result.as_ref().map(drop).or_else(|error| if error.is_wait() { Ok(()) } else { Err(error) }) {
        shared.runtime.metrics.error(&task.controller.name(), &format!("{:?}", error.kind()));
        events.warning("ReconcileFailed", &error.to_string()).await;
    }
}

fn new_warnings(last: &Mutex<Vec<String>>, journal: &Journal) -> Vec<String> {
    let before = std::mem::replace(&mut *last.lock().unwrap_or_else(PoisonError::into_inner), journal.warnings());
    journal.warnings().into_iter().filter(|warning| !before.contains(warning)).collect()
}

/// Such as `SuccessfulCreateFloatingIP`.
fn reason(change: &Change) -> String {
    let capitalised = |word: &str| word.split_at_checked(1).map(|(first, rest)| first.to_uppercase() + rest);
    format!("Successful{:?}{}", change.action, change.kind.split(' ').filter_map(capitalised).collect::<String>())
}
