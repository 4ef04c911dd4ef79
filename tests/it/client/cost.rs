//! The number of requests that each operation takes. `make bench` measures time and memory.

use std::time::Duration;

use rootstock::sim::Options;

use crate::support::cloud::TestCloud;
use crate::support::shoot::Shoot;

fn lists_of(collection: &str, requests: &[String]) -> usize {
    requests.iter().filter(|it| it.starts_with("GET ") && it.ends_with(&format!("/{collection}"))).count()
}

#[tokio::test]
async fn a_plain_shoot_takes_few_requests() {
    let options = Options { transition: Duration::ZERO, ..Options::default() };
    let cloud = TestCloud::embedded(options).await;
    let mut shoot = Shoot::new(&cloud.project(&[]).await);
    let runs = [shoot.reconcile().await, shoot.reconcile().await, shoot.run(&["delete", "--yes"]).await.succeeded()];
    let requests = runs.map(|run| run.requests());
    assert_eq!(requests.each_ref().map(Vec::len), [13, 7, 13]);
    // The read that finds the router interface also shows that the subnet is unused.
    assert_eq!(lists_of("ports", &requests[2]), 1, "{requests:#?}");
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_removed_router_interface_is_not_read_about_with_terraform() {
    let cloud = TestCloud::embedded(Options { transition: Duration::ZERO, ..Options::default() }).await;
    let mut shoot = Shoot::new(&cloud.project(&[]).await);
    shoot.use_terraform("tofu");
    shoot.reconcile().await;
    let requests = shoot.run(&["delete", "--yes"]).await.succeeded().requests();
    // The search, and then the users of the network, the router and the security group.
    assert_eq!(["ports", "floatingips"].map(|it| lists_of(it, &requests)), [4, 0], "{requests:#?}");
}

#[tokio::test]
async fn a_state_over_the_limit_is_refused_before_any_request() {
    let cloud = TestCloud::embedded(Options::default()).await;
    let mut shoot = Shoot::new(&cloud.project(&[]).await);
    shoot.status = serde_json::json!({"state": {"data": "ICAg".repeat(1 << 18), "encoding": "base64"}});
    assert_eq!(shoot.run(&["reconcile"]).await.failed(&["over the limit of 1 MiB"]).requests(), [""; 0]);
}
