//! Router interfaces: the ports that join a subnet to a router.

use super::decision::create_once;
use super::wait::{Progress, poll};
use super::{CloudResource, Error, blockers};
use crate::openstack::Cloud;
use crate::openstack::neutron::{Port, Subnet};

pub const LABEL: &str = "router interface";

/// The interfaces of all routers in a network. Asking by network keeps the reply
/// small when hundreds of clusters share a router.
pub async fn in_network(cloud: &Cloud, network_id: &str) -> Result<Vec<Port>, Error> {
    let mut filters = vec![("network_id", network_id)];
    filters.extend(blockers::INTERFACE_OWNERS.map(|owner| ("device_owner", owner)));
    Ok(cloud.list(&filters).await?)
}

pub fn between<'a>(ports: &'a [Port], router_id: &str, subnet_id: &str) -> Option<&'a Port> {
    ports.iter().find(|port| port.device_id == router_id && port.is_on(subnet_id))
}

/// Returns the port's ID.
pub async fn add(cloud: &Cloud, router_id: &str, subnet: &Subnet) -> Result<String, Error> {
    let find = || async {
        let ports = in_network(cloud, &subnet.network_id).await?;
        Ok(between(&ports, router_id, subnet.id()).map(|port| port.header.id.clone()))
    };
    create_once(cloud, || cloud.add_router_interface(router_id, subnet.id()), find).await
}

pub fn is_active(port: &Port) -> bool {
    port.status == "ACTIVE"
}

pub async fn wait_until_active(cloud: &Cloud, port_id: &str) -> Result<(), Error> {
    poll(|| async {
        let port: Option<Port> = cloud.get(port_id).await?;
        match port.as_ref().map_or("gone", |port| &port.status) {
            "ACTIVE" => Ok(Progress::Done),
            status @ ("BUILD" | "DOWN" | "PENDING_CREATE" | "PENDING_UPDATE") => {
                Ok(Progress::Pending(format!("router port {port_id} to become ACTIVE; it is {status}")))
            }
            status => Err(Error::Broken(format!("router port {port_id} is {status}"))),
        }
    })
    .await
}

/// Removes the interface, or names the floating IPs that need it.
pub async fn remove(cloud: &Cloud, router_id: &str, subnet: &Subnet) -> Result<(), Error> {
    let search = async {
        let addresses = blockers::floating_ips_using(cloud, router_id, subnet).await?;
        Ok(addresses.iter().map(blockers::describe_floating_ip).collect())
    };
    blockers::explained(cloud.remove_router_interface(router_id, subnet.id()).await, title(subnet), search).await
}

pub fn title(subnet: &Subnet) -> String {
    format!("the {LABEL} of {}", subnet.title())
}
