//! Clusters as upstream leaves them: with no marks and no annotations, and with what people have since done by hand.

use serde_json::{Value, json};

use super::layouts::{CLUSTER, items, machine_spec, merged};
use super::world::World;
use crate::cluster_api::api::{OpenStackCluster, OpenStackServer};
use crate::testing::witness::text;

const BASTION: &str = "blue-bastion";

async fn put(world: &World, kind: &str, id: &Value, fields: Value) {
    let path = format!("/v2.0/{}s/{}", kind.replace('_', "-"), text(id));
    world.witness.call("network", "PUT", &path, Some(json!({kind: fields}))).await;
}

/// Returns what the project held before.
pub async fn upstreams(world: &mut World) -> Value {
    let given = world.witness.contents().await;
    let ping = json!({"name": "r", "direction": "ingress", "etherType": "IPv6", "protocol": "icmp"});
    world.add_cluster(json!({
        "apiServerLoadBalancer": {}, "bastion": {"spec": machine_spec()},
        "managedSecurityGroups": {"allNodesSecurityGroupRules": [ping]},
    }));
    world.add_machine("cp-0", json!({"ports": [{"nameSuffix": "primary"}, {"nameSuffix": "data"}]}));
    world.settle().await;
    as_upstream_left_it(world).await;
    given
}

pub async fn as_upstream_left_it(world: &World) {
    let made = world.witness.contents().await;
    let neutron = ["network", "subnet", "router", "security_group", "floatingip", "port", "trunk"]
        .map(|kind| ("network", "/v2.0", kind));
    let others =
        [("compute", "", "server"), ("block-storage", "", "volume"), ("load-balancer", "/v2/lbaas", "loadbalancer")];
    for (service, root, kind) in neutron.into_iter().chain(others) {
        for item in items(&made[format!("{kind}s")]) {
            let path = format!("{root}/{}s/{}", kind.replace('_', "-"), text(&item["id"]));
            let description = world.witness.call(service, "GET", &path, None).await[kind]["description"].take();
            if let Some((before, _)) = description.as_str().and_then(|it| it.split_once("[rootstock")) {
                world
                    .witness
                    .call(service, "PUT", &path, Some(json!({kind: {"description": before.trim_end()}})))
                    .await;
            }
        }
    }
    world.lose_annotations().await;
}

/// How many writes the controllers make, all of which must be marks.
async fn marks(world: &mut World) -> usize {
    let without_descriptions = |mut contents: Value| {
        let all = contents.as_object_mut().unwrap().values_mut().flat_map(|list| list.as_array_mut().unwrap());
        all.for_each(|it| it.as_object_mut().unwrap().retain(|key, _| key != "description" && key != "updated"));
        contents
    };
    let before = without_descriptions(world.witness.contents().await);
    let writes = world.cloud_writes().await;
    assert!(writes.iter().all(|write| write.starts_with("PUT ")), "{writes:#?}");
    assert_eq!(json_patch::diff(&before, &without_descriptions(world.witness.contents().await)).to_string(), "[]");
    writes.len()
}

#[tokio::test]
async fn it_is_taken_over_with_marks_alone_and_deleted_whole() {
    let mut world = World::new().await;
    let given = upstreams(&mut world).await;
    let description = "Created by cluster-api-provider-openstack cluster team-blue";
    let leaked = json!({"name": "blue-md-0-leaked-0", "description": description, "network_id": world.cluster()["status"]["network"]["id"]});
    world.witness.make("port", leaked).await;
    assert_ne!(marks(&mut world).await, 0);
    let obj = world.witness.contents().await;
    for kind in ["networks", "subnets", "routers", "security_groups", "floatingips", "loadbalancers"] {
        assert!(items(&obj[kind]).iter().all(|it| text(&it["description"]).contains("][uid:")), "{}", obj[kind]);
    }
    let first = world.cloud("ports").await.into_iter().find(|port| port["name"] == "cp-0-primary").unwrap();
    let members = world.octavia(&format!("pools/{}/members", text(&world.octavia("pools").await[0]["id"]))).await;
    assert_eq!(members[0]["address"], first["fixed_ips"][0]["ip_address"]);

    // As a restore from a backup leaves it.
    world.lose_statuses().await;
    for server in [BASTION, "cp-0"] {
        world.patch::<OpenStackServer>(server, json!({"metadata": {"ownerReferences": null}})).await;
    }
    assert_eq!(world.cloud_writes().await, [""; 0]);
    world.assert_deletable(&given).await;
}

