//! `PlatformNetwork` and `AddressPool`. Upstream owns their CRDs, and applies them in the active controller's Host pass.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::GROUP;

kind! {
    /// A network of the platform.
    PlatformNetwork { spec: PlatformNetworkSpec, status: SyncStatus }
    NamespaceResourceScope, GROUP, "v1", "PlatformNetwork", "platformnetworks"
}

kind! {
    /// The addresses of a platform network in one IP family.
    AddressPool { spec: AddressPoolSpec, status: SyncStatus }
    NamespaceResourceScope, GROUP, "v1", "AddressPool", "addresspools"
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PlatformNetworkSpec {
    pub r#type: String,
    pub dynamic: bool,
    /// The primary one first.
    pub associated_address_pools: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AddressPoolSpec {
    pub subnet: String,
    pub prefix: i64,
    pub floating_address: Option<String>,
    pub controller0_address: Option<String>,
    pub controller1_address: Option<String>,
    pub gateway: Option<String>,
    pub allocation: Allocation,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Allocation {
    pub order: Option<String>,
    pub ranges: Vec<AllocationRange>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AllocationRange {
    pub start: String,
    pub end: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct SyncStatus {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub in_sync: bool,
    pub reconciled: bool,
    pub delta: String,
    /// What upstream's own controller for the kind writes.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

impl PlatformNetwork {
    pub fn is_principal(&self) -> bool {
        let scope = self.status.as_ref().and_then(|status| status.rest.get("deploymentScope")?.as_str());
        scope.is_some_and(|scope| scope.eq_ignore_ascii_case("principal"))
    }
}
