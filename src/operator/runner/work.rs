//! One controller's workers.

use std::convert::Infallible;
use std::sync::Arc;

use futures::{FutureExt, StreamExt};
use kube::ResourceExt;
use kube::api::DynamicObject;
use kube::runtime::controller::{self, Action};
use tracing::Instrument;

use super::context::name;
use super::controller::Controller;
use super::shared::Shared;
use super::wakers::Queue;
use crate::operator::objects::ObjectKey;

pub(super) async fn run<C: Controller>(shared: &Arc<Shared<C::Memory>>, controller: &Arc<C>, queue: Queue) {
    let reconcile = |object: Arc<DynamicObject>, shared| {
        let (namespace, name) = (object.namespace().unwrap_or_default(), object.name_any());
        let task = ObjectKey { kind: controller.kind(), namespace, name };
        reconcile(controller.clone(), task, shared).map(Ok::<_, Infallible>).boxed()
    };
    let requests = queue.requests.take_until(shared.runtime.stop.clone().cancelled_owned()).map(Ok::<_, Infallible>);
    let config = controller::Config::default().concurrency(controller.concurrency().max(1));
    tracing::info!(controller = name(&controller.kind()), "started");
    controller::applier(reconcile, |_, never, _| match *never {}, shared.clone(), queue.known, requests, config)
        .count()
        .await;
}

async fn reconcile<C: Controller>(controller: Arc<C>, task: ObjectKey, shared: Arc<Shared<C::Memory>>) -> Action {
    let Some(memory) = shared.wakers.memory(&task).filter(|_| !shared.runtime.stop.is_cancelled()) else {
        return Action::await_change();
    };
    let (reader, listener, starts) = (task.clone(), shared.clone(), shared.wakers.starts(&task));
    let mut context = shared.context(task);
    context.objects = context.objects.telling(move |key| listener.wakers.note_read(&reader, key));
    let delay = controller.run(&context, &memory).instrument(C::span(&context)).await;
    // One that has been started again meanwhile is in the queue.
    if C::FORGETS_FINISHED && delay.is_none() {
        shared.wakers.forget_if(&context.key, |now| now == starts);
    }
    delay.map_or_else(Action::await_change, Action::requeue)
}
