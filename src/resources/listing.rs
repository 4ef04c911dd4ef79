//! One listing of a project, in place of the same requests from each of its servers or shoots.
//!
//! It only ever shows that there is nothing to do. A run that would write reads its own resources afresh.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::OnceCell;
use tokio::task::JoinSet;

use super::CloudResource;
use super::blockers::INTERFACE_OWNERS;
use crate::openstack::cinder::Volume;
use crate::openstack::neutron::{Network, Port, Router, SecurityGroup, Subnet};
use crate::openstack::nova::{KeyPair, Server};
use crate::openstack::{Cloud, Error};

/// One run reads for itself before the project is listed, and one more for each so many of its longest list.
const ITEMS_PER_MISS: usize = 100;
/// A page is parsed as a whole, so this bounds the memory.
const PAGE: (&str, &str) = ("limit", "100");

/// In the order of the key that it is looked up by. Each is read when the first run asks for it.
type List<T> = OnceCell<Result<Vec<T>, Error>>;

pub struct Listing {
    cloud: Cloud,
    pub started: Instant,
    lists: Lists,
    size: Arc<AtomicUsize>,
}

#[derive(Default)]
pub struct Lists {
    servers: List<Server>,
    ports: List<Port>,
    volumes: List<Volume>,
    routers: List<Router>,
    networks: List<Network>,
    groups: List<SecurityGroup>,
    subnets: List<Subnet>,
    interfaces: List<Port>,
    external_networks: List<Network>,
    key_pairs: List<KeyPair>,
}

/// A kind that is looked up by name.
pub trait Listed: CloudResource {
    fn list(lists: &Lists) -> &List<Self>;
}

macro_rules! listed {
    ($($type:ty: $field:ident),*) => {$(
        impl Listed for $type {
            fn list(lists: &Lists) -> &List<Self> {
                &lists.$field
            }
        }
    )*};
}

listed!(Server: servers, Port: ports, Volume: volumes, Router: routers, Network: networks, SecurityGroup: groups);

/// What a run asks of a listing.
#[derive(Clone, Copy)]
pub struct Freshness {
    /// When the object was last woken or last ran.
    pub since: Instant,
    pub max_age: Duration,
}

/// By session and region, so that none serves other credentials.
#[derive(Default)]
pub struct Listings(Mutex<HashMap<(usize, String), Project>>);

struct Project {
    listing: Weak<Listing>,
    /// Holds the listing until it is too old.
    keeper: JoinSet<()>,
    /// The runs in a row that a listing begun by the run before them would have served.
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
        let was_waiting = projects.get(&key).is_some_and(|project| project.last_miss >= since);
        let new = || Project {
            listing: Weak::new(),
            keeper: JoinSet::new(),
            misses: 0,
            last_miss: now,
            size: Arc::default(),
        };
        let project = projects.entry(key).or_insert_with(new);
        (project.misses, project.last_miss) = (if was_waiting { project.misses + 1 } else { 0 }, now);
        if project.misses <= project.size.load(Ordering::Relaxed) / ITEMS_PER_MISS {
            return None;
        }
        let (cloud, size) = (cloud.clone().with_intents(Arc::default()), Arc::<AtomicUsize>::default());
        let listing = Arc::new(Listing { cloud, started: now, lists: Lists::default(), size: size.clone() });
        (project.misses, project.listing, project.size) = (0, Arc::downgrade(&listing), size);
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
    pub async fn named<T: Listed>(&self, name: &str) -> Result<Vec<T>, Error> {
        self.find(T::list(&self.lists), self.in_project(&[]), T::name, name).await
    }

    /// The project's own, as are the interfaces.
    pub async fn subnets(&self, network_id: &str) -> Result<Vec<Subnet>, Error> {
        self.find(&self.lists.subnets, self.in_project(&[]), |subnet| &subnet.network_id, network_id).await
    }

    pub async fn interfaces(&self, network_id: &str) -> Result<Vec<Port>, Error> {
        let owners = INTERFACE_OWNERS.map(|owner| ("device_owner", owner));
        self.find(&self.lists.interfaces, self.in_project(&owners), |port| &port.network_id, network_id).await
    }

    pub async fn external_networks(&self, name: &str) -> Result<Vec<Network>, Error> {
        self.find(&self.lists.external_networks, super::network::external(&self.cloud), Network::name, name).await
    }

    pub async fn key_pair(&self, name: &str) -> Result<Option<KeyPair>, Error> {
        Ok(self.find(&self.lists.key_pairs, self.cloud.key_pairs(), |pair| &pair.name, name).await?.pop())
    }

    async fn in_project<T: CloudResource>(&self, filters: &[(&str, &str)]) -> Result<Vec<T>, Error> {
        let query = T::query(&[], self.cloud.project_id());
        let query = query.iter().map(|(key, value)| (*key, value.as_str()));
        self.cloud.list(&Vec::from_iter(query.chain([PAGE]).chain(filters.iter().copied()))).await
    }

    async fn find<T: Clone>(
        &self,
        list: &List<T>,
        read: impl Future<Output = Result<Vec<T>, Error>>,
        key: fn(&T) -> &str,
        wanted: &str,
    ) -> Result<Vec<T>, Error> {
        let read = Box::pin(read);
        let sorted = || async {
            let mut all = read.await?;
            all.sort_unstable_by(|a, b| key(a).cmp(key(b)));
            all.shrink_to_fit();
            self.size.fetch_max(all.len(), Ordering::Relaxed);
            Ok(all)
        };
        let all = list.get_or_init(sorted).await.as_ref().map_err(Error::clone)?;
        let from_first = &all[all.partition_point(|one| key(one) < wanted)..];
        Ok(from_first.iter().take_while(|one| key(one) == wanted).cloned().collect())
    }
}
