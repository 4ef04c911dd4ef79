//! Tells of one run on an Infrastructure in its status.

use std::time::Duration;

use async_trait::async_trait;
use kube::api::DynamicObject;
use kube::{Api, Resource};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::outcome::Recorder;
use super::worker::{NAME, Worker};
use crate::gardener::api::Infrastructure;
use crate::gardener::api::annotation::OPERATION;
use crate::gardener::error::Error;
use crate::gardener::health;
use crate::gardener::seed::Unreadable;
use crate::gardener::state::{SaveError, StateStore};
use crate::gardener::status::{Operation, Update};
use crate::operator::events::Events;
use crate::operator::writes::Writer;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Reporter<'a> {
    pub recorder: Recorder<'a>,
    infra: &'a Infrastructure,
    writer: &'a Writer<Infrastructure>,
}

#[async_trait]
impl StateStore for Writer<Infrastructure> {
    async fn save(&self, state: &Value) -> Result<(), SaveError> {
        let update = Update::from_iter([("state".into(), state.clone())]);
        self.replace_status(&update).await.map_err(|error| SaveError(error.to_string()))
    }
}

impl<'a> Reporter<'a> {
    /// `is_request` says that gardenlet has just asked for this run.
    pub async fn begin(
        worker: &'a Worker,
        writer: &'a Writer<Infrastructure>,
        infra: &'a Infrastructure,
        operation: Operation,
        is_request: bool,
    ) -> Result<Self, Error> {
        let mut update = operation.processing(1, &operation.doing());
        // gardenlet would take an earlier request's error for this one's, and stop waiting.
        if is_request || error_predates_request(infra) {
            update.insert("lastError".into(), Value::Null);
        }
        if infra.last_operation().is_some_and(|last| last.succeeded()) {
            health::note_success(writer, infra, &mut update).await;
        }
        if infra.status.is_none() {
            writer.ensure_status().await?;
        }
        writer.replace_status(&update).await?;
        Ok(Self { recorder: Recorder::begin(&worker.runtime, infra.object_ref(&()), operation), infra, writer })
    }

    /// Waits for its last write, so that none can land after the operation's result.
    pub async fn showing_progress<T>(&self, work: impl Future<Output = T>) -> T {
        let finished = CancellationToken::new();
        let work = async {
            let _on_end = finished.drop_guard_ref();
            work.await
        };
        let show = async {
            let mut shown = None;
            while finished.run_until_cancelled(tokio::time::sleep(PROGRESS_INTERVAL)).await.is_some() {
                let progress = self.recorder.journal.progress();
                if !progress.running.is_empty() && shown.as_ref() != Some(&progress) {
                    let description = format!("{}: {}", self.recorder.operation.doing(), progress.running.join(", "));
                    self.write(&self.recorder.operation.processing(progress.percent, &description)).await;
                    shown = Some(progress);
                }
            }
        };
        tokio::join!(work, show).0
    }

    pub async fn succeeded(&self, mut update: Update) -> Result<(), Error> {
        update.extend(self.recorder.operation.succeeded(self.infra));
        health::note_success(self.writer, self.infra, &mut update).await;
        self.writer.replace_status(&update).await?;
        self.recorder.succeeded().await;
        Ok(())
    }

    /// A wait or a shutdown is no error to gardenlet: the operation stays in progress.
    pub async fn unfinished(&self, error: &Error, is_waiting: bool) {
        let progress = self.recorder.journal.progress().percent;
        if is_waiting || matches!(error, Error::Interrupted) {
            self.write(
                &self.recorder.operation.processing(progress, &format!("{}: {error}", self.recorder.operation.doing())),
            )
            .await;
            return self.recorder.ended(if is_waiting { "waiting" } else { "interrupted" }).await;
        }
        let mut update = self.recorder.operation.failed(self.infra, progress, error);
        health::note_failure(self.writer, error, &mut update).await;
        self.write(&update).await;
        self.recorder.failed(error).await;
    }

    /// For what the next run writes again anyway.
    async fn write(&self, update: &Update) {
        if let Err(error) = self.writer.replace_status(update).await {
            tracing::warn!(%error, "cannot write the status");
        }
    }
}

/// Tells of an object that does not decode, on that object, and passes its error on.
pub(super) async fn unreadable(worker: &Worker, api: Api<DynamicObject>, unreadable: &Unreadable) -> Result<(), Error> {
    let (writer, infra, error) = (Writer::new(api, &*unreadable.object), &*unreadable.stand_in, unreadable.error());
    let operation = Operation::of(infra);
    // gardenlet reads no error while its request is still there.
    writer.remove_annotation(&unreadable.object, OPERATION, "reconcile").await?;
    writer.ensure_status().await?;
    let mut update = operation.failed(infra, 1, &error);
    health::note_failure(&writer, &error, &mut update).await;
    writer.replace_status(&update).await?;
    worker.runtime.metrics.error(NAME, "none");
    let events = Events { runtime: &worker.runtime, regarding: infra.object_ref(&()), action: operation.name() };
    events.warning("InfrastructureUnreadable", &error.to_string()).await;
    Err(error)
}

fn error_predates_request(infra: &Infrastructure) -> bool {
    let failed = || Some(infra.status.as_ref()?.last_error.as_ref()?.last_update_time.as_ref()?.0.as_second());
    failed().zip(infra.asked_at()).is_some_and(|(failed, asked)| failed < asked)
}
