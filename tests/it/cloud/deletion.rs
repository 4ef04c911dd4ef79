//! Deletion: what goes, what stays, and what is named when it cannot go on.

use std::process::Stdio;

use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};

use super::changes::running;
use crate::support::apiserver::wait_until;
use crate::support::cloud::TestCloud;
use crate::support::neighbours::id;
use crate::support::program::{Run, rootstock};
use crate::support::shoot::Shoot;

#[tokio::test]
async fn this_shoots_routes_and_load_balancers_go_and_a_neighbours_stay() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let router = tenant.make_router("shared").await;
    let mut shoots = ["shoot--p--a", "shoot--p--ab"].map(|name| Shoot::named(&tenant, name));
    let mut balancers = Vec::new();
    for (index, shoot) in shoots.iter_mut().enumerate() {
        let ipv6 =
            json!({"nodeCIDR": format!("fd0{index}:1::/64"), "podCIDR": "fd99:2::/64", "serviceCIDR": "fd99:3::/64"});
        shoot.config["networks"] =
            json!({"workers": format!("10.250.{index}.0/24"), "router": {"id": router}, "ipv6": ipv6});
        shoot.networking["ipFamilies"] = json!(["IPv4", "IPv6"]);
        shoot.reconcile().await;
        tenant.add_route(&router, &format!("100.96.{index}.0/24"), &format!("10.250.{index}.9")).await;
        tenant.add_route(&router, &format!("fd1{index}::/64"), &format!("fd0{index}:1::9")).await;
        balancers.push(
            tenant.make_load_balancer(&format!("kube_service_{}_default_web", shoot.name), &shoot.subnet_id()).await,
        );
    }
    let public = tenant.id_of("network", "public").await;
    let address =
        tenant.make("floatingip", json!({"floating_network_id": public, "port_id": balancers[0]["vip_port_id"]})).await;

    let [first, second] = &mut shoots;
    let plan = first.run(&["plan", "--delete"]).await.succeeded().wrote_nothing().json();
    let kinds: Vec<_> = plan["changes"].as_array().unwrap().iter().map(|change| &change["kind"]).collect();
    assert_eq!(
        (&kinds[..3], &plan["blockers"]),
        (&[&json!("load balancer"), &json!("route"), &json!("route")][..], &json!([]))
    );
    first.delete().await;

    let left = tenant.snapshot().await;
    let mut hops: Vec<_> =
        left["routers"][0]["routes"].as_array().unwrap().iter().map(|route| route["nexthop"].to_string()).collect();
    hops.sort();
    assert_eq!(hops, ["\"10.250.1.9\"", "\"fd01:1::9\""]);
    assert_eq!(left["loadbalancers"].as_array().unwrap().iter().map(id).collect::<Vec<_>>(), [id(&balancers[1])]);
    assert_eq!(id(&left["floatingips"][0]), address);
    second.reconcile().await.wrote_nothing();
}

#[tokio::test]
async fn a_blocked_deletion_names_what_is_in_its_way() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let server =
        json!({"network_id": shoot.network_id(), "device_owner": "compute:az1", "security_groups": [shoot.group_id()]});
    let port = tenant.make("port", server).await;
    let public = tenant.id_of("network", "public").await;
    let address = tenant.make("floatingip", json!({"floating_network_id": public, "port_id": port})).await;
    let balancer = id(&tenant.make_load_balancer("made-by-hand", &shoot.subnet_id()).await);

    let blockers = shoot.run(&["plan", "--delete"]).await.failed(&[]).json()["blockers"].to_string();
    assert!([&port, &address, &balancer].iter().all(|id| blockers.contains(*id)), "{blockers}");
    shoot.run(&["delete"]).await.failed(&["still in use by", &balancer, &port]);
    assert_eq!(shoot.error_codes(), ["ERR_RETRYABLE_INFRA_DEPENDENCIES"]);
    tenant.remove("floatingip", &address).await;
    shoot.run(&["delete"]).await.failed(&[&format!("load balancer {balancer}"), &port]);
}

