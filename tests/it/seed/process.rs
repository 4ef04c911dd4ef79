//! The process as an operator sees it: its start, flags, probes and metrics.

use serde_json::{Value, json};

use super::case::Case;
use super::election::{HEARTBEAT, lease};
use crate::support::apiserver::wait_until;
use crate::support::cloud::text;
use crate::support::gardenlet::last_operation;
use crate::support::seed::Seed;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn the_process_says_how_it_is_and_outlasts_the_api_server() {
    let mut seed = Seed::without_crds(&[]).await;
    a_missing_crd_ends_it_with_advice(&seed).await;
    seed.install_crds().await;
    Box::pin(probes_and_metrics_answer(&seed)).await;
    Box::pin(another_class_can_be_served(&seed)).await;
    an_empty_namespace_means_its_own(&seed).await;

    let mut operator = seed.operator(&["--leader-election=false"]).await;
    seed.settle().await;
    seed.server.restart().await;
    assert_eq!(last_operation(&Case::new(&seed, "afterwards").await.reconcile().await), "Create/Succeeded");
    operator.stop().await;
}

async fn a_missing_crd_ends_it_with_advice(seed: &Seed) {
    let mut operator = seed.spawn(&mut seed.command());
    assert_eq!(operator.exit_code().await, Some(1));
    let error = operator.logged("stopped")[0]["error"].take();
    assert!(
        ["cannot list Infrastructure", "rootstock crds"].iter().all(|words| text(&error).contains(words)),
        "{error}"
    );
    assert_eq!(lease(seed, "rootstock-leader-election").await["holderIdentity"], Value::Null);
}

async fn probes_and_metrics_answer(seed: &Seed) {
    let mut operator = seed.operator(&[]).await;
    let case = Case::new(seed, "measured").await;
    case.reconcile().await;
    // The event follows the count.
    wait_until("the run is over", async || !case.gardenlet.events().await.is_empty()).await;

    for probe in ["/healthz", "/readyz"] {
        assert_eq!(operator.get(probe).await, (200, "ok".into()));
    }
    let created = [r#"controller="infrastructure""#, r#"operation="Create""#];
    assert_eq!(operator.metric("operations_total", &[created[0], created[1], r#"result="succeeded""#]).await, 1.0);
    assert_eq!(operator.metric("operation_duration_seconds_count", &created).await, 1.0);
    assert_eq!(operator.metric("task_duration_seconds_count", &[r#"task="router""#, "changed"]).await, 1.0);
    for name in ["cloud_requests_total", "cloud_request_duration_seconds_count"] {
        assert_eq!(operator.metric(name, &[]).await, case.sim().requests().len() as f64, "{name}");
    }
    assert!(!operator.get("/metrics").await.1.contains("measured"));
    wait_until("the heart beats", async || lease(seed, HEARTBEAT).await["leaseDurationSeconds"] == 30).await;
    operator.stop().await;
}

async fn another_class_can_be_served(seed: &Seed) {
    let mut operator = seed.operator(&["--extension-class=seed"]).await;
    let case = Case::new(seed, "class").await;
    let mut manifest = case.shoot.infrastructure_manifest();
    manifest["spec"]["class"] = json!("seed");
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.put(manifest, Some("reconcile")).await;
    assert_eq!(last_operation(&case.gardenlet.ready().await), "Create/Succeeded");
    operator.stop().await;
}

async fn an_empty_namespace_means_its_own(seed: &Seed) {
    let mut operator = seed.spawn(seed.command().env("LEADER_ELECTION_NAMESPACE", "")).listening().await;
    let is_about_lease = |line: &Value| line["lease"].is_string() && line["msg"] != "waiting for the lease";
    wait_until("it has tried", async || operator.log().iter().any(is_about_lease)).await;
    assert_eq!(operator.logged("elected leader")[0]["lease"], super::election::ELECTION);
    operator.stop().await;
}
