//! What a bastion goes through, one case at a time.

use std::time::Duration;

use serde_json::{Value, json};

use super::world::{NAME, RANGE, World, ingress};
use crate::gardener::api::annotation::{ACCEPT_PROJECT, FORCE_DELETION};
use crate::gardener::api::{Bastion, Cluster, Infrastructure};
use crate::gardener::bastion::lifecycle::PENDING_CREATES;
use crate::gardener::bastion::names;
use crate::sim::Options;
use crate::testing::fault_injector::{Fault, Point};
use crate::testing::witness::text;

async fn built() -> World {
    let world = World::new().await;
    world.succeed().await;
    world
}

async fn delete(world: &World) {
    world.request_deletion().await;
    world.as_planned().await;
    world.assert_gone().await;
}

async fn change(world: &World, kind: &str, id: &Value, fields: Value) {
    let path = format!("/v2.0/{kind}s/{}", text(id));
    world.witness.call("network", "PUT", &path, Some(json!({kind: fields}))).await;
}

fn machine_types(list: Value) -> Value {
    json!({"spec": {"cloudProfile": {"spec": {"machineTypes": list}}}})
}

#[test]
fn a_long_name_is_cut_and_keeps_the_digest_of_the_whole() {
    assert_eq!(
        names::base("shoot--long-project--long-name", "cli-abcdefgh"),
        "shoot--long-project--long-name-cl-bastion-30d1a"
    );
}

#[tokio::test]
async fn each_run_does_what_its_plan_shows() {
    let world = World::new().await;
    assert!(!world.plan().await.to_string().contains("IyEvYmluL3No"));
    world.as_planned().await;
    world.assert_whole(&[RANGE]).await;
    assert_eq!(world.only("servers").await["config_drive"], "True");
    assert_eq!(world.as_planned().await, [""; 0]);
    for ranges in [&["192.0.2.7/32", "2001:db8::/32"][..], &[], &["0.0.0.0/0"]] {
        world.patch::<Bastion>(ingress(&[ranges, ranges].concat())).await;
        world.as_planned().await;
        world.assert_whole(ranges).await;
    }
    delete(&world).await;
}

#[tokio::test]
async fn whatever_else_has_been_opened_is_shut() {
    let world = built().await;
    let (group, port) = (world.group().await["id"].take(), world.port().await["id"].take());
    world.allow(text(&group), "ingress", json!({})).await;
    for fields in [
        json!({"security_groups": [group, world.nodes_group]}),
        json!({"security_groups": [], "port_security_enabled": false}),
    ] {
        change(&world, "port", &port, fields).await;
        world.as_planned().await;
        world.assert_whole(&[RANGE]).await;
    }
}

#[tokio::test]
async fn a_network_without_port_security_does_not_open_the_bastion() {
    let world = World::new().await;
    change(&world, "network", &json!(world.network), json!({"port_security_enabled": false})).await;
    world.as_planned().await;
    world.assert_whole(&[RANGE]).await;
}

#[tokio::test]
async fn a_withdrawn_range_is_shut_although_the_new_one_cannot_be_added() {
    let world = built().await;
    world.patch::<Bastion>(ingress(&["192.0.2.7/32"])).await;
    let adding = Point { shape: "POST /neutron/RegionOne/v2.0/security-group-rules".into(), occurrence: 1 };
    let ending = world.attempt(Some((adding, Fault::Fail))).await;
    assert!(matches!(ending.result, Some(Err(_))), "{:?}", ending.run.passed);
    assert_eq!(
        world.rules(text(&world.group().await["id"])).await,
        [format!("egress tcp 22-22 {}", world.nodes_group)]
    );
}

