//! Cluster templates, filled in as clusterctl does.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use regex::{Captures, Regex};
use serde_json::Value;

use crate::support::cloud::Tenant;
use crate::support::helm::documents;
use crate::support::management::CLOUD;
use crate::support::seed::upstream_dir;

pub const CLUSTER: &str = "blue";
pub const KEY: &str = "admin";

/// Upstream's two, with and without a load balancer, or else ours.
pub fn stock() -> Vec<String> {
    let Some(folder) = upstream_dir("Rootstock's own cluster template stands in for upstream's two") else {
        return vec![ours()];
    };
    let read = |name| std::fs::read_to_string(folder.join("cluster-api/templates").join(name)).unwrap();
    ["cluster-template.yaml", "cluster-template-without-lb.yaml"].map(read).into()
}

pub fn ours() -> String {
    include_str!("../../../example/cluster-template.yaml").into()
}

/// Those of ours that need no ClusterClass.
pub fn flavors() -> [String; 3] {
    let read =
        |name| std::fs::read_to_string(format!("{}/example/cluster-template{name}.yaml", env!("CARGO_MANIFEST_DIR")));
    ["", "-without-lb", "-flatcar"].map(|name| read(name).unwrap())
}

pub async fn fill(template: &str, tenant: &Tenant) -> Vec<Value> {
    let public = tenant.id_of("network", "public").await;
    let value = |variable: &Captures| match &variable[1] {
        "CLUSTER_NAME" => CLUSTER.to_owned(),
        "OPENSTACK_CLOUD" => CLOUD.into(),
        "OPENSTACK_CLOUD_YAML_B64" => STANDARD.encode(tenant.clouds().to_string()),
        // What people give who have no CA.
        "OPENSTACK_CLOUD_CACERT_B64" => STANDARD.encode("\n"),
        "OPENSTACK_EXTERNAL_NETWORK_ID" => public.clone(),
        "OPENSTACK_DNS_NAMESERVERS" => "192.0.2.53".into(),
        "OPENSTACK_FAILURE_DOMAIN" => "az2".into(),
        "OPENSTACK_IMAGE_NAME" | "OPENSTACK_FLATCAR_IMAGE_NAME" => "lab-image".into(),
        "OPENSTACK_SSH_KEY_NAME" => KEY.into(),
        flavor if flavor.ends_with("_FLAVOR") => "m1.tiny".into(),
        _ => variable.get(2).map_or("1", |default| default.as_str()).into(),
    };
    documents(&Regex::new(r"\$\{(\w+)(?::=([^}]*))?\}").unwrap().replace_all(template, value))
}
