//! What a project holds for shoots that no seed knows. It only reads.

mod garden;
mod logins;

use std::collections::BTreeSet;

use futures::future::try_join_all;
use kube::api::ListParams;
use kube::{Api, Client, ResourceExt};
use serde_json::Value;

pub use self::garden::Garden;
pub use self::logins::{Login, logins};
use super::api::{Cluster, Infrastructure};
use super::bastion::orphans as bastions;
use super::desired::Purpose;
use super::error::Error;
use super::{optional, seed};

use crate::openstack::neutron::{Network, Router, SecurityGroup, Subnet};
use crate::openstack::nova::KeyPair;
use crate::openstack::octavia::LoadBalancer;
use crate::openstack::{self, Cloud, Resource};
use crate::operator::requests::{absent_as_none, with_retry};
use crate::resources::orphans::{self, Orphan};
use crate::resources::{CloudResource, Owner};

/// How Gardener starts a shoot's technical name.
const PREFIX: &str = "shoot--";
const SELF_HOSTED: &str = "kube-system";
const FAMILY: &str = "gardener";

/// The shoots of the seeds and gardens that have been read.
#[derive(Default)]
pub struct Living {
    shoots: BTreeSet<String>,
    /// Each string in their configs and statuses. A resource whose ID is among them is in use, whatever it is called.
    mentions: BTreeSet<String>,
    uids: BTreeSet<String>,
    bastions: BTreeSet<String>,
    /// The shoots whose Bastions have been listed. Any other may have some.
    with_bastions: BTreeSet<String>,
    /// Those of the gardens that the seeds are known to be in. `None` if there is no such garden.
    projects: Option<BTreeSet<String>>,
    has_garden: bool,
}

impl Living {
    /// A Cluster counts too: in a migration, a shoot has no Infrastructure for a while.
    ///
    /// So does an Infrastructure that cannot be read, whose problem is returned.
    pub async fn add_seed(&mut self, client: &Client) -> Result<Vec<Error>, Error> {
        let shoots = cluster_names(client).await?;
        match bastions::living(client).await {
            Err(error) if error.has_code(403) => {}
            found => {
                self.bastions.extend(found?);
                self.with_bastions.extend(shoots.clone());
            }
        }
        self.shoots.extend(shoots);
        // A self-hosted shoot's Cluster is not named after it.
        let api = Api::<Cluster>::all(client.clone());
        if self.shoots.contains(SELF_HOSTED) {
            let cluster = absent_as_none(with_retry(|| api.get(SELF_HOSTED)).await)?;
            self.shoots.extend(cluster.as_ref().and_then(Cluster::technical_id).map(Into::into));
        }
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

    pub fn add_garden(&mut self, garden: Garden, has_a_seed: bool) {
        garden.configs.iter().for_each(|config| self.add_mentions(config));
        self.shoots.extend(garden.technical_ids);
        self.uids.extend(garden.uids);
        self.has_garden = true;
        if has_a_seed {
            self.projects.get_or_insert_default().extend(garden.projects.into_values());
        }
    }

    pub fn count(&self) -> usize {
        self.shoots.iter().filter(|shoot| *shoot != SELF_HOSTED).count()
    }

    /// By technical ID or UID.
    pub fn has(&self, shoot: &str) -> bool {
        self.shoots.contains(shoot) || self.uids.contains(shoot)
    }

    /// Whether a shoot of this technical ID would be in a garden that has been read.
    pub fn garden_would_know(&self, shoot: &str) -> bool {
        self.projects.iter().flatten().any(|project| shoot.starts_with(&format!("{PREFIX}{project}--")))
    }

    /// Why the owner of a mark may be alive, although none of the clusters has it.
    pub fn doubt(&self, shoot: &str, uid: Option<&str>) -> Option<&'static str> {
        match uid {
            _ if bastions::shoot_of(shoot).is_some_and(|shoot| self.with_bastions.contains(shoot)) => None,
            _ if self.projects.is_none() && self.has_garden => {
                Some("the seeds have no shoot, so nothing shows that the garden is theirs")
            }
            _ if self.projects.is_none() => Some("it may live on another seed, which only the garden can rule out"),
            _ if !self.garden_would_know(shoot) => {
                Some("the garden has no such project, so it may be another garden's")
            }
            None => Some("its mark has no UID, so it may be managed from files"),
            Some(_) => None,
        }
    }

