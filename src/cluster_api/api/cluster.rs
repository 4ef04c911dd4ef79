//! `OpenStackCluster` and its spec.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    ApiServerLoadBalancer, GROUP, IdentityRef, ManagedSecurityGroups, NetworkParam, OpenStackClusterStatus,
    OpenStackMachineSpec, RouterParam, SubnetParam, rules,
};

kind! {
    /// The network, security groups and API endpoint behind a Cluster of Cluster API.
    OpenStackCluster { spec: OpenStackClusterSpec, status: OpenStackClusterStatus }
    NamespaceResourceScope, GROUP, "v1beta1", "OpenStackCluster", "openstackclusters"
}

/// What a cluster needs from the cloud before it can have machines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-validations" = rules::CLUSTER))]
#[non_exhaustive]
pub struct OpenStackClusterSpec {
    /// The credentials for the cluster, and for machines that name none.
    pub identity_ref: IdentityRef,
    /// A subnet to create, with a network and a router. Without it, `network` or `subnets` is used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1), extend("x-kubernetes-list-type" = "atomic"))]
    pub managed_subnets: Vec<SubnetSpec>,
    /// An existing network for the machines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<NetworkParam>,
    /// Existing subnets for the machines. Each machine gets an address in each, unless there is a `primarySubnet`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = rules::MAX_SUBNETS), extend("x-kubernetes-list-type" = "atomic"))]
    pub subnets: Vec<SubnetParam>,
    /// The one subnet of the network for new machines and a new load balancer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary_subnet: Option<SubnetParam>,
    /// An existing router, in place of a new one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub router: Option<RouterParam>,
    /// The MTU of the network that is created.
    #[serde(rename = "networkMTU", skip_serializing_if = "Option::is_none")]
    pub network_mtu: Option<i64>,
    /// Creates the network with port security off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disable_port_security: Option<bool>,
    /// The network for the router's gateway and for floating IPs; by default the only external one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_network: Option<NetworkParam>,
    /// Uses no external network, even if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disable_external_network: Option<bool>,
    /// The addresses of the router's gateway.
    #[serde(rename = "externalRouterIPs", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "atomic"))]
    pub external_router_ips: Vec<ExternalRouterIpParam>,
    /// An Octavia load balancer in front of the API servers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_server_load_balancer: Option<ApiServerLoadBalancer>,
    /// Gives the API endpoint no floating IP.
    #[serde(rename = "disableAPIServerFloatingIP", skip_serializing_if = "Option::is_none")]
    pub disable_api_server_floating_ip: Option<bool>,
    /// The floating IP of the API endpoint, in place of a new one.
    #[serde(rename = "apiServerFloatingIP", skip_serializing_if = "Option::is_none")]
    pub api_server_floating_ip: Option<String>,
    /// The API endpoint's address inside the network.
    #[serde(rename = "apiServerFixedIP", skip_serializing_if = "Option::is_none")]
    pub api_server_fixed_ip: Option<String>,
    /// The API endpoint's port; by default 6443.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 65535))]
    pub api_server_port: Option<i64>,
    /// Where the API is reached. The controller sets it if nobody else has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_plane_endpoint: Option<ApiEndpoint>,
    /// The zones that control plane machines may be in; by default all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "set"))]
    pub control_plane_availability_zones: Vec<String>,
    /// Leaves the zones of control plane machines to Nova.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_plane_omit_availability_zone: Option<bool>,
    /// Creates security groups for the machines, even when empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed_security_groups: Option<ManagedSecurityGroups>,
    /// A server to reach the machines through by SSH.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bastion: Option<Bastion>,
    /// Tags for all that is created for the cluster.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "set"))]
    pub tags: Vec<String>,
}

/// A subnet to create.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SubnetSpec {
    /// Its range.
    pub cidr: String,
    /// The DNS servers that it announces.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dns_nameservers: Vec<String>,
    /// The parts of the range that ports get addresses from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allocation_pools: Vec<AllocationPool>,
}

/// A run of addresses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AllocationPool {
    /// The first address.
    pub start: String,
    /// The last address.
    pub end: String,
}

/// An address of a router's gateway.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ExternalRouterIpParam {
    /// The address, in place of any free one.
    #[serde(rename = "fixedIP", skip_serializing_if = "Option::is_none")]
    pub fixed_ip: Option<String>,
    /// The external subnet to take it from.
    pub subnet: SubnetParam,
}

/// Where a cluster's API is reached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ApiEndpoint {
    /// An address or a DNS name.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 512))]
    pub host: Option<String>,
    /// The TCP port.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("format" = "int32"))]
    pub port: Option<i64>,
}

/// A server to reach a cluster's machines through.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-validations" = rules::BASTION))]
#[non_exhaustive]
pub struct Bastion {
    /// Whether it exists. Set this to false before removing the section.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("default" = true))]
    pub enabled: Option<bool>,
    /// The server. A change replaces it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<OpenStackMachineSpec>,
    /// Its Nova zone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub availability_zone: Option<String>,
    /// Its floating IP, in place of a new one.
    #[serde(rename = "floatingIP", skip_serializing_if = "Option::is_none")]
    #[schemars(extend("format" = "ipv4"))]
    pub floating_ip: Option<String>,
}

impl Bastion {
    /// True unless `enabled` is false.
    pub fn is_enabled(&self) -> bool {
        self.enabled != Some(false)
    }
}
