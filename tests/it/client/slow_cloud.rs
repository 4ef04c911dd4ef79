//! Transitions that take longer than a task waits, so that the run has to come back.

use std::time::Duration;

use rootstock::sim::Options;
use serde_json::json;

use crate::support::cloud::Service::Octavia;
use crate::support::cloud::{Tenant, TestCloud};
use crate::support::shoot::Shoot;

async fn cloud(transition: Duration) -> (TestCloud, Tenant) {
    let options = Options { transition, ..Options::default() };
    let cloud = TestCloud::embedded(options).await;
    let tenant = cloud.project(&[]).await;
    (cloud, tenant)
}

#[tokio::test]
async fn a_new_router_port_is_waited_for_and_an_old_one_only_warns() {
    let (_cloud, tenant) = cloud(Duration::from_secs(3600)).await;
    let mut shoot = Shoot::new(&tenant);
    // The second run finds the port, and must still not take it for ready.
    for _ in 0..2 {
        shoot.run(&["reconcile", "--timeout=0s"]).await.failed(&["waiting for router port", "it is DOWN"]);
        assert_eq!(shoot.error_codes(), ["ERR_RETRYABLE_INFRA_DEPENDENCIES"]);
    }
    shoot.status["state"]["data"].as_object_mut().unwrap().remove("Rootstock/PendingInterface").unwrap();
    shoot.reconcile().await.wrote_nothing().said(&["warning: router port", "is DOWN"]);
}

#[tokio::test]
#[ignore = "needs tofu and the provider; run by make test"]
async fn a_new_router_port_is_waited_for_with_terraform() {
    let (_cloud, tenant) = cloud(Duration::from_secs(3600)).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.use_terraform("tofu");
    for _ in 0..2 {
        shoot.run(&["reconcile", "--timeout=0s"]).await.failed(&["waiting for router port", "it is DOWN"]);
    }
}

#[tokio::test]
async fn a_slow_load_balancer_is_waited_for() {
    let (_cloud, tenant) = cloud(Duration::from_secs(6)).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.reconcile().await;
    // Still pending when the deletion starts, so both of its transitions lie ahead.
    let fields =
        json!({"name": format!("kube_service_{}_default_web", shoot.name), "vip_subnet_id": shoot.subnet_id()});
    tenant.create(Octavia, "/lbaas/loadbalancers", "loadbalancer", fields).await;
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}