#[tokio::test]
async fn what_was_changed_by_hand_stays_and_a_namesake_outlives_it() {
    let mut world = World::new().await;
    upstreams(&mut world).await;
    let status = world.cluster()["status"].take();
    put(&world, "network", &status["network"]["id"], json!({"name": "renamed"})).await;
    put(&world, "subnet", &status["network"]["subnets"][0]["id"], json!({"name": "renamed"})).await;
    put(&world, "router", &status["router"]["id"], json!({"name": "renamed"})).await;
    let namesake = world.witness.make("security_group", json!({"name": status["workerSecurityGroup"]["name"]})).await;
    // Upstream passes over both.
    let stale = json!({"bastion": {"floatingIP": "192.0.2.1"}, "apiServerLoadBalancer": {"subnets": [{"id": "gone"}]}});
    world.change_cluster(stale).await;
    marks(&mut world).await;
    for field in ["bastion.floatingIP", "apiServerLoadBalancer.subnets"] {
        assert!(
            world.warnings.iter().any(|it| it.starts_with(&format!("spec.{field} has no effect"))),
            "{:?}",
            world.warnings
        );
    }
    world.delete_all().await;
    world.settle().await;
    assert_eq!(world.cloud("security_groups").await.iter().map(|it| &it["id"]).collect::<Vec<_>>(), [&namesake]);
}

#[tokio::test]
async fn a_bastions_address_that_has_come_off_is_put_back() {
    let mut world = World::new().await;
    let given = upstreams(&mut world).await;
    marks(&mut world).await;
    let before = world.cluster()["status"]["bastion"].take();
    let address =
        world.cloud("floatingips").await.into_iter().find(|it| it["floating_ip_address"] == before["floatingIP"]);
    put(&world, "floatingip", &address.unwrap()["id"], json!({"port_id": null})).await;
    assert_eq!((world.cloud_writes().await.len(), &world.cluster()["status"]["bastion"]), (1, &before));
    world.assert_deletable(&given).await;
}

#[tokio::test]
async fn a_status_with_an_empty_network_and_an_endpoint_of_the_users_are_accepted() {
    let mut world = World::new().await;
    let spec = json!({"controlPlaneEndpoint": {"host": "192.0.2.10", "port": 443}});
    world.add_cluster(merged(spec, json!({"managedSecurityGroups": null})));
    world
        .patch::<OpenStackCluster>(CLUSTER, json!({"status": {"ready": false, "network": {"id": "", "name": ""}}}))
        .await;
    world.add_machine("worker-0", json!({}));
    world.settle().await;
    assert_eq!((world.cloud("servers").await.len(), world.cloud("floatingips").await.len()), (1, 0));
}

#[tokio::test]
async fn a_dual_stack_cluster_gets_no_rule_that_upstream_did_not_give_it() {
    let mut world = World::new().await;
    let [network, ..] = world.routed_network("mine", "10.0.0.0/24").await;
    world.add_cluster(json!({"managedSubnets": null, "network": {"id": network}, "bastion": {"spec": machine_spec()}}));
    world.settle().await;
    world.witness.make("subnet", json!({"network_id": network, "ip_version": 6, "cidr": "fd00::/64"})).await;
    as_upstream_left_it(&world).await;
    marks(&mut world).await;
    assert_eq!(items(&world.cluster()["status"]["network"]["subnets"]).len(), 2);
}
