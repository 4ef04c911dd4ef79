//! The shoots of a garden, on whichever seed they are.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::ConfigMap;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use kube::{Api, Client};
use serde_json::{Value, json};

use crate::gardener::api::Cluster;
use crate::gardener::error::Error;
use crate::gardener::seed::{SELF_HOSTED, cluster_names};
use crate::gardener::validation::shoot::{CONFIG, GARDEN_GROUP, Shoot};
use crate::operator::requests::{absent_as_none, for_each_listed, with_retry};
use crate::resources::Owner;

/// A large garden has tens of thousands of Shoots, of some kilobytes each.
const PAGE: u32 = 250;
/// The ConfigMap that gardenlet reads the garden's identity from, and its key.
const IDENTITY: &str = "cluster-identity";

#[derive(Default)]
pub struct Garden {
    /// As marks spell it.
    pub(super) identity: Option<String>,
    pub(super) technical_ids: BTreeSet<String>,
    pub(super) uids: BTreeSet<String>,
    pub(super) configs: Vec<Value>,
    /// Their names, by their namespaces.
    pub(super) projects: BTreeMap<String, String>,
}

impl Garden {
    /// It lists across all namespaces, which fails for someone who would see only some of the Shoots.
    pub async fn read(client: &Client) -> Result<Self, Error> {
        let mut garden = Self::default();
        for_each(client, "Project", |project| {
            let namespace = project.data["spec"]["namespace"].as_str().map(String::from);
            garden.projects.extend(namespace.zip(project.metadata.name));
        })
        .await?;
        for_each(client, "Shoot", |shoot| garden.add(&Shoot(json!(shoot)))).await?;
        Ok(Self { identity: identity(client).await?, ..garden })
    }

    /// In a garden that is being restored, a Shoot may have no status yet.
    pub(super) fn add(&mut self, shoot: &Shoot) {
        let project = shoot.text("metadata.namespace").and_then(|namespace| self.projects.get(namespace));
        self.technical_ids.extend(shoot.technical_id(project.map(String::as_str)));
        self.uids
            .extend(["status.uid", "metadata.uid"].into_iter().filter_map(|path| shoot.text(path).map(Into::into)));
        self.configs.push(shoot.field(CONFIG).clone());
    }

    /// Whether it is the seed's garden. Names repeat between gardens, so it takes a shoot's UID. `None` for an empty seed.
    pub async fn has_seed(&self, seed: &Client) -> Result<Option<bool>, Error> {
        let (names, api) = (cluster_names(seed).await?, Api::<Cluster>::all(seed.clone()));
        for name in names.iter().filter(|name| self.technical_ids.contains(*name) || *name == SELF_HOSTED) {
            let cluster = absent_as_none(with_retry(|| api.get(name)).await)?;
            if cluster.as_ref().and_then(Cluster::shoot_uid).is_some_and(|uid| self.uids.contains(uid)) {
                return Ok(Some(true));
            }
        }
        Ok((!names.is_empty()).then_some(false))
    }
}

async fn for_each(client: &Client, kind: &str, take: impl FnMut(DynamicObject)) -> Result<(), Error> {
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(GARDEN_GROUP, "v1beta1", kind));
    let api = &Api::all_with(client.clone(), &resource);
    let listed = absent_as_none(for_each_listed(PAGE, |page| async move { api.list(&page).await }, take).await);
    let listed = listed.map_err(|error| Error::Operator(format!("listing {kind} objects: {error}")))?;
    listed.ok_or_else(|| Error::Operator(format!("it is no garden, since it has no kind {kind}")))
}

async fn identity(client: &Client) -> Result<Option<String>, Error> {
    let api = Api::<ConfigMap>::namespaced(client.clone(), "kube-system");
    let found = absent_as_none(with_retry(|| api.get(IDENTITY)).await);
    let found = found.map_err(|error| Error::Operator(format!("reading ConfigMap kube-system/{IDENTITY}: {error}")))?;
    Ok(found.and_then(|found| Owner::spelling(found.data?.get(IDENTITY)?)))
}
