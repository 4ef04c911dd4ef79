//! Duplicates: a create that the cloud carries out only after it has been repeated leaves two
//! resources with one name and one mark. What is in use decides which of them stays.

use super::blockers::{self, UsedByPorts};
use super::{Choice, CloudResource, Error, Resolution};
use crate::openstack::Cloud;

use crate::openstack::neutron::{Network, Router, SecurityGroup, Subnet};
use crate::openstack::octavia::LoadBalancer;

pub trait InUse: CloudResource {
    /// Whether anything has been built on it since its create.
    fn is_used(&self, cloud: &Cloud) -> impl Future<Output = Result<bool, Error>> + Send;
}

/// It sends no request unless there are duplicates.
pub async fn choose<T: InUse>(cloud: &Cloud, found: Resolution<T>) -> Result<Choice<T>, Error> {
    let proven: Vec<_> = found.owned().iter().filter(|one| one.is_marked() || !one.is_by_name()).collect();
    let mut used = Vec::new();
    if proven.len() > 1 {
        for one in proven {
            used.extend(one.is_used(cloud).await?.then(|| one.id().to_owned()));
        }
    }
    found.choose(|one| used.iter().any(|id| id == one.id()))
}

async fn has_ports(cloud: &Cloud, resource: &impl UsedByPorts) -> Result<bool, Error> {
    Ok(!blockers::ports_using(cloud, resource).await?.is_empty())
}

impl InUse for Router {
    async fn is_used(&self, cloud: &Cloud) -> Result<bool, Error> {
        Ok(!self.routes.is_empty() || has_ports(cloud, self).await?)
    }
}

impl InUse for Network {
    async fn is_used(&self, cloud: &Cloud) -> Result<bool, Error> {
        let subnets: Vec<Subnet> = cloud.list(&[("network_id", self.id())]).await?;
        Ok(!subnets.is_empty() || has_ports(cloud, self).await?)
    }
}

impl InUse for Subnet {
    async fn is_used(&self, cloud: &Cloud) -> Result<bool, Error> {
        has_ports(cloud, self).await
    }
}

impl InUse for SecurityGroup {
    /// Neutron gives a new group only egress rules, unless the operator has set others.
    async fn is_used(&self, cloud: &Cloud) -> Result<bool, Error> {
        Ok(self.rules.iter().any(|rule| rule.direction == "ingress") || has_ports(cloud, self).await?)
    }
}

impl InUse for LoadBalancer {
    /// One that is pending cannot be deleted yet.
    async fn is_used(&self, _: &Cloud) -> Result<bool, Error> {
        Ok(!self.listeners.is_empty() || self.provisioning_status.starts_with("PENDING_"))
    }
}
