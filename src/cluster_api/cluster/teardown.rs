//! Deleting a cluster, in order. It needs no status, and nothing that the spec names has to exist.

use futures::future::join_all;

use super::addresses::Addresses;
use super::{Cluster, ClusterScope, api_address, balancer, bastion, existing_network, security_groups};
use crate::cluster_api::api::core::Machine;
use crate::cluster_api::names::{self, CLUSTER_LABEL};
use crate::cluster_api::{Error, ErrorKind};
use crate::engine::{Action, Change};
use crate::openstack::neutron::{FloatingIp, Network, Port, Router, Subnet};
use crate::openstack::octavia::LoadBalancer;
use crate::openstack::{Kind, Service};
use crate::operator::objects::Object;
use crate::resources::blockers::UsedByPorts;
use crate::resources::{self, CloudResource, Evidence, Owned, Write, blockers, interface, load_balancer, router};

pub(super) async fn run(scope: &ClusterScope<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    let machines: Vec<Machine> = scope.cx.objects.list(&scope.namespace).await?;
    let its = machines.iter().filter(|machine| machine.label(CLUSTER_LABEL) == Some(&scope.name));
    let names: Vec<_> = its.map(|machine| machine.own_name().to_owned()).collect();
    if !names.is_empty() {
        return Err(Error::pending(format!("the Machines {} to go", crate::engine::text::summarise(&names))));
    }
    bastion::remove(scope, cluster).await?;
    remove_endpoint(scope, cluster).await?;
    let (networks, routers) = clear_networks(scope, cluster).await?;
    let (routers, networks, groups) = tokio::join!(
        delete_all(scope, &routers),
        delete_all(scope, &networks),
        join_all(security_groups::ROLES.map(|role| security_groups::remove(scope, cluster, role))),
    );
    Ok([routers, networks].into_iter().chain(groups).collect::<Result<(), _>>()?)
}

