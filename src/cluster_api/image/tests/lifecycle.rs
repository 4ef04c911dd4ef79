//! Finding, changing and deleting images, and the hold on the Secret.

use serde_json::json;

use super::world::{Host, World};
use crate::cluster_api::context::Next;
use crate::openstack::glance;
use crate::sim::{Effect, Fault, Options};

async fn start() -> (World, serde_json::Value) {
    (World::new(Options::default()).await, json!({"url": Host::with_file(b"disk").await.url}))
}

#[tokio::test]
async fn an_image_is_made_once_kept_as_its_spec_says_and_missed_when_it_goes() {
    let (world, download) = start().await;
    let image = world.managed("a", download);
    let hardware = json!({"cpuCores": 2, "qemuGuestAgent": true, "diskBus": "scsi"});
    let properties = json!({"minDiskGB": 3, "hardware": hardware, "operatingSystem": {"distro": "debian"}});
    image.patch(json!({"spec": {"resource": {"tags": ["y", "x"], "properties": properties}}}));
    world.sim.inject(Fault::new(Effect::LoseReply).method("POST").path_contains("/images").times(1));
    assert_eq!(image.settle().await.unwrap(), Next::AtResync);
    assert_eq!(world.writes(), ["POST images", "PATCH image", "PUT file", "PATCH image"]);
    image.assert_condition("Progressing", "False/Success", "");
    let made: Vec<glance::Image> = world.cloud.list(&[("min_disk", "3")]).await.unwrap();
    let names = ["hw_cpu_cores", "hw_qemu_guest_agent", "hw_disk_bus", "os_distro"];
    assert_eq!(names.map(|name| made[0].property(name)), ["2", "true", "scsi", "debian"]);

    let before = image.object();
    image.run().await.unwrap();
    assert_eq!((image.object(), world.writes()), (before, vec![]));

    image
        .patch(json!({"spec": {"resource": {"name": "b", "tags": ["z"], "visibility": "private", "protected": true}}}));
    image.run().await.unwrap();
    let seen = image.status()["resource"].take();
    let seen = json!([seen["name"], seen["tags"], seen["visibility"], seen["protected"]]);
    assert_eq!((seen, world.writes()), (json!(["b", ["z"], "private", true]), vec!["PATCH image".into()]));

    world.sim.inject(Fault::new(Effect::html(404)).method("GET"));
    image.run().await.unwrap_err();
    image.assert_condition("Available", "Unknown/TransientError", "404");
    world.sim.clear_faults();

    world.cloud.update_image(&image.id(), &json!({"protected": false})).await.unwrap();
    world.cloud.delete::<glance::Image>(&image.id()).await.unwrap();
    image.run().await.unwrap();
    image.assert_condition("Available", "False/UnrecoverableError", "is not in Glance");
    assert!(image.status()["resource"].is_null() && world.images().await.is_empty());
    image.delete().await.unwrap();
    assert!(image.object().is_null());
}

#[tokio::test]
async fn only_the_mark_adopts_and_a_namesake_or_snapshot_outlives_the_object() {
    let (world, download) = start().await;
    let namesake = world.make_by_hand(json!({"name": "a"})).await;
    let image = world.managed("a", download);
    image.settle().await.unwrap();
    assert!(image.cx.journal.warnings()[0].contains(&namesake));
    let ours: glance::Image = world.cloud.get(&image.id()).await.unwrap().unwrap();
    let marks = ["rootstock_owner", "rootstock_marked_id"].map(|name| (name.to_owned(), json!(ours.property(name))));
    let snapshot = world.make_by_hand(serde_json::Map::from_iter(marks).into()).await;

    // As after a move.
    world.writes();
    image.patch(json!({"status": null}));
    image.run().await.unwrap();
    assert_eq!((image.id(), world.writes()), (ours.id, vec![]));

    image.patch(json!({"status": null}));
    image.delete().await.unwrap();
    let left: Vec<_> = world.images().await.into_iter().map(|image| image.id).collect();
    assert!(left.len() == 2 && left.contains(&namesake) && left.contains(&snapshot), "{left:?}");
}

#[tokio::test]
async fn a_recorded_image_is_ours_unless_it_is_known_to_be_anothers() {
    let (world, download) = start().await;
    world.add_secret("admin", world.sim.admin());
    let neighbour = world.managed("neighbour", download.clone());
    neighbour.settle().await.unwrap();
    let (upstreams, other) = (world.make_by_hand(json!({"name": "a"})).await, world.make_by_hand(json!({})).await);
    world.writes();
    for (id, secret, writes) in
        [(upstreams, "cloud", "PATCH imageDELETE image"), (neighbour.id(), "cloud", ""), (other, "admin", "")]
    {
        let image = world.managed("a", download.clone());
        image.patch(json!({"status": {"id": id}, "spec": {"cloudCredentialsRef": {"secretName": secret}}}));
        image.run().await.unwrap();
        image.assert_condition("Available", "True/Success", "");
        image.delete().await.unwrap();
        assert_eq!((world.writes().concat(), image.object()), (writes.into(), json!(null)));
    }
}

