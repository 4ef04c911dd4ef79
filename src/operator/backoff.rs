//! When to look at an object again.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use parking_lot::{Mutex, MutexGuard};

const FIRST_DELAY: Duration = Duration::from_secs(1);
const MAX_DELAY: Duration = Duration::from_secs(300);

/// Remembers only objects whose last run did not succeed.
#[derive(Default)]
pub struct Backoff(Mutex<HashMap<String, Streak>>);

struct Streak {
    delays: ExponentialBackoff,
    waiting_since: Option<Instant>,
}

impl Default for Streak {
    fn default() -> Self {
        Self { delays: doubling(FIRST_DELAY / 2, MAX_DELAY / 2), waiting_since: None }
    }
}

/// The jitter adds up to as much again.
fn doubling(first: Duration, last: Duration) -> ExponentialBackoff {
    ExponentialBuilder::new().with_min_delay(first).with_max_delay(last).with_jitter().without_max_times().build()
}

impl Backoff {
    /// Doubles with each failure. The jitter spreads out the shoots of a cloud that was down.
    ///
    /// `asked` is the cloud's own wish. It is capped too, or one wrong header would park a shoot for days.
    pub fn after_failure(&self, key: &str, asked: Option<Duration>) -> Duration {
        let delay = self.streaks().entry(key.into()).or_default().delays.next().unwrap_or(MAX_DELAY);
        delay.max(asked.unwrap_or_default().min(MAX_DELAY))
    }

    /// How long the object has been waiting for the cloud, counted from the first call.
    pub fn waited(&self, key: &str) -> Duration {
        self.streaks().entry(key.into()).or_default().waiting_since.get_or_insert_with(Instant::now).elapsed()
    }

    pub fn reset(&self, key: &str) {
        self.streaks().remove(key);
    }

    fn streaks(&self) -> MutexGuard<'_, HashMap<String, Streak>> {
        self.0.lock()
    }
}

/// For a watch that has failed. Nothing is seen during a pause, so it stays short however long the outage is.
pub struct WatchBackoff(ExponentialBackoff);

impl Default for WatchBackoff {
    fn default() -> Self {
        Self(doubling(Duration::from_millis(250), Duration::from_millis(1500)))
    }
}

impl Iterator for WatchBackoff {
    type Item = Duration;

    fn next(&mut self) -> Option<Duration> {
        self.0.next()
    }
}

impl kube::runtime::utils::Backoff for WatchBackoff {
    fn reset(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_grow_to_a_limit_for_each_object_until_it_succeeds() {
        let backoff = Backoff::default();
        let delays: Vec<_> = (0..100).map(|_| backoff.after_failure("a", None)).collect();
        assert!(delays[..8].is_sorted() && delays[99] >= MAX_DELAY / 2 && delays[99] <= MAX_DELAY);
        assert!(backoff.after_failure("b", None) <= FIRST_DELAY);
        backoff.reset("a");
        assert!(backoff.after_failure("a", None) <= FIRST_DELAY);
    }

    #[test]
    fn a_watch_is_tried_again_within_seconds_however_long_the_outage() {
        assert!(WatchBackoff::default().take(1000).all(|pause| pause <= Duration::from_secs(3)));
    }
}
