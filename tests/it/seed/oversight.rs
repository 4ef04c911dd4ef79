//! What operators ask of a whole seed: drift, a preview, orphans, and no second writer.

use std::path::Path;

use kube::api::{DynamicObject, Patch, PatchParams};
use serde_json::{Value, json};

use super::case::{Case, ONE_OF_EACH, together};
use crate::support::apiserver::wait_until;
use crate::support::cloud::text;
use crate::support::gardenlet::{EXTENSIONS_API, OPERATION};
use crate::support::operator::Operator;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;
use crate::support::shoot::{Shoot, USE_FLOW};
use crate::support::upstream::Legacy;

const UPSTREAM: &str = "gardener-extension-provider-openstack";

/// In this order, since a write of upstream's holds the whole seed back for minutes.
#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn a_seed_is_watched_previewed_and_never_written_to_by_two() {
    let seed = Seed::start().await;
    let mut operator = seed.operator(&["--drift-interval=1s"]).await;
    together![drift_is_told_and_not_mended(&seed, &operator), a_failed_check_is_unknown(&seed)];
    alerts_name_metrics_that_exist(&operator).await;
    operator.stop().await;
    the_whole_seed_is_previewed(&seed).await;
    orphans_are_listed(&seed).await;
    let mut operator = seed.operator(&[]).await;
    upstreams_pod_holds_us_back(&seed, &operator).await;
    upstreams_write_holds_us_back(&seed, &operator).await;
    operator.stop().await;
}

fn condition(object: &Value) -> &Value {
    let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    conditions.find(|it| it["type"] == "InfrastructureInSync").unwrap_or(&Value::Null)
}

fn without_conditions(mut object: Value) -> Value {
    json_patch::merge(
        &mut object,
        &json!({"metadata": {"resourceVersion": null, "managedFields": null}, "status": {"conditions": null}}),
    );
    object
}

async fn more_rounds(operator: &Operator) {
    let before = operator.logged("drift checked").len();
    wait_until("two more rounds", async || operator.logged("drift checked").len() >= before + 2).await;
}

async fn drift_is_told_and_not_mended(seed: &Seed, operator: &Operator) {
    let case = Case::created(seed, "drift").await;
    let time = "2026-01-01T00:00:00Z";
    let others = json!({"type": "Other", "status": "True", "reason": "r", "message": "m", "lastTransitionTime": time, "lastUpdateTime": time});
    case.gardenlet.patch_status(json!({"conditions": [others]})).await;
    let in_sync = case.gardenlet.wait_for("is in sync", |object| condition(object)["status"] == "True").await;
    more_rounds(operator).await;
    assert_eq!(case.gardenlet.object().await, in_sync, "an unchanged verdict was written again");

    let network = text(&in_sync["status"]["providerStatus"]["networks"]["id"]);
    case.tenant.change("network", network, json!({"name": "renamed"})).await;
    case.sim().take_requests();
    let drifted = case.gardenlet.wait_for("has drifted", |object| condition(object)["status"] == "False").await;
    more_rounds(operator).await;
    assert!(text(&condition(&drifted)["message"]).contains(&format!("~ network \"{}\"", case.shoot.name)));
    assert_eq!((&drifted["status"]["conditions"][0], case.writes()), (&others, vec![]));
    assert_eq!(without_conditions(drifted), without_conditions(in_sync));
    assert_eq!(
        case.gardenlet.events().await.iter().filter(|it| it.starts_with("Warning InfrastructureDrift")).count(),
        1
    );
    assert_eq!(operator.metric("drift_objects", &["verdict=\"drifted\""]).await, 1.0);
    assert_eq!(operator.metric("object_drifted", &[&case.shoot.name]).await, 1.0);

    assert_eq!(condition(&json!({"status": case.reconcile().await}))["status"], "True");
    case.gardenlet.delete().await;
}

async fn a_failed_check_is_unknown(seed: &Seed) {
    let mut case = Case::created(seed, "locked-out").await;
    let password = std::mem::replace(&mut case.shoot.secret["password"], "not-the-password".into());
    case.gardenlet.prepare(&case.shoot).await;
    let object = case.gardenlet.wait_for("cannot be checked", |object| condition(object)["status"] == "Unknown").await;
    assert_eq!(case.gardenlet.ready().await["lastOperation"], object["status"]["lastOperation"]);
    case.gardenlet.request("reconcile").await;
    case.gardenlet.error().await;
    case.shoot.secret["password"] = password;
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.delete().await;
}

