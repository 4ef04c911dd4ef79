//! The Octavia load balancer in front of a cluster's API servers.

use std::collections::BTreeMap;
use std::net::IpAddr;

use ipnet::IpNet;

use super::addresses::Addresses;
use super::{Cluster, ClusterScope, RANGES_ENFORCED, allowed_ranges, api_address, bastion, existing_network};
use crate::cluster_api::api::{
    self, ApiServerLoadBalancer, NetworkStatusWithSubnets, OpenStackClusterSpec, OpenStackClusterStatus,
};
use crate::cluster_api::names::given;
use crate::cluster_api::{Error, ErrorKind, conditions};
use crate::openstack::octavia::{Flavor, LoadBalancer, Pool, Provider};
use crate::resources::listener::{self, Probe, Tree};
use crate::resources::{self, CloudResource, Evidence, Owned, Resolution, floating_ip, load_balancer, tags};

const FIELD: &str = "spec.apiServerLoadBalancer";

pub(super) fn wanted(spec: &OpenStackClusterSpec) -> Option<&ApiServerLoadBalancer> {
    spec.api_server_load_balancer.as_ref().filter(|balancer| balancer.is_enabled())
}

/// The API's port, then the additional ones, each once. None without a load balancer.
pub(in crate::cluster_api) fn ports(spec: &OpenStackClusterSpec) -> Result<Vec<u16>, Error> {
    let Some(wanted) = wanted(spec) else { return Ok(Vec::new()) };
    let mut ports = vec![api_address::api_port(spec)?];
    for number in &wanted.additional_ports {
        let port = api_address::port(&format!("{FIELD}.additionalPorts"), *number)?;
        ports.extend(Some(port).filter(|port| !ports.contains(port)));
    }
    Ok(ports)
}

async fn find_all(
    scope: &ClusterScope<'_>,
    status: Option<&OpenStackClusterStatus>,
) -> Result<Resolution<LoadBalancer>, resources::Error> {
    let mut found: Vec<LoadBalancer> = scope.resources.candidates(&[&scope.balancer_name()], recorded(status)).await?;
    found.retain(|balancer| !load_balancer::is_deleted(balancer));
    Ok(scope.resources.resolve(found, |one| Evidence::by_id_or_name(one.id(), recorded(status))))
}

pub(in crate::cluster_api) async fn find(
    scope: &ClusterScope<'_>,
    status: Option<&OpenStackClusterStatus>,
) -> Result<Option<Owned<LoadBalancer>>, resources::Error> {
    Ok(find_all(scope, status).await?.choose(|balancer| !balancer.listeners.is_empty())?.chosen)
}

pub(super) fn recorded(status: Option<&OpenStackClusterStatus>) -> Option<&str> {
    Some(&*status?.api_server_load_balancer.as_ref()?.id).filter(|id| !id.is_empty())
}

