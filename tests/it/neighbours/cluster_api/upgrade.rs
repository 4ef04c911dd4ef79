//! A running cluster that the first release made, through the upgrade steps of the changelog.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::VERSION;
use super::cluster::Cluster;
use super::management::{Initialised, publish_rootstock, repository};
use super::workload::Workload;
use crate::neighbours::{Controller, ids};
use crate::support::apiserver::wait_until;
use crate::support::cloud::TestCloud;
use crate::support::helm::CHART;
use crate::support::program::{Run, rootstock};

/// A checkout of that release, with its program.
fn earlier() -> PathBuf {
    std::env::var_os("ROOTSTOCK_TEST_FIRST_RELEASE").unwrap().into()
}

#[tokio::test]
#[ignore = "needs Cluster API's managers and a build of the first release; run by make test-neighbours"]
async fn with_clusterctl() {
    let folder = repository();
    let components = publish_rootstock(&earlier(), folder.path(), &[]).await;
    let home = Initialised::start(folder, &components).await;
    Box::pin(survives(home, async |home| home.upgrade(&components, VERSION).await)).await;
}

#[tokio::test]
#[ignore = "needs Cluster API's managers and a build of the first release; run by make test-neighbours"]
async fn with_helm() {
    let home = Initialised::with_chart(&earlier().join("charts/rootstock")).await;
    Box::pin(survives(home, async |home| home.helm("upgrade", Path::new(CHART), &[]).await)).await;
}

async fn survives(mut home: Initialised, upgrade: impl AsyncFnOnce(&mut Initialised)) {
    let (workload, cloud) = tokio::join!(Workload::start(), TestCloud::start());
    let (tenant, template) = (cloud.project(&[]).await, earlier().join("example/cluster-template.yaml"));
    home.management.chart.program = earlier().join("target/debug/rootstock");
    let before = Controller::start(home.management.chart.command().arg("--leader-election=false"));

    let life = async {
        let mut cluster = Cluster::create(&home, &tenant, &workload, template.to_str().unwrap()).await;
        let made = ids(&tenant).await;
        drop(before);
        upgrade(&mut home).await;
        let mut operator = home.management.operator(&[]).await;
        home.restart_core().await;

        let plan = ["plan", "-A", "--exit-code", "--kubeconfig"];
        let is_done = async || Run::of(rootstock().args(plan).arg(home.kubeconfig())).await.code == Some(0);
        wait_until("the new release has nothing left to do", is_done).await;
        assert_eq!(ids(&tenant).await, made);
        assert!(operator.writes().iter().all(|write| write.starts_with("PUT ")), "{:#?}", operator.writes());

        let [clusters, machines] = ["openstackclusters", "openstackmachines"].map(|plural| read_v1beta2(&home, plural));
        let (clusters, machines) = tokio::join!(clusters, machines);
        assert_eq!((clusters.len(), machines.len()), (1, 2));
        assert_eq!(clusters[0]["spec"]["apiServer"]["managedLoadBalancer"]["enabled"], true);
        assert!(machines.iter().all(|it| it["spec"]["flavor"]["filter"]["name"] == "m1.tiny"), "{machines:#?}");
        for object in clusters.iter().chain(&machines) {
            assert_eq!(object["status"]["initialization"]["provisioned"], true, "{object:#}");
        }

        cluster.set_workers(2, "m1.tiny").await;
        let grown = ids(&tenant).await;
        assert!(made.iter().all(|id| grown.contains(id)), "{made:#?} became {grown:#?}");
        cluster.delete().await;
        operator.stop().await;
    };
    workload.during(&tenant, life).await;
}

async fn read_v1beta2(home: &Initialised, plural: &str) -> Vec<Value> {
    let path = format!("/apis/infrastructure.cluster.x-k8s.io/v1beta2/{plural}");
    let list = Run::of(home.client("kubectl").args(["get", "--raw", &path])).await.succeeded().json();
    list["items"].as_array().unwrap().clone()
}
