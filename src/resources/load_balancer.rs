//! Octavia load balancers.

use std::net::IpAddr;

use super::wait::{COME_BACK_IN, Progress, note_once, poll};
use super::{CloudResource, Decision, Error, Owned, Owner};
use crate::engine::{Field, Journal};
use crate::openstack::octavia::LoadBalancer;
use crate::openstack::{Cloud, Kind, Service};

pub(super) const PENDING_DELETE: &str = "PENDING_DELETE";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Spec {
    pub name: String,
    pub description: String,
    pub network_id: String,
    pub subnet_id: Option<String>,
    pub address: Option<IpAddr>,
    pub provider: Option<String>,
    pub flavor_id: Option<String>,
    pub zone: Option<String>,
    pub tags: Vec<String>,
}

pub fn create(spec: &Spec, owner: &Owner) -> Decision<LoadBalancer> {
    let optional = [
        ("vip_subnet_id", spec.subnet_id.clone()),
        ("vip_address", spec.address.map(|address| address.to_string())),
        ("provider", spec.provider.clone()),
        ("flavor_id", spec.flavor_id.clone()),
        ("availability_zone", spec.zone.clone()),
    ];
    let fields = optional.into_iter().filter_map(|(name, value)| Some(Field::set(name, value?)));
    let fields = fields.chain([Field::set("vip_network_id", spec.network_id.as_str())]).chain(tags(&spec.tags));
    Decision::create(&spec.name, owner.describe(&spec.description), fields)
}

/// Octavia takes tags with a create. An old one knows no such field, so it is sent only when needed.
pub(super) fn tags(tags: &[String]) -> Option<Field> {
    (!tags.is_empty()).then(|| Field::set("tags", tags))
}

pub async fn wait_until_active(cloud: &Cloud, id: &str) -> Result<(), Error> {
    poll(|| async {
        let balancer: Option<LoadBalancer> = cloud.get(id).await?;
        match balancer.as_ref().map_or("gone", |balancer| &balancer.provisioning_status) {
            "ACTIVE" => Ok(Progress::Done),
            status if status.starts_with("PENDING_") => {
                Ok(Progress::Pending(format!("load balancer {id} to become ACTIVE; it is {status}")))
            }
            status => Err(Error::Broken(format!("load balancer {id} is {status}"))),
        }
    })
    .await
}

/// Makes one change to a load balancer's tree, which takes one at a time, from whoever comes first.
pub(super) async fn in_turn<T>(
    cloud: &Cloud,
    id: &str,
    change: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    wait_until_active(cloud, id).await?;
    match change.await {
        Err(error) if error.cloud_kind() == Some(Kind::Conflict) => {
            Err(Error::Waiting { reason: format!("a turn at load balancer {id} ({error})"), delay: COME_BACK_IN })
        }
        result => result,
    }
}

/// Empty on a cloud without Octavia.
pub async fn on_subnet(cloud: &Cloud, subnet_id: &str) -> Result<Vec<LoadBalancer>, Error> {
    if !cloud.offers(Service::Octavia) {
        return Ok(Vec::new());
    }
    let mut found: Vec<LoadBalancer> = cloud.list(&[("vip_subnet_id", subnet_id)]).await?;
    // What is listed gets deleted, so the server's filter is not taken on trust.
    found.retain(|balancer| balancer.vip_subnet_id.as_deref() == Some(subnet_id) && !is_deleted(balancer));
    Ok(found)
}

/// Deletes a load balancer in any state, with its children, and waits until it is gone.
pub async fn delete(cloud: &Cloud, balancer: &Owned<LoadBalancer>, journal: &Journal) -> Result<(), Error> {
    let id = balancer.id();
    let note = note_once(journal, (balancer.provisioning_status != PENDING_DELETE).then(|| balancer.deletion()));
    poll(|| async {
        let Some(balancer) = cloud.get::<LoadBalancer>(id).await?.filter(|balancer| !is_deleted(balancer)) else {
            note();
            return Ok(Progress::Done);
        };
        let status = &balancer.provisioning_status;
        if status == PENDING_DELETE {
            note();
        } else if !status.starts_with("PENDING_") {
            match cloud.delete_load_balancer(id).await {
                // It has become pending since we looked.
                Err(error) if error.kind() == Kind::Conflict => {}
                result => result.map(|()| note())?,
            }
        }
        Ok(Progress::Pending(format!("{} to go; it is {status}", balancer.title())))
    })
    .await
}

pub fn is_deleted(balancer: &LoadBalancer) -> bool {
    balancer.provisioning_status == "DELETED"
}
