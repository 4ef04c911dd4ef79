//! Objects that are unreadable, failing or on their way out, as the operator and its previews meet them.

use serde_json::json;

use super::case::Case;
use crate::support::apiserver::wait_until;
use crate::support::cloud::Service::Neutron;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn each_trouble_is_told_of_its_own_object_and_the_rest_goes_on() {
    let seed = Seed::start().await;
    let run = async |line: &str| {
        Run::of(rootstock().args(line.split(' ')).arg("--kubeconfig").arg(seed.server.admin_kubeconfig())).await
    };
    let mut operator = seed.operator(&[]).await;
    let leaving = Case::created(&seed, "leaving").await;

    let alone = Case::new(&seed, "no-cluster").await;
    alone.gardenlet.apply_namespace().await;
    alone.gardenlet.put(alone.shoot.infrastructure_manifest(), Some("reconcile")).await;
    assert!(alone.gardenlet.error().await["lastError"].to_string().contains("Cluster"));
    wait_until("an event", async || alone.gardenlet.events().await.iter().any(|it| it.starts_with("Warning"))).await;

    let full = Case::new(&seed, "over-quota").await;
    let quota = json!({"quota": {"router": 0}});
    full.cloud.admin().await.put(Neutron, &format!("/quotas/{}", full.tenant.project_id), quota).await;
    full.deploy().await;
    full.gardenlet.error().await;
    operator.stop().await;

    leaving
        .tenant
        .change("network", &leaving.tenant.id_of("network", &leaving.shoot.name).await, json!({"name": "b"}))
        .await;
    leaving.gardenlet.request_deletion().await;
    let plan = run(&format!("plan -o json -n {}", leaving.shoot.name)).await.succeeded().json();
    let changes = plan["changes"].as_array().unwrap();
    assert!(changes.len() > 4 && changes.iter().all(|change| change["action"] == "delete"), "{plan}");

    let unreadable = Case::new(&seed, "unreadable").await;
    unreadable.deploy().await;
    let last = json!({"type": "Create", "state": "Error", "progress": 1, "description": "", "lastUpdateTime": "9999-12-31T23:59:59Z"});
    unreadable.gardenlet.patch_status(json!({"lastOperation": last})).await;
    let secret = unreadable.shoot.folder.path().join("secret.json");
    std::fs::write(&secret, unreadable.shoot.secret_manifest().to_string()).unwrap();
    run(&format!("orphans --region=RegionOne -f {}", secret.display())).await.succeeded().said(&["cannot be read"]);

    let report = run("plan -A -o json").await.failed(&[]).json();
    let blockers: Vec<_> =
        report["items"].as_array().unwrap().iter().map(|it| it["blocksTakeOver"].to_string()).collect();
    assert!(blockers[0] == "[]" && blockers[1].contains("Cluster") && blockers[2].contains("quota"), "{report}");

    assert!(blockers[3].contains("lastUpdateTime"), "{report}");

    for line in ["plan -A --os-cloud prod", "plan -n a --os-cloud prod"] {
        assert_eq!(run(line).await.said(&["--os-cloud has no effect"]).code, Some(2));
    }
}
