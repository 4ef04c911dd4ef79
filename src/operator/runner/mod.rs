//! Runs controllers in a cluster: one watch for each kind, and one queue and drift detection for each controller.

mod context;
mod controller;
mod drift;
mod secrets;
mod shared;
mod wakers;
mod watch;
mod watched;
mod work;

use std::collections::HashSet;
use std::sync::Arc;

use futures::future::{join_all, try_join_all};
use kube::api::{ApiResource, ListParams};

pub use self::context::{ReconcileContext, Warnings};
pub use self::controller::{Controller, Drift, Trigger};
pub use self::secrets::{Cause, SecretsRead};
use self::shared::Shared;
use self::wakers::Wakers;
use super::objects::{Object, ObjectKey};
use super::requests::with_retry;
use super::{Error, Runtime};

pub fn kind<K: Object>() -> ApiResource {
    ApiResource::erase::<K>(&())
}

/// Runs the controllers until the runtime is shut down. Dropping the future stops all work at once.
pub async fn run<C: Controller>(
    runtime: &Runtime,
    family: &str,
    namespace: Option<String>,
    controllers: impl IntoIterator<Item = impl Into<Arc<C>>>,
) -> Result<(), Error> {
    let controllers: Vec<Arc<C>> = controllers.into_iter().map(Into::into).collect();
    let (senders, queues): (_, Vec<_>) = controllers.iter().map(|controller| wakers::queue(controller.kind())).unzip();
    let shared = Arc::new(Shared {
        runtime: runtime.clone(),
        namespace,
        backoff: Arc::default(),
        secrets: Default::default(),
        wakers: Wakers::new(senders),
    });
    try_join_all(controllers.iter().map(|controller| check_access(&shared, controller.kind()))).await?;
    let kinds: HashSet<_> = controllers.iter().flat_map(|it| it.reads().into_iter().chain([it.kind()])).collect();
    let watches = kinds.into_iter().map(|kind| {
        let controller = controllers.iter().find(|controller| controller.kind() == kind);
        watch::run(&shared, kind, controller.map(Arc::as_ref))
    });
    let workers = controllers.iter().zip(queues).map(|(controller, queue)| work::run(&shared, controller, queue));
    let resync_triggers = controllers.iter().map(|controller| follow_resync_triggers(&shared, controller.as_ref()));
    let drift = controllers.iter().map(|controller| drift::run(&shared, controller.as_ref()));
    // Only the workers end by themselves.
    tokio::select! {
        _ = join_all(workers) => {}
        _ = join_all(watches) => {}
        _ = join_all(resync_triggers) => {}
        _ = join_all(drift) => {}
        () = follow_secrets(&shared) => {}
    }
    if runtime.stop.is_cancelled() { Ok(()) } else { Err(Error(format!("the {family} controllers ended"))) }
}

/// A missing CRD or right would otherwise show only as a watch that keeps failing.
async fn check_access<M>(shared: &Shared<M>, kind: ApiResource) -> Result<(), Error> {
    let (api, one) = (shared.api(&kind), ListParams::default().limit(1));
    let Err(error) = with_retry(|| api.list(&one)).await else { return Ok(()) };
    // The list may need our own webhook, which is reached only if this process lives until its pod is ready.
    if error.has_code(500) || error.has_code(429) {
        return Ok(());
    }
    let advice = if error.has_code(404) { "; `rootstock crds` prints the CRDs; see its --help" } else { "" };
    Err(Error(format!("cannot list {} objects: {}{advice}", kind.kind, error.to_string().trim())))
}

async fn follow_resync_triggers<C: Controller>(shared: &Shared<C::Memory>, controller: &C) {
    loop {
        controller.resync_trigger().await;
        shared.wakers.wake_all(&controller.kind());
    }
}

async fn follow_secrets<M: Default>(shared: &Shared<M>) {
    let run_again = |task: &ObjectKey| {
        tracing::info!(namespace = task.namespace, object = task.name, "its Secret has changed");
        shared.backoff.reset(&context::id(task));
        shared.wakers.start(task);
    };
    loop {
        tokio::time::sleep(secrets::POLL_INTERVAL).await;
        shared.secrets.poll(&shared.runtime.client, run_again).await;
    }
}
