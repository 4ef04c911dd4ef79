//! `Cluster`, which embeds the whole CloudProfile, Seed and Shoot.
//!
//! Only the few fields that we use are decoded; the rest is never held in memory.

use std::collections::BTreeMap;

use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{annotation, free_form, is_true};

/// The garden's objects that describe one shoot.
#[derive(CustomResource, Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[kube(group = "extensions.gardener.cloud", version = "v1alpha1", kind = "Cluster")]
#[kube(doc = "Named after the shoot's namespace in the seed.")]
#[serde(rename_all = "camelCase")]
pub struct ClusterSpec {
    /// The whole CloudProfile.
    #[schemars(schema_with = "free_form", required)]
    cloud_profile: Option<Embedded<ProfileSpec>>,
    /// The whole Seed. Absent for a self-hosted shoot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(schema_with = "free_form")]
    seed: Option<Embedded<Nothing>>,
    /// The whole Shoot.
    #[schemars(schema_with = "free_form", required)]
    shoot: Option<Embedded<ShootSpec>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Embedded<Spec> {
    metadata: Option<Metadata>,
    spec: Option<Spec>,
    status: Option<Status>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Nothing {}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Metadata {
    annotations: Option<BTreeMap<String, String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    last_operation: Option<Operation>,
    /// The UID of the Shoot as it was first made.
    uid: Option<String>,
    #[serde(rename = "technicalID")]
    technical_id: Option<String>,
    cluster_identity: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Operation {
    #[serde(rename = "type")]
    kind: Option<String>,
    state: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct ShootSpec {
    networking: Option<ShootNetworking>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ShootNetworking {
    pub nodes: Option<String>,
    pub pods: Option<String>,
    pub services: Option<String>,
    pub ip_families: Option<Vec<String>>,
    /// The network plugin's.
    provider_config: Option<serde_json::Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProfileSpec {
    provider_config: Option<ProfileConfig>,
}

/// The profile's CloudProfileConfig.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ProfileConfig {
    #[serde(rename = "keystoneURL")]
    keystone_url: Option<String>,
    #[serde(rename = "keystoneURLs")]
    keystone_urls: Option<Vec<RegionalKeystone>>,
    #[serde(rename = "keystoneCACert")]
    keystone_ca_cert: Option<String>,
    pub keystone_force_insecure: Option<bool>,
    pub dns_servers: Option<Vec<String>>,
    #[serde(rename = "useSNAT")]
    pub use_snat: Option<bool>,
    constraints: Option<Constraints>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct RegionalKeystone {
    region: Option<String>,
    url: Option<String>,
    ca_cert: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Constraints {
    floating_pools: Option<Vec<FloatingPool>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FloatingPool {
    #[serde(default)]
    pub name: String,
    pub region: Option<String>,
    pub domain: Option<String>,
    pub default_floating_subnet: Option<String>,
    pub non_constraining: Option<bool>,
}

impl<Spec> Embedded<Spec> {
    fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata.as_ref()?.annotations.as_ref()?.get(key).map(String::as_str)
    }
}

impl Cluster {
    pub(crate) fn shoot_annotation(&self, key: &str) -> Option<&str> {
        self.spec.shoot.as_ref()?.annotation(key)
    }

    pub(crate) fn seed_annotation(&self, key: &str) -> Option<&str> {
        self.spec.seed.as_ref()?.annotation(key)
    }

    pub(crate) fn shoot_has_failed(&self) -> bool {
        self.shoot_operation().is_some_and(|operation| operation.state.as_deref() == Some("Failed"))
    }

    pub(crate) fn shoot_is_being_created(&self) -> bool {
        self.shoot_operation().is_none_or(|operation| operation.kind.as_deref() == Some("Create"))
    }

    pub(crate) fn shoot_uid(&self) -> Option<&str> {
        self.shoot_status()?.uid.as_deref().filter(|uid| !uid.is_empty())
    }

    pub(crate) fn technical_id(&self) -> Option<&str> {
        self.shoot_status()?.technical_id.as_deref().filter(|id| !id.is_empty())
    }

    /// gardenlet joins the technical ID, the UID and the garden's identity into the Shoot's.
    pub(crate) fn garden_identity(&self) -> Option<&str> {
        let start = format!("{}-{}-", self.technical_id()?, self.shoot_uid()?);
        self.shoot_status()?.cluster_identity.as_deref()?.strip_prefix(&start)
    }

    fn shoot_status(&self) -> Option<&Status> {
        self.spec.shoot.as_ref()?.status.as_ref()
    }

    fn shoot_operation(&self) -> Option<&Operation> {
        self.shoot_status()?.last_operation.as_ref()
    }

    pub(crate) fn forces_deletion(&self) -> bool {
        self.shoot_annotation(annotation::FORCE_DELETION).is_some_and(is_true)
    }

    pub(crate) fn networking(&self) -> Option<&ShootNetworking> {
        self.spec.shoot.as_ref()?.spec.as_ref()?.networking.as_ref()
    }

    pub(crate) fn has_cloud_profile(&self) -> bool {
        self.spec.cloud_profile.is_some()
    }

    pub(crate) fn profile(&self) -> Option<&ProfileConfig> {
        self.spec.cloud_profile.as_ref()?.spec.as_ref()?.provider_config.as_ref()
    }
}

impl ShootNetworking {
    /// The pods' range, if there is no overlay, so that the cloud controller puts routes for it on the router.
    pub fn routed_pods(&self) -> Option<ipnet::IpNet> {
        let has_overlay = self.provider_config.as_ref()?["overlay"]["enabled"].as_bool()?;
        self.pods.as_ref()?.parse().ok().filter(|_| !has_overlay)
    }
    pub fn has_family(&self, family: &str) -> bool {
        self.ip_families.iter().flatten().any(|name| name == family)
    }
}

impl ProfileConfig {
    /// Keystone's URL and CA for a region.
    pub fn keystone(&self, region: &str) -> (Option<&str>, Option<&str>) {
        fn given(text: &Option<String>) -> Option<&str> {
            text.as_deref().filter(|text| !text.is_empty())
        }
        let regional = self.keystone_urls.iter().flatten().find(|entry| entry.region.as_deref() == Some(region));
        let url = regional.and_then(|entry| given(&entry.url)).or(given(&self.keystone_url));
        (url, regional.and_then(|entry| given(&entry.ca_cert)).or(given(&self.keystone_ca_cert)))
    }

    pub fn floating_pools(&self) -> &[FloatingPool] {
        self.constraints.as_ref().and_then(|constraints| constraints.floating_pools.as_deref()).unwrap_or_default()
    }
}
