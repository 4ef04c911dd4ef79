//! Floating IPs. They have no name, so each is found by its address or its description.

use serde_json::json;

use super::decision::{body, create_once};
use super::{CloudResource, Error};
use crate::engine::{Action, Change, Field, Journal};
use crate::openstack::neutron::{FloatingIp, Port};
use crate::openstack::{Cloud, Kind, Resource};

/// In the order of their IDs.
pub async fn in_project(cloud: &Cloud) -> Result<Vec<FloatingIp>, Error> {
    let mut found: Vec<FloatingIp> = cloud.list(&[("project_id", cloud.project_id())]).await?;
    found.sort_by(|a, b| a.id().cmp(b.id()));
    Ok(found)
}

/// Those with exactly this description, which holds the owner's mark.
pub async fn described(cloud: &Cloud, description: &str) -> Result<Vec<FloatingIp>, Error> {
    let mut found: Vec<FloatingIp> =
        cloud.list(&[("description", description), ("project_id", cloud.project_id())]).await?;
    found.retain(|address| address.header.description == description);
    Ok(found)
}

pub async fn with_address(cloud: &Cloud, address: &str) -> Result<Option<FloatingIp>, Error> {
    // Neutron refuses a filter that is no address, or ignores an empty one.
    if address.parse::<std::net::IpAddr>().is_err() {
        return Ok(None);
    }
    let found: Vec<FloatingIp> = cloud.list(&[("floating_ip_address", address)]).await?;
    Ok(found.into_iter().find(|one| one.floating_ip_address == address))
}

/// Stock policy lets only an administrator choose the `address`.
pub fn creation(network_id: &str, description: &str, address: Option<&str>) -> Change {
    Change::new(Action::Create, FloatingIp::LABEL, address.unwrap_or_default())
        .with_fields([Field::set("floating_network_id", network_id), Field::set("description", description)])
        .with_fields(address.map(|address| Field::set("floating_ip_address", address)))
}

/// `is_new` tells it from others with the same description.
pub async fn create(
    cloud: &Cloud,
    creation: &Change,
    is_new: impl Fn(&FloatingIp) -> bool,
    journal: &Journal,
) -> Result<FloatingIp, Error> {
    let body = body(creation, &[]);
    let description = body["description"].as_str().unwrap_or_default();
    let find = || async { Ok(described(cloud, description).await?.into_iter().find(&is_new)) };
    let made: FloatingIp = create_once(cloud, || cloud.create(&body), find).await?;
    journal.record_applied([Change { name: made.name().into(), ..creation.clone().with_id(made.id()) }]);
    Ok(made)
}

/// Neutron would take it from another port without a word. Here that is an error.
pub async fn attach_to(cloud: &Cloud, address: &FloatingIp, port_id: &str, journal: &Journal) -> Result<(), Error> {
    match address.port_id.as_deref() {
        Some(holder) if holder == port_id => Ok(()),
        Some(holder) => Err(Error::Blocked { what: address.title(), blockers: vec![format!("port {holder}")] }),
        None => {
            cloud.update::<FloatingIp>(address.id(), &json!({"port_id": port_id})).await?;
            journal.record_applied([attachment(address, port_id)]);
            Ok(())
        }
    }
}

fn attachment(address: &FloatingIp, port_id: &str) -> Change {
    Change::new(Action::Update, FloatingIp::LABEL, address.name())
        .with_id(address.id())
        .with_fields([Field::set("port_id", port_id)])
}

/// Attaches it to the first of the ports that a router joins to its network.
///
/// Neutron is asked port by port, since the router of a shared network is hidden from its users.
pub async fn attach(cloud: &Cloud, address: &FloatingIp, ports: &[Port]) -> Result<Change, Error> {
    let mut refusal = None;
    for port in ports {
        for fixed in port.fixed_ips.iter().filter(|fixed| fixed.ip_address.is_ipv4()) {
            let fields = json!({"port_id": port.id(), "fixed_ip_address": fixed.ip_address});
            match cloud.update::<FloatingIp>(address.id(), &fields).await {
                Ok(_) => return Ok(attachment(address, port.id())),
                Err(error) if matches!(error.kind(), Kind::NotFound | Kind::Invalid) => refusal = Some(error),
                Err(error) => return Err(error.into()),
            }
        }
    }
    let cause = refusal.map_or_else(|| "no port has an IPv4 address".into(), |error| error.to_string());
    Err(Error::Broken(format!("floating IP {} cannot be attached: {cause}", address.name())))
}
