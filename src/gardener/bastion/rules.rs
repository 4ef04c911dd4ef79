//! What a bastion may be reached from, and what it may reach.

use ipnet::IpNet;

use crate::engine::Journal;
use crate::openstack::Cloud;
use crate::openstack::neutron::SecurityGroup;
use crate::resources::security_group::{self, Ports, Remote, Rule};
use crate::resources::{CloudResource, Error};

const SSH: u16 = 22;

fn ssh(direction: &'static str, remote: Remote, name: &str) -> Rule {
    let ethertype = if matches!(remote, Remote::Prefix(IpNet::V6(_))) { "IPv6" } else { "IPv4" };
    let description = format!("{name}-{}", if direction == "ingress" { "allow-ssh" } else { "egress-worker" });
    Rule { direction, ethertype, protocol: Some("tcp".into()), ports: Ports::between(SSH, SSH), remote, description }
}

/// The one rule that a bastion has in the nodes' group.
pub fn on_nodes(name: &str, group: &SecurityGroup) -> Rule {
    ssh("ingress", Remote::GroupId(group.id().into()), name)
}

/// Leaves the bastion's group with SSH from `ranges`, SSH to the nodes, and nothing else.
pub async fn apply(
    cloud: &Cloud,
    name: &str,
    ranges: &[IpNet],
    (group, nodes): (&SecurityGroup, &SecurityGroup),
    journal: &Journal,
) -> Result<(), Error> {
    let mut rules: Vec<_> = ranges.iter().map(|range| ssh("ingress", Remote::Prefix(*range), name)).collect();
    rules.push(ssh("egress", Remote::GroupId(nodes.id().into()), name));
    // What is no longer asked for is shut first, so that a full quota cannot keep it open.
    security_group::remove_unknown(cloud, &rules, group, journal).await?;
    security_group::add_shown(cloud, &rules, group, &[nodes], journal).await?;
    security_group::add_shown(cloud, &[on_nodes(name, group)], nodes, &[group], journal).await
}
