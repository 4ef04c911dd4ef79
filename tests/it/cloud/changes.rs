//! A running shoot whose config, credentials or cloud change.

use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};

use crate::support::cloud::Service::{Neutron, Nova};
use crate::support::cloud::{Tenant, TestCloud, text};
use crate::support::program::rootstock;
use crate::support::shoot::{Shoot, public_key, secret_of};

pub async fn running(roles: &[&str]) -> (TestCloud, Tenant, Shoot) {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(roles).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.reconcile().await;
    (cloud, tenant, shoot)
}

async fn key_of(tenant: &Tenant, shoot: &Shoot) -> String {
    text(&tenant.get(Nova, &format!("/os-keypairs/{}", shoot.name)).await["keypair"]["public_key"]).into()
}

#[tokio::test]
async fn drift_is_previewed_and_mended_and_others_rules_survive() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let before = shoot.status["providerStatus"].clone();
    tenant.change("router", &shoot.router_id(), json!({"name": "renamed"})).await;
    tenant.change("network", &shoot.network_id(), json!({"name": "renamed", "admin_state_up": false})).await;
    tenant.change("subnet", &shoot.subnet_id(), json!({"dns_nameservers": ["192.0.2.66"]})).await;
    let detach = format!("/routers/{}/remove_router_interface", shoot.router_id());
    tenant.put(Neutron, &detach, json!({"subnet_id": shoot.subnet_id()})).await;
    let rules = tenant.show("security_group", &shoot.group_id()).await["security_group_rules"].take();
    let udp = rules.as_array().unwrap().iter().find(|rule| rule["protocol"] == "udp").unwrap();
    tenant.remove("security_group_rule", text(&udp["id"])).await;
    let ssh = json!({"security_group_id": shoot.group_id(), "direction": "ingress", "protocol": "tcp", "port_range_min": 22, "port_range_max": 22});
    let bastion_rule = tenant.make("security_group_rule", ssh).await;

    let expected =
        ["update router", "update network", "update subnet", "create router interface", "create security group rule"];
    assert_eq!(shoot.planned(&[]).await, expected);
    let writes = shoot.reconcile().await.requests().into_iter().filter(|request| !request.starts_with("GET")).count();
    assert_eq!((writes, &shoot.status["providerStatus"]), (expected.len(), &before));
    assert_eq!(shoot.planned(&[]).await, [""; 0]);
    assert_eq!(tenant.show("network", &shoot.network_id()).await["admin_state_up"], true);
    assert_eq!(tenant.show("security_group_rule", &bastion_rule).await["port_range_min"], 22);
}

#[tokio::test]
async fn snat_changes_and_the_router_keeps_its_addresses() {
    let (_cloud, tenant, mut shoot) = running(&["gateway"]).await;
    let egress = shoot.status["egressCIDRs"].clone();
    shoot.profile["useSNAT"] = false.into();
    shoot.reconcile().await;
    assert_eq!(tenant.show("router", &shoot.router_id()).await["external_gateway_info"]["enable_snat"], false);
    assert_eq!(shoot.status["egressCIDRs"], egress);
    shoot.profile["useSNAT"] = Value::Null;
    shoot.reconcile().await.wrote_nothing();
}

#[tokio::test]
async fn what_was_removed_in_the_cloud_is_made_again() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let (census, group) = (tenant.census().await, shoot.group_id());
    tenant.remove("security_group", &group).await;
    tenant.change("router", &shoot.router_id(), json!({"external_gateway_info": {}})).await;
    shoot.reconcile().await;
    assert_ne!(shoot.group_id(), group);
    assert_eq!((tenant.census().await, shoot.status["egressCIDRs"].as_array().unwrap().len()), (census, 2));
}

#[tokio::test]
async fn the_key_is_rotated_withdrawn_and_given_again() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    shoot.public_key = Some(public_key(2) + "\n");
    assert_eq!(shoot.planned(&[]).await, ["replace key pair"]);
    shoot.reconcile().await;
    assert_eq!(key_of(&tenant, &shoot).await, public_key(2));
    shoot.public_key = None;
    shoot.reconcile().await;
    assert!(key_of(&tenant, &shoot).await.ends_with("rootstock-no-ssh-access"));
    shoot.reconcile().await.wrote_nothing();
    shoot.public_key = Some(public_key(3));
    shoot.reconcile().await;
    assert_eq!(key_of(&tenant, &shoot).await, public_key(3));
}

#[tokio::test]
async fn a_bad_key_leaves_the_old_one() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    shoot.public_key = Some("not a key".into());
    shoot.run(&["reconcile"]).await.failed(&["spec.sshPublicKey: does not decode"]).wrote_nothing();
    // This one starts well and is cut short, which only Nova notices.
    shoot.public_key = Some("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAA".into());
    shoot.run(&["reconcile"]).await.failed(&["key pair: POST", "400"]);
    assert_eq!(key_of(&tenant, &shoot).await, public_key(1));
}

#[tokio::test]
async fn a_new_cloud_user_gets_the_key_pair() {
    let (cloud, first, mut shoot) = running(&[]).await;
    let second = cloud.another_user(&first).await;
    shoot.secret = secret_of(&second);
    assert_eq!(shoot.planned(&[]).await, ["create key pair"]);
    shoot.reconcile().await.said(&["of the former user", &first.user_id]);
    assert_eq!(key_of(&second, &shoot).await, public_key(1));
    shoot.reconcile().await.wrote_nothing();
    shoot.delete().await.said(&["of the former user", &first.user_id]);
    assert_eq!((second.census().await, first.census().await), (String::new(), "keypairs=1".into()));
}

