//! Taking a shoot over from upstream's Terraformer, with no more rights than the chart gives.

mod inherited;

use k8s_openapi::api::authorization::v1::ResourceAttributes;
use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};

use self::inherited::Inherited;
use super::case::{Case, together};
use crate::support::apiserver::{client_for, is_allowed, wait_until};
use crate::support::cloud::text;
use crate::support::gardenlet::last_operation;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;
use crate::support::shoot::{PROVIDER_API, tfstate_of};
use crate::support::terraformer::{envelope, tfstate_with_group};
use crate::support::upstream::Legacy;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn terraformers_state_is_used_and_its_objects_are_removed() {
    let mut owned = Seed::start().await;
    let seed = &owned;
    let mut operator = seed.operator(&["--terraform-bin=no-such-program"]).await;
    together!(
        the_config_map_wins(seed, "over-older", older),
        the_config_map_wins(seed, "over-none", |_| Value::Null),
        the_status_wins(seed, "flow", |legacy| legacy.flow_state("InfrastructureState")),
        the_status_wins(seed, "marker", marker),
        the_status_wins(seed, "ours", taken_over),
        an_empty_config_map_hides_nothing(seed),
        a_pod_is_waited_for(seed, "Pending", "Failed"),
        a_pod_is_waited_for(seed, "Running", "Succeeded"),
        a_migration_asks_no_cloud(seed),
        a_deletion_goes_by_the_config_map(seed),
        a_forced_deletion_does_not_wait(seed),
        a_failure_leaves_the_objects(seed),
        the_unreadable_is_left_alone(seed, "cut", older, Some(r#"{"version": 4, "resou"#), "not JSON"),
        the_unreadable_is_left_alone(seed, "newer-tfstate", older, Some(r#"{"version": 5}"#), "version 5"),
        the_unreadable_is_left_alone(seed, "newer-status", newer, None, "unknown to this release"),
        previews_read_the_config_map(seed),
    );
    operator.stop().await;

    owned.chart = owned.server.install_chart(&["--set", "terraformer.takeOver=false"]).await;
    Box::pin(without_take_over_no_rights_are_needed(&owned)).await;
}

fn older(legacy: &Legacy) -> Value {
    envelope(&tfstate_with_group(legacy, &legacy.group))
}

/// Upstream merges it over the envelope.
fn marker(legacy: &Legacy) -> Value {
    let mut state = older(legacy);
    state["Data"] = json!({"resource_exist": "true"});
    state
}

fn taken_over(legacy: &Legacy) -> Value {
    let mut tfstate = tfstate_with_group(legacy, &legacy.group);
    tfstate["outputs"]["rootstock"] = json!({"type": "string", "value": legacy.flow_state("")["data"].to_string()});
    envelope(&tfstate)
}

fn newer(_: &Legacy) -> Value {
    json!({"apiVersion": PROVIDER_API, "kind": "LaterState", "data": {}})
}

async fn the_config_map_wins(seed: &Seed, name: &str, state: fn(&Legacy) -> Value) {
    let shoot = Inherited::new(seed, name, state).await;
    shoot.take_over(&shoot.config_maps_group).await;
}

async fn the_status_wins(seed: &Seed, name: &str, state: fn(&Legacy) -> Value) {
    let shoot = Inherited::new(seed, name, state).await;
    shoot.take_over(&shoot.legacy.group).await;
}

async fn an_empty_config_map_hides_nothing(seed: &Seed) {
    let shoot = Inherited::new(seed, "empty", older).await;
    shoot.case.tenant.change("security_group", &shoot.legacy.group, json!({"name": "known-by-id"})).await;
    shoot.terraformer.write_state("").await;
    shoot.take_over(&shoot.legacy.group).await;
}

async fn a_pod_is_waited_for(seed: &Seed, phase: &str, end: &str) {
    let shoot = Inherited::new(seed, &phase.to_lowercase(), older).await;
    let Inherited { case, legacy, terraformer, config_maps_group } = &shoot;
    terraformer.write_state(&tfstate_with_group(legacy, &legacy.group).to_string()).await;
    terraformer.set_pod(phase).await;
    let before = terraformer.objects().await;
    case.gardenlet.request("reconcile").await;
    let is_waiting = |it: &Value| it["status"]["lastOperation"]["description"].to_string().contains("tf-apply-x7k2p");
    let status = case.gardenlet.wait_for("waits for the pod", is_waiting).await["status"].take();
    assert_eq!((last_operation(&status).as_str(), &status["lastError"]), ("Reconcile/Processing", &Value::Null));
    assert_eq!((case.sim().requests(), terraformer.objects().await), (vec![], before));

    terraformer.write_state(&tfstate_with_group(legacy, config_maps_group).to_string()).await;
    terraformer.set_pod(end).await;
    shoot.assert_taken_over(config_maps_group).await;
}

async fn a_migration_asks_no_cloud(seed: &Seed) {
    let shoot = Inherited::new(seed, "migrated", older).await;
    shoot.terraformer.set_pod("Succeeded").await;
    shoot.case.gardenlet.migrate().await;
    shoot.assert_cleaned_up().await;
    let kept = tfstate_of(&shoot.case.gardenlet.status().await["state"]);
    assert_eq!(kept["resources"], tfstate_with_group(&shoot.legacy, &shoot.config_maps_group)["resources"]);
    shoot.case.gardenlet.delete().await;
    assert_eq!(shoot.case.sim().requests(), []);
}

async fn a_deletion_goes_by_the_config_map(seed: &Seed) {
    let shoot = Inherited::new(seed, "deleted", |_| Value::Null).await;
    shoot.case.tenant.remove("security_group", &shoot.legacy.group).await;
    shoot.terraformer.set_pod("Failed").await;
    shoot.case.gardenlet.delete().await;
    shoot.assert_cleaned_up().await;
    assert_eq!(shoot.case.tenant.census().await, "");
}

async fn a_forced_deletion_does_not_wait(seed: &Seed) {
    let shoot = Inherited::new(seed, "forced", older).await;
    shoot.terraformer.set_pod("Running").await;
    shoot.terraformer.write_state("unreadable").await;
    let annotations = json!({"confirmation.gardener.cloud/force-deletion": "true"});
    let metadata = json!({"annotations": annotations, "deletionTimestamp": "2024-01-01T00:00:00Z"});
    shoot.case.gardenlet.patch_cluster(json!({"shoot": {"metadata": metadata}})).await;
    shoot.case.gardenlet.delete().await;
    shoot.assert_cleaned_up().await;
    assert_eq!(shoot.case.sim().requests(), []);
}

async fn a_failure_leaves_the_objects(seed: &Seed) {
    let shoot = Inherited::new(seed, "failing", older).await;
    let (before, gardenlet) = (shoot.terraformer.objects().await, &shoot.case.gardenlet);
    // The group lacks its rules, so this fails the take-over after it has begun to write.
    shoot.case.sim().inject(Fault::new(Effect::status(403)).method("POST").path_contains("/security-group-rules"));
    gardenlet.request("reconcile").await;
    assert_eq!(gardenlet.error().await["state"], older(&shoot.legacy));
    assert_eq!(shoot.terraformer.objects().await, before);
    shoot.case.sim().clear_faults();
    shoot.assert_taken_over(&shoot.config_maps_group).await;
}

async fn the_unreadable_is_left_alone(
    seed: &Seed,
    name: &str,
    state: fn(&Legacy) -> Value,
    tfstate: Option<&str>,
    reason: &str,
) {
    let shoot = Inherited::new(seed, name, state).await;
    if let Some(tfstate) = tfstate {
        shoot.terraformer.write_state(tfstate).await;
    }
    let (before, gardenlet) = (shoot.belongings().await, &shoot.case.gardenlet);
    for operation in ["Reconcile", "Delete", "Migrate"] {
        match operation {
            "Delete" => gardenlet.request_deletion().await,
            _ => gardenlet.request(&operation.to_lowercase()).await,
        }
        let has_failed = |it: &Value| last_operation(&it["status"]) == format!("{operation}/Error");
        let error = gardenlet.wait_for("has failed", has_failed).await["status"]["lastError"].take();
        assert!(text(&error["description"]).contains(reason), "{error}");
        assert_eq!(shoot.belongings().await, before, "{name}: {operation}");
    }
}

async fn previews_read_the_config_map(seed: &Seed) {
    let shoot = Inherited::new(seed, "previewed", older).await;
    let before = (shoot.belongings().await, shoot.case.gardenlet.object().await);
    let run = async |verb| {
        let mut command = rootstock();
        command.args([verb, "-o", "json", "-n", &shoot.case.shoot.name, "--kubeconfig"]).arg(&seed.chart.kubeconfig);
        Run::of(&mut command).await.succeeded().json()
    };
    assert_eq!(run("state").await["data"]["SecurityGroup"], shoot.config_maps_group);
    let plan = run("plan").await;
    assert_eq!([&plan["switchesFrom"], &plan["backend"]], ["terraform", "flow"]);
    assert!(plan["changes"].to_string().contains(&shoot.config_maps_group), "{plan}");
    assert_eq!((shoot.belongings().await, shoot.case.gardenlet.object().await), before);
    assert_eq!(shoot.case.writes(), []);
}

async fn without_take_over_no_rights_are_needed(seed: &Seed) {
    let client = client_for(&seed.chart.kubeconfig).await;
    for (verb, resource) in [("get", "configmaps"), ("delete", "pods"), ("delete", "secrets")] {
        let action =
            ResourceAttributes { verb: Some(verb.into()), resource: Some(resource.into()), ..Default::default() };
        wait_until("the right is gone", async || !is_allowed(&client, action.clone()).await).await;
    }
    let mut operator = seed.operator(&[]).await;
    let (deleted, migrated) = tokio::join!(Case::created(seed, "plain"), Case::created(seed, "plain-moved"));
    tokio::join!(deleted.gardenlet.delete(), migrated.gardenlet.migrate());
    assert_eq!(deleted.tenant.census().await, "");
    operator.stop().await;
}
