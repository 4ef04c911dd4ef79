//! A cluster goes from upstream's manager to Rootstock and back, by the steps of docs/cluster-api/take-over.md.

use std::fs;

use super::cluster::Cluster;
use super::management::{Initialised, repository};
use super::provider::Provider;
use super::workload::Workload;
use crate::neighbours::{ids, run_with_input};
use crate::support::apiserver::wait_until;
use crate::support::cloud::{Tenant, TestCloud};
use crate::support::helm::{CHART, documents};
use crate::support::program::{Run, rootstock};

const CONTROLLERS: &str = "controllers={openstackcluster,openstackmachine,openstackserver,openstackfloatingippool}";

#[tokio::test]
#[ignore = "needs upstream's manager; run by make test-neighbours"]
async fn from_upstream_and_back() {
    let folder = repository();
    let names = ["infrastructure-openstack", "openstack", "InfrastructureProvider"];
    let upstream = Provider::publish(names, folder.path());
    let template = concat!(env!("CARGO_MANIFEST_DIR"), "/example/cluster-template.yaml");
    fs::copy(template, upstream.components.with_file_name("cluster-template.yaml")).unwrap();
    let (home, workload, cloud) =
        tokio::join!(Initialised::start(folder, &upstream.components), Workload::start(), TestCloud::start());
    // Upstream's manager watches Images, and does not start without their CRD.
    let images = Run::of(rootstock().args(["crds", "--controllers=image"])).await.succeeded().stdout;
    home.management.server.apply_yaml(&images).await;

    let tenant = cloud.project(&[]).await;
    tokio::select! {
        () = workload.run_kubelets(&tenant) => unreachable!(),
        () = Box::pin(there_and_back(home, &upstream, &tenant, &workload)) => {}
    }
}

async fn there_and_back(mut home: Initialised, upstream: &Provider, tenant: &Tenant, workload: &Workload) {
    let manager = home.start_manager(upstream).await;
    let mut cluster = Cluster::create(&home, tenant, workload, "").await;
    let made = ids(tenant).await;
    let preview = plan(&home).await;
    // The others are changes to the objects' own fields.
    let in_cloud: Vec<_> = preview.changes().into_iter().filter(|change| !change.contains(" = ")).collect();
    assert!(!in_cloud.is_empty() && in_cloud.iter().all(|change| change.starts_with('~')), "{}", preview.stdout);
    drop(manager);

    take_over(&mut home).await;
    let mut operator = home.management.operator(&[]).await;
    wait_until("every object has been taken over", async || plan(&home).await.code == Some(0)).await;
    assert_eq!(operator.writes().len(), in_cloud.len(), "{}{:#?}", preview.stdout, operator.writes());
    assert_eq!(ids(tenant).await, made);
    cluster.set_workers(2, "m1.tiny").await;
    let grown = ids(tenant).await;
    operator.stop().await;

    hand_back(&home).await;
    let _manager = home.start_manager(upstream).await;
    cluster.set_workers(3, "m1.tiny").await;
    let now = ids(tenant).await;
    assert!(made.iter().chain(&grown).all(|id| now.contains(id)), "{grown:#?} became {now:#?}");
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
    let install = ["install", "rootstock", CHART, "-n=rootstock", "--create-namespace", "--set", CONTROLLERS];
    run(home, "helm", &[&install[..], &["--take-ownership", "--force-conflicts"]].concat()).await;
    let objects = documents(&run(home, "helm", &["get", "manifest", "rootstock", "-n=rootstock"]).await);
    home.management.chart = home.management.server.pod_of(&objects, "rootstock").await;
}

async fn hand_back(home: &Initialised) {
    run(home, "helm", &["uninstall", "rootstock", "-n=rootstock"]).await;
    let generate = ["generate", "provider", "--infrastructure=openstack"];
    let components = Run::of(home.clusterctl().args(generate)).await.succeeded().stdout;
    let apply = ["apply", "--server-side", "--force-conflicts", "-f", "-"];
    run_with_input(home.client("kubectl").args(apply), &components).await.succeeded();
}
