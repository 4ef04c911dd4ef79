//! What the API server is given for each kind: its CRD, and a policy for the rules that a CRD cannot hold.

mod admission;
mod cel;
mod kind;
mod policy;

use kube::Resource;
use schemars::JsonSchema;
use serde_json::{Value, json};

pub use self::kind::Kind;
use super::versions::{self, Version};
use super::{
    GROUP, Image, OpenStackCluster, OpenStackClusterIdentity, OpenStackClusterTemplate, OpenStackFloatingIpPool,
    OpenStackMachine, OpenStackMachineTemplate, OpenStackServer,
};
use crate::operator::crds;

pub const WEBHOOK_PATH: &str = "/convert";

/// The Service in front of the conversion webhook.
#[derive(Clone)]
pub struct WebhookService {
    pub namespace: String,
    pub name: String,
}

impl Kind {
    /// The CRD, then its policy and the policy's binding if it has them. `v1beta2` is served only with a webhook.
    pub fn manifests(self, webhook: Option<&WebhookService>) -> Vec<Value> {
        (self.typed().manifests)(self, webhook)
    }

    /// A kind with one version counts as `v1beta1`.
    pub fn schema(self, version: Version) -> Value {
        (self.typed().schema)(self, version)
    }

    fn typed(self) -> Typed {
        match self {
            Self::Identity => Typed::of::<OpenStackClusterIdentity>(),
            Self::Server => Typed::of::<OpenStackServer>(),
            Self::Pool => Typed::of::<OpenStackFloatingIpPool>(),
            Self::Cluster => Typed::of::<OpenStackCluster>(),
            Self::ClusterTemplate => Typed::of::<OpenStackClusterTemplate>(),
            Self::Machine => Typed::of::<OpenStackMachine>(),
            Self::MachineTemplate => Typed::of::<OpenStackMachineTemplate>(),
            Self::Image => Typed::of::<Image>(),
        }
    }

    fn schema_of<K: Resource<DynamicType = ()> + JsonSchema>(self, version: Version) -> Value {
        let mut schema = crds::schema::<K>();
        if self.has_v1beta2() {
            remove_field(&mut schema, "enablePortSecurity");
        }
        admission::add_rules(self, version, &mut schema);
        if version == Version::V1beta2 { versions::schema_to_v1beta2(&K::kind(&()), schema) } else { schema }
    }

    fn manifests_of<K: Resource<DynamicType = ()>>(self, webhook: Option<&WebhookService>) -> Vec<Value> {
        let (scope, old) = (if self == Self::Identity { "Cluster" } else { "Namespaced" }, Version::V1beta1);
        let schema = self.schema(old);
        let policy = admission::policy(self, &schema);
        let mut crd = crds::crd::<K>(scope, self.names(), self.columns(old), schema);
        if K::group(&()) == GROUP {
            // The key is a contract with Cluster API, and the value our version under it.
            for version in [Some(old), webhook.map(|_| Version::V1beta2)].into_iter().flatten() {
                crd["metadata"]["labels"][format!("cluster.x-k8s.io/{}", version.name())] = version.name().into();
            }
        }
        if let Some(service) = webhook.filter(|_| self.has_v1beta2()) {
            self.add_v1beta2(&mut crd["spec"], service);
        }
        [crd].into_iter().chain(policy.into_iter().flat_map(|policy| policy.manifests::<K>())).collect()
    }

    fn add_v1beta2(self, spec: &mut Value, WebhookService { namespace, name }: &WebhookService) {
        let new = Version::V1beta2;
        spec["versions"] =
            json!([spec["versions"][0], crds::version(new.name(), false, self.columns(new), self.schema(new))]);
        let service = json!({"namespace": namespace, "name": name, "path": WEBHOOK_PATH, "port": 443});
        let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": {"service": service}});
        spec["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
    }
}

struct Typed {
    schema: fn(Kind, Version) -> Value,
    manifests: fn(Kind, Option<&WebhookService>) -> Vec<Value>,
}

impl Typed {
    fn of<K: Resource<DynamicType = ()> + JsonSchema>() -> Self {
        Self { schema: Kind::schema_of::<K>, manifests: Kind::manifests_of::<K> }
    }
}

fn remove_field(schema: &mut Value, name: &str) {
    if let Some(fields) = schema.as_object_mut() {
        fields.remove(name);
        fields.values_mut().for_each(|field| remove_field(field, name));
    }
}
