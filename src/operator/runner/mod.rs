//! Runs a family's controllers in a cluster: one watch for each kind, and one queue for each controller.

mod turn;
mod wakers;
mod watch;
mod work;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{join_all, try_join_all};
use kube::Api;
use kube::api::{ApiResource, DynamicObject, ListParams};

pub use self::turn::{Turn, Warnings};
use self::wakers::Wakers;
use super::backoff::Backoff;
use super::objects::{Object, Place};
use super::requests::patiently;
use super::{Error, Runtime};

/// The controller of one namespaced kind.
pub trait Controller: Send + Sync + 'static {
    /// What is kept of an object between its runs.
    type Memory: Default + Send + Sync;

    fn kind(&self) -> ApiResource;

    /// The other kinds whose changes are to wake a run that has read them. Their CRDs may be absent.
    fn reads(&self) -> Vec<ApiResource>;

    /// What readers of a kind care about beside its metadata, as JSON pointers.
    fn shown_fields(kind: &str) -> &'static [&'static str];

    fn concurrency(&self) -> u16;

    fn serves(&self, _object: &DynamicObject) -> bool {
        true
    }

    fn span(turn: &Turn) -> tracing::Span;

    /// Ends when something outside the cluster has changed that concerns every object.
    fn upheaval(&self) -> impl Future<Output = ()> + Send {
        std::future::pending()
    }

    /// One run. Says when the next is due, if nothing changes before.
    fn run(&self, turn: &Turn, memory: &Self::Memory) -> impl Future<Output = Option<Duration>> + Send;
}

struct Shared<M> {
    runtime: Runtime,
    namespace: Option<String>,
    backoff: Arc<Backoff>,
    wakers: Wakers<M>,
}

pub fn kind<K: Object>() -> ApiResource {
    ApiResource::erase::<K>(&())
}

/// Runs the controllers until the runtime is shut down. Dropping the future stops all work at once.
pub async fn run<C: Controller>(
    runtime: &Runtime,
    family: &str,
    namespace: Option<String>,
    controllers: impl IntoIterator<Item = C>,
) -> Result<(), Error> {
    let controllers: Vec<_> = controllers.into_iter().map(Arc::new).collect();
    let (senders, queues): (_, Vec<_>) = controllers.iter().map(|controller| wakers::queue(controller.kind())).unzip();
    let shared =
        Arc::new(Shared { runtime: runtime.clone(), namespace, backoff: Arc::default(), wakers: Wakers::new(senders) });
    try_join_all(controllers.iter().map(|controller| shared.check_access(controller.kind()))).await?;
    let kinds: HashSet<_> = controllers.iter().flat_map(|it| it.reads().into_iter().chain([it.kind()])).collect();
    let watches = kinds.into_iter().map(|kind| {
        let controller = controllers.iter().find(|controller| controller.kind() == kind);
        watch::run(&shared, kind, controller.map(Arc::as_ref))
    });
    let workers = controllers.iter().zip(queues).map(|(controller, queue)| work::run(&shared, controller, queue));
    let upheavals = controllers.iter().map(|controller| shared.follow_upheavals(controller.as_ref()));
    // Only the workers end by themselves.
    tokio::select! {
        _ = join_all(workers) => {}
        _ = join_all(watches) => {}
        _ = join_all(upheavals) => {}
    }
    if runtime.stop.is_cancelled() { Ok(()) } else { Err(Error(format!("the {family} controllers ended"))) }
}

/// A controller's name, as `--controllers` and the metrics have it.
fn name(kind: &ApiResource) -> String {
    kind.kind.to_lowercase()
}

/// What the backoff knows an object by.
fn key(place: &Place) -> String {
    format!("{}/{}/{}", name(&place.kind), place.namespace, place.name)
}

impl<M: Default> Shared<M> {
    fn api(&self, kind: &ApiResource) -> Api<DynamicObject> {
        match &self.namespace {
            Some(namespace) => Api::namespaced_with(self.runtime.client.clone(), namespace, kind),
            None => Api::all_with(self.runtime.client.clone(), kind),
        }
    }

    /// A missing CRD or right would otherwise show only as a watch that keeps failing.
    async fn check_access(&self, kind: ApiResource) -> Result<(), Error> {
        let (api, one) = (self.api(&kind), ListParams::default().limit(1));
        patiently(|| api.list(&one)).await.map(drop).map_err(|error| {
            let advice = if error.has_code(404) { "; `rootstock crds --help` says how to get the CRDs" } else { "" };
            Error(format!("cannot list {} objects: {}{advice}", kind.kind, error.to_string().trim()))
        })
    }

    async fn follow_upheavals(&self, controller: &impl Controller) {
        loop {
            controller.upheaval().await;
            self.wakers.wake_all(&controller.kind());
        }
    }
}
