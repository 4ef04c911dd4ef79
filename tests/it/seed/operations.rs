//! The steps of each operation, and what they leave in the status.

use std::time::Duration;

use rootstock::sim::{Effect, Fault, Options};
use serde_json::{Value, json};

use super::case::{Case, ONE_OF_EACH, together};
use crate::support::apiserver::wait_until;
use crate::support::cloud::text;
use crate::support::gardenlet::last_operation;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;
use crate::support::shoot::{USE_FLOW, public_key};

const OTHER_FINALIZER: &str = "example.com/other";

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn operations_follow_the_contract() {
    let seed = &Seed::start().await;
    let mut operator = seed.operator(&["--infrastructure-max-concurrent-reconciles=20"]).await;
    together![
        create_reconcile_and_delete_keep_their_order(seed),
        migrate_and_restore_keep_their_order(seed),
        force_deletion_leaves_the_cloud_alone(seed),
        progress_is_real(seed),
        a_slow_cloud_is_no_error(seed),
        a_request_in_mid_run_gets_a_run_of_its_own(seed),
        a_later_object_of_the_same_name_is_not_written_to(seed),
        stale_keys_vanish_from_the_state(seed),
        an_unknown_operation_type_is_reconciled(seed),
        the_shoot_and_the_seed_select_the_backend(seed),
        a_live_plan_writes_nothing(seed),
    ];
    operator.stop().await;
}

async fn create_reconcile_and_delete_keep_their_order(seed: &Seed) {
    let mut case = Case::new(seed, "order").await;
    let history = case.gardenlet.watch().await;
    case.reconcile().await;
    case.shoot.public_key = Some(public_key(2));
    case.reconcile().await;
    case.gardenlet.delete().await;

    let create = ["reconcile", "", "finalizer", "finalizer Create/Processing", "finalizer Create/Succeeded"];
    let reconcile = [
        "reconcile finalizer Create/Succeeded",
        "finalizer Create/Succeeded",
        "finalizer Reconcile/Processing",
        "finalizer Reconcile/Succeeded",
    ];
    let delete = [
        "deleting finalizer Reconcile/Succeeded",
        "deleting finalizer Delete/Processing",
        "deleting finalizer Delete/Succeeded",
        "gone",
    ];
    assert_eq!(history.steps().await, [&create[..], &reconcile, &delete].concat());
    let versions = history.versions().await;
    let first = |step| &versions.iter().find(|it| last_operation(&it["status"]) == step).unwrap()["status"];
    let marks = |step| json!([first(step)["lastOperation"]["progress"], first(step)["observedGeneration"]]);
    assert_eq!([marks("Create/Processing"), marks("Create/Succeeded")], [json!([1, null]), json!([100, 1])]);
    assert_eq!([marks("Reconcile/Processing"), marks("Reconcile/Succeeded")], [json!([1, 1]), json!([100, 2])]);
}

async fn migrate_and_restore_keep_their_order(seed: &Seed) {
    let case = Case::created(seed, "moving").await;
    case.gardenlet.patch(json!({"metadata": {"labels": {"kept": "yes"}}})).await;
    let history = case.gardenlet.watch().await;
    let state = case.gardenlet.migrate().await;
    let migrate = [
        "migrate finalizer Create/Succeeded",
        "migrate finalizer Migrate/Processing",
        "migrate finalizer Migrate/Succeeded",
        "migrate Migrate/Succeeded",
        "Migrate/Succeeded",
    ];
    assert_eq!(history.steps().await, migrate);
    let migrated = case.gardenlet.object().await;
    assert_eq!([&migrated["status"]["state"], &migrated["metadata"]["labels"]["kept"]], [&state, &json!("yes")]);
    case.gardenlet.delete().await;
    assert_eq!(case.sim().requests(), []);

    let history = case.gardenlet.watch().await;
    case.gardenlet.restore(&case.shoot, &state).await;
    seed.settle().await;
    let restore = [
        "wait-for-state",
        "restore",
        "restore finalizer",
        "restore finalizer Restore/Processing",
        "finalizer Restore/Processing",
        "finalizer Restore/Succeeded",
    ];
    assert_eq!(history.steps().await, restore);
}

