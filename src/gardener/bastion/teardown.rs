//! Deletes a bastion. It needs no status, no valid spec and no CloudProfile.

use super::input::Input;
use super::lookup::Lookup;
use super::network::Ids;
use super::rules;
use crate::engine::{Journal, Plan};
use crate::gardener::api::annotation::ACCEPT_PROJECT;
use crate::gardener::error::Error;
use crate::gardener::state::{Key, Stored};
use crate::openstack::Cloud;
use crate::openstack::neutron::{FloatingIp, Port, SecurityGroup};
use crate::openstack::nova::Server;
use crate::resources::{CloudResource, Owned, Scope, Write, blockers, port, security_group, server};

pub struct Targets {
    addresses: Vec<Owned<FloatingIp>>,
    servers: Vec<Owned<Server>>,
    ports: Vec<Owned<Port>>,
    groups: Vec<Owned<SecurityGroup>>,
    /// Others' ports that have one of the groups.
    foreign_ports: Vec<Port>,
}

impl Targets {
    pub async fn find(scope: &Scope, name: &str, journal: &Journal) -> Result<Self, Error> {
        let (lookup, groups) = Lookup::start(scope, name).await?;
        groups.refusals().for_each(|refusal| journal.warn(format!("{refusal}, so it stays")));
        // Upstream can leave several servers or addresses under the one name, and all of them are due.
        let (groups, mut servers) = (groups.for_deletion()?, lookup.servers().await?.into_owned());
        let server_ids: Vec<_> = servers.iter().map(|server| server.id()).collect();
        let ports = lookup.ports(&server_ids, lookup.members()).await?.into_owned();
        let port_ids: Vec<_> = ports.iter().map(|port| port.id()).collect();
        let addresses = lookup.floating_ips(&port_ids).await?.into_owned();
        let foreign_ports = lookup.members().into_iter().filter(|port| !port_ids.contains(&port.id())).collect();
        servers.retain(|server| !server.is_deleted());
        Ok(Self { addresses, servers, ports, groups, foreign_ports })
    }

    /// For a bastion that has no object to make a dry run on.
    pub fn plan(&self) -> Plan {
        let changes = (self.addresses.iter().map(Owned::deletion))
            .chain(self.servers.iter().map(Owned::deletion))
            .chain(self.ports.iter().map(Owned::deletion))
            .chain(self.groups.iter().map(Owned::deletion));
        let blocker = |port| format!("its security group is still in use by {}", blockers::describe_port(port));
        Plan {
            changes: changes.collect(),
            blockers: self.foreign_ports.iter().map(blocker).collect(),
            ..Plan::default()
        }
    }
}

/// The way in goes first, and the group last, since it shows what else is the bastion's.
pub async fn run(input: &Input, journal: &Journal) -> Result<(), Error> {
    let (cloud, ids) = (&input.scope.cloud, input.infra.as_ref().and_then(Ids::of));
    let Targets { addresses, servers, ports, groups, .. } = Targets::find(&input.scope, &input.name, journal).await?;
    let nodes = match &ids {
        Some(ids) => cloud.get::<SecurityGroup>(&ids.nodes_group).await?,
        None => None,
    };
    if groups.is_empty() && servers.is_empty() && ids.is_some() && nodes.is_none() {
        check_project(input, cloud)?;
    }
    for address in &addresses {
        Write::deletion(address).apply(cloud, journal).await?;
    }
    // Neutron would remove it with the bastion's group, but no plan would show that.
    if let Some(nodes) = &nodes {
        for rule in groups.iter().filter_map(|group| rules::on_nodes(&input.name, group).find_in(nodes)) {
            security_group::remove(cloud, rule, nodes, journal).await?;
        }
    }
    for server in &servers {
        server::delete(cloud, server, journal).await?;
    }
    for port in &ports {
        port::delete(cloud, port).await?;
        journal.record_applied([port.deletion()]);
    }
    for group in &groups {
        blockers::delete(cloud, group).await?;
        journal.record_applied([group.deletion()]);
    }
    Ok(())
}

/// In another project the bastion would seem to be gone, while it goes on letting people in.
fn check_project(input: &Input, cloud: &Cloud) -> Result<(), Error> {
    let (Some(infra), project) = (&input.infra, cloud.project_id()) else { return Ok(()) };
    let known = Stored::choose(infra.state(), None).map(|stored| stored.known()).unwrap_or_default();
    if [known.get(Key::PROJECT), infra.annotation(ACCEPT_PROJECT)].contains(&Some(project)) {
        return Ok(());
    }
    let evidence = "neither the bastion nor the nodes' security group is in this project".into();
    Err(Error::OtherProject { evidence, project: project.into() })
}
