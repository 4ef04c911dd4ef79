//! The rules of a cluster's managed security groups. It is pure.

use std::collections::BTreeMap;

use ipnet::IpNet;

use super::allowed_ranges::range;
use super::api_address::{DEFAULT_PORT, api_port};
use crate::cluster_api::Error;
use crate::cluster_api::api::ManagedSecurityGroupName::{self as Role, Bastion, ControlPlane, Worker};
use crate::cluster_api::api::{EtherType, ManagedSecurityGroups, OpenStackClusterSpec, SecurityGroupRuleSpec};
use crate::cluster_api::names::given;
use crate::openstack::neutron::SecurityGroup;
use crate::resources::security_group::{Ports, Remote, Rule};

/// Which of the built-in rules that upstream lacks a group gets: those for IPv6, and for an API port other than 6443.
///
/// A take-over must not open what was closed, or close what is in use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Extras {
    None,
    Present,
    All,
}

/// What the rules are made from.
pub(super) struct Facts<'a> {
    pub spec: &'a OpenStackClusterSpec,
    pub managed: &'a ManagedSecurityGroups,
    /// The IDs of the groups. The bastion's is there only while the bastion is enabled.
    pub groups: BTreeMap<Role, String>,
    pub subnets: Vec<IpNet>,
}

impl Facts<'_> {
    /// It may hold a rule twice.
    pub fn rules(&self, role: Role, extras: Extras, group: &SecurityGroup) -> Result<Vec<Rule>, Error> {
        let open = |ethertype| Rule { direction: "egress", ..ingress(ethertype, None, Remote::Anywhere, "Full open") };
        let mut rules = vec![open("IPv4"), open("IPv6")];
        rules.extend(self.built_in(role, "IPv4", DEFAULT_PORT)?);
        let has_ipv6 = self.subnets.iter().any(|subnet| family(subnet) == "IPv6");
        let is_wanted =
            |rule: &Rule| extras == Extras::All || (extras == Extras::Present && rule.find_in(group).is_some());
        for ethertype in ["IPv4"].into_iter().chain(has_ipv6.then_some("IPv6")) {
            rules.extend(self.built_in(role, ethertype, api_port(self.spec)?)?.into_iter().filter(is_wanted));
        }
        let managed = self.managed;
        let own = match role {
            ControlPlane => ("controlPlaneNodesSecurityGroupRules", &managed.control_plane_nodes_security_group_rules),
            Worker => ("workerNodesSecurityGroupRules", &managed.worker_nodes_security_group_rules),
            Bastion => return Ok(rules),
        };
        for (list, specs) in [own, ("allNodesSecurityGroupRules", &managed.all_nodes_security_group_rules)] {
            for (index, spec) in specs.iter().enumerate() {
                let field = format!("spec.managedSecurityGroups.{list}[{index}]");
                rules.extend(self.users(spec).map_err(|problem| Error::spec(&field, problem))?);
            }
        }
        Ok(rules)
    }

    fn built_in(&self, role: Role, ethertype: &'static str, api_port: u16) -> Result<Vec<Rule>, Error> {
        let tcp = |port, remote, about| ingress(ethertype, Some(("tcp", port, port)), remote, about);
        let from = |roles: &'static [Role]| {
            roles.iter().filter_map(|role| Some(Remote::GroupId(self.groups.get(role)?.clone())))
        };
        let nodes = || from(&[ControlPlane, Worker]);
        let mut rules = Vec::new();
        match role {
            Bastion => return Ok(vec![tcp(22, Remote::Anywhere, "SSH")]),
            ControlPlane => {
                // Behind a proxy of the user's, the servers may listen on the usual port whatever the endpoint's is.
                rules.extend([DEFAULT_PORT, api_port].map(|port| tcp(port, Remote::Anywhere, "Kubernetes API")));
                let extra = super::balancer::ports(self.spec)?.into_iter().skip(1);
                rules.extend(extra.map(|port| tcp(port, Remote::Anywhere, "Additional port")));
            }
            Worker => {
                let subnets = self.subnets.iter().filter(|subnet| family(subnet) == ethertype);
                for remote in subnets.copied().map(Remote::Prefix).chain(nodes()) {
                    let open = |protocol| {
                        ingress(ethertype, Some((protocol, 30000, 32767)), remote.clone(), "Node Port Services")
                    };
                    rules.extend(["tcp", "udp"].map(open));
                }
            }
        }
        if self.managed.allow_all_in_cluster_traffic {
            rules.extend(nodes().map(|remote| ingress(ethertype, None, remote, "In-cluster Ingress")));
        } else {
            rules.extend(nodes().map(|remote| tcp(10250, remote, "Kubelet API")));
            rules.extend(
                (role == ControlPlane).then(|| ingress(ethertype, Some(("tcp", 2379, 2380)), Remote::Group, "Etcd")),
            );
        }
        rules.extend(from(&[Bastion]).map(|remote| tcp(22, remote, "SSH")));
        Ok(rules)
    }

    fn users(&self, spec: &SecurityGroupRuleSpec) -> Result<Vec<Rule>, String> {
        let remotes = self.remotes(spec)?;
        let implied = if let [Remote::Prefix(prefix)] = &remotes[..] { family(prefix) } else { "IPv4" };
        let rule = Rule {
            direction: spec.direction.as_str(),
            ethertype: spec.ether_type.map_or(implied, EtherType::as_str),
            protocol: given(&spec.protocol).map(Into::into),
            ports: ports(spec)?,
            remote: Remote::Anywhere,
            description: spec.description.clone().unwrap_or_default(),
        };
        Ok(remotes.into_iter().map(|remote| Rule { remote, ..rule.clone() }).collect())
    }

    fn remotes(&self, spec: &SecurityGroupRuleSpec) -> Result<Vec<Remote>, String> {
        let managed = |role: &Role| {
            let id = self
                .groups
                .get(role)
                .ok_or_else(|| format!("remoteManagedGroups names {role}, which is not enabled"))?;
            Ok(Remote::GroupId(id.clone()))
        };
        match (&spec.remote_managed_groups[..], given(&spec.remote_group_id), given(&spec.remote_ip_prefix)) {
            ([], None, None) => Ok(vec![Remote::Anywhere]),
            ([], Some("self"), None) => Ok(vec![Remote::Group]),
            ([], Some(id), None) => Ok(vec![Remote::GroupId(id.into())]),
            ([], None, Some(text)) => {
                Ok(vec![Remote::Prefix(range(text).ok_or_else(|| format!("remoteIPPrefix {text:?} is not a CIDR"))?)])
            }
            (roles, None, None) => roles.iter().map(managed).collect(),
            _ => Err("give one of remoteManagedGroups, remoteGroupID and remoteIPPrefix at most".into()),
        }
    }
}

/// As upstream, 0 is no port.
fn ports(spec: &SecurityGroupRuleSpec) -> Result<Option<Ports>, String> {
    let port = |number: Option<i64>| {
        let number = number.filter(|number| *number != 0);
        number.map(|number| u16::try_from(number).map_err(|_| format!("{number} is not a port"))).transpose()
    };
    match (port(spec.port_range_min)?, port(spec.port_range_max)?) {
        (None, Some(_)) => Err("portRangeMax needs a portRangeMin above 0".into()),
        (start, end) => Ok(start.map(|start| Ports { start, end })),
    }
}

fn family(range: &IpNet) -> &'static str {
    if range.addr().is_ipv4() { "IPv4" } else { "IPv6" }
}

fn ingress(ethertype: &'static str, ports: Option<(&str, u16, u16)>, remote: Remote, description: &str) -> Rule {
    Rule {
        direction: "ingress",
        ethertype,
        protocol: ports.map(|(protocol, ..)| protocol.into()),
        ports: ports.and_then(|(_, start, end)| Ports::between(start, end)),
        description: description.into(),
        remote,
    }
}