#[tokio::test]
async fn an_unmanaged_image_is_waited_for_and_never_written_to() {
    let (world, _) = start().await;
    let unmanaged = |name, import| world.add(name, json!({"managementPolicy": "unmanaged", "import": import}));
    let by_filter = unmanaged("a", json!({"filter": {"name": "x", "tags": ["t"]}}));
    world.make_by_hand(json!({"name": "x"})).await;
    assert!(by_filter.run().await.unwrap_err().is_wait());
    let id = world.make_by_hand(json!({"name": "x", "tags": ["t"]})).await;
    world.writes();
    for (image, condition) in [
        (by_filter, "True/Success"),
        (unmanaged("b", json!({"id": id})), "True/Success"),
        (unmanaged("c", json!({"id": uuid::Uuid::nil().to_string()})), "False/UnrecoverableError"),
        (unmanaged("d", json!({"filter": {"name": "x"}})), "False/InvalidConfiguration"),
    ] {
        image.run().await.unwrap();
        image.assert_condition("Available", condition, "");
        assert_eq!(image.status()["id"] == id, condition == "True/Success");
        image.delete().await.unwrap();
    }
    assert!(world.writes().is_empty() && !world.holds_secret("cloud"));
}

#[tokio::test]
async fn deletion_heeds_pause_other_finalizers_protection_and_detach() {
    let (world, download) = start().await;
    let image = world.managed("a", download.clone());
    image.patch(json!({"spec": {"resource": {"protected": true}}}));
    image.settle().await.unwrap();
    world.writes();
    let (ours, paused) = ("openstack.k-orc.cloud/image", "cluster.x-k8s.io/paused");
    image.patch(json!({"metadata": {"finalizers": [ours, "other"], "annotations": {paused: ""}}}));
    assert_eq!(image.delete().await.unwrap(), Next::OnChange);
    image.patch(json!({"metadata": {"annotations": {paused: null}}}));
    assert!(image.run().await.unwrap_err().to_string().contains("finalizer other"));
    image.patch(json!({"metadata": {"finalizers": [ours]}}));
    image.run().await.unwrap_err();
    image.assert_condition("Progressing", "True/TransientError", "is protected");
    assert!(world.writes().is_empty());
    image.patch(json!({"spec": {"resource": {"protected": false}}}));
    image.run().await.unwrap();
    assert!(image.object().is_null() && world.images().await.is_empty());

    // What is detached comes back to the same spec, and is nothing to an object with other data.
    let mut ids = Vec::new();
    for download in [download.clone(), download, json!({"url": Host::with_file(b"other").await.url})] {
        let image = world.managed("a", download);
        image.patch(json!({"spec": {"managedOptions": {"onDelete": "detach"}}}));
        image.settle().await.unwrap();
        ids.push(image.id());
        image.delete().await.unwrap();
    }
    assert!(ids[0] == ids[1] && ids[1] != ids[2] && world.images().await.len() == 2, "{ids:?}");
}

#[tokio::test]
async fn a_secret_is_waited_for_and_held_until_its_last_image_goes() {
    let (world, download) = start().await;
    let [one, other, never] = ["a", "b", "c"].map(|name| world.managed(name, download.clone()));
    let use_late = json!({"spec": {"cloudCredentialsRef": {"secretName": "late"}}});
    for image in [&one, &never] {
        image.patch(use_late.clone());
        assert!(image.run().await.unwrap_err().is_wait());
        image.assert_condition("Progressing", "True/Progressing", "Secret \"late\", which does not exist");
    }
    never.delete().await.unwrap();
    assert!(never.object().is_null());

    world.add_secret("late", world.sim.account());
    one.settle().await.unwrap();
    other.settle().await.unwrap();
    assert!(world.holds_secret("late") && world.holds_secret("cloud"));
    other.patch(use_late);
    other.run().await.unwrap();
    assert!(!world.holds_secret("cloud"));
    one.delete().await.unwrap();
    assert!(world.holds_secret("late"));
    other.delete().await.unwrap();
    assert!(!world.holds_secret("late") && world.images().await.is_empty());
}

#[tokio::test]
async fn a_name_with_a_colon_is_made_and_found() {
    let (world, download) = start().await;
    let image = world.managed("a", download);
    image.patch(json!({"spec": {"resource": {"name": "ubuntu:24.04"}}}));
    image.settle().await.unwrap();
    let found =
        world.add("b", json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": "ubuntu:24.04"}}}));
    found.run().await.unwrap();
    assert_eq!(found.id(), image.id());
}

#[tokio::test]
async fn another_projects_community_image_is_found() {
    let (world, download) = start().await;
    world.add_secret("admin", world.sim.admin());
    let theirs = world.managed("a", download);
    theirs.patch(
        json!({"spec": {"cloudCredentialsRef": {"secretName": "admin"}, "resource": {"visibility": "community"}}}),
    );
    theirs.settle().await.unwrap();
    let found = world.add("b", json!({"managementPolicy": "unmanaged", "import": {"filter": {"name": "a"}}}));
    found.run().await.unwrap();
    assert_eq!(found.id(), theirs.id());
}