/// Returns the address at which it is reached.
pub(super) async fn ensure(scope: &ClusterScope<'_>, cluster: &mut Cluster) -> Result<String, Error> {
    let (wanted, ports) = (wanted(&cluster.spec).cloned().unwrap_or_default(), ports(&cluster.spec)?);
    let network = network(scope, cluster, &wanted).await?;
    let found = find_all(scope, Some(&cluster.status)).await?;
    let balancer = match scope.settle(found).await? {
        Some(found) => found,
        None => as_ours(scope, Some(create(scope, cluster, &wanted, &network).await?))?,
    };
    let status = cluster.status.api_server_load_balancer.get_or_insert_default();
    (status.name, status.id) = (balancer.name().into(), balancer.id().into());
    (status.tags, status.load_balancer_network) = (tags::after(&*balancer, &[]), Some(network));
    let balancer = usable(scope, balancer).await?;
    let internal_ip =
        balancer.vip_address.ok_or_else(|| Error::waiting(format!("the address of {}", balancer.title())))?;
    let ip = expose(scope, cluster, &balancer).await?;
    let allowed = allowed_ranges::of(scope.journal(), &cluster.status, &wanted, internal_ip);
    let before = cluster.status.api_server_load_balancer.take().unwrap_or_default();
    let status =
        api::LoadBalancer { internal_ip: internal_ip.to_string(), ip: ip.clone().unwrap_or_default(), ..before };
    cluster.status.api_server_load_balancer = Some(status.clone());

    let exposure = allowed_ranges::unenforced(&balancer, &allowed, &ports)?;
    let is_enforced = exposure.is_none();
    match exposure {
        Some(condition) => conditions::set(&mut cluster.status.conditions, RANGES_ENFORCED, condition),
        None => conditions::remove(&mut cluster.status.conditions, RANGES_ENFORCED),
    }
    let tree = Tree { cloud: scope.cloud(), balancer: &balancer, journal: scope.journal() };
    // As after a move: the bastion's two addresses may be on the listeners, and are not known yet.
    let unknown_hosts =
        if bastion::wanted(&cluster.spec).is_some() && cluster.status.bastion.is_none() { 2 } else { 0 };
    for port in ports {
        let (name, tags) = (format!("{}-{port}", scope.balancer_name()), cluster.spec.tags.clone());
        let allowed = is_enforced.then(|| allowed.clone());
        tree.ensure(&listener::Spec { name, port, allowed, unknown_hosts, probe: probe(&wanted), tags }).await?;
    }
    // Last, since it keeps Octavia busy for a while. If Octavia is busy already, the next run does it.
    scope.mark(Some(&balancer).filter(|it| it.provisioning_status == "ACTIVE")).await?;
    let allowed_cidrs = allowed.iter().filter(|_| is_enforced).map(ToString::to_string).collect();
    cluster.status.api_server_load_balancer = Some(api::LoadBalancer { allowed_cidrs, ..status });
    Ok(ip.unwrap_or_else(|| internal_ip.to_string()))
}

/// For a fresh copy of one that has been made or chosen in this run.
fn as_ours(scope: &ClusterScope<'_>, balancer: Option<LoadBalancer>) -> Result<Owned<LoadBalancer>, Error> {
    let chosen = scope.resources.resolve(balancer, |_| Evidence::Recorded).choose(|_| false)?.chosen;
    chosen.ok_or_else(|| Error::waiting(format!("load balancer {:?}", scope.balancer_name())))
}

async fn network(
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
    wanted: &ApiServerLoadBalancer,
) -> Result<NetworkStatusWithSubnets, Error> {
    if wanted.network.is_none() {
        return Ok(cluster.status.network.clone().unwrap_or_default());
    }
    let before = cluster.status.api_server_load_balancer.as_ref().and_then(|it| it.load_balancer_network.as_ref());
    existing_network::resolve(scope.cloud(), FIELD, wanted.network.as_ref(), &wanted.subnets, before).await
}

async fn create(
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
    wanted: &ApiServerLoadBalancer,
    network: &NetworkStatusWithSubnets,
) -> Result<LoadBalancer, Error> {
    let spec = &cluster.spec;
    let address = match given(&spec.api_server_fixed_ip) {
        Some(text) => Some(
            text.parse().map_err(|_| Error::spec("spec.apiServerFixedIP", format!("{text:?} is not an IP address")))?,
        ),
        None if api_address::uses_floating_ip(spec) => None,
        None => api_address::host_address(spec).await?,
    };
    let holds = |subnet: &&api::Subnet| {
        address.zip(subnet.cidr.parse().ok()).is_some_and(|(it, range): (IpAddr, IpNet)| range.contains(&it))
    };
    // On a network of its own with no subnet named, Octavia picks one that has room.
    let first = network.subnets.first().filter(|_| wanted.network.is_none() || !wanted.subnets.is_empty());
    let wanted = load_balancer::Spec {
        name: scope.balancer_name(),
        description: scope.description(),
        network_id: network.network.id.clone(),
        subnet_id: network.subnets.iter().find(holds).or(first).map(|subnet| subnet.id.clone()),
        address,
        provider: provider(scope, wanted).await?,
        flavor_id: flavor_id(scope, wanted).await?,
        zone: given(&wanted.availability_zone).map(Into::into),
        tags: tags::merged(&[&spec.tags]),
    };
    let decision = load_balancer::create(&wanted, &scope.resources.owner);
    let balancer = decision.apply(&scope.resources).await?;
    decision.record(&balancer, scope.journal());
    Ok(balancer)
}

