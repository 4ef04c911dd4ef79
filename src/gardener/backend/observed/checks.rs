//! Holds the config against what was found, and reports every mismatch at once.

use super::read::Found;
use super::{Observed, ObservedSubnet, Source};
use crate::gardener::backend::Job;
use crate::gardener::desired::{Desired, Purpose};
use crate::gardener::error::Error;
use crate::gardener::validation::{Problems, SSH_KEY, hint};
use crate::openstack::neutron::{Network, Subnet, SubnetPool};
use crate::resources::pattern::Pattern;
use crate::resources::router::GatewaySpec;
use crate::resources::subnet::Range;
use crate::resources::{self, Claim, CloudResource, key_pair};

pub(super) async fn complete(job: &Job<'_>, mut desired: Desired, found: Found) -> Result<Observed, Error> {
    desired
        .subnets
        .retain(|subnet| !subnet.is_leftover || found.subnets.iter().any(|(purpose, _)| *purpose == subnet.purpose));
    let mut problems = found.floating_pool.clone().err().unwrap_or_default();
    check_given(&desired, &found, &mut problems);
    check_key(&desired, &found, &mut problems);
    let subnets = subnets(&desired, &found.subnets, &mut problems);
    check_pools(job, &subnets, &mut problems).await?;
    let Found { floating_pool: Ok(floating_pool), router, network, .. } = found else {
        return Err(problems.into());
    };
    let mut gateway = GatewaySpec { network_id: floating_pool.id().into(), snat: desired.snat, subnet_ids: Vec::new() };
    let own_router = router.as_ref().filter(|_| desired.router_id.is_none());
    let holds_gateway = own_router.is_some_and(|router| super::gateway::is_held(job, &gateway, router));
    if desired.router_id.is_none() && !holds_gateway && GatewaySpec::needs_address(floating_pool.id(), router.as_ref())
    {
        gateway.subnet_ids = gateway_subnets(job, &desired, &floating_pool, &mut problems).await?;
    }
    let Found { interfaces, security_group, key_pair, optional, own, .. } = found;
    let observed = Observed {
        desired,
        floating_pool,
        gateway,
        holds_gateway,
        router,
        network,
        subnets,
        interfaces,
        security_group,
        key_pair,
        optional,
        repairs: own.writes,
        drift: Vec::new(),
    };
    check_namesake(job, &observed, own.claims)?;
    super::immutable::check(job, &observed, &mut problems).await?;
    super::overlaps::check(job, &observed, &mut problems).await?;
    Ok(problems.or(observed)?)
}

/// A new shoot completes what a controller before us has begun. But a whole set of resources, or one with a mark
/// that has no UID, comes with a state, so it is another garden's.
fn check_namesake(job: &Job<'_>, observed: &Observed, claims: Vec<(String, Claim)>) -> Result<(), resources::Error> {
    let has = |desired: Claim| claims.iter().any(|(_, claim)| *claim == desired);
    let is_whole = observed.interface(Purpose::Nodes).is_some() && observed.security_group.is_some();
    let is_anothers = job.is_new && !has(Claim::Ours) && (is_whole || has(Claim::Unconfirmed));
    match claims.into_iter().next().filter(|_| is_anothers) {
        Some((what, _)) => Err(resources::Error::Contested { what, uid: None }),
        None => Ok(()),
    }
}

fn check_given(desired: &Desired, found: &Found, problems: &mut Problems) {
    match (&desired.router_id, &found.router) {
        (Some(id), None) => problems.in_config("networks.router.id", format!("the project sees no router {id:?}")),
        (Some(_), Some(router)) if router.external_addresses().is_empty() => {
            problems.in_config("networks.router.id", format!("{} has no external gateway address", router.title()));
        }
        _ => {}
    }
    if let (Some(id), None) = (&desired.network_id, &found.network) {
        problems.in_config("networks.id", format!("the project sees no network {id:?}"));
    }
}

fn check_key(desired: &Desired, found: &Found, problems: &mut Problems) {
    let Some(key) = desired.public_key.as_deref() else { return };
    let is_new = key_pair::decide(&desired.name, Some(key), found.key_pair.as_ref()).change().is_some();
    if is_new && !key_pair::is_public_key(key) {
        problems.add(SSH_KEY, "does not decode to an OpenSSH public key, such as `ssh-ed25519 AAAA...`");
    }
}

fn subnets(desired: &Desired, found: &[(Purpose, Subnet)], problems: &mut Problems) -> Vec<ObservedSubnet> {
    let mut all = Vec::new();
    for subnet in &desired.subnets {
        let (purpose, spec) = (subnet.purpose, subnet.spec.clone());
        let existing = found.iter().find(|(its, _)| *its == purpose).map(|(_, existing)| existing.clone());
        match existing.map(Source::Exists).or_else(|| subnet.range.clone().map(Source::ToMake)) {
            Some(source) => all.push(ObservedSubnet { purpose, spec, source }),
            None => {
                problems.in_config(purpose.config_field(), format!("gives no usable range for subnet {}", spec.name))
            }
        }
    }
    all
}

async fn check_pools(job: &Job<'_>, subnets: &[ObservedSubnet], problems: &mut Problems) -> Result<(), Error> {
    // The three IPv6 subnets share a pool, so asking for the nodes' subnets is enough.
    for subnet in subnets.iter().filter(|subnet| subnet.purpose.is_routed()) {
        let Source::ToMake(Range::Pool { id, .. }) = &subnet.source else { continue };
        let field =
            if subnet.purpose == Purpose::Nodes { "networks.subnetPool.id" } else { "networks.ipv6.subnetPoolID" };
        match job.scope.cloud.get::<SubnetPool>(id).await? {
            None => problems.in_config(field, format!("the project sees no subnet pool {id:?}")),
            Some(pool) if pool.ip_version != subnet.spec.ip_version => {
                problems.in_config(field, format!("subnet pool {id:?} is for IPv{}", pool.ip_version));
            }
            Some(_) => {}
        }
    }
    Ok(())
}

async fn gateway_subnets(
    job: &Job<'_>,
    desired: &Desired,
    pool: &Network,
    problems: &mut Problems,
) -> Result<Vec<String>, Error> {
    let Some(text) = desired.gateway_pattern() else { return Ok(Vec::new()) };
    let subnets: Vec<Subnet> = job.scope.cloud.list(&[("network_id", pool.id())]).await?;
    let problem = match Pattern::parse(text).map(|pattern| pattern.select(&subnets)) {
        Ok(ids) if !ids.is_empty() => return Ok(ids),
        Ok(_) => {
            let mut names: Vec<_> = subnets.iter().map(CloudResource::name).collect();
            names.sort_unstable();
            format!("{text:?} matches no subnet of {:?}; {}", pool.name(), hint(text, &names))
        }
        Err(problem) => format!("{text:?} {problem}"),
    };
    match desired.floating_subnet {
        Some(_) => problems.in_config("floatingPoolSubnetName", problem),
        None => {
            problems.add("cloudProfile.spec.providerConfig.constraints.floatingPools[].defaultFloatingSubnet", problem)
        }
    }
    Ok(Vec::new())
}
