//! Each kind's names and columns.

use serde_json::{Value, json};

use crate::cluster_api::api::versions::Version;

pub(super) const CLUSTER_NAME: &str = r".metadata.labels.cluster\.x-k8s\.io/cluster-name";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Identity,
    Server,
    Pool,
    Cluster,
    ClusterTemplate,
    Machine,
    MachineTemplate,
    Image,
}

impl Kind {
    pub(super) fn names(self) -> Value {
        let short = |name: &str| json!({"categories": ["cluster-api"], "shortNames": [name]});
        match self {
            Self::Identity => short("osci"),
            Self::Server => short("oss"),
            Self::Pool => json!({}),
            Self::Cluster => short("osc"),
            Self::ClusterTemplate => short("osct"),
            Self::Machine => short("osm"),
            Self::MachineTemplate => short("osmt"),
            Self::Image => json!({"categories": ["openstack"]}),
        }
    }

    pub fn has_v1beta2(self) -> bool {
        matches!(self, Self::Cluster | Self::ClusterTemplate | Self::Machine | Self::MachineTemplate)
    }

    pub(super) fn columns(self, version: Version) -> Option<Value> {
        let ready = if version == Version::V1beta2 { ".status.initialization.provisioned" } else { ".status.ready" };
        let text = |name: &str, path: &str| json!({"name": name, "type": "string", "jsonPath": path});
        let age = json!({"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"});
        Some(match self {
            Self::Server => json!([
                text("InstanceState", ".status.instanceState"),
                text("Ready", ready),
                text("InstanceID", ".status.instanceID"),
                age,
            ]),
            Self::Cluster => json!([
                text("Cluster", CLUSTER_NAME),
                text("Ready", ready),
                text("Network", ".status.network.id"),
                {"name": "Endpoint", "type": "string", "jsonPath": ".spec.controlPlaneEndpoint.host", "priority": 1},
                text("Bastion IP", ".status.bastion.floatingIP"),
                age,
            ]),
            Self::Machine => json!([
                text("Cluster", CLUSTER_NAME),
                text("Ready", ready),
                text("ProviderID", ".spec.providerID"),
                text("Machine", r#".metadata.ownerReferences[?(@.kind=="Machine")].name"#),
                age,
            ]),
            Self::Image => json!([
                text("ID", ".status.id"),
                text("Available", ".status.conditions[?(@.type=='Available')].status"),
                text("Message", ".status.conditions[?(@.type=='Progressing')].message"),
            ]),
            Self::Identity | Self::Pool | Self::ClusterTemplate | Self::MachineTemplate => return None,
        })
    }
}