    fn add(&mut self, infra: &Infrastructure) {
        self.shoots.insert(infra.shoot().into());
        let values = infra.spec.provider_config.iter().chain(infra.provider_status()).chain(infra.state());
        values.for_each(|value| self.add_mentions(value));
    }

    /// Not only the known fields: an ID under a misspelt or newer one must not pass for an orphan's.
    fn add_mentions(&mut self, value: &Value) {
        match value {
            // Neutron takes an ID in upper case too.
            Value::String(text) => self.mentions.extend([text.clone(), text.trim().to_lowercase()]),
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
        candidates.retain(|found| self.has_lost_its_bastion(found).unwrap_or_else(|| !self.has_uid(found)));
        candidates.sort();
        candidates
    }

    fn has_uid(&self, found: &Orphan) -> bool {
        found.uid.as_ref().is_some_and(|uid| self.uids.contains(uid))
    }

    /// `None` unless it is of a bastion in a living shoot.
    fn has_lost_its_bastion(&self, found: &Orphan) -> Option<bool> {
        if self.bastions.contains(&found.owner) {
            return Some(false);
        }
        let shoots = self.shoots.iter().filter(|shoot| bastions::may_be_of(&found.owner, shoot));
        shoots.map(|shoot| self.with_bastions.contains(shoot)).min()
    }
}

async fn cluster_names(client: &Client) -> Result<Vec<String>, Error> {
    let (api, all) = (Api::<Cluster>::all(client.clone()), ListParams::default());
    let clusters = with_retry(|| api.list_metadata(&all)).await;
    let clusters = clusters.map_err(|error| Error::Operator(format!("listing Cluster objects: {error}")))?;
    Ok(clusters.iter().map(ResourceExt::name_any).collect())
}

pub fn owner(shoot: &str, uid: Option<&str>) -> Owner {
    Owner::new(FAMILY, shoot).with_uid(uid)
}

pub async fn is_seed(client: &Client) -> Result<bool, Error> {
    let (api, one) = (Api::<Cluster>::all(client.clone()), ListParams::default().limit(1));
    Ok(absent_as_none(with_retry(|| api.list_metadata(&one)).await)?.is_some())
}

/// All in the project that belongs to some shoot. Read it before the seeds,
/// so that a shoot that is made meanwhile cannot pass for an orphan.
pub async fn candidates(cloud: &Cloud) -> Result<Vec<Orphan>, Error> {
    let itself = |name: &str| Some(name.to_owned());
    let (routers, networks, subnets, groups, others, balancers, of_bastions) = tokio::try_join!(
        of_kind(cloud, |router: &Router| itself(router.name())),
        of_kind(cloud, |network: &Network| itself(network.name())),
        of_kind(cloud, subnets_shoot),
        of_kind(cloud, |group: &SecurityGroup| itself(group.name()).filter(|it| !bastions::has_their_name(it))),
        try_join_all(optional::ALL.iter().map(|kind| kind.api.orphans(cloud, FAMILY, shoot))),
        orphans::optional(of_kind(cloud, |balancer: &LoadBalancer| itself(
            balancer.name().strip_prefix("kube_service_")?.split('_').next()?
        ))),
        bastions::candidates(cloud),
    )?;
    Ok([routers, networks, subnets, groups, others.concat(), balancers, of_bastions].concat())
}

/// The user's, in whatever project they serve.
pub async fn key_pairs(cloud: &Cloud) -> Result<Vec<Orphan>, Error> {
    let candidate = |KeyPair { name, .. }| {
        Some(Orphan {
            owner: shoot(&name)?,
            kind: KeyPair::LABEL,
            id: name.clone(),
            name,
            evidence: "name",
            ..Orphan::default()
        })
    };
    Ok(cloud.key_pairs().await?.into_iter().filter_map(candidate).collect())
}

/// Each takes a request of its own, so this is for the orphans alone. One that fails leaves the age unknown.
pub async fn date_key_pairs(cloud: &Cloud, found: &mut [Orphan]) {
    for orphan in found.iter_mut().filter(|orphan| orphan.kind == KeyPair::LABEL) {
        let pair = cloud.get::<KeyPair>(&orphan.id).await.ok().flatten();
        orphan.created_at = orphans::timestamp(pair.and_then(|pair| pair.created_at).as_deref());
    }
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
    fn a_bastions_resource_is_an_orphan_only_if_no_seed_can_have_that_bastion() {
        let names = |names: &[&str]| names.iter().map(|name| (*name).into()).collect();
        let living = Living {
            shoots: names(&["shoot--a--here", "shoot--a--elsewhere"]),
            with_bastions: names(&["shoot--a--here"]),
            bastions: names(&["shoot--a--here/cli", "shoot--a--here-cli-bastion-00000"]),
            uids: names(&["u"]),
            ..Living::default()
        };
        for (owner, uid, is_orphan) in [
            ("shoot--a--here/cli", Some("u"), false),
            ("shoot--a--here/old", Some("u"), true),
            ("shoot--a--elsewhere/cli", None, false),
            ("shoot--a--gone/cli", Some("v"), true),
            ("shoot--a--here-cli-bastion-00000", None, false),
            ("shoot--a--here-old-bastion-00000", None, true),
            ("shoot--a--elsewhere-cli-bastion-00000", None, false),
        ] {
            let found = Orphan { owner: owner.into(), uid: uid.map(Into::into), ..Orphan::default() };
            assert_eq!(living.orphans(vec![found]).len(), usize::from(is_orphan), "{owner}");
        }
        assert_eq!(
            ["shoot--a--here/old", "shoot--a--gone/cli"].map(|it| living.doubt(it, None).is_some()),
            [false, true]
        );
    }

    #[test]
    fn an_id_under_any_field_of_a_living_shoot_is_no_orphans() {
        let infra = json!({
            "metadata": {"namespace": "shoot--a--living"},
            "spec": {"type": "openstack", "region": "r", "providerConfig": {"networks": {"ruoter": {"id": "given"}}}},
            "status": {"providerStatus": {"networks": {"subnets": [{"id": "reported"}]}}},
        });
        let mut living = Living::default();
        living.add(&serde_json::from_value(infra).unwrap());
        let candidate =
            |id: &str| Orphan { owner: "shoot--a--dead".into(), kind: "router", id: id.into(), ..Orphan::default() };
        let found = living.orphans(["given", "reported", "report"].map(candidate).into());
        assert_eq!(found.iter().map(|orphan| &orphan.id).collect::<Vec<_>>(), ["report"]);
    }

    #[test]
    fn a_shoot_of_the_garden_is_known_by_its_uid_too_and_only_the_seeds_garden_lifts_a_doubt() {
        let garden = || {
            let mut garden = Garden::default();
            garden.projects.insert("garden-a-1f3e2".into(), "a".into());
            garden.add(&crate::gardener::validation::shoot::Shoot(
                json!({"metadata": {"name": "new", "namespace": "garden-a-1f3e2", "uid": "u"}}),
            ));
            garden
        };
        let mut living = Living::default();
        living.add_garden(garden(), false);
        let candidate =
            |(owner, uid): (&str, &str)| Orphan { owner: owner.into(), uid: Some(uid.into()), ..Orphan::default() };
        let [by_name, by_uid, gone] = [("shoot--a--new", "v"), ("other", "u"), ("shoot--a--old", "w")].map(candidate);
        assert_eq!(living.orphans(vec![by_name, by_uid, gone.clone()]), [gone]);
        assert!(living.doubt("shoot--a--old", Some("w")).is_some());
        living.add_garden(garden(), true);
        assert_eq!(
            ["shoot--a--old", "shoot--ab--old"].map(|shoot| living.doubt(shoot, Some("w")).is_some()),
            [false, true]
        );
    }
}
