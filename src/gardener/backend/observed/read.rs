//! The reads. With a complete state they all go out at once.

use futures::future::{TryFutureExt, try_join_all};

use super::shoot::ObservedOptional;
use crate::engine::Field;
use crate::gardener::backend::Job;
use crate::gardener::desired::{Desired, Purpose};
use crate::gardener::error::Error;
use crate::gardener::optional;
use crate::gardener::state::Key;
use crate::gardener::validation::{Problems, hint};
use crate::openstack::Cloud;
use crate::openstack::neutron::{Network, Port, Router, SecurityGroup, Subnet};
use crate::openstack::nova::KeyPair;
use crate::resources::duplicates::{self, InUse};
use crate::resources::listing::{Listed, Listing};
use crate::resources::writes::Repairs;
use crate::resources::{self, Choice, CloudResource, Owned, Write, interface, network, only};

/// What the cloud holds, before it is held against the config.
pub(super) struct Found {
    pub floating_pool: Result<Network, Problems>,
    pub router: Option<Router>,
    pub network: Option<Network>,
    pub subnets: Vec<(Purpose, Subnet)>,
    pub interfaces: Vec<Port>,
    pub security_group: Option<SecurityGroup>,
    pub key_pair: Option<KeyPair>,
    pub optional: Vec<ObservedOptional>,
    pub own: Repairs,
}

fn switch_on<T: CloudResource>(resource: &Owned<T>, field: &str, value: Option<bool>) -> Option<Write> {
    (value == Some(false)).then(|| Write::update(resource, Field::changed(field, false, true)))
}

pub(super) async fn everything(job: &Job<'_>, desired: &Desired, listing: Option<&Listing>) -> Result<Found, Error> {
    let Job { scope, known, .. } = job;
    let pool = async {
        let external = match listing {
            Some(listing) => listing.external_networks(&desired.floating_pool).await?,
            None => network::external(&scope.cloud).await?,
        };
        match pool_among(external, &desired.floating_pool, known.get(Key::FLOATING_NETWORK)) {
            Err(Error::Config(problems)) => Ok(Err(problems)),
            result => result.map(Ok),
        }
    };
    let key_pair = async {
        Ok(match listing {
            Some(listing) => listing.key_pair(&desired.name).await?,
            None => scope.cloud.get::<KeyPair>(&desired.name).await?,
        })
    };
    let (floating_pool, router, (network, (in_network, interfaces)), group, key_pair, candidates) = tokio::try_join!(
        pool,
        given_or_own::<Router>(job, desired.router_id.as_deref(), Key::ROUTER, listing),
        network_and_contents(job, desired, listing),
        given_or_own(job, None, Key::SECURITY_GROUP, listing),
        key_pair,
        try_join_all(optional::ALL.iter().map(|kind| {
            kind.api.candidates(scope, desired.wants(kind).then_some(&desired.name), known.get(Key::id_of(kind)))
        }))
        .map_err(Error::from),
    )?;
    let mut own = Repairs::default();
    let router = own.take(router.own, |it| switch_on(it, "admin_state_up", it.admin_state_up)).or(router.given);
    let network =
        own.take(network.own, |it| switch_on(it, "port_security_enabled", it.port_security_enabled)).or(network.given);
    let mut subnets = Vec::new();
    for subnet in &desired.subnets {
        let (purpose, key) = (subnet.purpose, Key::subnet(subnet.purpose));
        let fits = |one: &&Subnet| one.name() == subnet.spec.name || Some(one.id()) == known.get(key);
        let candidates = in_network.iter().filter(fits).filter(|one| purpose.suits(one.cidr)).cloned().collect();
        let dhcp = |it: &Owned<Subnet>| switch_on(it, "enable_dhcp", it.enable_dhcp.filter(|_| purpose.is_routed()));
        subnets.extend(own.take(choose(job, candidates, key).await?, dhcp).map(|found| (purpose, found)));
    }
    let security_group = own.take(group.own, |_| None);
    let nodes = subnets.first().filter(|(purpose, _)| *purpose == Purpose::Nodes).map(|(_, nodes)| nodes);
    let mut optional = Vec::new();
    for (kind, candidates) in optional::ALL.iter().zip(candidates) {
        let evidence = |id: &str| job.evidence(Key::id_of(kind), id);
        let found = candidates.choose(scope, &evidence, nodes, desired.wants(kind), &mut own).await?;
        // A switch destroys nothing, so there it stays.
        let is_wanted = desired.wants(kind) || (job.is_switch() && found.is_some());
        optional.push(ObservedOptional { kind, is_wanted, found });
    }
    Ok(Found { floating_pool, router, network, subnets, interfaces, security_group, key_pair, optional, own })
}

