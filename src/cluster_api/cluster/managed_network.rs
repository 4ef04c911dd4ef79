//! The network, subnet and router that are made for a cluster.

use std::net::IpAddr;

use futures::future::OptionFuture;
use ipnet::IpNet;
use serde_json::json;
use tokio::join;

use super::existing_network::{given_router, router_status, subnet_status};
use super::{Cluster, NETWORK_READY, ROUTER_READY, Site, note, report};
use crate::cluster_api::Error;
use crate::cluster_api::api::{self, NetworkStatus, NetworkStatusWithSubnets, SubnetSpec};
use crate::cluster_api::lookup::Lookup;
use crate::cluster_api::names::given;
use crate::flow::{Action, Change, Field};
use crate::openstack::neutron::{Network, Router, Subnet};
use crate::resources::router::ExternalAddress;
use crate::resources::subnet::Range;
use crate::resources::{Decision, Evidence, Named, Owned, interface, network, router, subnet};

/// What is wanted, and what exists of it.
pub(super) struct Layout {
    subnet: WantedSubnet,
    network: Option<Owned<Network>>,
    router: Option<Owned<Router>>,
}

pub(super) async fn find(site: &Site<'_>, cluster: &Cluster, subnet: WantedSubnet) -> Result<Layout, Error> {
    let (name, status) = (site.network_name(), &cluster.status);
    let router = async {
        match cluster.spec.router.is_none() && cluster.spec.disable_external_network != Some(true) {
            true => site.find(&name, status.router.as_ref().map(|known| &*known.id)).await,
            false => Ok(None),
        }
    };
    let (network, router) = join!(site.find(&name, status.network.as_ref().map(|known| &*known.network.id)), router);
    Ok(Layout { subnet, network: network?, router: router? })
}

pub(super) async fn ensure(site: &Site<'_>, cluster: &mut Cluster, layout: Layout) -> Result<(), Error> {
    let (seen, external) = (&*cluster, cluster.status.external_network.as_ref());
    let network = async {
        let network = ensure_network(site, seen, layout.network).await?;
        let subnet = ensure_subnet(site, seen, &layout.subnet, &network).await;
        Ok((network, subnet))
    };
    let router = OptionFuture::from(external.map(|external| ensure_router(site, seen, &external.id, layout.router)));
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
    let subnet = report(cluster, NETWORK_READY, "SubnetCreateFailed", subnet)?;
    let Some(router) = router else { return Ok(()) };
    let attached = async { attach(site, &router?.id, &subnet).await }.await;
    report(cluster, ROUTER_READY, "RouterCreateFailed", attached)
}

pub(super) struct WantedSubnet {
    spec: subnet::Spec,
    range: Range,
    pools: Option<Field>,
}

/// `None` if the network is not managed.
pub(super) fn wanted_subnet(site: &Site<'_>, subnets: &[SubnetSpec]) -> Result<Option<WantedSubnet>, Error> {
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
    Ok(Some(WantedSubnet {
        spec: subnet::Spec {
            name: site.network_name(),
            ip_version,
            slaac: false,
            dns_servers: Some(dns_servers.collect::<Result<_, _>>()?),
        },
        range: Range::Cidr(cidr.trunc()),
        pools: (!wanted.allocation_pools.is_empty())
            .then(|| Field::set("allocation_pools", json!(wanted.allocation_pools))),
    }))
}

async fn ensure_network(site: &Site<'_>, cluster: &Cluster, found: Option<Owned<Network>>) -> Result<Network, Error> {
    let (name, spec) = (site.network_name(), &cluster.spec);
    let found = site.adopt(found).await?;
    let mtu = spec.network_mtu.map(|mtu| Field::set("mtu", mtu));
    let security = (spec.disable_port_security == Some(true)).then(|| Field::set("port_security_enabled", false));
    let decision = found
        .map_or_else(|| network::decide(&name, &site.scope.owner, None), Decision::Keep)
        .created_with(mtu.into_iter().chain(security).chain([site.description_field()]));
    let network = decision.apply(&site.scope).await?;
    site.tag(&decision, &network, &spec.tags).await?;
    Ok(network)
}

