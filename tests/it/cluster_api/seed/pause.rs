//! Objects that are to be left alone.

use serde_json::{Value, json};

use super::case::{ADDRESS, CLAIM, CLUSTER_LABEL, Case, PAUSED, POOL, SERVER, pool_ref};
use crate::support::management::Stage;

const FOR_MOVE: &str = "clusterctl.cluster.x-k8s.io/delete-for-move";

async fn set_paused(case: &Case<'_>, paused: bool) {
    case.apply("Cluster", "blue", json!({"spec": {"paused": paused}})).await;
}

pub async fn a_server_follows_its_clusters_pause_and_its_own(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.project.sim().take_requests();
    let metadata = json!({"labels": {CLUSTER_LABEL: "blue"}});
    case.apply(SERVER, "web", json!({"metadata": metadata, "spec": case.project.spec(json!({}))})).await;
    case.not_ready("web", "WaitingForDependency", "Cluster \"blue\"").await;
    set_paused(&case, true).await;
    assert_eq!(case.run_again(SERVER, "web").await["metadata"]["finalizers"], Value::Null);
    assert_eq!(case.project.sim().take_requests(), []);
    set_paused(&case, false).await;
    case.ready("web").await;

    case.annotate(SERVER, "web", PAUSED, Some("")).await;
    case.delete(SERVER, "web").await;
    case.run_again(SERVER, "web").await;
    assert_eq!(case.project.holdings().await, "ports=1 servers=1");
    case.annotate(SERVER, "web", PAUSED, None).await;
    case.wait_until_gone(SERVER, "web").await;
    assert_eq!(case.project.holdings().await, "");
}

pub async fn a_pool_skips_what_is_paused(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    set_paused(&case, true).await;
    case.apply(CLAIM, "of-cluster", json!({"spec": {"poolRef": pool_ref(), "clusterName": "blue"}})).await;
    case.apply(CLAIM, "own", json!({"metadata": {"annotations": {PAUSED: ""}}, "spec": {"poolRef": pool_ref()}})).await;
    case.add_claim("plain").await;
    case.apply(POOL, "pool", json!({"metadata": {"annotations": {PAUSED: ""}}, "spec": Case::pool_spec(json!({}))}))
        .await;
    assert_eq!((case.pool_status().await, case.project.holdings().await), (Value::Null, String::new()));

    case.annotate(POOL, "pool", PAUSED, None).await;
    let address = case.address_of("plain").await;
    assert_eq!(case.pool_status().await["claimedIPs"], json!([address]));
    set_paused(&case, false).await;
    case.address_of("of-cluster").await;
    case.annotate(CLAIM, "own", PAUSED, None).await;
    case.address_of("own").await;
}

/// `clusterctl move` annotates each object, deletes it, and only then strips its finalizers.
pub async fn a_move_deletes_nothing_in_the_cloud(stage: Stage<'_>) {
    let (case, claim) = (Case::new(stage).await, "web-floating-ip-address");
    case.project.route_out(&case.project.subnet).await;
    case.add_pool(json!({})).await;
    case.boot("web", json!({"floatingIPPoolRef": pool_ref()})).await;
    case.project.take_writes();
    let let_run = async |objects: &[(&str, &str)]| {
        for (kind, name) in objects {
            case.run_again(kind, name).await;
        }
    };
    let begin = async |kind, name| {
        case.annotate(kind, name, FOR_MOVE, Some("")).await;
        case.delete(kind, name).await;
    };
    let (pool, server) = ((POOL, "pool"), (SERVER, "web"));

    // No Cluster is paused here, so the annotation alone has to do. The claim must not get a second address.
    begin(ADDRESS, claim).await;
    let_run(&[pool]).await;
    case.patch(ADDRESS, claim, json!({"metadata": {"finalizers": null}})).await;
    let_run(&[pool, server]).await;
    for (kind, name) in [(CLAIM, claim), server, pool] {
        begin(kind, name).await;
    }
    let_run(&[pool, server]).await;
    assert_eq!(case.project.take_writes(), [""; 0]);
}

/// The address is marked for the move, and its claim has gone first.
pub async fn an_address_that_moves_is_not_released(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.add_pool(json!({})).await;
    let address = case.claim("moving").await;
    case.annotate(ADDRESS, "moving", FOR_MOVE, Some("")).await;
    case.delete(CLAIM, "moving").await;
    case.delete(ADDRESS, "moving").await;
    assert_eq!(case.pool_status().await["claimedIPs"], json!([address]));
    assert_eq!(case.project.holdings().await, "floatingips=1");
}
