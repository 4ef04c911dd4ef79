//! Which of a project's resources are a bastion's. Marks and names find them all, so no ID is stored.

use futures::future::try_join_all;

use super::names;
use crate::openstack::neutron::{FloatingIp, Port, SecurityGroup};
use crate::openstack::nova::Server;
use crate::resources::{Claim, CloudResource, Error, Evidence, Resolution, Scope, blockers, floating_ip};

pub struct Lookup<'a> {
    scope: &'a Scope,
    name: &'a str,
    /// Those that have one of the bastion's groups.
    members: Vec<Port>,
    /// What a name is worth. Nothing, if the group shows that a namesake has it.
    by_name: Evidence,
}

impl<'a> Lookup<'a> {
    /// The group comes first and goes last, so the search starts there.
    pub async fn start(scope: &'a Scope, name: &'a str) -> Result<(Self, Resolution<SecurityGroup>), Error> {
        let groups = scope.find::<SecurityGroup>(&names::group(name), None).await?;
        let each: Vec<_> = groups.owned().iter().map(|group| blockers::ports_using(&scope.cloud, &**group)).collect();
        let members = try_join_all(each).await?.concat();
        let by_name = Evidence::Name.when(groups.refusals().next().is_none());
        Ok((Self { scope, name, members, by_name }, groups))
    }

    pub fn has_port(&self, server: &Server) -> bool {
        self.members.iter().any(|port| port.device_id == server.id())
    }

    /// With those that the cloud keeps after their deletion, as long as they hold a port.
    pub async fn servers(&self) -> Result<Resolution<Server>, Error> {
        let plugged = self.members.iter().filter(|port| port.device_owner.starts_with("compute:"));
        let ids: Vec<_> = plugged.map(|port| &*port.device_id).collect();
        let found = self.scope.candidates::<Server>(&[self.name], ids).await?;
        Ok(self.scope.resolve(found, |server| match server.name() == self.name {
            true if self.has_port(server) => Evidence::Attached,
            is_named => self.by_name.when(is_named),
        }))
    }

    /// Nova makes the port of upstream's server, and gives it no name.
    pub async fn ports(&self, servers: &[&str], known: Vec<Port>) -> Result<Resolution<Port>, Error> {
        let mut found = known;
        for port in self.scope.named::<Port>(&[self.name]).await? {
            found.retain(|other| other.id() != port.id());
            found.push(port);
        }
        Ok(self.scope.resolve(found, |port| Evidence::Attached.when(servers.contains(&&*port.device_id))))
    }

    pub fn members(&self) -> Vec<Port> {
        let mut ports = self.members.clone();
        ports.sort_by(|a, b| a.id().cmp(b.id()));
        ports.dedup_by(|a, b| a.id() == b.id());
        ports
    }

    /// A mark follows the name in the description, so Neutron cannot filter by it.
    pub async fn floating_ips(&self, ports: &[&str]) -> Result<Resolution<FloatingIp>, Error> {
        let mut found = floating_ip::in_project(&self.scope.cloud).await?;
        // The mark of a very long name leaves no room for all of ours.
        let is_named = |address: &FloatingIp| address.header.description.split(' ').next() == Some(self.name);
        found.retain(|address| is_named(address) || self.scope.claim(address) == Claim::Ours);
        Ok(self.scope.resolve(found, |address| match address.port_id.as_deref() {
            Some(port) => Evidence::Attached.when(ports.contains(&port)),
            None => self.by_name,
        }))
    }
}
