//! The network, subnet and router that are made for a cluster.

use std::net::IpAddr;

use futures::future::OptionFuture;
use ipnet::IpNet;
use serde_json::json;
use tokio::join;

use super::existing_network::{given_router, primary_subnet, router_status, subnet_status};
use super::{Cluster, ClusterScope, NETWORK_READY, ROUTER_READY, note, report};
use crate::cluster_api::Error;
use crate::cluster_api::api::{self, NetworkStatus, NetworkStatusWithSubnets, SubnetSpec};
use crate::cluster_api::lookup::Lookup;
use crate::cluster_api::names::given;
use crate::engine::{Action, Change, Field};
use crate::openstack::neutron::{Network, Router, Subnet};
use crate::resources::router::ExternalAddress;
use crate::resources::subnet::Range;
use crate::resources::{CloudResource, Decision, Evidence, Owned, interface, network, router, subnet};

/// What is wanted, and what exists of it.
pub(super) struct Layout {
    subnet: DesiredSubnet,
    network: Option<Owned<Network>>,
    router: Option<Owned<Router>>,
}

pub(super) async fn find(scope: &ClusterScope<'_>, cluster: &Cluster, subnet: DesiredSubnet) -> Result<Layout, Error> {
    let (name, status) = (scope.network_name(), &cluster.status);
    let router = async {
        match cluster.spec.router.is_none() && cluster.spec.disable_external_network != Some(true) {
            true => scope.find(&name, status.router.as_ref().map(|known| &*known.id)).await,
            false => Ok(None),
        }
    };
    let (network, router) = join!(scope.find(&name, status.network.as_ref().map(|known| &*known.network.id)), router);
    Ok(Layout { subnet, network: network?, router: router? })
}

pub(super) async fn ensure(scope: &ClusterScope<'_>, cluster: &mut Cluster, layout: Layout) -> Result<(), Error> {
    let (seen, external) = (&*cluster, cluster.status.external_network.as_ref());
    let network = async {
        let network = ensure_network(scope, seen, layout.network).await?;
        let subnet = ensure_subnet(scope, seen, &layout.subnet, &network).await;
        Ok((network, subnet))
    };
    let router = OptionFuture::from(external.map(|external| ensure_router(scope, seen, &external.id, layout.router)));
    let (network, router) = join!(network, router);
    if let Some(Ok(router)) = &router {
        cluster.status.router = Some(router.clone());
    }
    let (network, subnet) = note(cluster, NETWORK_READY, "NetworkCreateFailed", network)?;
    let known = cluster.status.network.take().filter(|known| known.network.id == network.id());
    let subnets = match &subnet {
        Ok(subnet) => vec![subnet_status(subnet, &cluster.spec.tags)],
        Err(_) => known.map(|known| known.subnets).unwrap_or_default(),
    };
    cluster.status.network =
        Some(NetworkStatusWithSubnets { network: NetworkStatus::of(&network, &cluster.spec.tags), subnets });
    // Only checked: the status lists what we have made.
    let primary = cluster.spec.primary_subnet.as_ref().filter(|_| subnet.is_ok());
    let primary = primary_subnet(scope.cloud(), &NetworkStatus::of(&network, &[]), primary).await;
    let subnet = report(cluster, NETWORK_READY, "SubnetCreateFailed", primary.and(subnet))?;
    let Some(router) = router else { return Ok(()) };
    let attached = async { attach(scope, &router?.id, &subnet).await }.await;
    report(cluster, ROUTER_READY, "RouterCreateFailed", attached)
}

pub(super) struct DesiredSubnet {
    spec: subnet::Spec,
    range: Range,
    pools: Option<Field>,
}

/// `None` if the network is not managed.
pub(super) fn wanted_subnet(scope: &ClusterScope<'_>, subnets: &[SubnetSpec]) -> Result<Option<DesiredSubnet>, Error> {
    if subnets.is_empty() {
        return Ok(None);
    }
    let [wanted] = subnets else { return Err(Error::spec("spec.managedSubnets", "it takes one subnet")) };
    let bad = |field: &str, text: &str, kind| {
        Error::spec(&format!("spec.managedSubnets[0].{field}"), format!("{text:?} is not {kind}"))
    };
    let cidr: IpNet = wanted.cidr.trim().parse().map_err(|_| bad("cidr", &wanted.cidr, "a CIDR"))?;
    let servers = wanted.dns_nameservers.iter().map(|server| server.trim()).filter(|server| !server.is_empty());
    let dns_servers = servers.map(|server| server.parse().map_err(|_| bad("dnsNameservers", server, "an IP address")));
    let ip_version = if cidr.addr().is_ipv4() { 4 } else { 6 };
    Ok(Some(DesiredSubnet {
        spec: subnet::Spec {
            name: scope.network_name(),
            ip_version,
            slaac: false,
            dns_servers: Some(dns_servers.collect::<Result<_, _>>()?),
        },
        range: Range::Cidr(cidr.trunc()),
        pools: (!wanted.allocation_pools.is_empty())
            .then(|| Field::set("allocation_pools", json!(wanted.allocation_pools))),
    }))
}

