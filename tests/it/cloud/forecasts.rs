//! What `plan` foresees.

use serde_json::json;

use crate::support::cloud::Service::Neutron;
use crate::support::cloud::TestCloud;
use crate::support::shoot::Shoot;

#[tokio::test]
async fn a_plan_is_blocked_by_a_quota_that_would_run_out() {
    let cloud = TestCloud::start().await;
    let (admin, tenant) = (cloud.admin().await, cloud.project(&[]).await);
    tenant.make("network", json!({"name": "theirs"})).await;
    let quota = json!({"quota": {"network": 1, "router": 1}});
    admin.put(Neutron, &format!("/quotas/{}", tenant.project_id), quota).await;
    let plan = Shoot::new(&tenant).run(&["plan"]).await.failed(&[]).wrote_nothing().json();
    assert_eq!(plan["blockers"], json!(["the project's network quota has room for 0 more, and this needs 1"]));
}

#[tokio::test]
async fn an_overlap_on_a_given_router_is_refused_before_any_write() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let router = json!({"id": tenant.make_router("shared").await});
    let [mut first, mut second] = ["first", "second"].map(|name| Shoot::named(&tenant, name));
    first.config["networks"]["router"] = router.clone();
    first.reconcile().await;
    second.config["networks"] = json!({"workers": "10.250.32.0/24", "router": router});
    assert_eq!(second.run(&["plan"]).await.succeeded().json()["warnings"], json!([]));
    second.config["networks"]["workers"] = "10.250.31.0/24".into();
    for verb in ["plan", "reconcile"] {
        second
            .run(&[verb])
            .await
            .failed(&["10.250.31.0/24 overlaps 10.250.0.0/19", &first.subnet_id()])
            .wrote_nothing();
    }
    tenant.add_route(&first.router_id(), "100.96.0.0/24", "10.250.31.9").await;
    second.delete().await;
    assert_eq!(tenant.show("router", &first.router_id()).await["routes"][0]["nexthop"], "10.250.31.9");
}

#[tokio::test]
async fn pods_without_an_overlay_cannot_share_a_range_on_one_router() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let router = json!({"id": tenant.make_router("shared").await});
    let [mut first, mut second] = [("first", 1), ("second", 2)].map(|(name, number)| {
        let mut shoot = Shoot::named(&tenant, name);
        shoot.config["networks"] = json!({"workers": format!("10.250.{number}.0/24"), "router": router});
        shoot.networking["providerConfig"] = json!({"overlay": {"enabled": false}});
        shoot
    });
    first.reconcile().await;
    second.networking["pods"] = "100.96.0.0/16".into();
    second.run(&["reconcile"]).await.failed(&["100.96.0.0/16 overlaps 100.96.0.0/11"]).wrote_nothing();
    second.networking["pods"] = "100.128.0.0/16".into();
    second.reconcile().await;
}
