//! What would block a deletion, found before it is tried.

use super::DeletionTargets;
use crate::engine::Plan;
use crate::gardener::error::Error;
use crate::openstack::Cloud;
use crate::openstack::neutron::{Port, Subnet};
use crate::resources::blockers::{self, UsedByPorts};
use crate::resources::{self, CloudResource, Owned, interface};

impl DeletionTargets {
    pub async fn plan(&self, cloud: &Cloud) -> Result<Plan, Error> {
        let mut blockers = Vec::new();
        for attachment in &self.attachments {
            let mut addresses = blockers::floating_ips_using(cloud, attachment.router.id(), &attachment.subnet).await?;
            addresses.retain(|address| !address.port_id.as_ref().is_some_and(|port| self.removes_port(port)));
            let addresses = addresses.iter().map(blockers::describe_floating_ip).collect();
            blockers.extend(describe((interface::title(&attachment.subnet), addresses)));
        }
        blockers.extend(self.obstacles(cloud).await?);
        Ok(Plan { changes: self.changes(), blockers, ..Plan::default() })
    }

    /// What is in the way once the router interfaces are gone.
    pub async fn obstacles(&self, cloud: &Cloud) -> Result<Vec<String>, Error> {
        let mut blocked: Vec<_> =
            self.networks.iter().map(|network| (network.title(), self.foreign_subnets_in(network))).collect();
        blocked.extend(self.in_use(cloud, self.subnets_in_given_networks().collect()).await?);
        blocked.extend(self.in_use(cloud, self.networks.iter().collect()).await?);
        blocked.extend(self.in_use(cloud, self.routers.iter().collect()).await?);
        blocked.extend(self.in_use(cloud, self.security_groups.iter().collect()).await?);
        Ok(blocked.into_iter().filter_map(describe).chain(self.unknown_owner.iter().cloned()).collect())
    }

    async fn in_use<T: UsedByPorts>(
        &self,
        cloud: &Cloud,
        resources: Vec<&Owned<T>>,
    ) -> Result<Vec<(String, Vec<String>)>, Error> {
        let mut blocked = Vec::new();
        for resource in resources {
            let mut ports: Vec<Port> = blockers::ports_using(cloud, &**resource).await?;
            ports.retain(|port| !self.removes_port(&port.header.id));
            blocked.push((resource.title(), ports.iter().map(blockers::describe_port).collect()));
        }
        Ok(blocked)
    }

    /// Whoever is still on a subnet needs its routes and its way out, so these stay for as long as it cannot go.
    pub async fn check_unused(&self, cloud: &Cloud, subnet: &Subnet) -> Result<(), resources::Error> {
        // Load balancers and optional resources go first, which takes time and frees ports.
        let is_fresh = self.load_balancers.is_empty() && self.optional.is_empty();
        let mut ports = if is_fresh { self.ports.clone() } else { blockers::ports_using(cloud, subnet).await? };
        ports.retain(|port| port.is_on(subnet.id()) && !self.removes_port(&port.header.id));
        let blockers: Vec<_> = ports.iter().map(blockers::describe_port).collect();
        if blockers.is_empty() { Ok(()) } else { Err(resources::Error::Blocked { what: subnet.title(), blockers }) }
    }

    fn removes_port(&self, id: &str) -> bool {
        self.attachments.iter().any(|attachment| attachment.port_id == id)
            || self.load_balancers.iter().any(|balancer| balancer.vip_port_id.as_deref() == Some(id))
    }
}

/// In the words that the deletion itself would use.
fn describe((what, blockers): (String, Vec<String>)) -> Option<String> {
    (!blockers.is_empty()).then(|| resources::Error::Blocked { what, blockers }.to_string())
}
