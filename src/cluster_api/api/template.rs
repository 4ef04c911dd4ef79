//! The two kinds that Cluster API copies machines and clusters from.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::{Condition, GROUP, OpenStackClusterSpec, OpenStackMachineSpec};

kind! {
    /// The pattern for the OpenStackMachines of a control plane or a MachineDeployment.
    OpenStackMachineTemplate { spec: OpenStackMachineTemplateSpec, status: OpenStackMachineTemplateStatus }
    NamespaceResourceScope, GROUP, "v1beta1", "OpenStackMachineTemplate", "openstackmachinetemplates"
}

/// The pattern for machines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OpenStackMachineTemplateSpec {
    /// What each copy starts as.
    pub template: OpenStackMachineTemplateResource,
}

/// What a copied machine starts as.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OpenStackMachineTemplateResource {
    /// The copy's labels and annotations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<TemplateMetadata>,
    /// The copy's spec.
    pub spec: OpenStackMachineSpec,
}

/// What Cluster API puts on each copy of a template.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TemplateMetadata {
    /// Its labels.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// Its annotations.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
}

/// What an autoscaler needs to know of nodes that do not exist yet.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OpenStackMachineTemplateStatus {
    /// The resources of one node, such as `cpu` and `memory`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub capacity: BTreeMap<String, Quantity>,
    /// What runs on a node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_info: Option<NodeInfo>,
    /// Whether the cloud could be asked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<Condition>,
}

/// What runs on a node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("minProperties" = 1))]
#[non_exhaustive]
pub struct NodeInfo {
    /// The operating system, such as `linux`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operating_system: Option<String>,
}

/// An amount of a resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Quantity {
    /// A plain count.
    Number(i64),
    /// A number with a unit, such as `4Gi`.
    Text(String),
}

impl Default for Quantity {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl JsonSchema for Quantity {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Quantity".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let number = r"(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))";
        json_schema!({
            "anyOf": [{"type": "integer"}, {"type": "string"}],
            "pattern": format!("^{number}(([KMGTPE]i)|[numkMGTPE]|([eE]{number}))?$"),
            "x-kubernetes-int-or-string": true,
        })
    }
}

kind! {
    /// The pattern for the OpenStackClusters of a ClusterClass.
    OpenStackClusterTemplate { spec: OpenStackClusterTemplateSpec }
    NamespaceResourceScope, GROUP, "v1beta1", "OpenStackClusterTemplate", "openstackclustertemplates"
}

/// The pattern for clusters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OpenStackClusterTemplateSpec {
    /// What each copy starts as.
    pub template: OpenStackClusterTemplateResource,
}

/// What a copied cluster starts as.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OpenStackClusterTemplateResource {
    /// The copy's labels and annotations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<TemplateMetadata>,
    /// The copy's spec.
    pub spec: OpenStackClusterSpec,
}
