//! Who else may write in a seed: a second registration, a leader that was paused, and upstream.

use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use rootstock::sim::{Effect, Fault};
use serde_json::json;

use super::case::{Case, ONE_OF_EACH};
use crate::support::apiserver::wait_until;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;
use crate::support::upstream::Legacy;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn two_registrations_have_one_leader_and_a_paused_one_writes_no_more() {
    let seed = Seed::start().await;
    let mut first = seed.operator(&[]).await;
    let case = Case::created(&seed, "one-writer").await;
    let admin = format!("--kubeconfig={}", seed.server.admin_kubeconfig().display());
    let mut second =
        seed.operator(&[&admin, "--leader-election-namespace=default", "--heartbeat-namespace=default"]).await;
    let is_waiting =
        || second.logged("waiting for the lease").iter().any(|it| it["lease"] == "rootstock-infrastructure-shoot");
    wait_until("the second waits for the seed's lease", async || is_waiting()).await;
    case.reconcile().await;
    assert_eq!(second.requests(), [""; 0]);

    // It is paused with a retry due, which it would send as soon as it wakes.
    let case = Case::new(&seed, "paused").await;
    case.sim()
        .inject(Fault::new(Effect::retry_after(429, 2)).method("POST").path_contains("/security-groups").times(1));
    case.deploy().await;
    wait_until("the group is asked for", async || case.writes().iter().any(|it| it.status == 429)).await;
    first.signal("STOP");
    case.gardenlet.ready().await;
    assert_eq!(case.tenant.census().await, ONE_OF_EACH);
    case.sim().take_requests();
    first.signal("CONT");
    assert_eq!((first.exit_code().await, case.writes()), (Some(1), vec![]));
    second.stop().await;
}

pub async fn run_upstream(seed: &Seed, version: &str, disabled: &str) {
    let pods = Api::<Pod>::namespaced(seed.server.client(), "default");
    let _ = pods.delete("upstream", &Default::default()).await;
    let account = json!({"name": "default", "namespace": "default"});
    seed.server.apply(&json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": account})).await;
    let labels = json!({"app.kubernetes.io/name": "gardener-extension-provider-openstack"});
    let command = ["/upstream".into(), format!("--disable-controllers={disabled}")];
    let container = json!({"name": "c", "image": format!("provider-openstack:{version}"), "command": command});
    let metadata = json!({"name": "upstream", "namespace": "default", "labels": labels});
    seed.server
        .apply(&json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [container]}}))
        .await;
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn upstream_can_read_what_is_written_and_is_never_written_beside() {
    let seed = Seed::without_crds(&["--set", "terraformer.takeOver=false"]).await;
    seed.install_crds().await;
    for (version, kind, router, subnet) in [
        ("v1.38.0", "FlowState", "id ip", "id purpose"),
        ("v1.44.2", "InfrastructureState", "id ip", "id purpose"),
        ("v1.57.0", "InfrastructureState", "externalFixedIP id ip", "cidr id purpose"),
    ] {
        run_upstream(&seed, version, "infrastructure").await;
        let mut operator = seed.operator(&[]).await;
        let case = Case::new(&seed, &version.replace('.', "-")).await;
        let status = case.reconcile().await;
        let keys = |value: &serde_json::Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
        let networks = &status["providerStatus"]["networks"];
        assert_eq!([keys(&networks["router"]), keys(&networks["subnets"][0])], [router, subnet], "{version}");
        assert_eq!(status["state"]["kind"], kind, "{version}");
        case.gardenlet.delete().await;
        operator.stop().await;
    }
    a_plan_shows_what_changes_in_the_status(&seed).await;

    run_upstream(&seed, "v1.57.0", "worker").await;
    let mut operator = seed.operator(&[]).await;
    let case = Case::new(&seed, "held").await;
    case.deploy().await;
    wait_until("it holds back", async || operator.metric("held_back", &[]).await == 1.0).await;
    assert_eq!(case.sim().requests(), []);
    operator.stop().await;
}

async fn a_plan_shows_what_changes_in_the_status(seed: &Seed) {
    let case = Case::new(seed, "stale-status").await;
    let state = Legacy::made_by_flow(&case.tenant, &case.shoot).await.flow_state("InfrastructureState");
    case.gardenlet.prepare(&case.shoot).await;
    case.gardenlet.put(case.shoot.infrastructure_manifest(), Some("wait-for-state")).await;
    let stale = json!({"networks": {"router": {"ip": "192.0.2.1"}}});
    case.gardenlet.patch_status(json!({"state": state, "providerStatus": stale})).await;
    let mut command = rootstock();
    command.args(["plan", "-A", "--kubeconfig"]).arg(seed.server.admin_kubeconfig());
    let plan = Run::of(&mut command).await.succeeded().stdout;
    assert!(plan.contains("router.ip = \"192.0.2.1\" ->"), "{plan}");
}
