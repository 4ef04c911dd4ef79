//! `rootstock crds` and upstream's example manifests, held against upstream's own files.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::case::Case;
use crate::support::cloud::text;
use crate::support::gardenlet::{Gardenlet, last_operation};
use crate::support::helm::{documents, only};
use crate::support::seed::{Seed, own_crds, required, upstream_crds, upstream_folder};

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn our_crds_are_accepted_and_hold_a_whole_status() {
    let seed = &Seed::without_crds(&[]).await;
    seed.server.apply_yaml(&own_crds().await).await;
    let mut operator = seed.operator(&[]).await;

    let case = Case::new(seed, "own").await;
    let status = case.reconcile().await;
    assert_eq!(status["providerStatus"]["networks"]["id"], status["state"]["data"]["Network"]);
    assert_eq!(status["networking"]["services"], json!(["100.64.0.0/13"]));
    case.gardenlet.delete().await;
    assert_eq!(case.tenant.census().await, "");
    operator.stop().await;
}

#[tokio::test]
#[ignore = "needs UPSTREAM_DIR; run by make test"]
async fn our_crds_have_upstreams_fields_types_and_required_lists_with_upstream_dir() {
    let ours = outline(&own_crds().await);
    assert!(ours.contains(r#"Infrastructure.spec required ["region", "secretRef", "type"]"#), "{ours:#?}");
    let upstream = required(upstream_crds("`rootstock crds` cannot be compared with Gardener's CRDs"));
    let theirs = outline(&upstream);
    let (missing, extra): (Vec<_>, Vec<_>) = (theirs.difference(&ours).collect(), ours.difference(&theirs).collect());
    assert!(missing.is_empty() && extra.is_empty(), "missing: {missing:?}\nextra: {extra:?}");
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver, helm and UPSTREAM_DIR; run by make test"]
async fn upstreams_examples_reconcile_with_upstream_dir() {
    let folder = required(upstream_folder("upstream's example manifests cannot be tested"));
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.file_name().unwrap().to_string_lossy().starts_with("30-"));
    assert!(!files.is_empty(), "{} has no examples", folder.display());
    let seed = &Seed::start().await;
    let mut operator = seed.operator(&[]).await;
    for file in files {
        reconcile_example(seed, documents(&std::fs::read_to_string(file).unwrap())).await;
    }
    operator.stop().await;
}

async fn reconcile_example(seed: &Seed, mut objects: Vec<Value>) {
    let (case, infra) = (Case::new(seed, "example").await, only(&objects, "Infrastructure").clone());
    let (region, pool) = (text(&infra["spec"]["region"]), text(&infra["spec"]["providerConfig"]["floatingPoolName"]));
    case.sim().ensure_external_network(region, pool).unwrap();
    seed.secrets.add(&case.shoot.secret);
    for object in &mut objects {
        if object["kind"] == "Secret" {
            json_patch::merge(object, &json!({"data": null, "stringData": case.shoot.secret}));
        }
        seed.server.apply(object).await;
    }

    let gardenlet = Gardenlet::new(seed, text(&infra["metadata"]["namespace"]), text(&infra["metadata"]["name"]));
    let has_ended = |object: &Value| object["status"]["observedGeneration"].is_number();
    let status = gardenlet.wait_for("has a result", has_ended).await["status"].take();
    assert_eq!(last_operation(&status), "Create/Succeeded", "{status}");
    assert_eq!(status["providerStatus"]["networks"]["floatingPool"]["name"], pool);
    gardenlet.delete().await;
}

/// One line for each fact of each CRD that a client can depend on.
fn outline(crds: &str) -> BTreeSet<String> {
    let mut facts = BTreeSet::new();
    for crd in documents(crds) {
        let (spec, kind) = (&crd["spec"], text(&crd["spec"]["names"]["kind"]));
        facts.insert(format!("{kind} is {} in scope {}", crd["metadata"]["name"], spec["scope"]));
        for version in spec["versions"].as_array().unwrap() {
            // A Cluster has no status for its subresource to serve.
            let has_status = kind != "Cluster" && version["subresources"]["status"].is_object();
            facts.insert(format!("{kind} has version {}, status subresource {has_status}", version["name"]));
            describe(kind, &version["schema"]["openAPIV3Schema"], &mut facts);
        }
    }
    facts
}

fn describe(path: &str, schema: &Value, facts: &mut BTreeSet<String>) {
    for key in ["type", "format", "default", "enum", "x-kubernetes-preserve-unknown-fields"] {
        facts.extend(schema.get(key).map(|value| format!("{path} {key} {value}")));
    }
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    facts.extend(list("x-kubernetes-validations").map(|rule| format!("{path} rule {}", rule["rule"])));
    let required = Vec::from_iter(list("required").map(text).collect::<BTreeSet<_>>());
    facts.extend((!required.is_empty()).then(|| format!("{path} required {required:?}")));
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        // The server provides these three at the top, declared or not.
        if path.contains('.') || !["apiVersion", "kind", "metadata"].contains(&name.as_str()) {
            describe(&format!("{path}.{name}"), field, facts);
        }
    }
    if let Some(items) = schema.get("items") {
        describe(&format!("{path}[]"), items, facts);
    }
}
