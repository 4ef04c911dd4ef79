//! What the API server is given for each kind: its CRD, and a policy for the rules that a CRD cannot hold.

mod admission;
mod cel;
mod kind;
mod policy;

use kube::Resource;
use schemars::JsonSchema;
use serde_json::{Value, json};

pub use self::kind::Kind;
use super::{
    GROUP, Image, OpenStackCluster, OpenStackClusterIdentity, OpenStackClusterTemplate, OpenStackFloatingIpPool,
    OpenStackMachine, OpenStackMachineTemplate, OpenStackServer,
};
use crate::operator::crds;

/// The key is the contract with Cluster API, and the value our API version under it.
const CONTRACT_LABEL: (&str, &str) = ("cluster.x-k8s.io/v1beta1", "v1beta1");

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
}
