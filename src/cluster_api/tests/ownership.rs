//! What looks like a cluster's or a machine's, and is not.

use serde_json::{Value, json};

use super::layouts::{CLUSTER, condition, items};
use super::take_over::{as_upstream_left_it, upstreams};
use super::world::World;
use crate::cluster_api::api::{OpenStackCluster, OpenStackServer};
use crate::openstack::Credentials;
use crate::testing::witness::text;

async fn with_server_and_cluster() -> (World, String) {
    let mut world = World::new().await;
    let [network, ..] = world.routed_network("given", "10.0.0.0/24").await;
    world.add_cluster(json!({}));
    world.add_server_and_pool(&network);
    world.settle().await;
    (world, network)
}

#[tokio::test]
async fn a_second_management_cluster_neither_uses_nor_deletes_what_the_first_has() {
    for is_upstreams in [false, true] {
        let (mut world, network) = with_server_and_cluster().await;
        if is_upstreams {
            as_upstream_left_it(&world).await;
        }
        let before = world.witness.contents().await;
        world.store = Default::default();
        world.add_cluster(json!({}));
        world.add_server_and_pool(&network);
        world.fail_with("this name").await;
        assert_eq!(condition(&world.cluster(), "NetworkReady")["status"], "False");
        assert_eq!(world.get::<OpenStackServer>("web")["status"]["instanceID"], Value::Null);
        world.assert_deletable(&before).await;
    }
}

/// Upstream joins the namespace and the name with a dash.
#[tokio::test]
async fn a_cluster_whose_names_come_out_as_anothers_takes_nothing_of_it() {
    let mut world = World::new().await;
    world.namespace = "a-b".into();
    world.add_cluster_named("c", json!({"apiServerLoadBalancer": {}}));
    world.settle().await;
    as_upstream_left_it(&world).await;
    let before = world.witness.contents().await;
    world.namespace = "a".into();
    world.add_cluster_named("b-c", json!({"apiServerLoadBalancer": {}}));
    world.fail_with("this name").await;
    world.assert_deletable(&before).await;
}

#[tokio::test]
async fn a_users_port_and_router_stay_and_are_named() {
    let mut world = World::new().await;
    let given = world.witness.contents().await;
    world.add_cluster(json!({}));
    world.settle().await;
    let network = world.cluster()["status"]["network"].take();
    let port = json!({"name": "blue-vip", "network_id": network["id"], "security_groups": []});
    let (port, router) =
        (world.witness.make("port", port.clone()).await, world.witness.make("router", json!({})).await);
    let interface = world.witness.make("port", json!({"network_id": network["id"]})).await;
    world.witness.on_router(&router, "add_router_interface", json!({"port_id": interface})).await;

    world.delete_all().await;
    world.fail_with(&port).await;
    let told = world.cluster()["status"]["conditions"].to_string();
    assert!(told.contains(&port) && told.contains(&router), "{told}");
    let ports = world.cloud("ports").await;
    assert!([&port, &interface].iter().all(|id| ports.iter().any(|it| it["id"] == **id)), "{ports:?}");

    world.witness.on_router(&router, "remove_router_interface", json!({"port_id": interface})).await;
    for path in [format!("/v2.0/ports/{port}"), format!("/v2.0/routers/{router}")] {
        world.witness.call("network", "DELETE", &path, None).await;
    }
    world.assert_deletable(&given).await;
}

#[tokio::test]
async fn upstreams_objects_keep_their_finalizers_under_another_projects_credentials() {
    let mut world = World::new().await;
    let given = upstreams(&mut world).await;
    let (own, admin, before) = (world.identity.clone(), world.sim.admin(), world.witness.contents().await);
    let crate::openstack::Auth::Password { project_domain, .. } = own.credentials.auth.clone() else { unreachable!() };
    let user = crate::openstack::User::Name { name: admin.username, domain: project_domain.clone() };
    let project = crate::openstack::Reference::Name(admin.project);
    let auth = crate::openstack::Auth::Password { user, password: admin.password.into(), project, project_domain };
    world.identity.credentials = Credentials { auth, ..own.credentials.clone() };
    world.delete_all().await;
    world.fail_with("project").await;
    for object in [world.get::<OpenStackCluster>(CLUSTER), world.get::<OpenStackServer>("cp-0")] {
        assert_eq!(items(&object["metadata"]["finalizers"]).len(), 1, "{object}");
    }
    assert_eq!(world.witness.contents().await, before);
    world.identity = own;
    world.assert_deletable(&given).await;
}

#[tokio::test]
async fn a_detached_volume_and_one_with_a_snapshot_outlive_their_server() {
    let (mut world, _) = with_server_and_cluster().await;
    let (server, volumes) = (world.cloud("servers").await.remove(0), world.cloud("volumes").await);
    let [root, data] =
        ["web-root", "web-data"].map(|name| text(&volumes.iter().find(|it| it["name"] == name).unwrap()["id"]));
    let attachment = format!("/servers/{}/os-volume_attachments/{data}", text(&server["id"]));
    world.witness.call("compute", "DELETE", &attachment, None).await;
    let snapshot = json!({"snapshot": {"volume_id": root, "force": true}});
    world.witness.call("block-storage", "POST", "/snapshots", Some(snapshot)).await;

    world.delete_all().await;
    world.settle().await;
    assert_eq!((world.remaining().await.len(), world.cloud("servers").await.len()), (0, 0));
    assert!([root, data].iter().all(|id| world.warnings.iter().any(|it| it.contains(id))), "{:?}", world.warnings);
    let left = world.cloud("volumes").await;
    let is_marked =
        |id: &str| text(&left.iter().find(|it| it["id"] == id).unwrap()["description"]).contains("[rootstock:");
    assert_eq!([is_marked(root), is_marked(data)], [true, false]);
}