#[tokio::test]
async fn deletion_needs_neither_a_state_nor_a_config() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.config["networks"]["shareNetwork"] = json!({"enabled": true});
    shoot.reconcile().await;
    (shoot.status, shoot.config, shoot.annotations) = (Value::Null, Value::Null, Value::Null);
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
    shoot.delete().await.wrote_nothing();
}

#[tokio::test]
async fn renamed_resources_are_deleted_by_their_ids() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let ids = [
        ("router", shoot.router_id()),
        ("network", shoot.network_id()),
        ("subnet", shoot.subnet_id()),
        ("security_group", shoot.group_id()),
    ];
    for (kind, id) in ids {
        tenant.change(kind, &id, json!({"name": "renamed", "description": ""})).await;
    }
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn a_network_stays_while_another_shoot_has_a_subnet_in_it() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let description = "[rootstock:gardener/guest]";
    let guest =
        json!({"network_id": shoot.network_id(), "ip_version": 4, "cidr": "10.9.0.0/24", "description": description});
    let guest = tenant.make("subnet", guest).await;
    shoot.run(&["delete"]).await.failed(&["still in use by subnet", &guest]);
    tenant.remove("subnet", &guest).await;
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn a_server_keeps_its_route_out_until_the_deletion_can_finish() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let server =
        json!({"network_id": shoot.network_id(), "device_owner": "compute:\u{1b}[2J\nforged", "security_groups": []});
    let (port, router) = (tenant.make("port", server).await, shoot.router_id());
    let before = tenant.snapshot().await;
    shoot.run(&["delete"]).await.failed(&[&port]);
    let after = tenant.snapshot().await;
    assert_eq!((&after["routers"][0]["id"], &after["ports"]), (&json!(router), &before["ports"]));

    tenant.change("port", &port, json!({"device_owner": "other:\u{1b}[2J\nforged"})).await;
    let mut as_text = rootstock();
    as_text.args(["plan", "--delete", "-f"]).arg(shoot.folder.path().join("manifests.json"));
    let shown = Run::of(&mut as_text).await.failed(&[]).stdout;
    assert!(shown.contains("forged") && !shown.contains('\u{1b}') && !shown.contains("\nforged"), "{shown:?}");
}

#[tokio::test]
async fn the_address_that_the_cloud_controller_made_goes_with_its_load_balancer() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let name = format!("kube_service_{}_default_web", shoot.name);
    let balancer = tenant.make_load_balancer(&name, &shoot.subnet_id()).await;
    let description = format!("Floating IP for Kubernetes external service default/web from cluster {}", shoot.name);
    let public = tenant.id_of("network", "public").await;
    let address =
        json!({"floating_network_id": public, "port_id": balancer["vip_port_id"], "description": description});
    tenant.make("floatingip", address).await;
    assert!(shoot.planned(&["--delete"]).await.contains(&"delete floating IP".into()));
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn a_deletion_waits_for_a_create_that_is_still_on_its_way() {
    let cloud = TestCloud::embedded(Default::default()).await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.args.push("--state=state.json".into());
    cloud.sim().inject(Fault::new(Effect::Hang).method("POST").path_contains("/routers").times(1));
    let mut child = shoot.command(&["reconcile"]).stderr(Stdio::null()).spawn().unwrap();
    let is_asked = |it: &rootstock::sim::Request| it.is_write() && it.path.ends_with("/routers");
    wait_until("the router is asked for", async || cloud.sim().requests().iter().any(is_asked)).await;
    child.kill().await.unwrap();

    shoot.run(&["delete", "--timeout=0s"]).await.failed(&["unanswered request to create"]);
    let description = format!("Managed by Rootstock [rootstock:gardener/{}]", shoot.name);
    tenant.make("router", json!({"name": shoot.name, "description": description})).await;
    // Another create that the kill cut short may be waited for still.
    shoot.run(&["delete", "--timeout=0s"]).await;
    assert_eq!(tenant.census().await, "");
}
