//! What one operation is given.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::api::{Cluster, Infrastructure};
use super::error::Error;
use super::identity::Identity;
use super::state::{SaveError, StateStore, Stored};
use super::status::Operation;
use super::upstream_version::Reader;
use super::validation::{self, Problems, Validated};
use crate::engine::Journal;
use crate::openstack::{Auth, Cloud, Credentials, Reference};
use crate::resources::listing::{Freshness, Listing, Listings};

/// Far above any real state, and below what etcd takes for a whole object.
pub(super) const MAX_STATE_BYTES: usize = 1 << 20;
const MAX_LISTING_AGE: Duration = Duration::from_secs(60);

/// All that an operation reads, wherever it came from.
pub struct Input {
    pub operation: Operation,
    pub infra: Infrastructure,
    pub cluster: Option<Cluster>,
    pub credentials: Result<Credentials, Problems>,
    /// The tfstate in Terraformer's ConfigMap, if there is one.
    pub terraformer_state: Option<String>,
    pub reader: Reader,
}

/// Where an operation reports to, and what can stop it.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub store: &'a dyn StateStore,
    pub journal: &'a Journal,
    pub stop: &'a CancellationToken,
    /// Without it, the operation shares no listing of its project with others.
    pub sharing: Option<Sharing<'a>>,
}

#[derive(Clone, Copy)]
pub struct Sharing<'a> {
    pub listings: &'a Listings,
    /// When the operation was asked for. No listing from before that is used.
    pub since: Instant,
}

impl Sharing<'_> {
    pub(super) fn listing(self, cloud: &Cloud) -> Option<Arc<Listing>> {
        self.listings.get(cloud, Freshness { since: self.since, max_age: MAX_LISTING_AGE })
    }
}

/// The store of a preview, which has nothing to save.
pub(super) struct Nowhere;

#[async_trait::async_trait]
impl StateStore for Nowhere {
    async fn save(&self, _: &serde_json::Value) -> Result<(), SaveError> {
        Err(SaveError("this is only a preview".into()))
    }
}

impl<'a> Context<'a> {
    pub fn read_only(journal: &'a Journal, stop: &'a CancellationToken) -> Self {
        Self { store: &Nowhere, journal, stop, sharing: None }
    }
}

impl Input {
    pub fn stored(&self) -> Result<Stored, Error> {
        let sizes =
            [self.infra.state().map(|state| state.to_string().len()), self.terraformer_state.as_ref().map(String::len)];
        if sizes.into_iter().flatten().any(|size| size > MAX_STATE_BYTES) {
            return Err(Error::UnreadableState(format!("it is over the limit of {} MiB", MAX_STATE_BYTES >> 20)));
        }
        Stored::choose(self.infra.state(), self.terraformer_state.as_deref())
    }

    pub(super) fn reason_to_leave_cloud(&self) -> Option<&'static str> {
        let is_forced = self.infra.metadata.deletion_timestamp.is_some()
            && self.cluster.as_ref().is_some_and(Cluster::forces_deletion);
        match (self.operation, self.reader) {
            (Operation::Migrate, _) => Some("the shoot moves to another seed, so nothing is done in the cloud"),
            (Operation::Delete, Reader::InSeed(_)) if is_forced => {
                Some("the Shoot is force-deleted, so its resources stay in the cloud")
            }
            _ => None,
        }
    }

    pub(super) fn identity(&self, stored: &Stored) -> Identity {
        Identity::of(self.operation, &self.infra, self.cluster.as_ref(), stored)
    }

    pub(super) fn validated(&self, stored: &Stored) -> Validated {
        let domain = match self.credentials.as_ref().map(|credentials| &credentials.auth) {
            Ok(Auth::Password { project_domain: Reference::Name(domain), .. }) => Some(domain.as_str()),
            _ => None,
        };
        let running = stored.backend().is_some() || self.operation != Operation::Create;
        validation::validate(&self.identity(stored).name, &self.infra, self.cluster.as_ref(), domain, running)
    }
}
