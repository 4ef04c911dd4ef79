//! A running shoot whose config, key or cloud changes.

use serde_json::{Value, json};

use super::{new_shoot, running};
use crate::cloud::switches::move_to_terraform;
use crate::support::cloud::Tenant;
use crate::support::shoot::{public_key, secret_of};

async fn key_of(tenant: &Tenant) -> Value {
    tenant.snapshot().await["keypairs"][0]["public_key"].take()
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_new_range_is_refused_with_terraform() {
    let (_cloud, tenant, mut shoot) = running("terraform").await;
    let before = tenant.snapshot().await;
    shoot.config["networks"]["workers"] = "10.250.64.0/19".into();
    let words = ["networks.workers: cannot change", "10.250.0.0/19"];
    shoot.run(&["plan"]).await.failed(&words);
    shoot.run(&["reconcile"]).await.failed(&words);
    assert_eq!((shoot.error_codes(), tenant.snapshot().await), (vec!["ERR_CONFIGURATION_PROBLEM"], before));
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn keys_arrive_as_typed_and_a_bad_one_leaves_the_old_with_terraform() {
    let (cloud, first, mut shoot) = running("tofu").await;
    let key = public_key(2) + " \"q\" ${file(\"x\")} $${a} %{ if true } %%{ \\ \\n {{ b }} é\t😀\n# }\nend";
    shoot.public_key = Some(key.clone());
    shoot.reconcile().await;
    assert_eq!(key_of(&first).await, key);

    // This one starts well and is cut short, which only Nova notices.
    shoot.public_key = Some("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAA".into());
    shoot.run(&["reconcile"]).await.failed(&["openstack_compute_keypair_v2.ssh_key"]);
    assert_eq!((shoot.error_codes(), key_of(&first).await), (vec!["ERR_CONFIGURATION_PROBLEM"], json!(key)));

    let second = cloud.another_user(&first).await;
    (shoot.secret, shoot.public_key) = (secret_of(&second), Some(key.clone()));
    shoot.use_terraform("terraform");
    shoot.reconcile().await.said(&["of the former user", &first.user_id]);
    assert_eq!(key_of(&second).await, key);
}

/// The provider sends only what changes, and Neutron then turns SNAT on.
#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_lost_gateway_comes_back_with_snat_off_with_terraform() {
    let (cloud, tenant, mut shoot) = new_shoot("tofu").await;
    cloud.sim().grant_gateway_role().unwrap();
    shoot.profile["useSNAT"] = false.into();
    shoot.run(&["reconcile", "--backend=flow"]).await.succeeded();
    move_to_terraform(&mut shoot, "tofu").await;
    tenant.change("router", &shoot.router_id(), json!({"external_gateway_info": {}})).await;
    shoot.reconcile().await;
    assert_eq!(tenant.show("router", &shoot.router_id()).await["external_gateway_info"]["enable_snat"], false);
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_full_floating_subnet_is_passed_over_with_terraform() {
    let (cloud, tenant, mut shoot) = new_shoot("terraform").await;
    cloud.sim().grant_gateway_role().unwrap();
    let admin = cloud.admin().await;
    let pool = admin.make("network", json!({"name": "small", "router:external": true})).await;
    let subnet = |name, cidr| json!({"name": name, "network_id": pool, "ip_version": 4, "cidr": cidr});
    let full = admin.make("subnet", subnet("small-a", "192.0.2.0/30")).await;
    admin.make("port", json!({"network_id": pool, "fixed_ips": [{"subnet_id": full}]})).await;
    let roomy = admin.make("subnet", subnet("small-b", "192.0.2.128/25")).await;
    shoot.config["floatingPoolName"] = "small".into();
    shoot.config["floatingPoolSubnetName"] = "small-*".into();
    shoot.reconcile().await;
    let router = tenant.show("router", &shoot.router_id()).await;
    assert_eq!(router["external_gateway_info"]["external_fixed_ips"][0]["subnet_id"], roomy);
    let creations = cloud.sim().requests().into_iter().filter(|it| it.method == "POST" && it.path == "/v2.0/routers");
    assert_eq!(creations.map(|request| request.status == 201).collect::<Vec<_>>(), [false, true]);
}
