//! One controller's workers.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Instant;

use futures::{FutureExt, StreamExt};
use kube::ResourceExt;
use kube::api::DynamicObject;
use kube::runtime::controller::{self, Action};
use tracing::Instrument;

use super::wakers::Queue;
use super::{Controller, Shared, Turn};
use crate::operator::objects::{ApiServer, Objects, Place};

pub(super) async fn run<C: Controller>(shared: &Arc<Shared<C::Memory>>, controller: &Arc<C>, queue: Queue) {
    let reconcile = |object: Arc<DynamicObject>, shared| {
        let (namespace, name) = (object.namespace().unwrap_or_default(), object.name_any());
        let task = Place { kind: controller.kind(), namespace, name };
        reconcile(controller.clone(), task, shared).map(Ok::<_, Infallible>).boxed()
    };
    let requests = queue.requests.take_until(shared.runtime.stop.clone().cancelled_owned()).map(Ok::<_, Infallible>);
    let config = controller::Config::default().concurrency(controller.concurrency().max(1));
    tracing::info!(controller = super::name(&controller.kind()), "started");
    controller::applier(reconcile, |_, never, _| match *never {}, shared.clone(), queue.known, requests, config)
        .count()
        .await;
}

async fn reconcile<C: Controller>(controller: Arc<C>, task: Place, shared: Arc<Shared<C::Memory>>) -> Action {
    let Some(memory) = shared.wakers.memory(&task).filter(|_| !shared.runtime.stop.is_cancelled()) else {
        return Action::await_change();
    };
    let (reader, listener) = (task.clone(), shared.clone());
    let objects = Objects::new(Arc::new(ApiServer(shared.runtime.client.clone())))
        .telling(move |place| listener.wakers.note_read(&reader, place));
    let (runtime, backoff) = (shared.runtime.clone(), shared.backoff.clone());
    let turn = Turn { runtime, place: task, objects, backoff, started: Instant::now() };
    let delay = controller.run(&turn, &memory).instrument(C::span(&turn)).await;
    delay.map_or_else(Action::await_change, Action::requeue)
}
