//! A server's ports: as asked for, as resolved, and as made.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{NetworkParam, SecurityGroupParam, SubnetParam};

/// A port to create for a server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PortOpts {
    /// Its network. Without it, the network of its subnets, or the cluster's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<NetworkParam>,
    /// Its description in Neutron.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// What follows the server's name in its name; by default its index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name_suffix: Option<String>,
    /// The addresses that it gets.
    #[serde(rename = "fixedIPs", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "atomic"))]
    pub fixed_ips: Vec<FixedIp>,
    /// Its security groups.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "atomic"))]
    pub security_groups: Vec<SecurityGroupParam>,
    /// Tags for it and its trunk, besides the server's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "set"))]
    pub tags: Vec<String>,
    /// Whether it is the parent of a trunk; by default as the server says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trunk: Option<bool>,
    /// What needs no look-up.
    #[serde(flatten)]
    pub options: ResolvedPortSpecFields,
}

/// The options of a port that go to Neutron without a look-up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedPortSpecFields {
    /// Whether the port is switched on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub admin_state_up: Option<bool>,
    /// Its MAC address, in place of a generated one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mac_address: Option<String>,
    /// Further addresses that it may send from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed_address_pairs: Vec<AddressPair>,
    /// The host to bind it to.
    #[serde(rename = "hostID", skip_serializing_if = "Option::is_none")]
    pub host_id: Option<String>,
    /// The kind of virtual NIC, such as `normal` or `direct`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vnic_type: Option<String>,
    /// Settings for the binding, which usually need an administrator's rights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<BindingProfile>,
    /// Turns off security groups and anti-spoofing; by default as the network says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disable_port_security: Option<bool>,
    /// The opposite of `disablePortSecurity`, as upstream spells it from v0.15. Only an OpenStackServer has both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enable_port_security: Option<bool>,
    /// Whether a virtual function follows the link state of its physical one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub propagate_uplink_status: Option<bool>,
    /// Extra fields for the request that creates the port.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
    pub value_specs: Vec<ValueSpec>,
}

impl ResolvedPortSpecFields {
    /// By either spelling. `None` leaves it to the network.
    pub fn has_port_security(&self) -> Option<bool> {
        self.disable_port_security.map(|disabled| !disabled).or(self.enable_port_security)
    }
}

/// An address for a port.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FixedIp {
    /// The subnet to take it from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subnet: Option<SubnetParam>,
    /// The address, in place of any free one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ip_address: Option<String>,
}

/// An address that a port may send from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AddressPair {
    /// An address or a range.
    pub ip_address: String,
    /// The MAC address that goes with it; by default the port's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mac_address: Option<String>,
}

/// Settings for a port's binding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BindingProfile {
    /// Offloads Open vSwitch to the hardware.
    #[serde(rename = "ovsHWOffload", skip_serializing_if = "Option::is_none")]
    pub ovs_hw_offload: Option<bool>,
    /// Makes the virtual function a trusted one.
    #[serde(rename = "trustedVF", skip_serializing_if = "Option::is_none")]
    pub trusted_vf: Option<bool>,
}

/// An extra field in a request to Neutron.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ValueSpec {
    /// A name for this entry, which is not sent.
    pub name: String,
    /// The field's name.
    pub key: String,
    /// The field's value.
    pub value: String,
}

/// A port to create, with every reference turned into an ID.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedPortSpec {
    /// Its name in Neutron.
    pub name: String,
    /// Its description in Neutron.
    pub description: String,
    /// Its network.
    #[serde(rename = "networkID")]
    pub network_id: String,
    /// All tags for it and its trunk.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "set"))]
    pub tags: Vec<String>,
    /// Whether it is the parent of a trunk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trunk: Option<bool>,
    /// The addresses that it gets.
    #[serde(rename = "fixedIPs", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "atomic"))]
    pub fixed_ips: Vec<ResolvedFixedIp>,
    /// The IDs of its security groups.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-kubernetes-list-type" = "atomic"))]
    pub security_groups: Vec<String>,
    /// What needed no look-up.
    #[serde(flatten)]
    pub options: ResolvedPortSpecFields,
}

/// An address for a port, with its subnet resolved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedFixedIp {
    /// The ID of the subnet to take it from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subnet: Option<String>,
    /// The address, in place of any free one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ip_address: Option<String>,
}

/// A port that exists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PortStatus {
    /// Its ID.
    pub id: String,
}
