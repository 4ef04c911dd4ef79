//! The API's load balancer.

use serde_json::{Value, json};

use super::layouts::{condition, items, machine_spec};
use super::world::World;
use crate::cluster_api::api::OpenStackMachine;
use crate::sim::{Effect, Fault, Service};
use crate::testing::witness::text;

async fn each(world: &World, kind: &str, field: &str) -> Vec<Value> {
    world.octavia(kind).await.iter().map(|item| item[field].clone()).collect()
}

#[tokio::test]
async fn each_port_has_its_listener_monitor_and_members_and_follows_the_spec() {
    let mut world = World::new().await;
    let balancer = json!({
        "additionalPorts": [22623, 6443], "allowedCIDRs": ["192.0.2.7", "junk", "fd00::/8"],
        "monitor": {"delay": 20},
    });
    world.add_cluster(json!({"apiServerLoadBalancer": balancer, "bastion": {"spec": machine_spec()}}));
    ["cp-0", "cp-1", "worker-0"].iter().for_each(|name| world.add_machine(name, json!({})));
    world.settle().await;
    assert_eq!(world.members().await, ["22623-cp-0", "22623-cp-1", "6443-cp-0", "6443-cp-1"]);
    assert_eq!(each(&world, "healthmonitors", "delay").await, [20, 20]);
    let status = world.cluster()["status"].take();
    let hosts = [
        "192.0.2.7",
        text(&status["bastion"]["ip"]),
        text(&status["bastion"]["floatingIP"]),
        text(&status["router"]["ips"][0]),
    ];
    let mut allowed: Vec<_> = hosts.iter().map(|host| format!("{host}/32")).chain(["10.6.0.0/24".into()]).collect();
    allowed.sort();
    assert_eq!(each(&world, "listeners", "allowed_cidrs").await, [json!(allowed), json!(allowed)]);
    for text in ["\"junk\" is no range", "\"fd00::/8\" is no range"] {
        assert!(world.warnings.iter().any(|warning| warning.contains(text)), "{text}: {:?}", world.warnings);
    }

    // The bastion's addresses are not known at first, and must not be taken off for that moment.
    world.lose_statuses().await;
    assert_eq!(world.cloud_writes().await, [""; 0]);

    world
        .change_cluster(
            json!({"apiServerLoadBalancer": {"allowedCIDRs": [], "monitor": {"delay": 0, "maxRetries": 2}}}),
        )
        .await;
    world.delete::<OpenStackMachine>("cp-0").await;
    world.settle().await;
    assert_eq!(each(&world, "listeners", "allowed_cidrs").await, [Value::Null, Value::Null]);
    assert_eq!(
        [each(&world, "healthmonitors", "delay").await, each(&world, "healthmonitors", "max_retries").await],
        [[10, 10], [2, 2]]
    );
    assert_eq!(world.members().await, ["22623-cp-1", "6443-cp-1"]);
}

#[tokio::test]
async fn a_subnet_given_by_filter_takes_the_address_and_members_name_their_own() {
    let mut world = World::new().await;
    let [network, _, _] = world.routed_network("edge", "10.0.0.0/24").await;
    let subnet = world
        .witness
        .make("subnet", json!({"name": "vips", "network_id": network, "ip_version": 4, "cidr": "10.1.0.0/24"}))
        .await;
    let balancer = json!({"network": {"filter": {"name": "edge"}}, "subnets": [{"filter": {"name": "vips"}}]});
    world.add_cluster(json!({"apiServerLoadBalancer": balancer, "disableAPIServerFloatingIP": true}));
    world.add_machine("cp-0", json!({}));
    world.settle().await;
    assert_eq!(each(&world, "loadbalancers", "vip_subnet_id").await, [subnet]);
    let members = format!("pools/{}/members", text(&each(&world, "pools", "id").await[0]));
    assert_eq!(
        each(&world, &members, "subnet_id").await,
        [world.cluster()["status"]["network"]["subnets"][0]["id"].take()]
    );
}

#[tokio::test]
async fn one_in_error_is_made_again_at_the_same_address_unless_it_may_be_serving() {
    let mut world = World::new().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {}}));
    world.settle().await;
    let (before, id) =
        (world.cluster(), |cluster: &Value| text(&cluster["status"]["apiServerLoadBalancer"]["id"]).to_owned());
    world.sim.set_load_balancer_status(&id(&before), "ERROR").unwrap();
    world.add_machine("cp-0", json!({}));
    world.settle().await;
    let second = id(&world.cluster());
    assert_ne!(second, id(&before));

    world.sim.set_load_balancer_status(&second, "ERROR").unwrap();
    world.fail_with("is in ERROR and may still be serving").await;
    assert_eq!(condition(&world.cluster(), "APIEndpointReady")["status"], "False");
    world
        .witness
        .call("load-balancer", "DELETE", &format!("/v2/lbaas/loadbalancers/{second}?cascade=true"), None)
        .await;
    world.settle().await;
    let addresses = world.cloud("floatingips").await;
    assert_eq!(
        (addresses.len(), &addresses[0]["floating_ip_address"]),
        (1, &before["spec"]["controlPlaneEndpoint"]["host"])
    );
    assert_eq!(
        (&addresses[0]["port_id"], world.members().await),
        (&each(&world, "loadbalancers", "vip_port_id").await[0], vec!["6443-cp-0".into()])
    );
}

/// An Octavia that does not know `allowed_cidrs` refuses the listener, and no open one is made instead.
#[tokio::test]
async fn ranges_that_are_refused_leave_the_port_closed() {
    let mut world = World::new().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {"allowedCIDRs": ["192.0.2.0/24"]}}));
    world.sim.inject(Fault::new(Effect::status(400)).method("POST").path_contains("/listeners"));
    world.fail_with("400").await;
    assert_eq!((world.octavia("listeners").await.len(), &world.cluster()["status"]["ready"]), (0, &json!(false)));
}

