//! What a shoot should have, as both backends take it.

use ipnet::{IpNet, Ipv4Net, Ipv6Net};

use super::api::ShootNetworking;
use super::optional::Kind;
use crate::resources::security_group::{Ports, Remote, Rule};
use crate::resources::subnet;

/// Upstream's description of the security group.
pub const GROUP_DESCRIPTION: &str = "Cluster Nodes";

#[derive(Debug, Clone, Default)]
pub struct Desired {
    /// The shoot's technical name.
    pub name: String,
    pub floating_pool: String,
    /// The config's pattern for the gateway's subnet.
    pub floating_subnet: Option<String>,
    /// The profile's, for a config that has none.
    pub default_floating_subnet: Option<String>,
    pub snat: Option<bool>,
    /// A router that the user supplies.
    pub router_id: Option<String>,
    /// A network that the user supplies.
    pub network_id: Option<String>,
    /// In the order of `Purpose::ALL`.
    pub subnets: Vec<DesiredSubnet>,
    /// The fields of the optional resources that are switched on.
    pub enabled: Vec<&'static str>,
    /// `None` when SSH access is off.
    pub public_key: Option<String>,
    pub shoot: ShootNetworking,
}

#[derive(Debug, Clone)]
pub struct DesiredSubnet {
    pub purpose: Purpose,
    pub spec: subnet::Spec,
    /// `None` if the config has no usable one, which matters only if the subnet must be made.
    pub range: Option<subnet::Range>,
    /// It is left from a time as a dual-stack shoot. It counts while it exists, and is not made again.
    pub is_leftover: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Nodes,
    NodesIpv6,
    Pods,
    Services,
}

impl Purpose {
    pub const ALL: [Self; 4] = [Self::Nodes, Self::NodesIpv6, Self::Pods, Self::Services];

    /// As `providerStatus` has it.
    pub fn name(self) -> &'static str {
        ["nodes", "nodes-ipv6", "pods", "services"][self as usize]
    }

    pub fn subnet_name(self, shoot: &str) -> String {
        format!("{shoot}{}", ["", "-ipv6", "-ipv6-pod", "-ipv6-svc"][self as usize])
    }

    pub fn subnet_spec(self, shoot: &str) -> subnet::Spec {
        let (ip_version, slaac) = (if self == Self::Nodes { 4 } else { 6 }, self == Self::NodesIpv6);
        subnet::Spec { name: self.subnet_name(shoot), ip_version, slaac, dns_servers: None }
    }

    /// The field of the config that gives this subnet its range.
    pub fn config_field(self) -> &'static str {
        if self == Self::Nodes { "networks.workers" } else { "networks.ipv6" }
    }

    /// Shoot `a-ipv6` has an IPv4 subnet with the name of shoot `a`'s IPv6 one, so the name is not enough.
    pub fn suits(self, range: IpNet) -> bool {
        range.addr().is_ipv4() == (self == Self::Nodes)
    }

    /// Only the nodes' subnets join the router; the others just reserve a range.
    pub fn is_routed(self) -> bool {
        matches!(self, Self::Nodes | Self::NodesIpv6)
    }
}

impl Desired {
    pub fn wants(&self, kind: &Kind) -> bool {
        self.enabled.contains(&kind.field)
    }

    pub fn is_dual_stack(&self) -> bool {
        self.subnets.iter().any(|subnet| subnet.purpose == Purpose::NodesIpv6)
    }

    pub fn gateway_pattern(&self) -> Option<&str> {
        self.floating_subnet.as_deref().or(self.default_floating_subnet.as_deref())
    }

    /// The descriptions are upstream's, so that a shoot looks the same whoever made it.
    pub fn rules(&self) -> Vec<Rule> {
        let mut rules = vec![egress("IPv4"), egress("IPv6")];
        rules.extend(ingress("IPv4", Ipv4Net::default().into()));
        if self.is_dual_stack() {
            rules.extend(ingress("IPv6", Ipv6Net::default().into()));
        }
        rules
    }
}

fn egress(ethertype: &'static str) -> Rule {
    let description = format!("{ethertype}: allow all outgoing traffic");
    Rule { direction: "egress", ethertype, protocol: None, ports: None, remote: Remote::Anywhere, description }
}

fn ingress(ethertype: &'static str, everyone: IpNet) -> [Rule; 3] {
    let description = format!("{ethertype}: allow all incoming traffic within the same security group");
    let within =
        Rule { direction: "ingress", ethertype, protocol: None, ports: None, remote: Remote::Group, description };
    let node_ports = |protocol: &str| Rule {
        protocol: Some(protocol.into()),
        ports: Ports::between(30000, 32767),
        remote: Remote::Prefix(everyone),
        description: format!("{ethertype}: allow all incoming {protocol} traffic with port range 30000-32767"),
        ..within.clone()
    };
    [within.clone(), node_ports("tcp"), node_ports("udp")]
}
