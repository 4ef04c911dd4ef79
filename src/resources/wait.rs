//! Waiting for the cloud, for a short while only.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use parking_lot::Mutex;

use super::Error;
use crate::engine::{Change, Journal};

const TIMEOUT: Duration = Duration::from_secs(10);
const A_MOMENT: Duration = Duration::from_secs(2);
pub const COME_BACK_IN: Duration = Duration::from_secs(5);

pub(super) enum Progress {
    Done,
    /// Says what is awaited.
    Pending(String),
}

/// Asks quickly at first, since most transitions take moments. A slow one ends
/// in `Error::Waiting`, which frees the worker for other objects.
pub(super) async fn poll<F>(check: impl Fn() -> F) -> Result<(), Error>
where
    F: Future<Output = Result<Progress, Error>>,
{
    poll_for(TIMEOUT, check).await
}

/// For what often takes minutes, and is awaited for many objects at once: they would hold every worker.
pub(super) async fn poll_briefly<F>(check: impl Fn() -> F) -> Result<(), Error>
where
    F: Future<Output = Result<Progress, Error>>,
{
    poll_for(A_MOMENT, check).await
}

/// Notes a deletion that takes time once, in the run that begins it: a later run may not see the resource again.
pub(super) fn note_once(journal: &Journal, deletion: Option<Change>) -> impl Fn() {
    let deletion = Mutex::new(deletion);
    move || _ = journal.record_applied(deletion.lock().take())
}

async fn poll_for<F>(patience: Duration, check: impl Fn() -> F) -> Result<(), Error>
where
    F: Future<Output = Result<Progress, Error>>,
{
    let mut delays = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(200))
        .with_max_delay(Duration::from_secs(2))
        .with_total_delay(Some(patience))
        .without_max_times()
        .build();
    loop {
        let Progress::Pending(reason) = check().await? else { return Ok(()) };
        let Some(delay) = delays.next() else { return Err(Error::Waiting { reason, delay: COME_BACK_IN }) };
        tokio::time::sleep(delay).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_slow_transition_becomes_a_wait_with_its_reason() {
        let error = poll(async || Ok(Progress::Pending("port p".into()))).await.unwrap_err();
        assert!(matches!(&error, Error::Waiting { reason, .. } if reason == "port p"), "{error}");
    }
}
