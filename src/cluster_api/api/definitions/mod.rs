//! What the API server is given for each kind: its CRD, and a policy for the rules that a CRD cannot hold.

mod admission;
mod cel;
mod policy;

use kube::Resource;
use schemars::JsonSchema;
use serde_json::{Value, json};

use super::{
    GROUP, Image, OpenStackCluster, OpenStackClusterIdentity, OpenStackClusterTemplate, OpenStackFloatingIpPool,
    OpenStackMachine, OpenStackMachineTemplate, OpenStackServer,
};
use crate::operator::crds;

/// The key is the contract with Cluster API, and the value our API version under it.
const CONTRACT_LABEL: (&str, &str) = ("cluster.x-k8s.io/v1beta1", "v1beta1");
const CLUSTER_NAME: &str = r".metadata.labels.cluster\.x-k8s\.io/cluster-name";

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
    /// The CRD, then its policy and the policy's binding if it has them.
    pub fn manifests(self) -> Vec<Value> {
        match self {
            Self::Identity => self.manifests_of::<OpenStackClusterIdentity>(),
            Self::Server => self.manifests_of::<OpenStackServer>(),
            Self::Pool => self.manifests_of::<OpenStackFloatingIpPool>(),
            Self::Cluster => self.manifests_of::<OpenStackCluster>(),
            Self::ClusterTemplate => self.manifests_of::<OpenStackClusterTemplate>(),
            Self::Machine => self.manifests_of::<OpenStackMachine>(),
            Self::MachineTemplate => self.manifests_of::<OpenStackMachineTemplate>(),
            Self::Image => self.manifests_of::<Image>(),
        }
    }

    fn manifests_of<K: Resource<DynamicType = ()> + JsonSchema>(self) -> Vec<Value> {
        let mut schema = crds::schema::<K>();
        admission::add_rules(self, &mut schema);
        let policy = admission::policy(self, &schema);
        let mut manifests = vec![self.crd::<K>(schema)];
        manifests.extend(policy.into_iter().flat_map(|policy| policy.manifests::<K>()));
        manifests
    }

    fn crd<K: Resource<DynamicType = ()>>(self, schema: Value) -> Value {
        let scope = if self == Self::Identity { "Cluster" } else { "Namespaced" };
        let mut crd = crds::crd::<K>(scope, self.names(), self.columns(), schema);
        if K::group(&()) == GROUP {
            crd["metadata"]["labels"] = json!({CONTRACT_LABEL.0: CONTRACT_LABEL.1});
        }
        crd
    }

    fn names(self) -> Value {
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

    fn columns(self) -> Option<Value> {
        let text = |name: &str, path: &str| json!({"name": name, "type": "string", "jsonPath": path});
        let age = json!({"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"});
        Some(match self {
            Self::Server => json!([
                text("InstanceState", ".status.instanceState"),
                text("Ready", ".status.ready"),
                text("InstanceID", ".status.instanceID"),
                age,
            ]),
            Self::Cluster => json!([
                text("Cluster", CLUSTER_NAME),
                text("Ready", ".status.ready"),
                text("Network", ".status.network.id"),
                {"name": "Endpoint", "type": "string", "jsonPath": ".spec.controlPlaneEndpoint.host", "priority": 1},
                text("Bastion IP", ".status.bastion.floatingIP"),
                age,
            ]),
            Self::Machine => json!([
                text("Cluster", CLUSTER_NAME),
                text("Ready", ".status.ready"),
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
