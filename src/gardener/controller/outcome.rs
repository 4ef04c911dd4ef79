//! How a run on any of Gardener's kinds ends: its events, logs and metrics, and when the next is due.

use std::time::{Duration, Instant};

use k8s_openapi::api::core::v1::ObjectReference;

use super::hold;
use crate::engine::{Change, Entry, Journal, Outcome};
use crate::gardener::error::Error;
use crate::gardener::status::Operation;
use crate::operator::Runtime;
use crate::operator::events::Events;
use crate::operator::metrics::Metrics;
use crate::operator::runner::{Cause, ReconcileContext};

/// Half of what gardenlet waits, so that it still sees the reason as an error.
const MAX_WAIT: Duration = Duration::from_secs(5 * 60);

/// When to look again, if the error is a wait that has not yet gone on for too long. Our own queue always moves.
pub fn wait(context: &ReconcileContext, error: &Error) -> Option<Duration> {
    error.waiting().filter(|_| matches!(error, Error::Queued) || may_wait(context))
}

pub fn may_wait(context: &ReconcileContext) -> bool {
    context.waited() < MAX_WAIT
}

pub fn next_run(context: &ReconcileContext, result: Result<(), Error>) -> Option<Duration> {
    let error = match result {
        Ok(()) => {
            context.reset_backoff();
            return None;
        }
        Err(Error::HeldBack(_)) => return Some(hold::INTERVAL),
        Err(error) => error,
    };
    if error.may_come_of_the_secret() {
        context.secrets.note_failure(Cause::Likely);
    }
    let delay = wait(context, &error).unwrap_or_else(|| context.after_failure(error.retry_after()));
    match error.waiting().is_some() || context.runtime.stop.is_cancelled() {
        true => tracing::info!(reason = %error, again_in = ?delay, "not finished"),
        false => tracing::error!(%error, codes = ?error.codes(), again_in = ?delay, "failed"),
    }
    Some(delay)
}

pub struct Recorder<'a> {
    pub operation: Operation,
    pub journal: Journal,
    kind: String,
    /// The kind in a sentence, which is also its controller's name.
    subject: String,
    events: Events<'a>,
    started: Instant,
}

impl<'a> Recorder<'a> {
    pub fn begin(runtime: &'a Runtime, regarding: ObjectReference, operation: Operation) -> Self {
        tracing::info!(%operation, "started");
        let (kind, metrics) = (regarding.kind.clone().unwrap_or_default(), runtime.metrics.clone());
        let (events, journal) =
            (Events { runtime, regarding, action: operation.name() }, Journal::new(move |entry| log(entry, &metrics)));
        Self { operation, journal, subject: kind.to_lowercase(), kind, events, started: Instant::now() }
    }

    pub async fn succeeded(&self) {
        let (changes, done) = (Change::count(&self.journal.applied()), self.operation.done_to(&self.subject));
        tracing::info!(operation = %self.operation, changes, "succeeded");
        self.ended("succeeded").await;
        self.events.normal(&self.reason(), &format!("{done}; changes in its last run: {changes}")).await;
    }

    pub async fn failed(&self, error: &Error) {
        let codes = error.codes();
        for code in if codes.is_empty() { &["none"] } else { &codes[..] } {
            self.events.runtime.metrics.error(&self.subject, code);
        }
        self.ended("failed").await;
        self.events.warning(&self.reason(), &self.operation.failure_on(&self.subject, error)).await;
    }

    pub async fn ended(&self, result: &str) {
        self.events.runtime.metrics.operation(&self.subject, self.operation.name(), result, self.started.elapsed());
        for warning in self.journal.warnings() {
            self.events.warning(&format!("{}Warning", self.kind), &warning).await;
        }
    }

    fn reason(&self) -> String {
        let noun = match self.operation {
            Operation::Create | Operation::Reconcile => "Reconciliation",
            Operation::Restore => "Restoration",
            Operation::Migrate => "Migration",
            Operation::Delete => "Deletion",
        };
        format!("{}{noun}", self.kind)
    }
}

fn log(entry: &Entry, metrics: &Metrics) {
    match entry {
        Entry::Finished { outcome: Outcome::Skipped, .. } | Entry::Expect(_) | Entry::Started(_) => {}
        Entry::Finished { task, outcome, elapsed } => {
            tracing::debug!(task, outcome = outcome.name(), ?elapsed, "task finished");
            metrics.task(task, *outcome, *elapsed);
        }
        Entry::Applied(change) => {
            let fields = Vec::from_iter(change.fields.iter().map(ToString::to_string)).join(", ");
            tracing::info!(change = change.title(), fields, "changed the cloud");
        }
        Entry::Note(note) => tracing::info!("{note}"),
        Entry::Warning(warning) => tracing::warn!(warning, "warning"),
    }
}
