//! What our CRDs refuse in place of upstream's webhooks.

use kube::Api;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, PostParams};
use serde_json::{Value, json};

use super::{HOST, PROFILE};
use crate::starlingx::crds;
use crate::support::apiserver::ApiServer;
use crate::support::crd_facts::in_group;

const GROUP: &str = "ours.example.com";

/// A kind, the inside of its spec, and words of the refusal if there is to be one.
const CASES: [(&str, &str, Option<&str>); 18] = [
    (HOST, "profile: a", None),
    (HOST, "profile: a, match: {}", Some("at least one")),
    (HOST, "profile: a, match: {bootMAC: '08:00:27:00:00:01'}", None),
    (HOST, "profile: a, match: {boardManagement: {type: ipmi}}", Some("the BMC's address")),
    (HOST, "profile: a, match: {boardManagement: {address: 192.0.2.1}}", None),
    (HOST, "profile: a, match: {dmi: {serialNumber: a}}", Some("give both")),
    (HOST, "profile: a, match: {dmi: {assetTag: a}}", Some("give both")),
    (HOST, "profile: a, match: {dmi: {serialNumber: a, assetTag: a}}", None),
    (HOST, "profile: a, overrides: {base: '', memory: [{node: 0, functions: [VM_4KB, VM_4KB]}]}", None),
    (PROFILE, "base: ''", Some("name a profile")),
    (PROFILE, "memory: [{node: 0, functions: [VM_4KB]}]", Some("4KB goes with")),
    (PROFILE, "memory: [{node: 0, functions: [PLATFORM_2MB]}]", Some("4KB goes with")),
    (PROFILE, "memory: [{node: 0, functions: [VM_2MB, VM_2MB]}]", Some("Duplicate value")),
    (PROFILE, "memory: [{node: 0, functions: [PLATFORM_4KB, VM_2MB, VM_1GB]}, {node: 1, functions: [VM_2MB]}]", None),
    (PROFILE, "processors: [{node: 0, functions: [CORE, CORE]}]", Some("Duplicate value")),
    (PROFILE, "base: a, processors: [{node: 0, functions: [CORE]}, {node: 1, functions: [CORE]}]", None),
    (PROFILE, "storage: {volumeGroups: [{name: a, physicalVolumes: [{path: a, type: partition}]}]}", Some("a size")),
    (
        PROFILE,
        "storage: {volumeGroups: [{name: a, physicalVolumes: [{path: a, type: disk}, {path: b, type: partition, size: 1}]}]}",
        None,
    ),
];

/// `VM_2MB` and the like stand for a page of that function and size, and `CORE` for a platform core.
fn spec(fields: &str) -> Value {
    let page = |found: &regex::Captures| {
        format!("{{function: {}, pageSize: {}, pageCount: 1}}", found[1].to_lowercase(), &found[2])
    };
    let fields = regex::Regex::new(r"([A-Z]+)_(\d.B)").unwrap().replace_all(fields, page);
    serde_saphyr::from_str(&format!("{{{}}}", fields.replace("CORE", "{function: platform, count: 1}"))).unwrap()
}

pub async fn our_crds_hold_the_rules_of_upstreams_webhooks(server: &ApiServer) {
    for crd in crds::ours().await {
        server.apply(&in_group(crd, GROUP)).await;
    }
    for (kind, fields, refusal) in CASES {
        let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(GROUP, "v1", kind));
        let object = DynamicObject::new("case", &resource).data(json!({"spec": spec(fields)}));
        let api = Api::default_namespaced_with(server.client(), &resource);
        match (api.create(&PostParams { dry_run: true, ..PostParams::default() }, &object).await, refusal) {
            (Ok(_), None) => {}
            (Err(kube::Error::Api(status)), Some(words)) if status.message.contains(words) => {}
            (verdict, _) => panic!("{kind} with {fields}: expected {refusal:?}, got {:?}", verdict.map(drop)),
        }
    }
}
