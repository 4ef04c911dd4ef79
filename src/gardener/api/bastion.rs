//! `Bastion`. The comments here become the CRD's descriptions.

use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::free_form;
use super::infrastructure::{Condition, LastError, LastOperation, NamedResource};

/// A short-lived server through which a shoot's nodes are reached by SSH.
#[derive(CustomResource, Debug, Clone, Default, Serialize, Deserialize, KubeSchema)]
#[kube(group = "extensions.gardener.cloud", version = "v1alpha1", kind = "Bastion", namespaced)]
#[kube(status = "BastionStatus", doc = "An SSH jump host in a shoot's network.")]
#[kube(printcolumn = r#"{"name": "IP", "type": "string", "jsonPath": ".status.ingress.ip"}"#)]
#[kube(printcolumn = r#"{"name": "Status", "type": "string", "jsonPath": ".status.lastOperation.state"}"#)]
#[kube(printcolumn = r#"{"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"}"#)]
#[serde(rename_all = "camelCase")]
pub struct BastionSpec {
    /// The provider; Rootstock serves `openstack`.
    #[serde(rename = "type")]
    pub provider: String,
    /// Which kind of extension serves this: `shoot` (the default), `seed` or `garden`.
    #[x_kube(validation = Rule::new("self == oldSelf").message("the class cannot change"))]
    pub class: Option<String>,
    /// The script that installs the user's SSH key, in base64.
    #[schemars(extend("format" = "byte"))]
    pub user_data: String,
    /// From where SSH is let in. With no entry, it is let in from nowhere.
    pub ingress: Vec<IngressPolicy>,
    /// Not read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "free_form")]
    pub provider_config: Option<Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct IngressPolicy {
    pub ip_block: IpBlock,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct IpBlock {
    /// An IPv4 or IPv6 range.
    pub cidr: String,
    /// The parts of that range that stay shut out.
    pub except: Option<Vec<String>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BastionStatus {
    pub conditions: Option<Vec<Condition>>,
    /// Where the bastion is reached.
    pub ingress: Option<Ingress>,
    pub last_error: Option<LastError>,
    pub last_operation: Option<LastOperation>,
    pub observed_generation: Option<i64>,
    pub resources: Option<Vec<NamedResource>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Ingress {
    pub hostname: Option<String>,
    /// The floating IP.
    pub ip: Option<String>,
}

impl Bastion {
    pub(crate) fn last_operation(&self) -> Option<&LastOperation> {
        self.status.as_ref()?.last_operation.as_ref()
    }

    pub(crate) fn address(&self) -> Option<&str> {
        self.status.as_ref()?.ingress.as_ref()?.ip.as_deref()
    }
}
