//! Upstream's controller makes bastions. Rootstock, installed by its Bastion registration, takes them over and deletes them.

use serde_json::{Value, json};
use tokio::process::Command;

use super::gardenlet;
use super::upstream::Upstream;
use crate::neighbours::ids;
use crate::support::bastion;
use crate::support::cloud::TestCloud;
use crate::support::gardenlet::EXTENSIONS_API;
use crate::support::helm::documents;
use crate::support::neighbours::without_revisions;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;
use crate::support::shoot::Shoot;

const NAMESPACE: &str = "extension-rootstock-bastion-q4m9z";

/// Gardener's own, from the release of upstream that runs here.
async fn install_crds(seed: &Seed) {
    let mut go = Command::new("go");
    go.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/neighbours/gardener"));
    go.args(["list", "-m", "-f", "{{.Dir}}", "github.com/gardener/gardener-extension-provider-openstack"]);
    let module = Run::of(&mut go).await.succeeded().stdout;
    for kind in ["bastions", "workers"] {
        let path = format!("{}/example/20-crd-extensions.gardener.cloud_{kind}.yaml", module.trim());
        seed.server.apply_yaml(&std::fs::read_to_string(path).unwrap()).await;
    }
}

/// The registration's chart, as Gardener renders it.
async fn install(seed: &Seed) -> Command {
    let deployment = documents(include_str!("../../../../example/bastion-registration.yaml")).remove(0);
    let values = documents(include_str!("../../support/gardenlet-values.yaml")).remove(0);
    let request = json!({"deployment": deployment, "namespace": NAMESPACE, "values": values});
    let objects = documents(&gardenlet(seed, "render", &request).await.succeeded().stdout);
    seed.server.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}})).await;
    for object in &objects {
        seed.server.apply(object).await;
    }
    seed.server.pod_of(&objects, NAMESPACE).await.command()
}

#[tokio::test]
#[ignore = "needs upstream's controller; run by make test-neighbours"]
async fn upstreams_bastions_are_taken_over_and_deleted_with_nothing_left() {
    let (seed, cloud) = tokio::join!(Seed::start(), TestCloud::start());
    install_crds(&seed).await;
    let (_infrastructure, tenant) = (seed.operator(&[]).await, cloud.project(&[]).await);
    let (shoot, empty) = (Shoot::new(&tenant), tenant.snapshot().await);
    let status = seed.gardenlet(&shoot).reconcile(&shoot).await;
    bastion::offer_machines(&seed, &shoot, &tenant).await;
    // Upstream reads the IDs from the Worker that is named after the Shoot.
    let spec = json!({
        "type": "openstack", "region": shoot.region, "secretRef": {}, "pools": [],
        "infrastructureProviderStatus": status["providerStatus"],
    });
    let metadata = json!({"name": "garden", "namespace": shoot.name});
    seed.server
        .apply(&json!({"apiVersion": EXTENSIONS_API, "kind": "Worker", "metadata": metadata, "spec": spec}))
        .await;
    let before = without_revisions(tenant.snapshot().await);

    let upstream = Upstream::start(&seed, "bastion");
    let (kept, deleted) =
        (bastion::request(&seed, &shoot, "kept").await, bastion::request(&seed, &shoot, "deleted").await);
    let (address, _) = tokio::join!(kept.ready(), deleted.ready());
    drop(upstream);
    let built = ids(&tenant).await;

    let mut plan = rootstock();
    plan.args(["plan", "-A", "-o", "json", "--kubeconfig"]).arg(seed.server.admin_kubeconfig());
    let plan = Run::of(&mut plan).await.succeeded().json()["objects"][0].take();
    let marked = plan["changes"].as_array().unwrap().iter().map(|it| json!([it["kind"], it["fields"][0]["name"]]));
    let kinds = ["security group", "server", "port", "floating IP"];
    assert_eq!(marked.collect::<Value>(), json!(kinds.map(|kind| [kind, "description"])), "{plan}");

    deleted.request_deletion().await;
    kept.request("reconcile").await;
    let mut ours = seed.spawn(&mut install(&seed).await).listening().await;
    ours.wait_for_log("holding back").await;
    let (status, ()) = tokio::join!(kept.ready(), deleted.gone());
    assert_eq!(status["ingress"], address["ingress"]);
    assert!(ids(&tenant).await.iter().all(|id| built.contains(id)), "something was replaced");
    assert!(tenant.census().await.contains("floatingips=1 keypairs=1 networks=1"));

    kept.delete().await;
    assert_eq!(without_revisions(tenant.snapshot().await), before);
    ours.stop().await;
    seed.gardenlet(&shoot).delete().await;
    assert_eq!(tenant.snapshot().await, empty);
}