#[tokio::test]
async fn a_provider_without_monitors_gets_a_warning() {
    let mut world = World::new().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {}}));
    world.sim.inject(Fault::new(Effect::status(501)).method("POST").path_contains("/healthmonitors"));
    world.round_once().await;
    assert_eq!(world.cluster()["status"]["ready"], true);
    assert!(world.warnings.iter().any(|warning| warning.ends_with("has no health monitors")), "{:?}", world.warnings);
}

#[tokio::test]
async fn one_that_stays_pending_is_a_wait_that_frees_the_worker() {
    let mut world = World::new().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {}}));
    world.settle().await;
    let id = text(&world.cluster()["status"]["apiServerLoadBalancer"]["id"]).to_owned();
    world.sim.set_load_balancer_status(&id, "PENDING_UPDATE").unwrap();
    world.change_cluster(json!({"apiServerLoadBalancer": {"monitor": {"delay": 20}}})).await;
    world.round_once().await;
    assert!(world.errors.len() == 1 && world.errors[0].is_wait(), "{:?}", world.errors);
    world.sim.set_load_balancer_status(&id, "ACTIVE").unwrap();
    world.settle().await;
    assert_eq!(each(&world, "healthmonitors", "delay").await, [20]);
}

#[tokio::test]
async fn a_provider_or_flavor_that_does_not_exist_is_refused_unless_one_runs() {
    for field in ["provider", "flavor"] {
        let mut world = World::new().await;
        let (wrong, none) =
            (json!({"apiServerLoadBalancer": {field: "none-such"}}), json!({"apiServerLoadBalancer": {field: null}}));
        world.add_cluster(wrong.clone());
        world.fail_with("Octavia offers no \"none-such\"").await;
        assert_eq!(world.cloud("loadbalancers").await.len(), 0);
        world.change_cluster(none).await;
        world.settle().await;
        world.change_cluster(wrong).await;
        assert_eq!(world.cloud_writes().await, [""; 0]);
    }
}

#[tokio::test]
async fn ranges_that_ovn_cannot_enforce_name_the_open_port() {
    let mut world = World::new().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {"provider": "ovn"}}));
    world.settle().await;
    world.change_cluster(json!({"apiServerLoadBalancer": {"allowedCIDRs": ["192.0.2.0/24"]}})).await;
    world.attempt(None).await;
    let told = condition(&world.cluster(), "AllowedCIDRsEnforced").clone();
    assert!(told["status"] == "False" && text(&told["message"]).contains("port 6443"), "{told}");
}

#[tokio::test]
async fn a_part_in_error_under_an_active_balancer_is_mended() {
    let mut world = World::new().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {}}));
    world.add_machine("cp-0", json!({}));
    world.settle().await;
    for kind in ["listeners", "pools", "healthmonitors", "members"] {
        let path = async |world: &World| match kind {
            "members" => format!("pools/{}/members", text(&each(world, "pools", "id").await[0])),
            _ => kind.to_owned(),
        };
        let id = each(&world, &path(&world).await, "id").await.remove(0);
        world.sim.set_load_balancer_status(text(&id), "ERROR").unwrap();
        world.round_once().await;
        world.settle().await;
        assert_eq!(each(&world, &path(&world).await, "provisioning_status").await, ["ACTIVE"], "{kind}");
        assert_eq!(world.members().await, ["6443-cp-0"], "{kind}");
    }
}

#[tokio::test]
async fn a_user_whom_octavia_refuses_can_still_delete_the_cluster() {
    let mut world = World::new().await;
    let given = world.witness.contents().await;
    world.sim.inject(Fault::new(Effect::status(403)).service(Service::Octavia));
    world.add_cluster(json!({"apiServerLoadBalancer": {}}));
    world.fail_with("403").await;
    world.delete_all().await;
    world.settle().await;
    world.sim.clear_faults();
    assert_eq!((world.remaining().await.len(), world.witness.contents().await), (0, given));
}

#[tokio::test]
async fn a_member_on_another_subnet_of_the_same_network_names_it() {
    let mut world = World::new().await;
    let [network, nodes, _] = world.routed_network("both", "10.0.0.0/24").await;
    let vips = json!({"network_id": network, "ip_version": 4, "cidr": "10.1.0.0/24"});
    let balancer = json!({"provider": "ovn", "network": {"id": network}, "subnets": [{"id": world.witness.make("subnet", vips).await}]});
    world.add_cluster(json!({
        "managedSubnets": null, "subnets": [{"id": nodes}], "apiServerLoadBalancer": balancer, "disableAPIServerFloatingIP": true,
    }));
    world.add_machine("cp-0", json!({}));
    world.settle().await;
    let members = format!("pools/{}/members", text(&each(&world, "pools", "id").await[0]));
    assert_eq!(each(&world, &members, "subnet_id").await, [nodes]);
    assert_eq!(items(&world.cluster()["status"]["network"]["subnets"]).len(), 1);
}

#[tokio::test]
async fn a_member_that_is_being_deleted_is_not_deleted_again() {
    let mut world = World::new().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {}}));
    world.add_machine("cp-0", json!({}));
    world.settle().await;
    let pool = world.octavia("pools").await.remove(0);
    world.sim.set_load_balancer_status(text(&pool["members"][0]["id"]), "PENDING_DELETE").unwrap();
    world.delete::<OpenStackMachine>("cp-0").await;
    let writes = world.cloud_writes().await;
    assert!(!writes.is_empty() && !writes.iter().any(|write| write.contains("/members")), "{writes:?}");
}
