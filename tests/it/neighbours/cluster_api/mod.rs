//! Clusters under Cluster API's own managers and webhooks, installed and moved by clusterctl.

mod cluster;
mod hand_over;
mod magnum;
mod management;
mod provider;
mod upgrade;
mod workload;

use futures::future::join_all;
use serde_json::{Value, json};

use self::cluster::Cluster;
use self::management::Initialised;
use self::workload::Workload;
use crate::neighbours::{Controller, run_with_input};
use crate::support::cloud::{TestCloud, text};
use crate::support::management::{CLOUD, SECRET};
use crate::support::program::{Run, rootstock};

const VERSION: &str = "v0.15.0";

#[tokio::test]
#[ignore = "needs Cluster API's managers and clusterctl; run by make test-neighbours"]
async fn clusters_come_up_scale_roll_heal_move_and_go() {
    let (source, target, cloud) =
        tokio::join!(Initialised::with_rootstock(VERSION), Initialised::with_rootstock(VERSION), TestCloud::start());
    let (mut first, mut second) = tokio::join!(source.management.operator(&[]), target.management.operator(&[]));
    let sites =
        join_all(["", "topology"].map(async |flavor| (cloud.project(&[]).await, Workload::start().await, flavor)))
            .await;

    let kubelets = join_all(sites.iter().map(|(tenant, workload, _)| workload.run_kubelets(tenant)));
    let lives = async {
        let mut clusters = join_all(sites.iter().map(async |(tenant, workload, flavor)| {
            let mut cluster = Cluster::create(&source, tenant, workload, flavor).await;
            for (count, flavor) in [(2, "m1.tiny"), (2, "m1.small"), (1, "m1.small")] {
                cluster.set_workers(count, flavor).await;
            }
            cluster.lose_a_worker().await;
            cluster
        }))
        .await;

        // They move together, so that the operators' logs show every write of that time.
        let writes = first.writes();
        join_all(clusters.iter_mut().map(|cluster| cluster.move_between(&source, &target))).await;
        assert_eq!((first.writes(), second.writes()), (writes, Vec::new()));
        join_all(clusters.iter().map(Cluster::delete)).await;
    };
    tokio::select! {
        _ = kubelets => unreachable!(),
        () = Box::pin(lives) => {}
    }
    tokio::join!(first.stop(), second.stop());
}

/// Each comes up unchanged, and leaves nothing.
async fn converge(templates: &[String]) {
    let (home, workload, cloud) =
        tokio::join!(Initialised::with_rootstock(VERSION), Workload::start(), TestCloud::start());
    let mut operator = home.management.operator(&[]).await;
    let tenants = join_all(templates.iter().map(|_| cloud.project(&[]))).await;
    let lives = templates.iter().zip(&tenants).map(async |(template, tenant)| {
        let cluster = Cluster::create(&home, tenant, &workload, template).await;
        for template in cluster.space.list("OpenStackMachineTemplate").await {
            let has_capacity = |it: &Value| it["status"]["capacity"]["cpu"] == "1";
            let name = text(&template["metadata"]["name"]);
            cluster.space.wait("OpenStackMachineTemplate", name, "has its capacity", has_capacity).await;
        }
        cluster.delete().await;
    });
    tokio::select! {
        _ = join_all(tenants.iter().map(|tenant| workload.run_kubelets(tenant))) => unreachable!(),
        _ = join_all(lives) => {}
    }
    operator.stop().await;
}

#[tokio::test]
#[ignore = "needs Cluster API's managers and clusterctl; run by make test-neighbours"]
async fn our_other_flavors_converge() {
    Box::pin(converge(&["without-lb", "flatcar"].map(String::from))).await;
}

#[tokio::test]
#[ignore = "needs ROOTSTOCK_TEST_CAPO, a release of upstream v0.15; run by make test-neighbours"]
async fn the_templates_of_v0_15_converge() {
    let folder = provider::built("capo-0.15").join("templates");
    let path = |flavor| format!("{}/cluster-template{flavor}.yaml", folder.display());
    Box::pin(converge(&["", "-without-lb", "-flatcar", "-flatcar-sysext", "-capi-v1beta1"].map(path))).await;
}

/// Its machines name an Image, for which Rootstock's controller stands in for that of the OpenStack Resource Controller.
#[tokio::test]
#[ignore = "needs ROOTSTOCK_TEST_CAPO, a release of upstream v0.15; run by make test-neighbours"]
async fn the_cluster_class_of_v0_15_converges() {
    let folder = provider::built("capo-0.15").join("templates");
    let (home, workload, cloud) =
        tokio::join!(Initialised::with_rootstock(VERSION), Workload::start(), TestCloud::start());
    let crd = Run::of(rootstock().args(["crds", "--controllers=image"])).await.succeeded().stdout;
    home.management.server.apply_yaml(&crd).await;
    let (mut operator, tenant) = tokio::join!(home.management.operator(&[]), cloud.project(&[]));
    let flags = ["--leader-election=false", "--metrics-bind-address=127.0.0.1:0", "--health-bind-address=127.0.0.1:0"];
    let _images = Controller::start(
        rootstock().args(["run", "--controllers=image"]).args(flags).env("KUBECONFIG", home.kubeconfig()),
    );

    let space = Cluster::prepare(&home, &tenant).await;
    let spec = json!({
        "managementPolicy": "unmanaged", "import": {"filter": {"name": "lab-image"}},
        "cloudCredentialsRef": {"secretName": SECRET, "cloudName": CLOUD},
    });
    space.apply("Image", "node-image", json!({"spec": spec})).await;
    let mut generate = Cluster::generate(&home, &tenant).await;
    let class = Run::of(generate.args(["yaml", "--from"]).arg(folder.join("clusterclass-dev-test.yaml"))).await;
    let apply = ["apply", "-n", &space.name, "-f", "-"];
    run_with_input(home.client("kubectl").args(apply), &class.succeeded().stdout).await.succeeded();

    let template = folder.join("cluster-template-topology.yaml").display().to_string();
    let life = async { Cluster::create_in(&home, &tenant, &workload, space, &template).await.delete().await };
    workload.during(&tenant, life).await;
    operator.stop().await;
}
