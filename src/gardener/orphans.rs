//! What a project holds for shoots that no seed knows. It only reads.

mod garden;
mod living;
mod logins;

use futures::future::try_join_all;
use kube::api::ListParams;
use kube::{Api, Client};

pub use self::garden::Garden;
pub use self::living::Living;
pub use self::logins::{Login, logins};
use super::api::Cluster;
use super::bastion::orphans as bastions;
use super::desired::Purpose;
use super::error::Error;
use super::optional;
use crate::openstack::neutron::{Network, Router, SecurityGroup, Subnet};
use crate::openstack::nova::KeyPair;
use crate::openstack::octavia::LoadBalancer;
use crate::openstack::{self, Cloud, Resource};
use crate::operator::requests::{absent_as_none, with_retry};
use crate::resources::orphans::{self, Orphan};
use crate::resources::{CloudResource, Owner};

/// How Gardener starts a shoot's technical name.
const PREFIX: &str = "shoot--";
const FAMILY: &str = "gardener";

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
