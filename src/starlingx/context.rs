//! What one pass on a Host works with.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::monitor::Monitor;
use super::sysinv::Cache;
use crate::engine::Journal;
use crate::openstack::Connector;
use crate::operator::objects::Objects;

pub struct Context {
    pub objects: Objects,
    pub connector: Arc<Connector>,
    pub settings: Arc<Settings>,
    pub memory: Arc<Memory>,
    pub journal: Journal,
    /// The Host's, once it has been read. `kubectl describe` finds events by it.
    pub uid: OnceLock<String>,
}

/// What is kept of a Host between its passes. Losing it costs only requests.
#[derive(Default)]
pub struct Memory {
    monitor: Mutex<Option<Monitor>>,
    /// Nothing cached before this time counts. A list from before the host was added would have it added again.
    pub(super) fresh_since: Mutex<Option<Instant>>,
}

#[derive(Clone)]
pub struct Settings {
    /// The switches, in upstream's format. It is read for each pass, and may be missing.
    pub config_file: Option<PathBuf>,
    pub ca: Option<String>,
    /// How often a host with nothing to do is compared in full.
    pub sync_period: Duration,
    /// Whether a BMC's password is sent over HTTPS only, where the config file does not say.
    pub requires_https: bool,
    /// Whether a deletion takes the host of that name if the status has no ID, as files seldom do.
    pub deletes_by_name: bool,
    /// The address and path of the Keystone of the system that we run on, if we run on one.
    pub local_keystone: Option<String>,
    /// By namespace. A pass holds it from looking at the other hosts until its own lock has been sent.
    pub locking: Arc<Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>>,
    /// By namespace.
    pub caches: Arc<Mutex<HashMap<String, Arc<Cache>>>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            config_file: None,
            ca: None,
            sync_period: Duration::from_secs(600),
            requires_https: true,
            deletes_by_name: false,
            local_keystone: None,
            locking: Arc::default(),
            caches: Arc::default(),
        }
    }
}

impl Settings {
    pub(super) fn cache(&self, namespace: &str) -> Arc<Cache> {
        self.caches.lock().entry(namespace.into()).or_default().clone()
    }

    pub(super) async fn turn_to_lock(&self, namespace: &str) -> tokio::sync::OwnedMutexGuard<()> {
        let turn = self.locking.lock().entry(namespace.into()).or_default().clone();
        turn.lock_owned().await
    }
}

impl Memory {
    /// For a pass that must see all that has happened so far.
    pub fn fresh() -> Self {
        Self { fresh_since: Some(Instant::now()).into(), ..Self::default() }
    }

    pub(super) fn monitor(&self) -> MutexGuard<'_, Option<Monitor>> {
        self.monitor.lock()
    }

    pub(super) fn forget(&self) {
        *self.monitor() = None;
    }
}

impl Context {
    pub fn new(objects: Objects, connector: Arc<Connector>, settings: Arc<Settings>, memory: Arc<Memory>) -> Self {
        Self { objects, connector, settings, memory, journal: Journal::default(), uid: OnceLock::new() }
    }
}
