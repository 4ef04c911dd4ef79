//! Deleting a cluster, in order. It needs no status, and looks up nothing that the spec names.

use super::addresses::Addresses;
use super::{Cluster, Site, balancer, bastion, endpoint, security_groups};
use crate::cluster_api::Error;
use crate::cluster_api::api::core::Machine;
use crate::cluster_api::names::{CLUSTER_LABEL, given};
use crate::flow::{Action, Change};
use crate::openstack::Service;
use crate::openstack::neutron::{FloatingIp, Network, Port, Router, Subnet};
use crate::openstack::octavia::LoadBalancer;
use crate::operator::objects::Object;
use crate::resources::{self, Claim, Named, blockers, deletion, interface, load_balancer, router};

pub(super) async fn run(site: &Site<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    let machines: Vec<Machine> = site.cx.objects.list(&site.namespace).await?;
    let its = machines.iter().filter(|machine| machine.label(CLUSTER_LABEL) == Some(&site.name));
    let names: Vec<_> = its.map(|machine| machine.own_name().to_owned()).collect();
    if !names.is_empty() {
        return Err(Error::pending(format!("the Machines {} to go", blockers::summarise(&names))));
    }
    bastion::remove(site, cluster).await?;
    remove_endpoint(site, cluster).await?;
    if !cluster.spec.managed_subnets.is_empty() {
        remove_network(site, cluster).await?;
    }
    for role in security_groups::ROLES {
        security_groups::remove(site, cluster, role).await?;
    }
    Ok(())
}

/// The floating IP goes first: once the load balancer is gone, nothing may show that one of upstream's was the cluster's.
async fn remove_endpoint(site: &Site<'_>, cluster: &Cluster) -> Result<(), Error> {
    let may_have_one = balancer::wanted(&cluster.spec).is_some() && site.cloud().offers(Service::Octavia);
    let (name, recorded) = (site.balancer_name(), cluster.status.api_server_load_balancer.as_ref().map(|it| &*it.id));
    let balancers: Vec<LoadBalancer> = if may_have_one { site.all_its(&name, recorded).await? } else { Vec::new() };
    let known = [endpoint::host(&cluster.spec), cluster.status.api_server_load_balancer.as_ref().map(|it| &*it.ip)];
    let is_its = |address: &FloatingIp| {
        let is_on_balancer = address.port_id.is_some() && balancers.iter().any(|it| it.vip_port_id == address.port_id);
        is_on_balancer || known.contains(&Some(address.name()))
    };
    Addresses::of_api(site).await?.release(given(&cluster.spec.api_server_floating_ip), is_its).await?;
    for balancer in &balancers {
        load_balancer::delete(site.cloud(), balancer.id()).await?;
        site.journal().record_applied([deletion(balancer)]);
    }
    Ok(())
}

async fn remove_network(site: &Site<'_>, cluster: &Cluster) -> Result<(), Error> {
    let (name, status) = (site.network_name(), &cluster.status);
    let networks: Vec<Network> = site.all_its(&name, status.network.as_ref().map(|it| &*it.network.id)).await?;
    for network in &networks {
        clear(site, cluster, network).await?;
    }
    // The status also records a router that the user gave, and that may have any name.
    let is_given = cluster.spec.router.is_some();
    let recorded = status.router.as_ref().map(|router| &*router.id).filter(|_| !is_given);
    for router in site.all_its::<Router>(&name, recorded).await? {
        if !is_given || site.scope.is_ours(&router) {
            blockers::delete(site.cloud(), &router).await?;
            site.journal().record_applied([deletion(&router)]);
        }
    }
    for network in &networks {
        blockers::delete(site.cloud(), network).await?;
        site.journal().record_applied([deletion(network)]);
    }
    Ok(())
}

/// Takes the network off its routers, unless someone still uses it, who would lose the way out.
async fn clear(site: &Site<'_>, cluster: &Cluster, network: &Network) -> Result<(), Error> {
    let cloud = site.cloud();
    let interfaces = interface::in_network(cloud, network.id()).await?;
    let mut guests = Vec::new();
    for port in blockers::ports_using(cloud, network).await? {
        if is_upstreams_leftover(site, cluster, &port) {
            cloud.delete::<Port>(port.id()).await?;
            site.journal().record_applied([deletion(&port)]);
        } else if interfaces.iter().all(|interface| interface.id() != port.id()) {
            guests.push(blockers::describe_port(&port));
        }
    }
    if !guests.is_empty() {
        return Err(resources::Error::Blocked { what: network.title(), blockers: guests }.into());
    }
    for subnet in cloud.list::<Subnet>(&[("network_id", network.id())]).await? {
        for port in interfaces.iter().filter(|port| port.is_on(subnet.id())) {
            detach(site, &port.device_id, &subnet).await?;
        }
    }
    Ok(())
}

async fn detach(site: &Site<'_>, router_id: &str, subnet: &Subnet) -> Result<(), Error> {
    let Some(found) = site.cloud().get::<Router>(router_id).await? else { return Ok(()) };
    let routes: Vec<_> = router::routes_into(&found, subnet).cloned().collect();
    if !routes.is_empty() {
        site.cloud().remove_routes(router_id, &routes).await?;
    }
    interface::remove(site.cloud(), router_id, subnet).await?;
    site.journal().record_applied([Change::new(Action::Delete, interface::LABEL, subnet.name())]);
    Ok(())
}

/// Upstream leaks ports of machines, whose names start with their cluster's.
fn is_upstreams_leftover(site: &Site<'_>, cluster: &Cluster, port: &Port) -> bool {
    let prefixes = [cluster.own_name().to_owned(), format!("{}-{}", site.namespace, cluster.own_name())];
    let is_named_so = prefixes.iter().any(|prefix| port.name().starts_with(prefix));
    is_named_so && port.device_id.is_empty() && site.scope.claim(port) == Claim::Unmarked
}