pub(super) async fn balancers(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<Vec<Owned<LoadBalancer>>, Error> {
    if balancer::wanted(&cluster.spec).is_none() || !scope.cloud().offers(Service::Octavia) {
        return Ok(Vec::new());
    }
    let recorded = balancer::recorded(Some(&cluster.status));
    match scope.all_its(&scope.balancer_name(), recorded).await {
        // A user with no role in Octavia has made none.
        Err(error) if error.cloud_kind() == Some(Kind::Forbidden) && recorded.is_none() => Ok(Vec::new()),
        found => Ok(found?),
    }
}

pub(super) async fn networks(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<Vec<Owned<Network>>, Error> {
    if cluster.spec.managed_subnets.is_empty() {
        return Ok(Vec::new());
    }
    Ok(scope.all_its(&scope.network_name(), cluster.status.network.as_ref().map(|it| &*it.network.id)).await?)
}

/// The floating IP goes first: once the load balancer is gone, nothing may show that one of upstream's was the cluster's.
async fn remove_endpoint(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<(), Error> {
    let balancers = balancers(scope, cluster).await?;
    let known = [api_address::host(&cluster.spec), cluster.status.api_server_load_balancer.as_ref().map(|it| &*it.ip)];
    let is_its = |address: &FloatingIp| {
        let is_on_balancer = address.port_id.is_some() && balancers.iter().any(|it| it.vip_port_id == address.port_id);
        is_on_balancer || known.contains(&Some(address.name()))
    };
    Addresses::of_api(scope, cluster).await?.release(is_its).await?;
    for balancer in &balancers {
        load_balancer::delete(scope.cloud(), balancer, scope.journal()).await?;
    }
    Ok(())
}

/// Returns the networks and the routers that are to be deleted, no longer attached to each other.
async fn clear_networks(
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
) -> Result<(Vec<Owned<Network>>, Vec<Owned<Router>>), Error> {
    if cluster.spec.managed_subnets.is_empty() {
        return Ok(Default::default());
    }
    let (networks, (routers, given)) = tokio::try_join!(networks(scope, cluster), routers(scope, cluster))?;
    let its_routers: Vec<_> = routers.iter().map(|router| router.id()).chain(given.as_deref()).collect();
    for network in &networks {
        clear(scope, cluster, network, &its_routers).await?;
    }
    Ok((networks, routers))
}

async fn delete_all<T: UsedByPorts>(scope: &ClusterScope<'_>, all: &[Owned<T>]) -> Result<(), resources::Error> {
    for one in all {
        blockers::delete(scope.cloud(), one).await?;
        scope.journal().record_applied([one.deletion()]);
    }
    Ok(())
}

/// The cluster's own, and the ID of the one that the user gave, which may have any name.
async fn routers(scope: &ClusterScope<'_>, cluster: &Cluster) -> Result<(Vec<Owned<Router>>, Option<String>), Error> {
    let (name, recorded) = (scope.network_name(), cluster.status.router.as_ref().map(|router| &*router.id));
    if cluster.spec.router.is_none() {
        return Ok((scope.all_its(&name, recorded).await?, None));
    }
    let given = match recorded {
        Some(id) => Some(id.to_owned()),
        None => match existing_network::given_router(scope, cluster).await {
            Err(error) if error.kind() == ErrorKind::Spec => None,
            found => found?.map(|router| router.header.id),
        },
    };
    let evidence = |router: &Router| Evidence::Given.when(given.as_deref() == Some(router.id()));
    Ok((scope.for_deletion(scope.resources.resolve(scope.resources.named(&[&name]).await?, evidence))?, given))
}

/// Takes the network off the cluster's router, unless someone still uses it, who would lose the way out.
async fn clear(
    scope: &ClusterScope<'_>,
    cluster: &Cluster,
    network: &Owned<Network>,
    routers: &[&str],
) -> Result<(), Error> {
    let cloud = scope.cloud();
    let (interfaces, mut others): (Vec<_>, Vec<_>) = blockers::ports_using(cloud, &**network)
        .await?
        .into_iter()
        .partition(|port| routers.contains(&&*port.device_id));
    let evidence = |port: &Port| Evidence::Attached.when(is_upstreams_leftover(scope, cluster, port));
    for leftover in scope.resources.resolve(others.clone(), evidence).owned() {
        scope.write(Write::deletion(leftover)).await?;
        others.retain(|port| port.id() != leftover.id());
    }
    // Neutron would delete others' subnets along with the network.
    let subnets: Vec<Subnet> = cloud.list(&[("network_id", network.id())]).await?;
    let is_managed = |subnet: &Subnet| {
        let mut recorded = cluster.status.network.iter().flat_map(|network| &network.subnets);
        subnet.name() == scope.network_name() || recorded.any(|known| known.id == subnet.id())
    };
    let its =
        scope.resources.resolve(subnets.clone(), |subnet| Evidence::Attached.when(is_managed(subnet))).into_owned();
    let foreign_subnets =
        subnets.iter().filter(|subnet| its.iter().all(|own| own.id() != subnet.id())).map(CloudResource::title);
    let blockers: Vec<_> = others.iter().map(blockers::describe_port).chain(foreign_subnets).collect();
    if !blockers.is_empty() {
        return Err(resources::Error::Blocked { what: network.title(), blockers }.into());
    }
    for subnet in &its {
        for port in interfaces.iter().filter(|port| port.is_on(subnet.id())) {
            detach(scope, &port.device_id, subnet).await?;
        }
    }
    Ok(())
}

async fn detach(scope: &ClusterScope<'_>, router_id: &str, subnet: &Subnet) -> Result<(), Error> {
    let Some(found) = scope.cloud().get::<Router>(router_id).await? else { return Ok(()) };
    let routes: Vec<_> = router::routes_into(&found, subnet).cloned().collect();
    if !routes.is_empty() {
        scope.cloud().remove_routes(router_id, &routes).await?;
    }
    interface::remove(scope.cloud(), router_id, subnet).await?;
    scope.journal().record_applied([Change::new(Action::Delete, interface::LABEL, subnet.name())]);
    Ok(())
}

/// Upstream leaks ports of machines, whose names start with their cluster's, and whose descriptions name it.
fn is_upstreams_leftover(scope: &ClusterScope<'_>, cluster: &Cluster, port: &Port) -> bool {
    let prefixes = [cluster.own_name().to_owned(), format!("{}-{}", scope.namespace, cluster.own_name())];
    let is_named_so = prefixes.iter().any(|prefix| port.name().starts_with(prefix));
    let is_described_so = [scope.description(), names::description(&scope.name)].contains(&port.header.description);
    is_named_so && is_described_so && port.device_id.is_empty()
}
