//! The shoots of a garden, on whichever seed they are.

use std::collections::{BTreeMap, BTreeSet};

use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams};
use kube::{Api, Client};
use serde_json::{Value, json};

use super::{SELF_HOSTED, cluster_names};
use crate::gardener::api::Cluster;
use crate::gardener::error::Error;
use crate::gardener::validation::shoot::{CONFIG, GARDEN_GROUP, Shoot};
use crate::operator::requests::{absent_as_none, with_retry};

/// A large garden has tens of thousands of Shoots, of some kilobytes each.
const PAGE: u32 = 250;

#[derive(Default)]
pub struct Garden {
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
        Ok(garden)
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

async fn for_each(client: &Client, kind: &str, mut take: impl FnMut(DynamicObject)) -> Result<(), Error> {
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(GARDEN_GROUP, "v1beta1", kind));
    let (api, mut params) = (Api::all_with(client.clone(), &resource), ListParams::default().limit(PAGE));
    loop {
        let page = absent_as_none(with_retry(|| api.list(&params)).await);
        let page = page.map_err(|error| Error::Operator(format!("listing {kind} objects: {error}")))?;
        let page = page.ok_or_else(|| Error::Operator(format!("it is no garden, since it has no kind {kind}")))?;
        page.items.into_iter().for_each(&mut take);
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        if params.continue_token.is_none() {
            return Ok(());
        }
    }
}
