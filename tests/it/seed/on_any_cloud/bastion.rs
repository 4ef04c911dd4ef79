//! A Bastion in a seed, served by a process that has only its own rights, beside the one for Infrastructure.

use serde_json::{Value, json};

use crate::neighbours::ids;
use crate::seed::rivals::run_upstream;
use crate::support::apiserver::wait_until;
use crate::support::bastion;
use crate::support::cloud::{Tenant, TestCloud, text};
use crate::support::gardenlet::{Gardenlet, last_operation};
use crate::support::how_to::HowTo;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;
use crate::support::shoot::Shoot;

async fn event(gardenlet: &Gardenlet<'_>, words: &str) {
    wait_until(words, async || gardenlet.events().await.iter().any(|event| event.contains(words))).await;
}

/// The bastion's group, and the ranges that it lets in.
async fn group(tenant: &Tenant) -> (Value, Vec<Value>) {
    let groups = tenant.snapshot().await["security_groups"].take();
    let group = groups.as_array().unwrap().iter().find(|it| text(&it["name"]).ends_with("-sg")).unwrap();
    let rules = group["security_group_rules"].as_array().unwrap().iter().filter(|it| it["direction"] == "ingress");
    (group["id"].clone(), rules.map(|rule| rule["remote_ip_prefix"].clone()).collect())
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn from_the_request_to_the_shoots_deletion() {
    let chart = ["--set", "controllers={bastion,heartbeat},bastion.driftInterval=1s"];
    let (seed, cloud) = tokio::join!(Seed::without_crds(&chart), TestCloud::start());
    seed.server
        .apply_yaml(&Run::of(rootstock().args(["crds", "--controllers=bastion"])).await.succeeded().stdout)
        .await;
    let admin = format!("--kubeconfig={}", seed.server.admin_kubeconfig().display());
    let only_infrastructure = ["--controllers=infrastructure", "--disable-controllers=bastion", "--drift-interval=0s"];
    let own_leases = [&admin, "--leader-election-namespace=default", "--heartbeat-namespace=default"];
    let mut others = seed.operator(&[only_infrastructure, own_leases].concat()).await;
    let (tenant, mut page) = (cloud.project(&[]).await, HowTo::open("gardener/bastion.md"));
    page.kubeconfig(".kube/config", &[("seed-1", &seed.server)]);
    let (shoot, empty) = (Shoot::named(&tenant, "shoot--dev--web"), tenant.snapshot().await);
    let infra = seed.gardenlet(&shoot);
    infra.reconcile(&shoot).await;
    bastion::offer_machines(&seed, &shoot, &tenant).await;

    // Upstream has given up Infrastructure, and not yet Bastion.
    run_upstream(&seed, "v1.59.1", "infrastructure").await;
    let (cli, mut operator) = (bastion::request(&seed, &shoot, "cli").await, seed.operator(&[]).await);
    event(&cli, "BastionHeldBack Hold: Rootstock holds back: upstream's pod default/upstream reconciles Bastion").await;
    assert_eq!((cli.status().await, operator.requests()), (Value::Null, vec![]));
    run_upstream(&seed, "v1.59.1", "infrastructure,bastion").await;
    let status = cli.ready().await;
    let address = tenant.snapshot().await["floatingips"][0]["floating_ip_address"].take();
    assert_eq!((&*last_operation(&status), &status["ingress"]), ("Create/Succeeded", &json!({"ip": address})));
    page.next("plan -A").await;

    let writes = others.writes().len();
    infra.request("reconcile").await;
    infra.ready().await;
    assert_eq!((others.writes().len(), others.logged("warning")), (writes, vec![]));

    let open = json!({"security_group_id": group(&tenant).await.0, "direction": "ingress", "protocol": "tcp"});
    tenant.make("security_group_rule", open).await;
    event(&cli, "BastionDrift DetectDrift: A reconcile would change: - security group rule").await;
    page.next("plan -n").await;
    page.next("annotate").await;
    wait_until("the rule is gone", async || group(&tenant).await.1 == ["198.51.100.7/32"]).await;
    cli.patch(json!({"spec": {"ingress": [{"ipBlock": {"cidr": "192.0.2.0/33"}}]}})).await;
    cli.error().await;
    let broken = page.shell("rootstock status -o json").await.succeeded().json()["items"].take();
    assert_eq!(
        [&broken[0]["kind"], &broken[0]["health"], &broken[1]],
        [&json!("Bastion"), &json!("Failing"), &Value::Null]
    );
    assert!(text(&broken[0]["error"]).contains("192.0.2.0/33"), "{broken}");
    cli.patch(json!({"spec": {"ingress": [{"ipBlock": {"cidr": "192.0.2.0/24", "except": ["192.0.2.0/25"]}}]}})).await;
    cli.ready().await;
    assert_eq!(group(&tenant).await.1, ["192.0.2.128/25"]);
    let logged = json!(operator.logged("changed the cloud")).to_string();
    assert!(logged.contains("port 22 from 198.51.100.7/32") && logged.contains("from 192.0.2.128/25"), "{logged}");

    // A forced deletion leaves everything, while the other bastion and the shoot live on.
    let (living, left) = (ids(&tenant).await, bastion::request(&seed, &shoot, "left").await);
    left.ready().await;
    assert_eq!(page.shell("rootstock orphans -o json").await.succeeded().json(), json!([]));
    left.annotate(json!({"confirmation.gardener.cloud/force-deletion": "true"})).await;
    left.delete().await;
    page.next("rootstock orphans").await;
    page.next("--delete").await;
    assert_eq!(ids(&tenant).await, living);

    // gardenlet waits for a shoot's Bastions. Should it not, the two deletions still end.
    infra.request_deletion().await;
    assert!(text(&infra.error().await["lastError"]["description"]).contains("is still in use by server"));
    cli.delete().await;
    infra.gone().await;
    assert_eq!(tenant.snapshot().await, empty);
    assert_eq!(operator.metric("operations_total", &[r#"controller="bastion""#, "Delete", "succeeded"]).await, 2.0);
    for line in operator.log_where(|line| line["level"] != "info" && line["level"] != "debug") {
        let is_told = ["holding back", "drifted", "warning"].contains(&text(&line["msg"]));
        assert!(is_told || line.to_string().contains("192.0.2.0/33"), "{line}");
    }
    page.assert_finished();
    operator.stop().await;
    others.stop().await;
}