async fn force_deletion_leaves_the_cloud_alone(seed: &Seed) {
    let case = Case::created(seed, "forced").await;
    let annotations = json!({"confirmation.gardener.cloud/force-deletion": "True"});
    case.gardenlet.patch_cluster(json!({"shoot": {"metadata": {"annotations": annotations}}})).await;
    let mut finalizers = case.gardenlet.object().await["metadata"]["finalizers"].take();
    finalizers.as_array_mut().unwrap().push(OTHER_FINALIZER.into());
    case.gardenlet.patch(json!({"metadata": {"finalizers": finalizers}})).await;

    case.gardenlet.request_deletion().await;

    let is_released = |object: &Value| object["metadata"]["finalizers"] == json!([OTHER_FINALIZER]);
    assert_eq!(
        last_operation(&case.gardenlet.wait_for("is released", is_released).await["status"]),
        "Delete/Succeeded"
    );
    assert_eq!(case.sim().requests(), []);
    let events = case.gardenlet.events().await;
    let is_warning = |event: &String| event.starts_with("Warning InfrastructureWarning") && event.contains("stay");
    assert!(events.iter().any(is_warning), "{events:?}");
}

async fn progress_is_real(seed: &Seed) {
    let case = Case::new(seed, "progress").await;
    let history = case.gardenlet.watch().await;
    // The cloud holds a task up until the status shows it, however slow the machine is.
    let hold =
        |method, path| case.sim().inject(Fault::new(Effect::retry_after(429, 5)).method(method).path_contains(path));
    let shows = |task: &'static str| {
        move |object: &Value| object["status"]["lastOperation"]["description"].to_string().contains(task)
    };
    hold("POST", "/subnets");
    case.deploy().await;
    case.gardenlet.wait_for("is making its subnet", shows("subnet")).await;
    case.sim().clear_faults();
    hold("PUT", "/add_router_interface");
    case.gardenlet.wait_for("is adding its interface", shows("router interface")).await;
    case.sim().clear_faults();
    case.gardenlet.ready().await;

    let versions = history.versions().await;
    let reports: Vec<_> = versions.iter().map(|object| &object["status"]["lastOperation"]).collect();
    let mut percents: Vec<_> = reports.iter().filter_map(|report| report["progress"].as_u64()).collect();
    percents.dedup();
    assert!(percents.is_sorted() && matches!(percents[..], [1, _, _, .., 100]), "{percents:?}");
}

async fn a_slow_cloud_is_no_error(seed: &Seed) {
    let options = Options { transition: Duration::from_secs(3600), ..Options::default() };
    let case = Case::on(seed, "slow", options).await;
    let history = case.gardenlet.watch().await;
    case.deploy().await;

    let says_why = |object: &Value| object["status"]["lastOperation"]["description"].to_string().contains("DOWN");
    case.gardenlet.wait_for("names the port's status", says_why).await;
    assert_eq!(history.steps().await, ["reconcile", "", "finalizer", "finalizer Create/Processing"]);
    assert_eq!(case.gardenlet.events().await, [""; 0]);
    // So that it does not hold up the shutdown.
    case.gardenlet.request("wait-for-state").await;
}

async fn a_request_in_mid_run_gets_a_run_of_its_own(seed: &Seed) {
    let mut case = Case::new(seed, "mid-run").await;
    case.sim().set_latency(Duration::from_secs(4));
    case.deploy().await;
    case.gardenlet.wait_for("is under way", |object| object["status"]["lastOperation"].is_object()).await;
    case.shoot.public_key = Some(public_key(2));
    case.deploy().await;
    case.sim().set_latency(Duration::ZERO);

    assert_eq!(case.gardenlet.ready().await["observedGeneration"], 2);
    assert_eq!(text(&case.tenant.snapshot().await["keypairs"][0]["public_key"]).trim(), public_key(2));
    assert_eq!(case.tenant.census().await, ONE_OF_EACH);
}