/// The external network of this name.
pub async fn floating_pool(cloud: &Cloud, name: &str) -> Result<Network, Error> {
    pool_among(network::external(cloud).await?, name, None)
}

/// Where several have the name, the recorded one.
fn pool_among(external: Vec<Network>, name: &str, recorded: Option<&str>) -> Result<Network, Error> {
    let (mut matches, others): (Vec<_>, Vec<_>) = external.into_iter().partition(|network| network.name() == name);
    if matches.iter().any(|network| Some(network.id()) == recorded) {
        matches.retain(|network| Some(network.id()) == recorded);
    }
    only(matches)?.ok_or_else(|| {
        let mut names: Vec<_> = others.iter().map(CloudResource::name).collect();
        names.sort_unstable();
        let mut problems = Problems::default();
        problems
            .in_config("floatingPoolName", format!("no external network is named {name:?}; {}", hint(name, &names)));
        problems.into()
    })
}

/// One of the two is empty.
struct GivenOrOwn<T> {
    given: Option<T>,
    own: Choice<T>,
}

/// A list by name costs what a read by ID does, and shows duplicates too.
async fn given_or_own<T: InUse + Listed>(
    job: &Job<'_>,
    given: Option<&str>,
    key: Key,
    listing: Option<&Listing>,
) -> Result<GivenOrOwn<T>, Error> {
    if given.is_some() {
        return Ok(GivenOrOwn { given: job.scope.recorded(given).await?, own: Choice::default() });
    }
    let is_recorded = |one: &T| job.recorded(key).is_none_or(|id| id == one.id());
    let listed = match listing {
        Some(listing) => listing.named(&job.name).await?,
        None => Vec::new(),
    };
    let candidates = match listed.iter().any(is_recorded) {
        true => listed,
        false => Box::pin(job.scope.candidates(&[&job.name], job.recorded(key))).await?,
    };
    Ok(GivenOrOwn { given: None, own: choose(job, candidates, key).await? })
}

async fn choose<T: InUse>(job: &Job<'_>, candidates: Vec<T>, key: Key) -> Result<Choice<T>, Error> {
    let found = job.scope.resolve(candidates, |one| job.evidence(key, one.id()));
    // Boxed, as are the reads: so many at once make a future too large for a debug build's stack.
    Ok(Box::pin(duplicates::choose(&job.scope.cloud, found)).await?)
}

type Contents = (Vec<Subnet>, Vec<Port>);

/// The contents are read alongside the network, in the hope that it is the expected one.
async fn network_and_contents(
    job: &Job<'_>,
    desired: &Desired,
    listing: Option<&Listing>,
) -> Result<(GivenOrOwn<Network>, Contents), Error> {
    let (given, recorded) = (desired.network_id.as_deref(), job.known.own_network());
    let expected = given.or(recorded).filter(|id| !id.is_empty());
    let (network, hoped) = tokio::try_join!(
        given_or_own::<Network>(job, given, Key::NETWORK, listing),
        contents(&job.scope.cloud, expected, listing),
    )?;
    let found = network.given.as_ref().or(network.own.chosen.as_deref()).map(CloudResource::id);
    let contents = if found == expected { hoped } else { contents(&job.scope.cloud, found, None).await? };
    Ok((network, contents))
}

async fn contents(cloud: &Cloud, network_id: Option<&str>, listing: Option<&Listing>) -> Result<Contents, Error> {
    let Some(id) = network_id else { return Ok(Contents::default()) };
    if let Some(listing) = listing {
        return Ok(tokio::try_join!(listing.subnets(id), listing.interfaces(id))?);
    }
    let subnets = async { Ok::<_, resources::Error>(cloud.list(&[("network_id", id)]).await?) };
    Ok(tokio::try_join!(subnets, interface::in_network(cloud, id))?)
}