async fn ensure_network(
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
    found: Option<Owned<Network>>,
) -> Result<Network, Error> {
    let (name, spec) = (scope.network_name(), &cluster.spec);
    let found = scope.adopt(found).await?;
    let mtu = spec.network_mtu.map(|mtu| Field::set("mtu", mtu));
    let security = (spec.disable_port_security == Some(true)).then(|| Field::set("port_security_enabled", false));
    let decision = found
        .map_or_else(|| network::decide(&name, &scope.resources.owner, None), Decision::Keep)
        .created_with(mtu.into_iter().chain(security).chain([scope.description_field()]));
    let network = decision.apply(&scope.resources).await?;
    scope.tag(&decision, &network, &spec.tags).await?;
    Ok(network)
}

/// Neutron refuses a second subnet with the same range, so there are no duplicates.
async fn ensure_subnet(
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
    wanted: &DesiredSubnet,
    network: &Network,
) -> Result<Subnet, Error> {
    let found: Vec<Subnet> = scope.cloud().list(&[("network_id", network.id())]).await?;
    // The network is ours, and nothing else in it can have this range.
    let found = found.into_iter().filter(|subnet| wanted.range.describes(subnet));
    let found = scope.resources.resolve(found, |_| Evidence::Recorded).choose(|_| false)?.chosen;
    scope.mark(found.as_ref()).await?;
    let decision = match &found {
        Some(subnet) => subnet::correct(&subnet::Spec { name: subnet.name().into(), ..wanted.spec.clone() }, subnet),
        None => subnet::create(&wanted.spec, &wanted.range, Some(network.id()), &scope.resources.owner)
            .created_with(wanted.pools.clone().into_iter().chain([scope.description_field()])),
    };
    let subnet = subnet::apply(&decision, &scope.resources, network.id()).await?;
    scope.tag(&decision, &subnet, &cluster.spec.tags).await?;
    Ok(subnet)
}

async fn ensure_router(
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
    external_id: &str,
    found: Option<Owned<Router>>,
) -> Result<api::Router, Error> {
    let (addresses, owner) = (external_addresses(scope, cluster, external_id).await?, &scope.resources.owner);
    let name = scope.network_name();
    let (found, tags): (Option<Router>, _) = match given_router(scope, cluster).await? {
        Some(given) => (Some(given), &[][..]),
        None => (scope.adopt(found).await?, &cluster.spec.tags[..]),
    };
    let decision = match found {
        // The spec cannot move a gateway, so one that has been moved by hand is meant to be there.
        Some(found) if addresses.is_empty() => Decision::Keep(found),
        Some(found) => router::decide_with_addresses(found.name(), external_id, &addresses, owner, Some(&found)),
        None => router::decide_with_addresses(&name, external_id, &addresses, owner, None)
            .created_with([scope.description_field()]),
    };
    let router = decision.apply(&scope.resources).await?;
    scope.tag(&decision, &router, tags).await?;
    Ok(router_status(&router, tags))
}

async fn attach(scope: &ClusterScope<'_>, router_id: &str, subnet: &Subnet) -> Result<(), Error> {
    let interfaces = interface::in_network(scope.cloud(), &subnet.network_id).await?;
    if interface::between(&interfaces, router_id, subnet.id()).is_none() {
        let id = interface::add(scope.cloud(), router_id, subnet).await?;
        scope.journal().record_applied([Change::new(Action::Create, interface::LABEL, subnet.name()).with_id(&id)]);
    }
    Ok(())
}

async fn external_addresses(
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
    external_id: &str,
) -> Result<Vec<ExternalAddress>, Error> {
    let mut addresses = Vec::new();
    for (index, wanted) in cluster.spec.external_router_ips.iter().enumerate() {
        let field = format!("spec.externalRouterIPs[{index}]");
        let address = given(&wanted.fixed_ip).map(str::parse::<IpAddr>).transpose();
        let address = address.map_err(|_| Error::spec(&format!("{field}.fixedIP"), "it is not an IP address"))?;
        let lookup = Lookup::new(format!("{field}.subnet"), &wanted.subnet).within("network_id", external_id);
        addresses.push(ExternalAddress { subnet_id: lookup.id::<Subnet>(scope.cloud()).await?, address });
    }
    Ok(addresses)
}
