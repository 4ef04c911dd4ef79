//! Naming what keeps a resource from being deleted.

use super::{CloudResource, Error, Owned};
use crate::openstack::neutron::{FloatingIp, Network, Port, Router, SecurityGroup, Subnet};
use crate::openstack::{self, Cloud, Kind};

pub const INTERFACE_OWNERS: [&str; 3] =
    ["network:router_interface", "network:router_interface_distributed", "network:ha_router_replicated_interface"];

/// Ports that Neutron removes by itself, with their network, subnet or router.
const AUTOMATIC: [&str; 5] = [
    "network:dhcp",
    "network:distributed",
    "network:router_gateway",
    "network:router_centralized_snat",
    "network:router_ha_interface",
];

/// A resource that ports can keep in use.
pub trait UsedByPorts: CloudResource {
    /// A filter that lists those ports, and maybe more.
    fn filter(&self) -> (&str, &str);

    fn is_used_by(&self, _port: &Port) -> bool {
        true
    }
}

impl UsedByPorts for Network {
    fn filter(&self) -> (&str, &str) {
        ("network_id", self.id())
    }
}

impl UsedByPorts for Subnet {
    fn filter(&self) -> (&str, &str) {
        ("network_id", &self.network_id)
    }

    fn is_used_by(&self, port: &Port) -> bool {
        port.is_on(self.id())
    }
}

impl UsedByPorts for Router {
    fn filter(&self) -> (&str, &str) {
        ("device_id", self.id())
    }
}

impl UsedByPorts for SecurityGroup {
    fn filter(&self) -> (&str, &str) {
        ("security_groups", self.id())
    }

    fn is_used_by(&self, port: &Port) -> bool {
        port.security_groups.iter().any(|id| id == self.id())
    }
}

pub async fn ports_using(cloud: &Cloud, resource: &impl UsedByPorts) -> Result<Vec<Port>, openstack::Error> {
    let mut ports: Vec<Port> = cloud.list(&[resource.filter()]).await?;
    ports.retain(|port| resource.is_used_by(port) && !AUTOMATIC.contains(&&*port.device_owner));
    ports.sort_by(|a, b| a.header.id.cmp(&b.header.id));
    Ok(ports)
}

/// The floating IPs that reach a subnet through a router.
pub async fn floating_ips_using(
    cloud: &Cloud,
    router_id: &str,
    subnet: &Subnet,
) -> Result<Vec<FloatingIp>, openstack::Error> {
    let on_router = [("router_id", router_id)];
    let (mut addresses, ports) = tokio::try_join!(cloud.list::<FloatingIp>(&on_router), ports_using(cloud, subnet))?;
    addresses.retain(|address| ports.iter().any(|port| address.port_id.as_ref() == Some(&port.header.id)));
    Ok(addresses)
}

pub fn describe_port(port: &Port) -> String {
    let (id, device) = (&port.header.id, &port.device_id);
    match port.device_owner.as_str() {
        owner if owner.starts_with("compute:") => format!("server {device} (port {id})"),
        owner if INTERFACE_OWNERS.contains(&owner) => format!("router {device} (port {id})"),
        "Octavia" => format!("load balancer {} (port {id})", device.trim_start_matches("lb-")),
        "" => format!("port {:?} ({id})", port.header.name),
        owner => format!("port {id} of {owner} {device}"),
    }
}

pub fn describe_floating_ip(address: &FloatingIp) -> String {
    format!("floating IP {} ({})", address.floating_ip_address, address.header.id)
}

/// Deletes a resource, or names the ports in its way.
pub async fn delete<T: UsedByPorts>(cloud: &Cloud, resource: &Owned<T>) -> Result<(), Error> {
    let search = async || Ok(ports_using(cloud, &**resource).await?.iter().map(describe_port).collect::<Vec<_>>());
    // No cloud is there to refuse it.
    if cloud.is_dry_run()
        && let blockers = search().await?
        && !blockers.is_empty()
    {
        return Err(Error::Blocked { what: resource.title(), blockers });
    }
    explained(cloud.delete::<T>(resource.id()).await, resource.title(), search()).await
}

/// Replaces a conflict with what `search` finds. Where it finds nothing, such as
/// another project's ports, the cloud's own words are the best that we have.
pub(super) async fn explained(
    result: Result<(), openstack::Error>,
    what: String,
    search: impl Future<Output = Result<Vec<String>, openstack::Error>>,
) -> Result<(), Error> {
    if result.as_ref().is_err_and(|error| error.kind() == Kind::Conflict)
        && let Ok(blockers) = search.await
        && !blockers.is_empty()
    {
        return Err(Error::Blocked { what, blockers });
    }
    Ok(result?)
}
