//! Shoots of one name in two gardens, and what tells them apart.

use serde_json::{Value, json};

use crate::support::cloud::{Tenant, TestCloud, text};
use crate::support::shoot::Shoot;
use crate::support::upstream::Legacy;

const OWNER_UID: &str = "rootstock.extensions.gardener.cloud/owner-uid";

fn in_garden(tenant: &Tenant, uid: &str) -> Shoot {
    let mut shoot = Shoot::new(tenant);
    shoot.shoot_status = json!({"uid": uid, "lastOperation": {"type": "Create", "state": "Processing"}});
    shoot
}

async fn description(tenant: &Tenant, shoot: &Shoot) -> String {
    text(&tenant.show("router", &shoot.router_id()).await["description"]).into()
}

#[tokio::test]
async fn the_second_is_refused_and_its_deletion_takes_nothing() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let (mut first, mut second) = (in_garden(&tenant, "uid-1"), in_garden(&tenant, "uid-2"));
    first.reconcile().await;
    let before = tenant.snapshot().await;
    second.run(&["reconcile"]).await.failed(&["another owner of this name", "uid-1"]).wrote_nothing();
    second.run(&["delete", "--yes"]).await.succeeded().wrote_nothing();
    assert_eq!(tenant.snapshot().await, before);

    // A migration keeps the UID, and a garden that is restored from a backup may not.
    first.restore().await.wrote_nothing();
    first.shoot_status["uid"] = "uid-3".into();
    first.restore().await.wrote_nothing();
    (first.status, first.annotations[OWNER_UID]) = (Value::Null, "uid-1".into());
    first.reconcile().await.wrote_nothing();
    first.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn a_new_shoot_does_not_take_what_upstream_made_for_a_namesake() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut second = in_garden(&tenant, "uid-2");
    Legacy::made_by_flow(&tenant, &second).await;
    let before = tenant.snapshot().await;
    second.run(&["reconcile"]).await.failed(&["another garden", OWNER_UID]).wrote_nothing();
    second.run(&["delete", "--yes"]).await.succeeded().wrote_nothing();
    assert_eq!(tenant.snapshot().await, before);
}

#[tokio::test]
async fn adoption_leaves_a_mark_that_refuses_a_second_claimant() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let (mut first, mut second) = (in_garden(&tenant, "uid-1"), in_garden(&tenant, "uid-2"));
    let state = Legacy::made_by_flow(&tenant, &first).await.flow_state("InfrastructureState");
    (first.status, second.status) = (json!({"state": state}), json!({"state": state}));
    first.reconcile().await;
    let before = tenant.snapshot().await;
    second.run(&["reconcile"]).await.failed(&["uid-1"]).wrote_nothing();
    second.run(&["delete", "--yes"]).await.wrote_nothing();
    assert_eq!(tenant.snapshot().await, before);
}

#[tokio::test]
async fn a_mark_gains_the_uid_and_the_garden_that_it_lacks() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.reconcile().await;
    assert_eq!(description(&tenant, &shoot).await, "Managed by Rootstock [rootstock:gardener/shoot--test--one]");
    let census = tenant.census().await;
    shoot.shoot_status = json!({"uid": "uid-1"});
    shoot.reconcile().await;
    assert!(description(&tenant, &shoot).await.ends_with("[rootstock:gardener/shoot--test--one][uid:uid-1]"));
    let identity = "shoot--test--one-uid-1-landscape-live";
    shoot.shoot_status = json!({"uid": "uid-1", "technicalID": shoot.name, "clusterIdentity": identity});
    shoot.reconcile().await;
    assert!(description(&tenant, &shoot).await.ends_with("shoot--test--one][uid:uid-1][garden:landscape-live]"));
    assert_eq!(tenant.census().await, census);
    shoot.reconcile().await.wrote_nothing();
    shoot.shoot_status = json!({"uid": "uid-1"});
    shoot.reconcile().await.wrote_nothing();
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn a_self_hosted_shoot_keeps_its_resources_in_kube_system() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.shoot_status = json!({"uid": "uid-1", "technicalID": shoot.name});
    shoot.reconcile().await;
    let before = tenant.snapshot().await;
    shoot.name = "kube-system".into();
    shoot.restore().await.wrote_nothing();
    assert_eq!(tenant.snapshot().await, before);
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn what_only_a_name_shows_is_deleted_only_with_consent() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    let legacy = Legacy::made_by_flow(&tenant, &shoot).await;
    shoot.run(&["delete"]).await.failed(&[&legacy.router, "add --yes"]).wrote_nothing();
    shoot.run(&["delete", "--yes"]).await.succeeded();
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn a_half_made_namesake_is_finished_before_it_is_ready() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    let router = tenant.make("router", json!({"name": shoot.name})).await;
    shoot.reconcile().await;
    let gateway = tenant.show("router", &router).await["external_gateway_info"].take();
    assert_eq!(shoot.router_id(), router);
    let mut addresses = gateway["external_fixed_ips"].as_array().unwrap().iter();
    assert!(addresses.any(|it| it["ip_address"] == shoot.networks()["router"]["ip"]), "{gateway}");
}
