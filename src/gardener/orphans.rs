//! What a project holds for shoots that no seed knows. It only reads.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use kube::api::ListParams;
use kube::{Api, Client, ResourceExt};
use serde_json::Value;

use super::api::{Cluster, Infrastructure};
use super::desired::Purpose;
use super::error::Error;
use super::{optional, seed};

use crate::openstack::neutron::{Network, Router, SecurityGroup, Subnet};
use crate::openstack::nova::KeyPair;
use crate::openstack::octavia::LoadBalancer;
use crate::openstack::{self, Cloud, Resource};
use crate::operator::requests::{absent_as_none, with_retry};
use crate::resources::CloudResource;
use crate::resources::orphans::{self, Orphan};

/// How Gardener starts a shoot's technical name.
const PREFIX: &str = "shoot--";
const FAMILY: &str = "gardener";

/// The shoots on the seeds that have been read.
#[derive(Default)]
pub struct Living {
    shoots: BTreeSet<String>,
    /// Each string in their configs and statuses. A resource whose ID is among them is in use, whatever it is called.
    mentions: BTreeSet<String>,
}

impl Living {
    /// A Cluster counts too: in a migration, a shoot has no Infrastructure for a while.
    ///
    /// So does an Infrastructure that cannot be read, whose problem is returned.
    pub async fn add_seed(&mut self, client: &Client) -> Result<Vec<Error>, Error> {
        let (api, all) = (Api::<Cluster>::all(client.clone()), ListParams::default());
        let clusters = with_retry(|| api.list_metadata(&all)).await;
        let clusters = clusters.map_err(|error| Error::Operator(format!("listing Cluster objects: {error}")))?;
        self.shoots.extend(clusters.iter().map(ResourceExt::name_any));
        let mut problems = Vec::new();
        for found in seed::infrastructures(client, None).await? {
            match found {
                Ok(infra) => self.add(&infra),
                Err(unreadable) => {
                    self.add(&unreadable.stand_in);
                    self.add_mentions(&unreadable.object.data);
                    problems.push(unreadable.error());
                }
            }
        }
        Ok(problems)
    }

    pub fn count(&self) -> usize {
        self.shoots.len()
    }

    fn add(&mut self, infra: &Infrastructure) {
        self.shoots.insert(infra.shoot().into());
        infra.spec.provider_config.iter().chain(infra.provider_status()).for_each(|value| self.add_mentions(value));
    }

    /// Not only the known fields: an ID under a misspelt or newer one must not pass for an orphan's.
    fn add_mentions(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.mentions.extend([text.clone()]),
            Value::Array(items) => items.iter().for_each(|item| self.add_mentions(item)),
            Value::Object(fields) => {
                self.mentions.extend(fields.keys().cloned());
                fields.values().for_each(|field| self.add_mentions(field));
            }
            _ => {}
        }
    }

    /// Those of `candidates` that belong to none of the shoots, in order.
    pub fn orphans(&self, mut candidates: Vec<Orphan>) -> Vec<Orphan> {
        candidates.retain(|found| !self.shoots.contains(&found.owner) && !self.mentions.contains(&found.id));
        candidates.sort();
        candidates
    }
}

pub async fn is_seed(client: &Client) -> Result<bool, Error> {
    let (api, one) = (Api::<Cluster>::all(client.clone()), ListParams::default().limit(1));
    Ok(absent_as_none(with_retry(|| api.list_metadata(&one)).await)?.is_some())
}

/// All in the project that belongs to some shoot. Read it before the seeds,
/// so that a shoot that is made meanwhile cannot pass for an orphan.
pub async fn candidates(cloud: &Cloud) -> Result<Vec<Orphan>, Error> {
    let itself = |name: &str| Some(name.to_owned());
    let (routers, networks, subnets, groups, others, balancers, key_pairs) = tokio::try_join!(
        of_kind(cloud, |router: &Router| itself(router.name())),
        of_kind(cloud, |network: &Network| itself(network.name())),
        of_kind(cloud, subnets_shoot),
        of_kind(cloud, |group: &SecurityGroup| itself(group.name())),
        try_join_all(optional::ALL.iter().map(|kind| kind.api.orphans(cloud, FAMILY, shoot))),
        orphans::optional(of_kind(cloud, |balancer: &LoadBalancer| itself(
            balancer.name().strip_prefix("kube_service_")?.split('_').next()?
        ))),
        cloud.key_pairs(),
    )?;
    let key_pairs =
        key_pairs.into_iter().filter(|pair| pair.name.starts_with(PREFIX)).map(|KeyPair { name, .. }| Orphan {
            owner: name.clone(),
            kind: KeyPair::LABEL,
            id: name.clone(),
            name,
            evidence: "name",
        });
    Ok([routers, networks, subnets, groups, others.concat(), balancers, key_pairs.collect()].concat())
}

/// `by_name` gives the shoot that a resource would belong to if its name is a shoot's.
async fn of_kind<T: CloudResource>(
    cloud: &Cloud,
    by_name: impl Fn(&T) -> Option<String>,
) -> Result<Vec<Orphan>, openstack::Error> {
    orphans::candidates(cloud, FAMILY, |resource| shoot(&by_name(resource)?)).await
}

fn shoot(name: &str) -> Option<String> {
    name.starts_with(PREFIX).then(|| name.into())
}

fn subnets_shoot(subnet: &Subnet) -> Option<String> {
    let fits = |purpose: &Purpose| purpose.suits(subnet.cidr);
    Purpose::ALL
        .into_iter()
        .filter(fits)
        .find_map(|purpose| subnet.name().strip_suffix(&purpose.subnet_name("")))
        .map(Into::into)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_id_under_any_field_of_a_living_shoot_is_no_orphans() {
        let infra = json!({
            "metadata": {"namespace": "shoot--a--living"},
            "spec": {"type": "openstack", "region": "r", "providerConfig": {"networks": {"ruoter": {"id": "given"}}}},
            "status": {"providerStatus": {"networks": {"subnets": [{"id": "reported"}]}}},
        });
        let mut living = Living::default();
        living.add(&serde_json::from_value(infra).unwrap());
        let candidate = |id: &str| Orphan {
            owner: "shoot--a--dead".into(),
            kind: "router",
            name: String::new(),
            id: id.into(),
            evidence: "name",
        };
        let found = living.orphans(["given", "reported", "report"].map(candidate).into());
        assert_eq!(found.iter().map(|orphan| &orphan.id).collect::<Vec<_>>(), ["report"]);
    }
}