/// Neutron refuses a second subnet with the same range, so there are no duplicates.
async fn ensure_subnet(
    site: &Site<'_>,
    cluster: &Cluster,
    wanted: &WantedSubnet,
    network: &Network,
) -> Result<Subnet, Error> {
    let found: Vec<Subnet> = site.cloud().list(&[("network_id", network.id())]).await?;
    // The network is ours, and nothing else in it can have this range.
    let found = found.into_iter().filter(|subnet| wanted.range.describes(subnet));
    let found = site.scope.resolve(found, |_| Evidence::Recorded).choose(|_| false)?.chosen;
    site.mark(found.as_ref()).await?;
    let decision = match &found {
        Some(subnet) => subnet::correct(&subnet::Spec { name: subnet.name().into(), ..wanted.spec.clone() }, subnet),
        None => subnet::create(&wanted.spec, &wanted.range, Some(network.id()), &site.scope.owner)
            .created_with(wanted.pools.clone().into_iter().chain([site.description_field()])),
    };
    let subnet = subnet::apply(&decision, &site.scope, network.id()).await?;
    site.tag(&decision, &subnet, &cluster.spec.tags).await?;
    Ok(subnet)
}

async fn ensure_router(
    site: &Site<'_>,
    cluster: &Cluster,
    external_id: &str,
    found: Option<Owned<Router>>,
) -> Result<api::Router, Error> {
    let (addresses, owner) = (external_addresses(site, cluster, external_id).await?, &site.scope.owner);
    let name = site.network_name();
    let (found, tags): (Option<Router>, _) = match given_router(site, cluster).await? {
        Some(given) => (Some(given), &[][..]),
        None => (site.adopt(found).await?, &cluster.spec.tags[..]),
    };
    let decision = match found {
        // The spec cannot move a gateway, so one that has been moved by hand is meant to be there.
        Some(found) if addresses.is_empty() => Decision::Keep(found),
        Some(found) => router::decide_with_addresses(found.name(), external_id, &addresses, owner, Some(&found)),
        None => router::decide_with_addresses(&name, external_id, &addresses, owner, None)
            .created_with([site.description_field()]),
    };
    let router = decision.apply(&site.scope).await?;
    site.tag(&decision, &router, tags).await?;
    Ok(router_status(&router, tags))
}

async fn attach(site: &Site<'_>, router_id: &str, subnet: &Subnet) -> Result<(), Error> {
    let interfaces = interface::in_network(site.cloud(), &subnet.network_id).await?;
    if interface::between(&interfaces, router_id, subnet.id()).is_none() {
        let id = interface::add(site.cloud(), router_id, subnet).await?;
        site.journal().record_applied([Change::new(Action::Create, interface::LABEL, subnet.name()).with_id(&id)]);
    }
    Ok(())
}

async fn external_addresses(
    site: &Site<'_>,
    cluster: &Cluster,
    external_id: &str,
) -> Result<Vec<ExternalAddress>, Error> {
    let mut addresses = Vec::new();
    for (index, wanted) in cluster.spec.external_router_ips.iter().enumerate() {
        let field = format!("spec.externalRouterIPs[{index}]");
        let address = given(&wanted.fixed_ip).map(str::parse::<IpAddr>).transpose();
        let address = address.map_err(|_| Error::spec(&format!("{field}.fixedIP"), "it is not an IP address"))?;
        let lookup = Lookup::new(format!("{field}.subnet"), &wanted.subnet).within("network_id", external_id);
        addresses.push(ExternalAddress { subnet_id: lookup.id::<Subnet>(site.cloud()).await?, address });
    }
    Ok(addresses)
}