#[tokio::test]
async fn a_share_network_and_ipv6_can_be_added_later() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let subnet = shoot.subnet_id();
    shoot.config["networks"]["shareNetwork"] = json!({"enabled": true});
    shoot.config["networks"]["ipv6"] = json!({"subnetPoolID": tenant.id_of("subnetpool", "shared-v6").await});
    shoot.networking["ipFamilies"] = json!(["IPv4", "IPv6"]);
    shoot.reconcile().await;
    let census = "keypairs=1 networks=1 ports=2 routers=1 security_groups=1 share_networks=1 subnets=4";
    assert_eq!((tenant.census().await, shoot.subnet_id()), (census.into(), subnet));

    shoot.config["networks"]["shareNetwork"] = json!({"enabled": false});
    shoot.networking["ipFamilies"] = json!(["IPv4"]);
    assert_eq!(shoot.planned(&[]).await, ["delete share network"]);
    shoot.reconcile().await.said(&["networks.ipv6: has no effect"]);
    assert_eq!(tenant.census().await, census.replace(" share_networks=1", ""));
    // Gardener ends the migration only while it sees both ranges.
    assert_eq!(shoot.status["networking"]["nodes"].as_array().unwrap().len(), 2);
    assert_eq!(shoot.networks()["shareNetwork"], Value::Null);
    shoot.reconcile().await.wrote_nothing();
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn an_edit_that_admission_forbids_is_refused() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let before = shoot.status["providerStatus"].clone();
    let (router, network) = (tenant.make_router("other").await, tenant.make("network", json!({"name": "other"})).await);
    let config = shoot.config.clone();
    for (edit, field) in [
        (json!({"workers": "10.250.64.0/19"}), "networks.workers: cannot change"),
        (json!({"id": network}), "networks.id: cannot change"),
        (json!({"router": {"id": router}}), "networks.router: cannot change"),
    ] {
        shoot.config = config.clone();
        json_patch::merge(&mut shoot.config["networks"], &edit);
        shoot.run(&["reconcile"]).await.failed(&[field]).wrote_nothing();
        assert_eq!(
            (shoot.error_codes(), &shoot.status["providerStatus"]),
            (vec!["ERR_CONFIGURATION_PROBLEM"], &before)
        );
    }
    shoot.delete().await;
    let left = tenant.snapshot().await;
    assert_eq!(tenant.census().await, "networks=1 routers=1");
    assert_eq!((&left["routers"][0]["id"], &left["networks"][0]["id"]), (&json!(router), &json!(network)));
}

#[tokio::test]
async fn a_given_router_stays_the_users_when_the_config_forgets_it() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.config["networks"]["router"] = json!({"id": tenant.make_router("theirs").await});
    shoot.reconcile().await;
    shoot.config["networks"]["router"] = Value::Null;
    shoot.run(&["reconcile"]).await.failed(&["networks.router: cannot change"]).wrote_nothing();
    shoot.delete().await;
    assert_eq!(tenant.census().await, "routers=1");
}

#[tokio::test]
async fn provider_status_suits_the_upstream_release_that_reads_it() {
    let (_cloud, _tenant, mut shoot) = running(&[]).await;
    let keys = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ");
    for (version, router, subnet) in [
        ("v1.44", "id ip", "id purpose"),
        ("v1.45", "externalFixedIP id ip", "id purpose"),
        ("v1.55", "externalFixedIP id ip", "cidr id purpose"),
    ] {
        shoot.run(&["reconcile", "--provider-status-version", version]).await.succeeded();
        assert_eq!([keys(&shoot.networks()["router"]), keys(&shoot.networks()["subnets"][0])], [router, subnet]);
    }
}

#[tokio::test]
async fn a_profile_needs_no_provider_config() {
    let (_cloud, _tenant, mut shoot) = running(&[]).await;
    shoot.profile = Value::Null;
    shoot.reconcile().await.wrote_nothing();
}

#[tokio::test]
async fn without_a_cluster_the_dns_servers_stay() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    shoot.profile["dnsServers"] = json!(["192.0.2.53"]);
    shoot.reconcile().await;
    let file = shoot.folder.path().join("dump.json");
    std::fs::write(&file, json!([shoot.secret_manifest(), shoot.infrastructure_manifest()]).to_string()).unwrap();
    let mut command = rootstock();
    command.current_dir(shoot.folder.path()).args(["reconcile", "-f", "-"]).stdin(std::fs::File::open(file).unwrap());
    shoot.run_command(&mut command).await.succeeded();
    assert_eq!(tenant.show("subnet", &shoot.subnet_id()).await["dns_nameservers"], json!(["192.0.2.53"]));
}

#[tokio::test]
async fn a_share_network_that_manila_will_not_delete_is_named_and_kept_on_record() {
    let cloud = TestCloud::embedded(Default::default()).await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.config["networks"]["shareNetwork"] = json!({"enabled": true});
    shoot.reconcile().await;
    let id = text(&shoot.networks()["shareNetwork"]["id"]).to_owned();
    shoot.config["networks"]["shareNetwork"] = json!({"enabled": false});
    cloud.sim().inject(Fault::new(Effect::status(409)).method("DELETE").path_contains("share-networks"));
    shoot.reconcile().await.said(&["share network", &id, "stays"]);
    cloud.sim().clear_faults();
    shoot.reconcile().await;
    assert!(!tenant.census().await.contains("share_networks"));
}
