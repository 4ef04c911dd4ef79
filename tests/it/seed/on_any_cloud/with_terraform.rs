//! Shoots that change their backend and their seed, and keep every resource.

use serde_json::{Value, json};

use super::assert_no_complaints;
use crate::seed::case::together;
use crate::support::cloud::{Tenant, TestCloud};
use crate::support::gardenlet::{Gardenlet, last_operation};
use crate::support::seed::Seed;
use crate::support::shoot::{RETURN, Shoot, USE_FLOW, backend_of, tfstate_of};

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver, helm, tofu and terraform; run by make test"]
async fn shoots_move_between_backends_and_seeds() {
    let (source, destination, cloud) = tokio::join!(Seed::start(), Seed::start(), TestCloud::start());
    let mut first = source.operator(&["--terraform-bin=tofu"]).await;
    let mut second = destination.operator(&["--terraform-bin=terraform", "--default-backend=flow"]).await;
    together!(born_on_terraform(&source, &destination, &cloud), born_on_flow(&destination, &cloud));
    for operator in [&mut first, &mut second] {
        operator.stop().await;
        assert_no_complaints(operator);
    }
}

async fn born_on_terraform(source: &Seed, destination: &Seed, cloud: &TestCloud) {
    let tenant = cloud.project(&[]).await;
    let (mut shoot, empty) = (Shoot::named(&tenant, "shoot--test--terraform"), tenant.snapshot().await);
    shoot.annotations = json!({USE_FLOW: "false"});
    let gardenlet = source.gardenlet(&shoot);
    let created = gardenlet.reconcile(&shoot).await;
    assert_eq!((last_operation(&created).as_str(), backend_of(&created)), ("Create/Succeeded", "terraform"));
    assert_eq!(upstreams_copy(source, &shoot).await, tfstate_of(&created["state"]));
    let built = ids(&tenant).await;

    let on_flow = switch(&gardenlet, json!({USE_FLOW: "true"}), ["terraform", "flow"]).await;
    assert_eq!(upstreams_copy(source, &shoot).await, Value::Null);
    assert_same_results(&on_flow, &created);
    assert_eq!(ids(&tenant).await, built);

    let returned = switch(&gardenlet, json!({USE_FLOW: null, RETURN: "true"}), ["flow", "terraform"]).await;
    assert_same_results(&returned, &created);
    assert_eq!(ids(&tenant).await, built);

    let state = gardenlet.migrate().await;
    gardenlet.delete().await;
    shoot.annotations = json!({});
    let gardenlet = destination.gardenlet(&shoot);
    restore_where_new_shoots_use_flow(&gardenlet, &shoot, &state).await;
    // The first reconcile is where the Seed's wish could still be mistaken for this shoot's.
    for operation in ["Restore", "Reconcile"] {
        if operation == "Reconcile" {
            gardenlet.request("reconcile").await;
        }
        let status = gardenlet.ready().await;
        assert_eq!((last_operation(&status), backend_of(&status)), (format!("{operation}/Succeeded"), "terraform"));
        assert_same_results(&status, &created);
    }
    assert_eq!(ids(&tenant).await, built);
    assert_eq!(upstreams_copy(destination, &shoot).await, tfstate_of(&gardenlet.status().await["state"]));

    gardenlet.delete().await;
    assert_eq!((tenant.snapshot().await, upstreams_copy(destination, &shoot).await), (empty, Value::Null));
}

/// The tfstate where upstream would read it, or null.
async fn upstreams_copy(seed: &Seed, shoot: &Shoot) -> Value {
    let maps = kube::Api::<k8s_openapi::api::core::v1::ConfigMap>::namespaced(seed.server.client(), &shoot.name);
    let data = maps.get_opt("infra.infra.tf-state").await.unwrap().and_then(|map| map.data);
    data.map_or(Value::Null, |data| serde_json::from_str(&data["terraform.tfstate"]).unwrap())
}

async fn born_on_flow(seed: &Seed, cloud: &TestCloud) {
    let tenant = cloud.project(&[]).await;
    let (shoot, empty) = (Shoot::named(&tenant, "shoot--test--flow"), tenant.snapshot().await);
    let gardenlet = seed.gardenlet(&shoot);
    let (created, built) = (gardenlet.reconcile(&shoot).await, ids(&tenant).await);

    // Turning use-flow off is not enough.
    let stayed = switch(&gardenlet, json!({USE_FLOW: "false"}), ["flow"]).await;
    assert_eq!(stayed["state"], created["state"]);
    let moved = switch(&gardenlet, json!({RETURN: "true"}), ["flow", "terraform"]).await;
    assert_same_results(&moved, &created);
    assert_eq!(ids(&tenant).await, built);

    gardenlet.delete().await;
    assert_eq!(tenant.snapshot().await, empty);
}

/// Annotates and reconciles. The state must go through exactly these formats, and be written once for each change.
async fn switch<const N: usize>(gardenlet: &Gardenlet<'_>, annotations: Value, formats: [&str; N]) -> Value {
    let history = gardenlet.watch().await;
    gardenlet.annotate(annotations).await;
    gardenlet.request("reconcile").await;
    let status = gardenlet.ready().await;
    let mut versions = history.versions().await;
    assert_eq!(versions.last().unwrap()["metadata"]["annotations"][RETURN], Value::Null);
    versions.dedup_by_key(|version| version["status"]["state"].clone());
    // A state with keys of both formats is neither's.
    assert_eq!(versions.iter().map(|version| backend_of(&version["status"])).collect::<Vec<_>>(), formats);
    status
}

async fn restore_where_new_shoots_use_flow(gardenlet: &Gardenlet<'_>, shoot: &Shoot, state: &Value) {
    gardenlet.prepare(shoot).await;
    gardenlet.patch_cluster(json!({"seed": {"metadata": {"annotations": {USE_FLOW: "new"}}}})).await;
    gardenlet.put(shoot.infrastructure_manifest(), Some("wait-for-state")).await;
    gardenlet.patch_status(json!({"state": state})).await;
    gardenlet.request("restore").await;
}

#[track_caller]
fn assert_same_results(status: &Value, created: &Value) {
    for field in ["providerStatus", "egressCIDRs", "networking"] {
        assert!(!created[field].is_null(), "{field}");
        assert_eq!(status[field], created[field], "{field}");
    }
}

/// Of every resource, and of the rules that both backends have: only flow wants one for IPv6.
async fn ids(tenant: &Tenant) -> Vec<String> {
    let snapshot = tenant.snapshot().await;
    let rules = snapshot["security_groups"][0]["security_group_rules"].as_array().unwrap();
    let resources = snapshot.as_object().unwrap().values().flat_map(|kind| kind.as_array().unwrap());
    let all = resources.chain(rules.iter().filter(|rule| rule["ethertype"] == "IPv4"));
    all.map(|item| item["id"].to_string()).collect()
}
