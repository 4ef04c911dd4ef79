//! The Infrastructure controller: Gardener's extension contract around the actuator.

mod drift;
mod hold;
mod lifecycle;
mod options;
mod reporter;
mod trigger;

use std::convert::Infallible;
use std::sync::Arc;

use futures::{Stream, StreamExt, TryStreamExt, stream};
use kube::runtime::controller::{self, Action};
use kube::runtime::reflector::store::Writer;
use kube::runtime::{Controller, WatchStreamExt, reflector, watcher};
use kube::{Api, Resource, ResourceExt};
use tracing::Instrument;

pub use self::options::Options;
use self::trigger::{Triggers, Watched};
use super::actuator::Actuator;
use crate::operator::backoff::Backoff;
use crate::operator::requests::patiently;
use crate::operator::{Error, Runtime};

/// The controller's name, in `--controllers` and in metrics.
const NAME: &str = "infrastructure";
/// Objects are trimmed page by page, so this bounds the memory that a list takes.
const PAGE_SIZE: u32 = 50;

struct Shared {
    runtime: Runtime,
    options: Options,
    actuator: Actuator,
    backoff: Backoff,
    hold: hold::Hold,
}

/// Reconciles Infrastructure objects until the runtime is shut down. Only the leader should run this.
///
/// Dropping the future stops all work at once, which is what a lost lease calls for.
pub async fn start(runtime: &Runtime, options: Options) -> Result<(), Error> {
    let api = Api::<Watched>::all(runtime.client.clone());
    check_access(&api).await?;
    // One worker is kept from the queue for Terraform, so that shoots on flow never wait behind it.
    let actuator =
        options.actuator(runtime.connector.clone(), Some(options.max_concurrent_reconciles.saturating_sub(1)));
    let config = controller::Config::default().concurrency(options.max_concurrent_reconciles.max(1));
    let shared = Arc::new(Shared {
        runtime: runtime.clone(),
        options,
        actuator,
        backoff: Backoff::default(),
        hold: Default::default(),
    });
    let (cache, writer) = reflector::store();
    tracing::info!(controller = NAME, "started");
    let work = Controller::for_stream(requests(api, writer, shared.clone()), cache.clone())
        .with_config(config)
        .graceful_shutdown_on(runtime.stop.clone().cancelled_owned())
        .run(reconcile, |_, never, _| match *never {}, shared.clone())
        .for_each(async |result| {
            if let Err(controller::Error::QueueError(error)) = result {
                tracing::warn!(%error, "the watch of Infrastructure objects failed; retrying");
            }
        });
    // The other two never end by themselves.
    tokio::select! {
        () = work => {}
        () = drift::watch(&shared, cache) => {}
        () = shared.hold.refresh(&shared) => {}
    }
    if runtime.stop.is_cancelled() { Ok(()) } else { Err(Error("the watch of Infrastructure objects ended".into())) }
}

/// The objects that ask for work.
fn requests(
    api: Api<Watched>,
    cache: Writer<Watched>,
    shared: Arc<Shared>,
) -> impl Stream<Item = watcher::Result<Watched>> {
    let (mut triggers, watching) = (Triggers::new(shared.options.clone()), shared.clone());
    watcher(api, watcher::Config::default().page_size(PAGE_SIZE))
        .backoff(crate::operator::backoff::WatchBackoff::default())
        .modify(move |object| {
            if object.is_served(&watching.options) {
                watching.hold.watch(object.meta());
            }
            object.trim();
        })
        .reflect(cache)
        .map_ok(move |event| {
            if let watcher::Event::Delete(object) = &event {
                shared.hold.forget(&object.key());
            }
            stream::iter(triggers.filter(event, &shared.backoff)).map(Ok)
        })
        .try_flatten()
}

/// A missing CRD or right would otherwise show only as a watch that keeps failing.
async fn check_access(api: &Api<Watched>) -> Result<(), Error> {
    let one = kube::api::ListParams::default().limit(1);
    patiently(|| api.list(&one)).await.map(drop).map_err(|error| {
        let advice = if error.has_code(404) { "; outside a seed, `rootstock crds` prints the CRDs" } else { "" };
        Error(format!("cannot list Infrastructure objects: {}{advice}", error.to_string().trim()))
    })
}

async fn reconcile(object: Arc<Watched>, shared: Arc<Shared>) -> Result<Action, Infallible> {
    let (namespace, name, key) = (object.namespace().unwrap_or_default(), object.name_any(), object.key());
    let span = tracing::info_span!("infrastructure", namespace, object = name);
    let run = async {
        let error = match lifecycle::run(&shared, &namespace, &name, &key).await {
            Ok(()) => {
                shared.backoff.reset(&key);
                return Action::await_change();
            }
            Err(super::error::Error::HeldBack(_)) => return Action::requeue(hold::INTERVAL),
            Err(error) => error,
        };
        let delay = lifecycle::patience(&shared, &key, &error)
            .unwrap_or_else(|| shared.backoff.after_failure(&key, error.retry_after()));
        match error.waiting().is_some() || shared.runtime.stop.is_cancelled() {
            true => tracing::info!(reason = %error, again_in = ?delay, "not finished"),
            false => tracing::error!(%error, codes = ?error.codes(), again_in = ?delay, "failed"),
        }
        Action::requeue(delay)
    };
    Ok(run.instrument(span).await)
}
