//! One listing of a project, in place of two requests for each of its servers.
//!
//! It only ever shows that there is nothing to do. A run that would write reads its own resources afresh.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::OnceCell;
use tokio::task::JoinSet;

use crate::openstack::cinder::Volume;
use crate::openstack::neutron::Port;
use crate::openstack::nova::Server;
use crate::openstack::{Cloud, Error};
use crate::resources::CloudResource;

/// So many runs read for themselves before the project is listed, and one more for each `SERVERS_PER_MISS` that it has.
const MIN_MISSES: usize = 2;
const SERVERS_PER_MISS: usize = 50;
/// A page is parsed as a whole, so this bounds the memory.
const PAGE: (&str, &str) = ("limit", "100");

type ByName<T> = OnceCell<Result<HashMap<String, Vec<T>>, Error>>;

pub(crate) struct Listing {
    cloud: Cloud,
    pub started: Instant,
    servers: ByName<Server>,
    ports: ByName<Port>,
    volumes: ByName<Volume>,
    size: Arc<AtomicUsize>,
}

/// What a run asks of a listing.
#[derive(Clone, Copy)]
pub(crate) struct Freshness {
    /// When the object was last woken or last ran.
    pub since: Instant,
    pub max_age: Duration,
}

/// By session and region, so that none serves other credentials.
#[derive(Default)]
pub(crate) struct Listings(Mutex<HashMap<(usize, String), Project>>);

struct Project {
    listing: Weak<Listing>,
    /// Holds the listing until it is too old.
    keeper: JoinSet<()>,
    /// The runs since the last listing for which it was too old.
    misses: usize,
    last_miss: Instant,
    size: Arc<AtomicUsize>,
}

impl Listings {
    /// `None` while too few runs are due for a listing to pay.
    pub fn get(&self, cloud: &Cloud, Freshness { since, max_age }: Freshness) -> Option<Arc<Listing>> {
        let (mut projects, key, now) = (self.0.lock(), (cloud.session_id(), cloud.region().to_owned()), Instant::now());
        let listing = projects.get(&key).and_then(|project| project.listing.upgrade());
        if let Some(listing) = listing.filter(|listing| listing.started >= since) {
            return Some(listing);
        }
        projects.retain(|_, project| now - project.last_miss < max_age);
        let new = || Project {
            listing: Weak::new(),
            keeper: JoinSet::new(),
            misses: 0,
            last_miss: now,
            size: Arc::default(),
        };
        let project = projects.entry(key).or_insert_with(new);
        (project.misses, project.last_miss) = (project.misses + 1, now);
        if project.misses <= MIN_MISSES + project.size.load(Ordering::Relaxed) / SERVERS_PER_MISS {
            return None;
        }
        let (cloud, (servers, ports, volumes)) = (cloud.clone().with_intents(Arc::default()), Default::default());
        let listing = Arc::new(Listing { cloud, started: now, servers, ports, volumes, size: project.size.clone() });
        (project.misses, project.listing) = (0, Arc::downgrade(&listing));
        let kept = listing.clone();
        // Dropping the earlier set frees the earlier listing.
        project.keeper = JoinSet::new();
        project.keeper.spawn(async move {
            tokio::time::sleep(max_age).await;
            drop(kept);
        });
        Some(listing)
    }
}

impl Listing {
    pub(super) async fn servers(&self, name: &str) -> Result<Vec<Server>, Error> {
        let found = self.named(&self.servers, &[PAGE], name).await;
        let size = self.servers.get().and_then(|all| all.as_ref().ok()).map_or(0, HashMap::len);
        self.size.store(size, Ordering::Relaxed);
        found
    }

    pub(super) async fn ports(&self, name: &str) -> Result<Vec<Port>, Error> {
        self.named(&self.ports, &[PAGE, ("project_id", self.cloud.project_id())], name).await
    }

    pub(super) async fn volumes(&self, name: &str) -> Result<Vec<Volume>, Error> {
        self.named(&self.volumes, &[PAGE], name).await
    }

    async fn named<T: CloudResource>(
        &self,
        all: &ByName<T>,
        filters: &[(&str, &str)],
        name: &str,
    ) -> Result<Vec<T>, Error> {
        let list = async || {
            let mut by_name = HashMap::<_, Vec<T>>::new();
            for one in self.cloud.list::<T>(filters).await? {
                by_name.entry(one.name().to_owned()).or_insert_with(|| Vec::with_capacity(1)).push(one);
            }
            Ok(by_name)
        };
        Ok(all.get_or_init(list).await.as_ref().map_err(Error::clone)?.get(name).cloned().unwrap_or_default())
    }
}
