//! What must not start work.

use serde_json::{Value, json};

use super::case::{Case, ONE_OF_EACH, together};
use crate::support::apiserver::wait_until;
use crate::support::gardenlet::{FINALIZER, OPERATION, last_operation};
use crate::support::operator::Operator;
use crate::support::seed::Seed;
use crate::support::shoot::public_key;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn only_what_gardenlet_asks_of_us_starts_work() {
    let seed = &Seed::start().await;
    let mut operator = seed.operator(&[]).await;
    together![
        another_type_or_class(seed, "aws", json!({"type": "aws"})),
        another_type_or_class(seed, "class", json!({"class": "seed"})),
        waiting_for_state(seed),
        changes_without_a_request(seed),
        a_failed_shoot(seed),
        a_failed_shoot_in_an_unlabelled_namespace(seed),
        a_migrated_object(seed),
        a_deletion_without_our_finalizer(seed),
        a_missing_cluster(seed, &operator),
    ];
    operator.stop().await;
}

async fn another_type_or_class(seed: &Seed, name: &str, spec: Value) {
    let case = Case::new(seed, name).await;
    let mut manifest = case.shoot.infrastructure_manifest();
    json_patch::merge(&mut manifest["spec"], &spec);
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.put(manifest, Some("reconcile")).await;
    assert_stays_at(&case, "reconcile", "").await;
}

async fn waiting_for_state(seed: &Seed) {
    let case = Case::new(seed, "waiting").await;
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.put(case.shoot.infrastructure_manifest(), Some("wait-for-state")).await;
    assert_stays_at(&case, "wait-for-state", "").await;
}

async fn changes_without_a_request(seed: &Seed) {
    let mut case = Case::created(seed, "unasked").await;
    let status = case.gardenlet.status().await;
    case.shoot.public_key = Some(public_key(2));
    case.shoot.secret["unused"] = "new".into();
    case.shoot.profile["dnsServers"] = json!(["192.0.2.53"]);
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.patch(json!({"spec": case.shoot.infrastructure_manifest()["spec"]})).await;

    let before = case.gardenlet.object().await;
    assert_eq!([&before["metadata"]["generation"], &before["status"]], [&json!(2), &status]);
    case.assert_left_alone(&before).await;
}

async fn a_failed_shoot(seed: &Seed) {
    let case = Case::created(seed, "failed").await;
    set_shoot_state(&case, "Failed").await;
    case.gardenlet.request("reconcile").await;
    assert_stays_at(&case, "reconcile", "Create/Succeeded").await;
    case.gardenlet.request_deletion().await;
    assert_stays_at(&case, "reconcile", "Create/Succeeded").await;

    set_shoot_state(&case, "Processing").await;
    case.gardenlet.delete().await;
    assert_eq!(case.tenant.census().await, "");
}

async fn a_failed_shoot_in_an_unlabelled_namespace(seed: &Seed) {
    let case = Case::created(seed, "unlabelled").await;
    seed.server.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": case.shoot.name}})).await;
    set_shoot_state(&case, "Failed").await;
    case.gardenlet.request("reconcile").await;
    assert_stays_at(&case, "reconcile", "Create/Succeeded").await;
}

async fn a_migrated_object(seed: &Seed) {
    let case = Case::created(seed, "migrated").await;
    case.gardenlet.migrate().await;
    case.gardenlet.request("reconcile").await;
    let is_taken = |object: &Value| object["metadata"]["annotations"][OPERATION].is_null();
    let taken = case.gardenlet.wait_for("has lost the annotation", is_taken).await;
    assert_eq!(last_operation(&taken["status"]), "Migrate/Succeeded");
    case.assert_left_alone(&taken).await;

    // Only with the finalizer can a deletion reach the controller at all.
    case.gardenlet.patch(json!({"metadata": {"finalizers": [FINALIZER]}})).await;
    case.gardenlet.request_deletion().await;
    assert_stays_at(&case, "", "Migrate/Succeeded").await;
    assert_eq!(case.tenant.census().await, ONE_OF_EACH);
}

async fn a_deletion_without_our_finalizer(seed: &Seed) {
    let case = Case::created(seed, "released").await;
    case.gardenlet.patch(json!({"metadata": {"finalizers": ["example.com/other"]}})).await;
    case.gardenlet.request_deletion().await;
    assert_stays_at(&case, "", "Create/Succeeded").await;
}

async fn a_missing_cluster(seed: &Seed, operator: &Operator) {
    let case = Case::new(seed, "no-cluster").await;
    case.gardenlet.apply_namespace().await;
    case.gardenlet.put(case.shoot.infrastructure_manifest(), Some("reconcile")).await;
    let failures = || operator.logged_for(&case.shoot.name, "failed");
    wait_until("the run has failed", async || !failures().is_empty()).await;
    assert!(failures()[0]["error"].to_string().contains("reading Cluster shoot--test--no-cluster"));
    assert_eq!((last_operation(&case.gardenlet.error().await), case.sim().requests()), ("Create/Error".into(), vec![]));

    case.gardenlet.prepare(&case.shoot).await;
    assert_eq!(last_operation(&case.gardenlet.ready().await), "Create/Succeeded");
}

async fn set_shoot_state(case: &Case<'_>, state: &str) {
    case.gardenlet.patch_cluster(json!({"shoot": {"status": {"lastOperation": {"state": state}}}})).await;
}

async fn assert_stays_at(case: &Case<'_>, annotation: &str, last: &str) {
    let object = case.gardenlet.object().await;
    let found = object["metadata"]["annotations"][OPERATION].as_str().unwrap_or_default();
    assert_eq!([found, &last_operation(&object["status"])], [annotation, last], "{}", case.shoot.name);
    assert!(!last.is_empty() || object["metadata"]["finalizers"].is_null() && object["status"].is_null(), "{object}");
    case.assert_left_alone(&object).await;
}
