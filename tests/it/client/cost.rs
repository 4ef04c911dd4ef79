//! The number of requests that each operation takes. `make bench` measures time and memory.

use std::time::Duration;

use rootstock::sim::Options;

use crate::support::cloud::TestCloud;
use crate::support::shoot::Shoot;

#[tokio::test]
async fn a_plain_shoot_takes_few_requests() {
    let options = Options { transition: Duration::ZERO, ..Options::default() };
    let cloud = TestCloud::embedded(options).await;
    let mut shoot = Shoot::new(&cloud.project(&[]).await);
    let counts = [shoot.reconcile().await, shoot.reconcile().await, shoot.run(&["delete", "--yes"]).await.succeeded()]
        .map(|run| run.requests().len());
    assert_eq!(counts, [13, 7, 14]);
}

#[tokio::test]
async fn a_state_over_the_limit_is_refused_before_any_request() {
    let cloud = TestCloud::embedded(Options::default()).await;
    let mut shoot = Shoot::new(&cloud.project(&[]).await);
    shoot.status = serde_json::json!({"state": {"data": "ICAg".repeat(1 << 18), "encoding": "base64"}});
    assert_eq!(shoot.run(&["reconcile"]).await.failed(&["over the limit of 1 MiB"]).requests(), [""; 0]);
}
