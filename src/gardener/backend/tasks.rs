//! The task graphs: flow's for building, and the teardown that both backends use.
//! Their shape is the same for every shoot; a task that does not apply is skipped.

use std::fmt;
use std::time::Duration;

use crate::engine::Graph;
use crate::gardener::desired::Purpose;
use crate::gardener::optional::{self, Kind};

const TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Build {
    Router,
    Network,
    Subnet(Purpose),
    Interface(Purpose),
    SecurityGroup,
    Rules,
    KeyPair,
    Optional(&'static Kind),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Teardown {
    LoadBalancers,
    Routes,
    Optional(&'static Kind),
    Interfaces,
    Subnets,
    Network,
    Router,
    SecurityGroup,
    KeyPair,
}

pub fn build() -> Graph<Build> {
    let mut graph = Graph::new(TIMEOUT);
    let router = graph.add(Build::Router, &[]);
    let network = graph.add(Build::Network, &[]);
    let nodes = graph.add(Build::Subnet(Purpose::Nodes), &[network]);
    // One after another, so that a pool hands out its ranges in a fixed order.
    let nodes_ipv6 = graph.add(Build::Subnet(Purpose::NodesIpv6), &[network]);
    let pods = graph.add(Build::Subnet(Purpose::Pods), &[nodes_ipv6]);
    graph.add(Build::Subnet(Purpose::Services), &[pods]);
    graph.add(Build::Interface(Purpose::Nodes), &[router, nodes]);
    graph.add(Build::Interface(Purpose::NodesIpv6), &[router, nodes_ipv6]);
    let group = graph.add(Build::SecurityGroup, &[]);
    graph.add(Build::Rules, &[group]);
    graph.add(Build::KeyPair, &[]);
    for kind in optional::ALL {
        graph.add(Build::Optional(kind), &[nodes]);
    }
    graph
}

pub fn teardown() -> Graph<Teardown> {
    let mut graph = Graph::new(TIMEOUT);
    let mut on_subnets = vec![graph.add(Teardown::LoadBalancers, &[])];
    on_subnets.extend(optional::ALL.iter().map(|kind| graph.add(Teardown::Optional(kind), &[])));
    // The way out goes only once the subnets are unused, and these have ports there.
    let routes = graph.add(Teardown::Routes, &on_subnets);
    let interfaces = graph.add(Teardown::Interfaces, &[routes]);
    graph.add(Teardown::Subnets, &[interfaces]);
    graph.add(Teardown::Network, &[interfaces]);
    graph.add(Teardown::Router, &[interfaces]);
    graph.add(Teardown::SecurityGroup, &[]);
    graph.add(Teardown::KeyPair, &[]);
    graph
}

impl fmt::Display for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Router => "router",
            Self::Network => "network",
            Self::Subnet(Purpose::Nodes) => "subnet",
            Self::Subnet(Purpose::NodesIpv6) => "IPv6 node subnet",
            Self::Subnet(Purpose::Pods) => "IPv6 pod subnet",
            Self::Subnet(Purpose::Services) => "IPv6 service subnet",
            Self::Interface(Purpose::Nodes) => "router interface",
            Self::Interface(_) => "IPv6 router interface",
            Self::SecurityGroup => "security group",
            Self::Rules => "security group rules",
            Self::KeyPair => "key pair",
            Self::Optional(kind) => kind.label,
        })
    }
}

impl fmt::Display for Teardown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LoadBalancers => "delete load balancers",
            Self::Routes => "delete routes",
            Self::Optional(kind) => return write!(f, "delete {}", kind.label),
            Self::Interfaces => "delete router interfaces",
            Self::Subnets => "delete subnets",
            Self::Network => "delete network",
            Self::Router => "delete router",
            Self::SecurityGroup => "delete security group",
            Self::KeyPair => "delete key pair",
        })
    }
}
