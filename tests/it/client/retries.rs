//! Passing failures, and replies that are lost.

use rootstock::sim::{Effect, Fault};
use serde_json::json;

use super::{ONE_SHOOT, start, statuses};

#[tokio::test]
async fn logins_reads_and_creates_outlast_429_and_503() {
    let effects =
        [(429, Effect::status(429)), (429, Effect::html(429)), (503, Effect::status(503)), (503, Effect::html(503))];
    for (code, effect) in effects {
        let (cloud, tenant, mut shoot) = start(|_| {}).await;
        let struck = [("POST", "/auth/tokens", 201), ("GET", "/security-groups", 200), ("POST", "/routers", 201)];
        for (method, path, _) in struck {
            cloud.sim().inject(Fault::new(effect).method(method).path_contains(path).times(2));
        }
        shoot.reconcile().await;
        for (method, path, success) in struck {
            assert_eq!(statuses(&cloud, method, path)[..3], [code, code, success], "{method} {path}");
        }
        assert_eq!(tenant.census().await, ONE_SHOOT);
    }
}

#[tokio::test]
async fn a_short_retry_after_is_waited_out_and_a_long_one_ends_the_run() {
    for (seconds, code, expected) in [(1, 0, &[429, 200][..]), (600, 1, &[429])] {
        let (cloud, _, mut shoot) = start(|_| {}).await;
        cloud.sim().inject(Fault::new(Effect::retry_after(429, seconds)).path_contains("/routers").times(1));
        let run = shoot.run(&["plan"]).await;
        assert_eq!((run.code, &statuses(&cloud, "GET", "/routers")[..]), (Some(code), expected), "{}", run.stderr);
    }
}

#[tokio::test]
async fn an_html_404_is_not_taken_for_gone() {
    let (cloud, tenant, mut shoot) = start(|_| {}).await;
    shoot.reconcile().await;
    cloud.sim().inject(Fault::new(Effect::html(404)).method("GET").path_contains("/os-keypairs").times(2));
    shoot.reconcile().await.wrote_nothing();

    let router = shoot.router_id();
    cloud.sim().inject(Fault::new(Effect::html(404)).method("DELETE").path_contains(&router).times(2));
    shoot.delete().await;
    assert_eq!(statuses(&cloud, "DELETE", &router), [404, 404, 204]);
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn a_lost_reply_to_each_create_leaves_exactly_one_resource() {
    let (cloud, tenant, mut shoot) = start(|_| {}).await;
    shoot.config["networks"]["shareNetwork"] = json!({"enabled": true});
    let posts = [
        "/routers",
        "/networks",
        "/subnets",
        "/security-groups",
        "/security-group-rules",
        "/os-keypairs",
        "/share-networks",
    ];
    let creates = || posts.into_iter().map(|path| ("POST", path)).chain([("PUT", "/add_router_interface")]);
    for (method, path) in creates() {
        cloud.sim().inject(Fault::new(Effect::LoseReply).method(method).path_contains(path).times(1));
    }
    shoot.reconcile().await;

    for (method, path) in creates() {
        assert_eq!(statuses(&cloud, method, path).len(), 1, "{path}");
    }
    assert_eq!(tenant.census().await, ONE_SHOOT.replace("subnets", "share_networks=1 subnets"));
    shoot.reconcile().await.wrote_nothing();
}

#[tokio::test]
async fn a_create_that_may_be_in_progress_is_looked_for_and_not_sent_again() {
    let cases = [Effect::HangUp, Effect::html(502), Effect::html(504)].map(async |effect| {
        let (cloud, tenant, mut shoot) = start(|_| {}).await;
        cloud.sim().inject(Fault::new(effect).method("POST").path_contains("/routers").times(1));
        shoot.run(&["reconcile", "--timeout=0s"]).await.failed(&["POST", "/routers"]);
        assert_eq!(statuses(&cloud, "POST", "/routers").len(), 1, "{effect:?}");
        assert!(statuses(&cloud, "GET", "/routers").len() > 5, "{effect:?}");
        shoot.reconcile().await;
        assert_eq!(tenant.census().await, ONE_SHOOT);
    });
    futures::future::join_all(cases).await;
}
