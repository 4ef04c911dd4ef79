//! A cluster of magnum-cluster-api, from its own ClusterClass.

use serde_json::json;

use super::VERSION;
use super::cluster::Cluster;
use super::management::Initialised;
use super::workload::Workload;
use crate::neighbours::run_with_input;
use crate::support::cloud::TestCloud;
use crate::support::management::{CLOUD, Space};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/neighbours/magnum/magnum_cluster.py");

#[tokio::test]
#[ignore = "needs magnum-cluster-api, Cluster API's managers and a real cloud; run by make test-neighbours"]
async fn its_manifests_converge() {
    let (home, workload, cloud) =
        tokio::join!(Initialised::with_rootstock(VERSION), Workload::start(), TestCloud::start());
    let (mut operator, tenant) = tokio::join!(home.management.operator(&[]), cloud.project(&[]));
    Cluster::add_key_pair(&tenant).await;
    let mut script = home.client(&std::env::var("ROOTSTOCK_TEST_MAGNUM_PYTHON").unwrap());
    let login = tenant.clouds()["clouds"][CLOUD].to_string();
    let manifests = run_with_input(script.arg(SCRIPT), &login).await.succeeded().stdout;
    let space = Space::new(&home.management, "magnum-system");

    let life = async {
        let cluster = Cluster::apply(&home, &tenant, &workload, space, &manifests).await;
        let servers = cluster.space.list("OpenStackServer").await;
        assert!(servers.iter().all(|it| it["status"]["resolved"]["serverGroupID"].is_string()), "{servers:#?}");
        assert!(servers.iter().all(|it| it["spec"]["rootVolume"]["sizeGiB"] == json!(1)), "{servers:#?}");
        cluster.delete().await;
    };
    workload.during(&tenant, life).await;
    operator.stop().await;
}
