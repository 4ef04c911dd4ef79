//! Keeps a process whose lease has run out from writing.
//!
//! One that was paused wakes with requests ready to go, and may send them before its election notices.
//! Leadership belongs to the whole process, and so does this.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use tokio::time::Instant;

/// Until when each lease that this process has won is its own for certain.
static DEADLINES: Mutex<BTreeMap<String, Instant>> = Mutex::new(BTreeMap::new());

pub(super) fn extend(lease: &str, deadline: Instant) {
    DEADLINES.lock().insert(lease.into(), deadline);
}

/// Asked right before each request.
pub fn check() -> Result<(), String> {
    let deadlines = DEADLINES.lock();
    match deadlines.iter().find(|(_, deadline)| **deadline <= Instant::now()) {
        Some((lease, _)) => Err(format!("not sent, since lease {lease} may be another process's by now")),
        None => Ok(()),
    }
}
