//! One controller's workers.

use std::collections::HashSet;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use tracing::Instrument;

use super::context::name;
use super::controller::Controller;
use super::shared::Shared;
use super::wakers::{Path, Queue};
use crate::operator::objects::ObjectKey;

/// kube's `applier` does the same, but keeps a whole object and several references for each name.
pub(super) async fn run<C: Controller>(shared: &Arc<Shared<C::Memory>>, controller: &Arc<C>, queue: Queue) {
    let (kind, workers) = (controller.kind(), usize::from(controller.concurrency().max(1)));
    let (mut scheduler, mut runs, mut busy) =
        (pin!(kube::runtime::scheduler(queue)), FuturesUnordered::new(), HashSet::<Path>::new());
    tracing::info!(controller = name(&kind), "started");
    loop {
        let due = futures::future::poll_fn(|cx| match busy.len() < workers {
            true => scheduler.as_mut().hold_unless(|path| !busy.contains(path)).poll_next_unpin(cx),
            false => scheduler.as_mut().hold().poll_next_unpin(cx),
        });
        tokio::select! {
            biased;
            () = shared.runtime.stop.cancelled() => break,
            Some((path, delay)) = runs.next() => {
                busy.remove::<Path>(&path);
                if let Some(delay) = delay {
                    shared.wakers.schedule(&kind, path, delay);
                }
            }
            Some(path) = due => {
                let (namespace, name) = path.split_once('/').unwrap_or_default();
                let task = ObjectKey { kind: kind.clone(), namespace: namespace.into(), name: name.into() };
                busy.insert(path.clone());
                runs.push(reconcile(controller.clone(), task, shared.clone()).map(|delay| (path, delay)).boxed());
            }
        }
    }
    runs.count().await;
}

async fn reconcile<C: Controller>(
    controller: Arc<C>,
    task: ObjectKey,
    shared: Arc<Shared<C::Memory>>,
) -> Option<Duration> {
    let memory = shared.wakers.memory(&task).filter(|_| !shared.runtime.stop.is_cancelled())?;
    let (reader, listener, starts) = (task.clone(), shared.clone(), shared.wakers.starts(&task));
    let mut context = shared.context(task, Instant::now());
    context.objects = context.objects.telling(move |key| listener.wakers.note_read(&reader, key));
    shared.secrets.unfollow(&context.key);
    let delay = controller.run(&context, &memory).instrument(C::span(&context)).await;
    shared.wakers.note_end(&context.key);
    // An object that has gone meanwhile must not be started again.
    if shared.wakers.memory(&context.key).is_some() {
        shared.secrets.follow(&context.key, &context.secrets);
    }
    // One that has been started again meanwhile is in the queue.
    if C::FORGETS_FINISHED && delay.is_none() {
        shared.wakers.forget_if(&context.key, |now| now == starts);
    }
    delay
}
