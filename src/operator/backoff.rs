//! When to look at an object again.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const FIRST_DELAY: Duration = Duration::from_secs(1);
const LONGEST_DELAY: Duration = Duration::from_secs(300);

/// Remembers only objects whose last run did not succeed.
#[derive(Default)]
pub struct Backoff(Mutex<HashMap<String, Streak>>);

#[derive(Default)]
struct Streak {
    failures: u32,
    waiting_since: Option<Instant>,
}

impl Backoff {
    /// Doubles with each failure. The jitter spreads out the shoots of a cloud that was down.
    ///
    /// `asked` is the cloud's own wish. It is capped too, or one wrong header would park a shoot for days.
    pub fn after_failure(&self, key: &str, asked: Option<Duration>) -> Duration {
        let mut streaks = self.streaks();
        let streak = streaks.entry(key.into()).or_default();
        let delay = FIRST_DELAY.saturating_mul(2u32.saturating_pow(streak.failures)).min(LONGEST_DELAY);
        streak.failures = streak.failures.saturating_add(1);
        delay.mul_f32(1.0 - fastrand::f32() / 4.0).max(asked.unwrap_or_default().min(LONGEST_DELAY))
    }

    /// How long the object has been waiting for the cloud, counted from the first call.
    pub fn waited(&self, key: &str) -> Duration {
        self.streaks().entry(key.into()).or_default().waiting_since.get_or_insert_with(Instant::now).elapsed()
    }

    pub fn reset(&self, key: &str) {
        self.streaks().remove(key);
    }

    fn streaks(&self) -> MutexGuard<'_, HashMap<String, Streak>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// For a watch that has failed. Nothing is seen during a pause, so it stays short however long the outage is.
#[derive(Default)]
pub struct WatchBackoff {
    failures: u32,
}

impl Iterator for WatchBackoff {
    type Item = Duration;

    fn next(&mut self) -> Option<Duration> {
        self.failures = (self.failures + 1).min(4);
        Some((Duration::from_millis(125) * (1 << self.failures)).mul_f32(1.0 + fastrand::f32() / 2.0))
    }
}

impl kube::runtime::utils::Backoff for WatchBackoff {
    fn reset(&mut self) {
        self.failures = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delays_grow_to_a_limit_for_each_object_until_it_succeeds() {
        let backoff = Backoff::default();
        let delays: Vec<_> = (0..100).map(|_| backoff.after_failure("a", None)).collect();
        assert!(delays[..9].is_sorted() && delays[99] > LONGEST_DELAY / 2 && delays[99] <= LONGEST_DELAY);
        assert!(backoff.after_failure("b", None) <= FIRST_DELAY);
        backoff.reset("a");
        assert!(backoff.after_failure("a", None) <= FIRST_DELAY);
    }

    #[test]
    fn a_watch_is_tried_again_within_seconds_however_long_the_outage() {
        assert!(WatchBackoff::default().take(1000).all(|pause| pause <= Duration::from_secs(3)));
    }
}