async fn a_later_object_of_the_same_name_is_not_written_to(seed: &Seed) {
    let case = Case::new(seed, "namesake").await;
    case.sim().set_latency(Duration::from_secs(4));
    case.deploy().await;
    case.gardenlet.wait_for("is under way", |object| object["status"]["lastOperation"].is_object()).await;
    case.gardenlet.patch(json!({"metadata": {"finalizers": null}})).await;
    case.gardenlet.delete().await;
    case.gardenlet.put(case.shoot.infrastructure_manifest(), Some("wait-for-state")).await;
    let before = case.gardenlet.object().await;
    case.sim().set_latency(Duration::ZERO);

    let has_ended = async || !case.gardenlet.events().await.is_empty();
    wait_until("the first object's run has ended", has_ended).await;
    assert_eq!(case.gardenlet.object().await, before);
}

async fn stale_keys_vanish_from_the_state(seed: &Seed) {
    let case = Case::created(seed, "stale").await;
    let mut state = case.gardenlet.status().await["state"].take();
    let stale = json!({"encoding": "none", "data": {"RouterIP": "192.0.2.1", "Unknown": "kept"}});
    case.gardenlet.patch_status(json!({"state": stale, "providerStatus": {"stale": true}})).await;

    let status = case.reconcile().await;

    state["data"]["Unknown"] = "kept".into();
    assert_eq!(status["state"], state);
    assert_eq!(status["providerStatus"].get("stale"), None);
}

async fn an_unknown_operation_type_is_reconciled(seed: &Seed) {
    let case = Case::created(seed, "unknown").await;
    case.gardenlet.patch_status(json!({"lastOperation": {"type": "Teleport", "state": "Pondering"}})).await;
    assert_eq!(last_operation(&case.reconcile().await), "Reconcile/Succeeded");
}

/// Each choice of flow here overrules an annotation of lower rank that asks for Terraform.
async fn the_shoot_and_the_seed_select_the_backend(seed: &Seed) {
    let annotated = |value| json!({"metadata": {"annotations": {USE_FLOW: value}}});
    for (name, cluster) in [
        ("by-shoot", json!({"shoot": annotated("true"), "seed": annotated("false")})),
        ("by-seed", json!({"seed": annotated("true")})),
        ("by-seed-new", json!({"seed": annotated("new")})),
    ] {
        let mut case = Case::new(seed, name).await;
        case.shoot.annotations = json!({USE_FLOW: "false"});
        case.gardenlet.prepare(&case.shoot).await;
        case.gardenlet.patch_cluster(cluster).await;
        assert_eq!(case.reconcile().await["state"]["kind"], "InfrastructureState", "{name}");
    }
}

async fn a_live_plan_writes_nothing(seed: &Seed) {
    let mut case = Case::created(seed, "plan").await;
    case.shoot.config["networks"]["shareNetwork"] = json!({"enabled": true});
    case.gardenlet.patch(json!({"spec": {"providerConfig": case.shoot.config}})).await;
    let before = case.gardenlet.object().await;

    let mut command = rootstock();
    command.args(["plan", "-o", "json", "-n", &case.shoot.name, "--kubeconfig"]).arg(seed.server.admin_kubeconfig());
    let run = Run::of(&mut command).await.succeeded();

    seed.secrets.assert_absent(&format!("{}{}", run.stdout, run.stderr));
    let changes = run.json()["changes"].take();
    assert_eq!(changes.as_array().unwrap().len(), 1, "{changes}");
    assert_eq!([&changes[0]["action"], &changes[0]["kind"]], ["create", "share network"]);
    assert_eq!(case.writes(), []);
    assert_eq!(case.gardenlet.object().await, before);
}
