//! What one run of a controller works with.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::compute::Identity;
use super::image::{UploadSlot, UploadTurns};
use crate::engine::Journal;
use crate::openstack::{Cloud, Connector, Intents};
use crate::operator::objects::Objects;
use crate::resources::listing::{Freshness, Listings};

pub struct Context {
    pub objects: Objects,
    pub connector: Arc<Connector>,
    pub settings: Arc<Settings>,
    pub journal: Journal,
    pub intents: Arc<Intents>,
    /// The session that this object last used. It outlives the run.
    pub last_cloud: Arc<Mutex<Option<Cloud>>>,
    /// An Image's upload. It outlives the run, and stops when the object is forgotten.
    pub upload: UploadSlot,
    /// The object's, once it has been read. `kubectl describe` finds events by it.
    pub uid: OnceLock<String>,
    /// Without it, the run shares no listing with others.
    pub freshness: Option<Freshness>,
    /// When the listing that the run has gone by was begun.
    pub listed_at: OnceLock<Instant>,
}

#[derive(Default)]
pub struct Settings {
    /// For a Secret that brings no CA of its own.
    pub ca: Option<String>,
    pub watch_filter: Option<String>,
    /// Used in place of whatever an object names.
    pub identity: Option<Identity>,
    /// Used where what an object names does not exist.
    pub fallback_identity: Option<Identity>,
    pub listings: Listings,
    pub upload_turns: UploadTurns,
    pub image_allowed_ranges: Vec<ipnet::IpNet>,
}

/// When to run again, after a run that went well.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Next {
    /// Only when something that the run has read changes.
    OnChange,
    AtResync,
    After(Duration),
}

impl Context {
    pub fn new(objects: Objects, connector: Arc<Connector>, settings: Arc<Settings>) -> Self {
        Self {
            objects,
            connector,
            settings,
            journal: Journal::default(),
            intents: Arc::default(),
            last_cloud: Arc::default(),
            upload: UploadSlot::default(),
            uid: OnceLock::new(),
            freshness: None,
            listed_at: OnceLock::new(),
        }
    }
}
