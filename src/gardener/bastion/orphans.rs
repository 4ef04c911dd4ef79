//! What a project holds for bastions that are gone.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use kube::api::ListParams;
use kube::{Api, Client, ResourceExt};
use tokio_util::sync::CancellationToken;

use super::input::Input;
use super::{names, teardown};
use crate::engine::{Journal, Plan};
use crate::gardener::api::Bastion;
use crate::gardener::error::Error;
use crate::gardener::validation::Problems;
use crate::openstack::neutron::{FloatingIp, Port, SecurityGroup};
use crate::openstack::nova::Server;
use crate::openstack::{self, Cloud};
use crate::operator::requests::{self, absent_as_none, with_retry};
use crate::resources::orphans::{self, Orphan, optional};
use crate::resources::{CloudResource, Owner, Scope};

const MAX_WAIT: Duration = Duration::from_secs(5 * 60);

/// The owner is `SHOOT/BASTION` where there is a mark. Upstream's names are cut, so one of those stands for itself.
pub async fn candidates(cloud: &Cloud) -> Result<Vec<Orphan>, openstack::Error> {
    let all = tokio::try_join!(
        of_kind(cloud, |group: &SecurityGroup| names::base_in(group.name())),
        optional(of_kind(cloud, |server: &Server| names::base_in(server.name()))),
        of_kind(cloud, |_: &Port| None),
        of_kind(cloud, |address: &FloatingIp| names::base_in(&address.header.description)),
    )?;
    Ok(<[_; 4]>::from(all).concat())
}

async fn of_kind<T: CloudResource>(
    cloud: &Cloud,
    by_name: fn(&T) -> Option<&str>,
) -> Result<Vec<Orphan>, openstack::Error> {
    orphans::candidates(cloud, names::FAMILY, |resource| by_name(resource).map(Into::into)).await
}

/// Whether it is called as a bastion's resources are.
pub fn has_their_name(name: &str) -> bool {
    names::base_in(name).is_some()
}

/// The shoot of an owner that a mark names.
pub fn shoot_of(owner: &str) -> Option<&str> {
    Some(owner.split_once('/')?.0)
}

/// Whether the owner may be a bastion of this shoot.
pub fn may_be_of(owner: &str, shoot: &str) -> bool {
    shoot_of(owner).map_or_else(|| has_their_name(owner) && names::may_be_of(owner, shoot), |own| own == shoot)
}

/// Each Bastion of the seed, under both of the names that `candidates` may give it.
pub async fn living(client: &Client) -> Result<BTreeSet<String>, requests::Error> {
    let (api, all) = (Api::<Bastion>::all(client.clone()), ListParams::default());
    let found = absent_as_none(with_retry(|| api.list_metadata(&all)).await)?;
    let both = |shoot: &str, name: &str| {
        [names::owner(shoot, name).name_in(names::FAMILY).unwrap_or_default().into(), names::base(shoot, name)]
    };
    Ok(found.iter().flatten().flat_map(|it| both(&it.namespace().unwrap_or_default(), &it.name_any())).collect())
}

/// What `remove` would do.
pub async fn plan(cloud: &Cloud, marked: &[Orphan]) -> Result<Plan, Error> {
    let Some(input) = input(cloud, marked) else { return Ok(Plan::default()) };
    Ok(teardown::Targets::find(&input.scope, &input.name, &Journal::default()).await?.plan())
}

/// Deletes what has the one mark of `marked`, and what is joined to that. A name alone counts for nothing.
pub async fn remove(
    cloud: &Cloud,
    marked: &[Orphan],
    journal: &Journal,
    stop: &CancellationToken,
) -> Result<(), Error> {
    let (Some(input), started) = (input(cloud, marked), Instant::now()) else { return Ok(()) };
    loop {
        let Err(error) = teardown::run(&input, journal).await else { return Ok(()) };
        let Some(delay) = error.waiting().filter(|_| started.elapsed() < MAX_WAIT) else { return Err(error) };
        stop.run_until_cancelled(tokio::time::sleep(delay)).await.ok_or(Error::Interrupted)?;
    }
}

fn input(cloud: &Cloud, marked: &[Orphan]) -> Option<Input> {
    let Orphan { owner, uid, .. } = marked.first()?;
    // A long owner is cut in the mark, so a resource's own name is the surer.
    let named = marked.iter().find_map(|orphan| names::base_in(&orphan.name)).map(String::from);
    let name = named.or_else(|| owner.split_once('/').map(|(shoot, bastion)| names::base(shoot, bastion)))?;
    let owner = Owner::new(names::FAMILY, owner).with_uid(uid.as_deref()).adopting(false);
    Some(Input { scope: Scope { cloud: cloud.clone(), owner }, name, infra: None, machine: Err(Problems::default()) })
}