#[tokio::test]
async fn bad_input_is_refused_before_anything_is_made_and_does_not_stop_a_deletion() {
    let large = json!({"spec": {"userData": "AAAA".repeat(20_000)}});
    for (bastion, cluster, words) in [
        (ingress(&[RANGE, ""]), json!({}), r#"spec.ingress[1].ipBlock.cidr: "" is no range"#),
        (json!({"spec": {"userData": "#!"}}), json!({}), "spec.userData: is not base64"),
        (json!({"spec": {"userData": ""}}), json!({}), "spec.userData: is required"),
        (large, json!({}), "Nova takes 65535"),
        (json!({}), machine_types(json!([{"name": "m1.smal"}])), r#"no flavor "m1.smal"; did you mean "m1.small"?"#),
        (json!({}), machine_types(Value::Null), "machineTypes: has none that is usable"),
    ] {
        let world = World::new().await;
        world.patch::<Bastion>(bastion).await;
        world.patch::<Cluster>(cluster).await;
        assert_eq!(world.fail_with(words).await.changes, []);
        assert_eq!(world.bastion()["status"]["lastError"]["codes"], json!(["ERR_CONFIGURATION_PROBLEM"]));
        delete(&world).await;
    }
}

#[tokio::test]
async fn a_running_bastion_needs_no_profile_and_its_deletion_only_one_of_the_shoots_objects() {
    for remove in [World::remove::<Cluster>, World::remove::<Infrastructure>] {
        let world = built().await;
        world.patch::<Cluster>(machine_types(Value::Null)).await;
        world.patch::<Bastion>(ingress(&["192.0.2.7/32"])).await;
        world.succeed().await;
        world.assert_whole(&["192.0.2.7/32"]).await;
        remove(&world);
        delete(&world).await;
    }
}

#[tokio::test]
async fn nothing_is_made_in_a_shoot_that_is_not_built_or_is_being_deleted() {
    let world = World::new().await;
    world.patch::<Infrastructure>(json!({"status": null})).await;
    assert_eq!(world.attempt(None).await.changes, []);
    let last = world.bastion()["status"]["lastOperation"].take();
    assert!(last["state"] == "Processing" && text(&last["description"]).contains("to be built"), "{last}");
    let deleting = json!({"deletionTimestamp": "2026-01-01T00:00:00Z", "finalizers": ["any"]});
    world.patch::<Infrastructure>(json!({"metadata": deleting})).await;
    assert_eq!(world.fail_with("is being deleted").await.changes, []);
}

#[tokio::test]
async fn a_server_that_cannot_serve_is_replaced_and_the_address_stays() {
    let world = built().await;
    let (address, server) =
        (world.bastion()["status"]["ingress"].take(), async || world.only("servers").await["id"].take());
    world.sim.set_server_status(text(&server().await), "ERROR", Some("the host is on fire")).unwrap();
    world.fail_with("has failed, and is replaced: the host is on fire").await;
    assert_eq!(world.as_planned().await, ["Create server"]);
    world.patch::<Bastion>(json!({"spec": {"userData": "YW5vdGhlciBrZXk="}})).await;
    assert_eq!(world.as_planned().await, ["Delete server", "Create server"]);
    world.sim.set_server_status(text(&server().await), "SHUTOFF", None).unwrap();
    assert_eq!(world.fail_with("is SHUTOFF; start it").await.changes, []);
    world.witness.call("compute", "DELETE", &format!("/servers/{}", text(&server().await)), None).await;
    assert_eq!(world.as_planned().await, ["Create server"]);
    world.assert_whole(&[RANGE]).await;
    assert_eq!(world.bastion()["status"]["ingress"], address);
}

#[tokio::test]
async fn upstreams_bastion_only_gets_marks() {
    let world = World::new().await;
    world.build_as_upstream(true).await;
    assert!(world.plan().await.changes.iter().all(crate::resources::writes::only_marks));
    assert_eq!(
        world.as_planned().await,
        ["Update security group", "Update server", "Update port", "Update floating IP"]
    );
    world.assert_whole(&[RANGE]).await;
    assert_eq!(world.as_planned().await, [""; 0]);
    delete(&world).await;
}

#[tokio::test]
async fn the_addresses_that_upstream_has_piled_up_go_with_the_bastion() {
    for is_taken_over in [false, true] {
        let world = World::new().await;
        world.build_as_upstream(false).await;
        world
            .witness
            .make("floatingip", json!({"description": NAME, "floating_network_id": world.floating_network}))
            .await;
        if is_taken_over {
            assert!(!world.as_planned().await.contains(&"Create floating IP".into()));
        }
        delete(&world).await;
    }
}

#[tokio::test]
async fn a_soft_deleted_server_keeps_nothing_else() {
    for is_upstreams in [false, true] {
        let world = World::with(Options { soft_delete: true, ..Options::default() }).await;
        if is_upstreams {
            world.build_as_upstream(true).await;
        } else {
            world.succeed().await;
        }
        let server = world.only("servers").await["id"].take();
        world.witness.call("compute", "DELETE", &format!("/servers/{}", text(&server)), None).await;
        world.request_deletion().await;
        world.succeed().await;
        let left = world.witness.contents().await;
        for kind in ["ports", "security_groups", "floatingips"] {
            assert_eq!(left[kind], world.given[kind]);
        }
    }
}

#[tokio::test]
async fn a_namesakes_bastion_is_neither_taken_nor_deleted() {
    let world = built().await;
    let theirs = world.witness.contents().await;
    world.patch::<Cluster>(json!({"spec": {"shoot": {"status": {"uid": "u-2"}}}})).await;
    world.add_bastion();
    world.fail_with("belongs to another owner of this name, whose UID is u-1").await;
    world.request_deletion().await;
    assert!(world.succeed().await.warnings[0].ends_with("so it stays"));
    assert_eq!((world.witness.contents().await, world.bastion()), (theirs, Value::Null));
}

#[tokio::test]
async fn what_others_have_put_into_its_group_blocks_the_deletion_and_stays() {
    let world = built().await;
    let port = json!({"name": NAME, "network_id": world.network, "security_groups": [world.group().await["id"]]});
    let port = world.witness.make("port", port).await;
    world.request_deletion().await;
    assert!(world.plan().await.blockers[0].contains(&port));
    world.fail_with(&format!("is still in use by port {NAME:?} ({port})")).await;
    assert_eq!(world.witness.contents().await["floatingips"], json!([]));
    world.witness.call("network", "DELETE", &format!("/v2.0/ports/{port}"), None).await;
    delete(&world).await;
}

#[tokio::test]
async fn a_deletion_in_what_seems_another_project_is_refused_until_that_is_accepted() {
    let world = World::new().await;
    let elsewhere = json!([{"purpose": "nodes", "id": "11111111-2222-4333-8444-555555555555"}]);
    world.patch::<Infrastructure>(json!({"status": {"providerStatus": {"securityGroups": elsewhere}}})).await;
    world.fail_with("is not in project").await;
    world.request_deletion().await;
    world.fail_with("probably another project's credentials").await;
    let project = &world.given["networks"][0]["project_id"];
    world.patch::<Infrastructure>(json!({"metadata": {"annotations": {ACCEPT_PROJECT: project}}})).await;
    delete(&world).await;
}

#[tokio::test]
async fn a_forced_deletion_does_not_ask_the_cloud() {
    let world = built().await;
    world.patch::<Bastion>(json!({"metadata": {"annotations": {FORCE_DELETION: "true"}}})).await;
    world.request_deletion().await;
    let ending = world.succeed().await;
    assert!(!ending.run.passed.iter().any(Point::is_request) && ending.warnings[0].contains("force-deleted"));
    assert_eq!(world.bastion(), Value::Null);
}

#[tokio::test]
async fn a_deletion_waits_for_a_create_that_may_yet_land() {
    let mut world = World::new().await;
    world.max_create_time = Duration::from_secs(3600);
    let creating = Point { shape: "POST /neutron/RegionOne/v2.0/ports".into(), occurrence: 1 };
    assert!(world.attempt(Some((creating, Fault::DieBefore))).await.run.injected);
    world.request_deletion().await;
    world.attempt(None).await;
    let status = world.bastion()["status"].take();
    assert!(text(&status["lastOperation"]["description"]).contains("unanswered request to create port"), "{status}");
    world.patch::<Bastion>(json!({"metadata": {"annotations": {PENDING_CREATES: null}}})).await;
    delete(&world).await;
}
