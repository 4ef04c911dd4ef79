//! `Infrastructure`. The comments here become the CRD's descriptions.
//!
//! Enumerations are plain strings, so that a value from a newer Gardener decodes.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::{CustomResource, KubeSchema, ResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::free_form;

/// What a shoot needs from the cloud before it can have machines.
#[derive(CustomResource, Debug, Clone, Default, Serialize, Deserialize, KubeSchema)]
#[kube(group = "extensions.gardener.cloud", version = "v1alpha1", kind = "Infrastructure", namespaced)]
#[kube(status = "InfrastructureStatus", shortname = "infra", doc = "A shoot's networks, security group and key pair.")]
#[kube(printcolumn = r#"{"name": "Type", "type": "string", "jsonPath": ".spec.type"}"#)]
#[kube(printcolumn = r#"{"name": "Region", "type": "string", "jsonPath": ".spec.region"}"#)]
#[kube(printcolumn = r#"{"name": "Status", "type": "string", "jsonPath": ".status.lastOperation.state"}"#)]
#[kube(printcolumn = r#"{"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"}"#)]
#[serde(rename_all = "camelCase")]
pub struct InfrastructureSpec {
    /// The provider; Rootstock serves `openstack`.
    #[serde(rename = "type")]
    pub provider: String,
    /// Which kind of extension serves this: `shoot` (the default), `seed` or `garden`.
    #[x_kube(validation = Rule::new("self == oldSelf").message("the class cannot change"))]
    pub class: Option<String>,
    /// The OpenStack region.
    pub region: String,
    /// The Secret with the cloud's credentials.
    // A file may leave it out, when its credentials come from elsewhere.
    #[serde(default)]
    #[schemars(!default)]
    pub secret_ref: SecretReference,
    /// An authorized-keys line in base64. Absent when SSH access is off.
    #[schemars(extend("format" = "byte"))]
    pub ssh_public_key: Option<String>,
    /// An InfrastructureConfig.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "free_form")]
    pub provider_config: Option<Value>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct SecretReference {
    pub name: Option<String>,
    pub namespace: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InfrastructureStatus {
    pub conditions: Option<Vec<Condition>>,
    /// The addresses that the shoot's outgoing traffic comes from.
    #[serde(rename = "egressCIDRs")]
    pub egress_cidrs: Option<Vec<String>>,
    pub last_error: Option<LastError>,
    pub last_operation: Option<LastOperation>,
    pub networking: Option<Networking>,
    #[serde(rename = "nodesCIDR")]
    pub nodes_cidr: Option<String>,
    pub observed_generation: Option<i64>,
    /// The IDs that Worker, ControlPlane and Bastion need.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "free_form")]
    pub provider_status: Option<Value>,
    /// Objects that travel with the state to another seed.
    pub resources: Option<Vec<NamedResource>>,
    /// The backend's record of what it has made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "free_form")]
    pub state: Option<Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LastOperation {
    /// Create, Reconcile, Delete, Migrate or Restore.
    #[serde(rename = "type")]
    pub operation: String,
    /// Processing, Succeeded or Error.
    pub state: String,
    /// In percent.
    pub progress: i32,
    pub description: String,
    pub last_update_time: Time,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LastError {
    pub description: String,
    pub codes: Option<Vec<String>>,
    pub last_update_time: Option<Time>,
    #[serde(rename = "taskID")]
    pub task_id: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Condition {
    #[serde(rename = "type")]
    pub name: String,
    pub status: String,
    pub reason: String,
    pub message: String,
    pub codes: Option<Vec<String>>,
    pub last_transition_time: Time,
    pub last_update_time: Time,
}

/// The shoot's address ranges, IPv4 first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Networking {
    pub nodes: Option<Vec<String>>,
    pub pods: Option<Vec<String>>,
    pub services: Option<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NamedResource {
    pub name: String,
    pub resource_ref: ResourceReference,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResourceReference {
    pub api_version: Option<String>,
    pub kind: String,
    pub name: String,
}

impl Infrastructure {
    /// The shoot's technical name, which its cloud resources carry.
    pub(crate) fn shoot(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    /// `namespace/name`.
    pub(crate) fn title(&self) -> String {
        format!("{}/{}", self.shoot(), self.name_any())
    }

    pub(crate) fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations().get(key).map(String::as_str)
    }

    pub(crate) fn last_operation(&self) -> Option<&LastOperation> {
        self.status.as_ref()?.last_operation.as_ref()
    }

    /// The shoot then lives on in another seed, so even a deletion must not touch the cloud.
    pub(crate) fn has_migrated(&self) -> bool {
        self.last_operation().is_some_and(|last| last.succeeded() && last.operation == "Migrate")
    }

    /// When gardenlet last asked for something, in the whole seconds that statuses have.
    pub(crate) fn asked_at(&self) -> Option<i64> {
        Some(self.annotation(super::annotation::TIMESTAMP)?.parse::<Timestamp>().ok()?.as_second())
    }

    pub(crate) fn provider_status(&self) -> Option<&Value> {
        self.status.as_ref()?.provider_status.as_ref()
    }

    pub(crate) fn state(&self) -> Option<&Value> {
        self.status.as_ref()?.state.as_ref()
    }

    /// The namespace and name of the Secret.
    pub(crate) fn secret(&self) -> (&str, &str) {
        let SecretReference { name, namespace } = &self.spec.secret_ref;
        let namespace = namespace.as_deref().filter(|namespace| !namespace.is_empty());
        (namespace.unwrap_or(self.shoot()), name.as_deref().unwrap_or_default())
    }
}

impl LastOperation {
    pub fn succeeded(&self) -> bool {
        self.state == "Succeeded"
    }
}
