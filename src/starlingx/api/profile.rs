//! `HostProfile`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Address, BMC_TYPES, DEVICE, GROUP, Interfaces, MAC, NAME, Route, Storage};

const CONSOLE: &str = r"^(|tty[0-9]+|ttyS[0-9]+(,\d+([a-zA-Z0-9]+)?)?|ttyUSB[0-9]+(,\d+([a-zA-Z0-9]+))?|lp[0-9]+)$";

kind! {
    /// Settings that hosts share.
    HostProfile { spec: Profile }
    NamespaceResourceScope, GROUP, "v1", "HostProfile", "hostprofiles"
}

/// A host's settings. One that is left out comes from the base, or else stays as the host first had it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    /// The name of a HostProfile that this one builds on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    /// The host's role. It cannot change once the host is installed.
    #[schemars(extend("enum" = ["controller", "worker", "storage", "controller-worker"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub personality: Option<String>,
    /// The roles that it has software for. They cannot change either.
    #[schemars(extend("items" = {"type": "string", "enum": ["controller", "worker", "storage", "lowlatency"]}))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subfunctions: Option<Vec<String>>,
    /// Whether it is to be in service. Without this it is neither locked nor unlocked.
    #[schemars(extend("enum" = ["locked", "unlocked"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub administrative_state: Option<String>,
    /// `static` adds the host by its `bootMAC`. `dynamic`, the default, waits for it to show up.
    #[schemars(extend("enum" = ["static", "dynamic"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisioning_mode: Option<String>,
    /// The MAC address that it boots from.
    #[schemars(pattern(MAC))]
    #[serde(rename = "bootMAC", skip_serializing_if = "Option::is_none")]
    pub boot_mac: Option<String>,
    /// The disk that it boots from.
    #[schemars(length(max = 4095), pattern(DEVICE))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boot_device: Option<String>,
    /// The disk for its root file system.
    #[schemars(length(max = 4095), pattern(DEVICE))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_device: Option<String>,
    /// The kernel's console, such as `ttyS0,115200`.
    #[schemars(pattern(CONSOLE))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub console: Option<String>,
    /// How the installer shows itself.
    #[schemars(extend("enum" = ["text", "graphical"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub install_output: Option<String>,
    /// Where it stands, in any words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// Where its time comes from.
    #[schemars(extend("enum" = ["ntp", "ptp"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_synchronization: Option<String>,
    /// The PTP instances that run on it, by name.
    #[schemars(inner(length(max = 255), pattern(NAME)))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ptp_instances: Option<Vec<String>>,
    /// The kernel of a host with the worker subfunction.
    #[schemars(extend("enum" = ["standard", "lowlatency"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kernel: Option<String>,
    /// `enabled` or `disabled`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_armor: Option<String>,
    /// How many seconds its boot waits for slow hardware.
    #[schemars(pattern(r"^[0-9]+$"))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hw_settle: Option<String>,
    /// The highest frequency of its processors, in MHz.
    #[schemars(pattern(r"^[1-9][0-9]*$"))]
    #[serde(rename = "maxCPUMhzConfigured", skip_serializing_if = "Option::is_none")]
    pub max_cpu_mhz_configured: Option<String>,
    /// Whether it is to have power. This needs a BMC, and a locked host.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub power_on: Option<bool>,
    /// Its BMC. Without this, one that it has is removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board_management: Option<Bmc>,
    /// The labels of its Kubernetes node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<BTreeMap<String, String>>,
    /// Cores that are set aside, for each NUMA node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processors: Option<Vec<ProcessorNode>>,
    /// Memory that is set aside, for each NUMA node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Vec<MemoryNode>>,
    /// Its network interfaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interfaces: Option<Interfaces>,
    /// Its static addresses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub addresses: Option<Vec<Address>>,
    /// Its static routes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub routes: Option<Vec<Route>>,
    /// What its disks are used for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage: Option<Storage>,
}

/// A board management controller.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bmc {
    /// Its protocol. `bmc` is an old word for `dynamic`.
    #[schemars(extend("enum" = BMC_TYPES))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#type: Option<String>,
    /// Its IP address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    /// How to log in to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credentials: Option<BmcCredentials>,
}

/// The ways to log in to a BMC.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BmcCredentials {
    /// By user name and password.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<BmcPassword>,
}

/// Where a BMC's user name and password are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BmcPassword {
    /// A Secret in this namespace, with the keys `username` and `password`.
    pub secret: String,
}

/// The cores of one NUMA node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProcessorNode {
    /// The node's number.
    #[schemars(range(min = 0, max = 7))]
    pub node: i64,
    /// What its cores are for. Applications get the rest.
    pub functions: Vec<Cores>,
}

/// Cores with one purpose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cores {
    /// The purpose.
    #[schemars(extend("enum" = ["platform", "shared", "vswitch", "application-isolated", "application"]))]
    pub function: String,
    /// How many physical cores.
    #[schemars(range(min = 0, max = 1024))]
    pub count: i64,
}

/// The memory of one NUMA node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MemoryNode {
    /// The node's number.
    #[schemars(range(min = 0, max = 7))]
    pub node: i64,
    /// What its memory is for.
    pub functions: Vec<Pages>,
}

/// Pages with one purpose and size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pages {
    /// The purpose.
    #[schemars(extend("enum" = ["platform", "vm", "vswitch"]))]
    pub function: String,
    /// `4KB` for the platform, and one of the others for the rest.
    #[schemars(extend("enum" = ["4KB", "2MB", "1GB"]))]
    pub page_size: String,
    /// How many pages.
    pub page_count: i64,
}

impl Profile {
    /// As sysinv has it.
    pub fn role(&self) -> &str {
        match self.personality.as_deref().unwrap_or_default() {
            "controller-worker" => "controller",
            other => other,
        }
    }

    pub fn has_subfunction(&self, name: &str) -> bool {
        self.personality.iter().any(|personality| personality.split('-').any(|part| part == name))
            || self.subfunctions.iter().flatten().any(|subfunction| subfunction == name)
    }

    pub fn is_static(&self) -> bool {
        self.provisioning_mode.as_deref() == Some("static")
    }

    /// `None` also for the type `none`.
    pub fn bmc(&self) -> Option<&Bmc> {
        self.board_management.as_ref().filter(|bmc| bmc.r#type.as_deref().is_some_and(|kind| kind != "none"))
    }
}

impl Bmc {
    pub fn secret(&self) -> Option<&str> {
        Some(&self.credentials.as_ref()?.password.as_ref()?.secret)
    }
}
