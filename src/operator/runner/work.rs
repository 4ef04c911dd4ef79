//! One controller's workers.

use std::convert::Infallible;
use std::sync::Arc;

use futures::{FutureExt, StreamExt};
use kube::ResourceExt;
use kube::api::DynamicObject;
use kube::runtime::controller::{self, Action};
use tracing::Instrument;

use super::controller::Controller;
use super::shared::Shared;
use super::turn::name;
use super::wakers::Queue;
use crate::operator::objects::Place;

pub(super) async fn run<C: Controller>(shared: &Arc<Shared<C::Memory>>, controller: &Arc<C>, queue: Queue) {
    let reconcile = |object: Arc<DynamicObject>, shared| {
        let (namespace, name) = (object.namespace().unwrap_or_default(), object.name_any());
        let task = Place { kind: controller.kind(), namespace, name };
        reconcile(controller.clone(), task, shared).map(Ok::<_, Infallible>).boxed()
    };
    let requests = queue.requests.take_until(shared.runtime.stop.clone().cancelled_owned()).map(Ok::<_, Infallible>);
    let config = controller::Config::default().concurrency(controller.concurrency().max(1));
    tracing::info!(controller = name(&controller.kind()), "started");
    controller::applier(reconcile, |_, never, _| match *never {}, shared.clone(), queue.known, requests, config)
        .count()
        .await;
}

async fn reconcile<C: Controller>(controller: Arc<C>, task: Place, shared: Arc<Shared<C::Memory>>) -> Action {
    let Some(memory) = shared.wakers.memory(&task).filter(|_| !shared.runtime.stop.is_cancelled()) else {
        return Action::await_change();
    };
    let (reader, listener, starts) = (task.clone(), shared.clone(), shared.wakers.starts(&task));
    let mut turn = shared.turn(task);
    turn.objects = turn.objects.telling(move |place| listener.wakers.note_read(&reader, place));
    let delay = controller.run(&turn, &memory).instrument(C::span(&turn)).await;
    // One that has been started again meanwhile is in the queue.
    if C::FORGETS_FINISHED && delay.is_none() {
        shared.wakers.forget_if(&turn.place, |now| now == starts);
    }
    delay.map_or_else(Action::await_change, Action::requeue)
}
