//! A cluster goes from upstream's manager to Rootstock and back, by the steps of docs/cluster-api/take-over.md.

use std::fs;
use std::path::Path;

use super::cluster::Cluster;
use super::management::{Initialised, repository};
use super::provider::Provider;
use super::workload::Workload;
use crate::neighbours::{ids, run_with_input};
use crate::support::apiserver::wait_until;
use crate::support::cloud::{Tenant, TestCloud};
use crate::support::helm::CHART;
use crate::support::operator::Operator;
use crate::support::program::{Run, rootstock};

mod v0_14 {
    #[tokio::test]
    #[ignore = "needs upstream's manager; run by make test-neighbours"]
    async fn in_place_and_by_a_move() {
        Box::pin(super::both_ways("capo-0.14")).await;
    }
}

mod v0_15 {
    #[tokio::test]
    #[ignore = "needs ROOTSTOCK_TEST_CAPO, a release of upstream v0.15; run by make test-neighbours"]
    async fn in_place_and_by_a_move() {
        Box::pin(super::both_ways("capo-0.15")).await;
    }
}

async fn both_ways(release: &str) {
    let folder = repository();
    let names = ["infrastructure-openstack", "openstack", "InfrastructureProvider"];
    let upstream = Provider::publish(release, names, folder.path());
    let template = concat!(env!("CARGO_MANIFEST_DIR"), "/example/cluster-template.yaml");
    fs::copy(template, upstream.components.with_file_name("cluster-template.yaml")).unwrap();
    let (mut home, workload, cloud) =
        tokio::join!(Initialised::start(folder, &upstream.components), Workload::start(), TestCloud::start());
    // Upstream's manager watches Images, and does not start without their CRD.
    let images = Run::of(rootstock().args(["crds", "--controllers=image"])).await.succeeded().stdout;
    home.management.server.apply_yaml(&images).await;

    let tenants = [cloud.project(&[]).await, cloud.project(&[]).await];
    let journeys = async {
        Box::pin(by_a_move(&home, &upstream, &tenants[0], &workload)).await;
        Box::pin(in_place(&mut home, &upstream, &tenants[1], &workload)).await;
    };
    tokio::select! {
        _ = futures::future::join_all(tenants.iter().map(|tenant| workload.run_kubelets(tenant))) => unreachable!(),
        () = journeys => {}
    }
}

async fn in_place(home: &mut Initialised, upstream: &Provider, tenant: &Tenant, workload: &Workload) {
    let manager = home.start_manager(upstream).await;
    let mut cluster = Cluster::create(home, tenant, workload, "").await;
    let (made, marks) = (ids(tenant).await, preview(home).await);
    drop(manager);

    take_over(home).await;
    let mut operator = home.management.operator(&[]).await;
    home.restart_core().await;
    assert_taken_over(home, &operator, marks).await;
    assert_eq!(ids(tenant).await, made);
    cluster.set_workers(2, "m1.tiny").await;
    let grown = ids(tenant).await;
    operator.stop().await;

    hand_back(home).await;
    let _manager = home.start_manager(upstream).await;
    home.restart_core().await;
    assert_handed_back(cluster, tenant, &[made, grown].concat()).await;
}

async fn by_a_move(home: &Initialised, upstream: &Provider, tenant: &Tenant, workload: &Workload) {
    let (_manager, away) = tokio::join!(home.start_manager(upstream), Initialised::with_rootstock(&home.version));
    let mut cluster = Cluster::create(home, tenant, workload, "").await;
    let (made, marks) = (ids(tenant).await, preview(home).await);

    let mut operator = away.management.operator(&[]).await;
    cluster.move_between(home, &away).await;
    assert_taken_over(&away, &operator, marks).await;
    assert_eq!(ids(tenant).await, made);
    cluster.set_workers(2, "m1.tiny").await;
    let grown = ids(tenant).await;

    cluster.move_between(&away, home).await;
    operator.stop().await;
    assert_handed_back(cluster, tenant, &[made, grown].concat()).await;
}

/// The number of updates in the cloud that a take-over would make. It would make nothing else.
async fn preview(home: &Initialised) -> usize {
    let preview = plan(home).await;
    // The others are changes to the objects' own fields.
    let in_cloud: Vec<_> = preview.changes().into_iter().filter(|change| !change.contains(" = ")).collect();
    let only_updates = !in_cloud.is_empty() && in_cloud.iter().all(|change| change.starts_with('~'));
    assert!(only_updates, "{}{}", preview.stdout, preview.stderr);
    in_cloud.len()
}

async fn assert_taken_over(home: &Initialised, operator: &Operator, previewed: usize) {
    wait_until("every object has been taken over", async || plan(home).await.code == Some(0)).await;
    assert_eq!(operator.writes().len(), previewed, "{:#?}", operator.writes());
}

async fn assert_handed_back(mut cluster: Cluster<'_>, tenant: &Tenant, before: &[String]) {
    cluster.set_workers(3, "m1.tiny").await;
    let now = ids(tenant).await;
    assert!(before.iter().all(|id| now.contains(id)), "{before:#?} became {now:#?}");
    cluster.delete().await;
}

async fn plan(home: &Initialised) -> Run {
    Run::of(rootstock().args(["plan", "-A", "--exit-code", "--kubeconfig"]).arg(home.kubeconfig())).await
}

async fn run(home: &Initialised, name: &str, arguments: &[&str]) -> String {
    Run::of(home.client(name).args(arguments)).await.succeeded().stdout
}

async fn take_over(home: &mut Initialised) {
    run(home, "kubectl", &["-n=capo-system", "scale", "deployment", "capo-controller-manager", "--replicas=0"]).await;
    run(home, "kubectl", &["delete", "validatingwebhookconfiguration", "capo-validating-webhook-configuration"]).await;
    home.helm("install", Path::new(CHART), &["--take-ownership", "--force-conflicts"]).await;
}

async fn hand_back(home: &Initialised) {
    run(home, "helm", &["uninstall", "rootstock", "-n=rootstock"]).await;
    run(home, "kubectl", &["label", "crd", "-l", "app.kubernetes.io/name=rootstock", "cluster.x-k8s.io/v1beta2-"])
        .await;
    let generate = ["generate", "provider", &format!("--infrastructure=openstack:{}", home.version)];
    let components = Run::of(home.clusterctl().args(generate)).await.succeeded().stdout;
    let apply = ["apply", "--server-side", "--force-conflicts", "-f", "-"];
    run_with_input(home.client("kubectl").args(apply), &components).await.succeeded();
}