async fn alerts_name_metrics_that_exist(operator: &Operator) {
    let (rules, (_, page)) = (include_str!("../../../charts/rootstock/alerts.yaml"), operator.get("/metrics").await);
    let words =
        |text: &str| text.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from).collect::<Vec<_>>();
    let used: Vec<_> = words(rules).into_iter().filter(|word| word.starts_with("rootstock_")).collect();
    assert!(used.len() >= 5 && used.iter().all(|name| words(&page).contains(name)), "{used:?} in:\n{page}");
}

/// As upstream would leave it: reconciled, with no request.
async fn idle(case: &Case<'_>, state: Value) {
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.put(case.shoot.infrastructure_manifest(), None).await;
    let last = json!({"type": "Create", "state": "Succeeded", "progress": 100, "description": "", "lastUpdateTime": "2026-01-01T00:00:00Z"});
    case.gardenlet.patch_status(json!({"state": state, "lastOperation": last, "observedGeneration": 1})).await;
}

async fn the_whole_seed_is_previewed(seed: &Seed) {
    let mut cases = Vec::new();
    for name in ["a-fine", "b-snat", "c-newer", "d-terraform"] {
        let mut case = Case::new(seed, name).await;
        let mut state = Legacy::made_by_flow(&case.tenant, &case.shoot).await.flow_state("InfrastructureState");
        match name {
            "b-snat" => case.shoot.profile["useSNAT"] = false.into(),
            "c-newer" => state["kind"] = "FutureState".into(),
            "d-terraform" => (case.shoot.annotations[USE_FLOW], state) = (Value::Null, json!({"data": ""})),
            _ => {}
        }
        idle(&case, state).await;
        case.sim().take_requests();
        cases.push((case.gardenlet.object().await, case));
    }
    let plan = async |args: &[&str]| {
        let mut command = rootstock();
        command.args(["plan", "-A", "--terraform-bin=absent", "--kubeconfig"]).arg(seed.server.admin_kubeconfig());
        Run::of(command.args(args)).await.failed(&[])
    };
    let report = plan(&["-o", "json"]).await.json();
    let blockers = |index: usize, key: &str| report["items"][index][key].to_string();
    assert_eq!([blockers(0, "blocksTakeOver"), blockers(0, "blocksHandBack")], ["[]"; 2]);
    assert_eq!(blockers(0, "changes").matches(r#""name":"description""#).count(), 4, "{report}");
    assert!(blockers(1, "blocksHandBack").contains("SNAT") && blockers(1, "blocksTakeOver") == "[]", "{report}");
    assert!(blockers(2, "blocksTakeOver").contains("FutureState"), "{report}");
    assert!(blockers(3, "blocksTakeOver").contains("install OpenTofu"), "{report}");
    let table = plan(&["--backend=flow"]).await.stdout;
    let row = table.lines().find(|line| line.starts_with("shoot--test--d-terraform/infra ")).unwrap();
    assert_eq!(row.split_whitespace().skip(1).collect::<Vec<_>>(), ["terraform", "->", "flow", "4", "ok", "ok"]);
    for (before, case) in &cases {
        assert_eq!((&case.gardenlet.object().await, case.writes()), (before, vec![]));
    }
}

async fn orphans_are_listed(seed: &Seed) {
    let mut case = Case::new(seed, "living").await;
    let tenant = &case.tenant;
    // It bears a dead shoot's name, and a living one uses it.
    case.shoot.config["networks"]["router"] = json!({"id": tenant.make_router("shoot--test--first-owner").await});
    case.shoot.reconcile().await;
    idle(&case, case.shoot.status["state"].clone()).await;
    tenant.make("network", json!({"name": "not-a-shoots"})).await;
    let mut ours = Shoot::named(tenant, "shoot--test--living-not");
    ours.config["networks"]["shareNetwork"] = json!({"enabled": true});
    ours.reconcile().await;
    tenant.change("network", &ours.network_id(), json!({"name": "renamed"})).await;
    tenant.make_load_balancer(&format!("kube_service_{}_default_web", ours.name), &ours.subnet_id()).await;
    let upstreams = Legacy::made_by_flow(tenant, &Shoot::named(tenant, "shoot--test--old")).await;

    let secret = case.shoot.folder.path().join("secret.json");
    std::fs::write(&secret, case.shoot.secret_manifest().to_string()).unwrap();
    let orphans = async |second_seed: &Path, format: &[&str]| {
        let mut command = rootstock();
        command.args(["orphans", "--region=RegionOne", "-f"]).arg(&secret).args(format);
        Run::of(command.arg("--kubeconfig").args([&seed.server.admin_kubeconfig(), second_seed])).await
    };
    case.sim().take_requests();
    let found = orphans(&seed.server.admin_kubeconfig(), &["-o", "json"]).await.succeeded().json();
    let of = |shoot: &str| {
        let rows = found.as_array().unwrap().iter().filter(|row| row["shoot"] == shoot);
        rows.map(|row| format!("{}:{}", text(&row["kind"]), text(&row["evidence"]))).collect::<Vec<_>>().join(", ")
    };
    let expected = "key pair:name, load balancer:name, network:mark, router:mark, security group:mark, share network:mark, subnet:mark";
    assert_eq!(of(&ours.name), expected);
    assert_eq!(of(&upstreams.name), "key pair:name, network:name, router:name, security group:name, subnet:name");
    assert_eq!((found.as_array().unwrap().len(), case.writes()), (12, vec![]));
    assert!(orphans(&seed.server.admin_kubeconfig(), &[]).await.succeeded().stdout.contains(&upstreams.router));
    // This account may not list Clusters, so its seed's shoots would pass for orphans.
    assert_eq!(orphans(&seed.chart.kubeconfig, &[]).await.failed(&["reading the seed of"]).stdout, "");
}

async fn assert_held_back(case: &Case<'_>, operator: &Operator, why: &str) {
    let is_told = |event: &String| event.starts_with("Warning InfrastructureHeldBack") && event.contains(why);
    wait_until("the hold is told", async || case.gardenlet.events().await.iter().any(is_told)).await;
    let object = case.gardenlet.object().await;
    assert_eq!((&object["metadata"]["annotations"][OPERATION], &object["status"]), (&json!("reconcile"), &Value::Null));
    assert_eq!((case.sim().requests(), operator.metric("held_back", &[]).await), (vec![], 1.0));
}

async fn upstreams_pod_holds_us_back(seed: &Seed, operator: &Operator) {
    let metadata = json!({"name": "upstream", "namespace": "default", "labels": {"app.kubernetes.io/name": UPSTREAM}});
    seed.server.apply(&json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": "default"}})).await;
    let container = json!({"name": "c", "image": "upstream", "command": ["/upstream", "--disable-controllers=worker"]});
    seed.server
        .apply(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [container]}}))
        .await;
    // What the operator has seen of the pods counts for some seconds, so it is asked until it has looked again.
    let probe = Case::new(seed, "probe").await;
    wait_until("the pod is seen", async || {
        probe.deploy().await;
        operator.metric("held_back", &[]).await == 1.0
    })
    .await;
    let (case, served) = (Case::new(seed, "held").await, Case::new(seed, "served-meanwhile").await);
    for case in [&case, &served] {
        case.deploy().await;
        assert_held_back(case, operator, "default/upstream").await;
    }
    idle(&served, Value::Null).await;
    let before = served.gardenlet.object().await;

    let pods = kube::Api::<k8s_openapi::api::core::v1::Pod>::namespaced(seed.server.client(), "default");
    pods.delete("upstream", &Default::default()).await.unwrap();
    case.gardenlet.ready().await;
    probe.gardenlet.ready().await;
    assert_eq!(case.tenant.census().await, ONE_OF_EACH);
    served.assert_left_alone(&before).await;
}

async fn upstreams_write_holds_us_back(seed: &Seed, operator: &Operator) {
    let resource =
        kube::api::GroupVersionKind::gvk(EXTENSIONS_API.split('/').next().unwrap(), "v1alpha1", "Infrastructure");
    let api = kube::Api::<DynamicObject>::namespaced_with(
        seed.server.client(),
        "shoot--test--a-fine",
        &kube::api::ApiResource::from_gvk(&resource),
    );
    let as_upstream = PatchParams { field_manager: Some(UPSTREAM.into()), ..PatchParams::default() };
    let write = Patch::Merge(json!({"status": {"lastOperation": {"description": "by upstream"}}}));
    api.patch_status("infra", &as_upstream, &write).await.unwrap();
    let case = Case::new(seed, "held-by-a-write").await;
    case.deploy().await;
    assert_held_back(&case, operator, "wrote an Infrastructure's status").await;
}