async fn provider(scope: &ClusterScope<'_>, wanted: &ApiServerLoadBalancer) -> Result<Option<String>, Error> {
    let Some(name) = given(&wanted.provider) else { return Ok(None) };
    let offered =
        scope.cloud().list::<Provider>(&[]).await?.into_iter().map(|provider| (provider.name.clone(), provider.name));
    choose("provider", name, offered.collect())
}

async fn flavor_id(scope: &ClusterScope<'_>, wanted: &ApiServerLoadBalancer) -> Result<Option<String>, Error> {
    let Some(name) = given(&wanted.flavor) else { return Ok(None) };
    let enabled = scope.cloud().list::<Flavor>(&[]).await?.into_iter().filter(|flavor| flavor.enabled);
    choose("flavor", name, enabled.map(|flavor| (flavor.name, flavor.id)).collect())
}

/// `offered` has IDs by name. Octavia's default would be a load balancer that was not asked for, and it cannot be changed.
fn choose(field: &str, name: &str, mut offered: BTreeMap<String, String>) -> Result<Option<String>, Error> {
    offered.remove(name).map(Some).ok_or_else(|| {
        let names: Vec<_> = offered.keys().collect();
        Error::spec(&format!("{FIELD}.{field}"), format!("Octavia offers no {name:?}, only {names:?}"))
    })
}

/// One in `ERROR` takes no change but its deletion. It is replaced only if it has no members:
/// its operating status does not show whether it still carries the API's traffic.
async fn usable(scope: &ClusterScope<'_>, balancer: Owned<LoadBalancer>) -> Result<Owned<LoadBalancer>, Error> {
    let (cloud, title) = (scope.cloud(), balancer.title());
    match &*balancer.provisioning_status {
        "ERROR" => {}
        "PENDING_CREATE" | "PENDING_DELETE" => {
            load_balancer::wait_until_active(cloud, balancer.id()).await?;
            return as_ours(scope, cloud.get(balancer.id()).await?);
        }
        _ => return Ok(balancer),
    }
    let pools: Vec<Pool> = cloud.list(&[("loadbalancer_id", balancer.id())]).await?;
    if pools.iter().any(|pool| !pool.members.is_empty()) {
        let advice = "have it failed over, or delete it and it is made again at the same address";
        return Err(Error::new(ErrorKind::Cloud, format!("{title} is in ERROR and may still be serving; {advice}")));
    }
    load_balancer::delete(cloud, &balancer, scope.journal()).await?;
    Err(Error::new(ErrorKind::Cloud, format!("{title} was in ERROR, and is being replaced")))
}

/// Puts the cluster's floating IP on the load balancer, if it is to have one.
async fn expose(
    scope: &ClusterScope<'_>,
    cluster: &mut Cluster,
    balancer: &LoadBalancer,
) -> Result<Option<String>, Error> {
    if !api_address::uses_floating_ip(&cluster.spec) {
        return Ok(None);
    }
    let (addresses, port_id) =
        (Addresses::of_api(scope, cluster).await?, balancer.vip_port_id.clone().unwrap_or_default());
    let before = cluster.status.api_server_load_balancer.as_ref().and_then(|known| addresses.with_address(&known.ip));
    let wanted = given(&cluster.spec.api_server_floating_ip).or(api_address::floating_ip_address(&cluster.spec));
    let mut known = addresses.on_port(&port_id).or(before);
    if known.is_none() && wanted.is_none() {
        // A name that leads elsewhere, such as to a proxy, leaves the choice to us.
        known = api_address::host_address(&cluster.spec)
            .await?
            .and_then(|address| addresses.with_address(&address.to_string()));
    }
    let address = addresses.ensure(cluster, known, wanted).await?;
    cluster.status.api_server_load_balancer.get_or_insert_default().ip = address.name().into();
    floating_ip::attach_to(scope.cloud(), &address, &port_id, scope.journal()).await?;
    Ok(Some(address.name().into()))
}

fn probe(wanted: &ApiServerLoadBalancer) -> Probe {
    let monitor = wanted.monitor.clone().unwrap_or_default();
    let or = |value: Option<i64>, default| value.filter(|value| *value != 0).unwrap_or(default);
    Probe {
        delay: or(monitor.delay, 10),
        timeout: or(monitor.timeout, 5),
        max_retries: or(monitor.max_retries, 5),
        max_retries_down: or(monitor.max_retries_down, 3),
    }
}
