//! The real `openstack` client against the embedded cloud.

use rootstock::sim::Options;
use rootstock::sim::Service::{Manila, Neutron, Nova, Octavia};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::support::cloud::{Tenant, TestCloud, text};

/// Makes one of everything, and returns the client's noun for each and a text that identifies it.
async fn make_everything(demo: &Tenant) -> [(&'static str, Value); 9] {
    let make = async |kind: &str, fields| {
        let path = format!("/{}s", kind.replace('_', "-"));
        demo.create(Neutron, &path, kind, fields).await["id"].take()
    };
    let network = make("network", json!({"name": "listed"})).await;
    let subnet = make("subnet", json!({"network_id": network, "cidr": "10.0.0.0/24", "ip_version": 4})).await;
    let group = make("security_group", json!({"name": "listed"})).await;
    let rule = json!({"security_group_id": group, "direction": "ingress"});
    let pair = demo.create(Nova, "/os-keypairs", "keypair", json!({"name": "listed"})).await;
    let share = demo.create(Manila, "/share-networks", "share_network", json!({})).await;
    let vip = json!({"vip_subnet_id": subnet});
    let balancer = demo.create(Octavia, "/lbaas/loadbalancers", "loadbalancer", vip).await;
    [
        ("router", make("router", json!({})).await),
        ("port", make("port", json!({"network_id": network})).await),
        ("security group rule", make("security_group_rule", rule).await),
        ("security group", group),
        ("network", network),
        ("subnet", subnet),
        ("keypair", pair["fingerprint"].clone()),
        ("share network", share["id"].clone()),
        ("loadbalancer", balancer["id"].clone()),
    ]
}

#[tokio::test]
#[ignore = "needs the openstack client; run by make test-openstack"]
async fn the_client_lists_what_the_cloud_holds() {
    let program = std::env::var_os("ROOTSTOCK_TEST_OPENSTACK_CLIENT")
        .expect("ROOTSTOCK_TEST_OPENSTACK_CLIENT names the openstack client");
    let options = Options { page_size: Some(2), ..Options::default() };
    let cloud = TestCloud::embedded(options).await;
    let (exports, home) = (cloud.sim().exports(), tempfile::tempdir().unwrap());
    for (noun, made) in make_everything(&cloud.demo().await).await {
        // With no other variable and an empty home, the client can know of no other cloud.
        let output = Command::new(&program)
            .args(noun.split(' ').chain(["list", "--format", "json"]))
            .env_clear()
            .env("HOME", home.path())
            .envs(exports.lines().filter_map(|line| line.strip_prefix("export ")?.split_once('=')))
            .output()
            .await
            .expect("the openstack client starts");
        assert!(output.status.success(), "{noun}: {}", String::from_utf8_lossy(&output.stderr));
        let listed = String::from_utf8_lossy(&output.stdout);
        assert!(listed.contains(text(&made)), "{noun} {made} is not in {listed}");
    }
}
