//! Clusters under Cluster API's own managers and webhooks, installed and moved by clusterctl.

mod cluster;
mod hand_over;
mod management;
mod provider;
mod workload;

use futures::future::join_all;

use self::cluster::Cluster;
use self::management::Initialised;
use self::workload::Workload;
use crate::support::cloud::TestCloud;

#[tokio::test]
#[ignore = "needs Cluster API's managers and clusterctl; run by make test-neighbours"]
async fn clusters_come_up_scale_roll_heal_move_and_go() {
    let (source, target, cloud) =
        tokio::join!(Initialised::with_rootstock(), Initialised::with_rootstock(), TestCloud::start());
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
