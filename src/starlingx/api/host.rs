//! `Host`, and as much of `System` as a host has to know.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BMC_TYPES, GROUP, MAC, Profile};

kind! {
    /// A server of a StarlingX system. Its name is the hostname.
    Host { spec: HostSpec, status: HostStatus }
    NamespaceResourceScope, GROUP, "v1", "Host", "hosts"
}

/// Which server is meant, and how it is to be set up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HostSpec {
    /// The name of a HostProfile in this namespace.
    pub profile: String,
    /// How to recognise the server while it has no name. All that is given must hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#match: Option<Match>,
    /// Settings that outrank the profile's. A `base` here is not followed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overrides: Option<Profile>,
}

/// Marks of a server.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Match {
    /// The MAC address that it boots from.
    #[schemars(pattern(MAC))]
    #[serde(rename = "bootMAC", skip_serializing_if = "Option::is_none")]
    pub boot_mac: Option<String>,
    /// Its BMC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board_management: Option<BmcMatch>,
    /// What its firmware says of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dmi: Option<DmiMatch>,
}

/// Marks of a BMC.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BmcMatch {
    /// Its IP address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    /// Its protocol.
    #[schemars(extend("enum" = BMC_TYPES))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#type: Option<String>,
}

/// Marks in a server's firmware.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DmiMatch {
    /// The serial number.
    #[schemars(length(max = 255))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serial_number: Option<String>,
    /// The asset tag.
    #[schemars(length(max = 255))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asset_tag: Option<String>,
}

/// What was last seen of a host.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HostStatus {
    /// Its UUID in sysinv.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Whether it is locked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub administrative_state: Option<String>,
    /// Whether it is enabled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operational_status: Option<String>,
    /// Whether it is online, available, degraded and so on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub availability_status: Option<String>,
    /// Whether nothing is left to change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_sync: Option<bool>,
    /// Whether it has ever been in sync.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reconciled: Option<bool>,
    /// Its settings before the first change, as a profile in JSON. A setting that no profile gives returns to these.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub defaults: Option<String>,
    /// Why it is not in sync, and what is left to change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<String>,
    /// The scope that the manifest was last applied with.
    #[schemars(extend("default" = "bootstrap", "enum" = SCOPES))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deployment_scope: Option<String>,
    /// What a day-2 strategy would have to do. Rootstock asks for none.
    #[schemars(extend("default" = "not_required", "enum" = ["not_required", "lock_required", "unlock_required"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strategy_required: Option<String>,
    /// The Host's generation when it was last looked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_generation: Option<i64>,
    /// Likewise for the profile that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_host_profile_generation: Option<i64>,
    /// Whether the Host has been edited since it was last in sync.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub configuration_updated: Option<bool>,
    /// Likewise for the profile that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_profile_configuration_updated: Option<bool>,
}

const SCOPES: [&str; 6] = ["bootstrap", "principal", "Bootstrap", "Principal", "BOOTSTRAP", "PRINCIPAL"];

kind! {
    /// Another controller's kind. It is only read.
    System { spec: SystemSpec, status: SystemStatus }
    NamespaceResourceScope, GROUP, "v1", "System", "systems"
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SystemSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vswitch_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<SystemStorage>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SystemStorage {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backends: Option<Vec<SystemBackend>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filesystems: Option<Vec<serde_json::Value>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SystemBackend {
    pub r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replication_factor: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SystemStatus {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reconciled: Option<bool>,
}
