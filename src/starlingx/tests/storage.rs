//! Ceph, LVM and file systems, and the gates between the hosts of a standard system.

use super::world::{MAY_CHANGE, World, assert_has, blueprint, yaml};
use crate::sim::blueprint::{Backend, Blueprint};
use crate::starlingx::report::Verdict;

#[tokio::test]
async fn a_volume_group_or_a_monitor_alone_is_a_difference_and_a_monitor_can_grow() {
    let mut world = World::with_worker("{}").await;
    let part = "{type: partition, path: /dev/sda, size: 10}";
    world.set(
        "worker-0",
        &format!("{{storage: {{volumeGroups: [{{name: nova-local, physicalVolumes: [{part}, {part}]}}]}}}}"),
    );
    world.sync("worker-0").await;
    assert_eq!(world.table("worker-0", "partitions", &["size_mib"]).await, ["10240", "10240", "512000"]);
    assert_eq!(world.table("worker-0", "ipvs", &["lvm_vg_name"]).await, ["cgts-vg", "nova-local", "nova-local"]);
    for size in [25, 30] {
        world.set("worker-0", &format!("{{storage: {{monitor: {{size: {size}}}}}}}"));
        world.sync("worker-0").await;
        assert_eq!(world.list(&["ceph_mon"]).await.last().unwrap()["ceph_mon_gib"], size);
    }
    world.set("worker-0", "{storage: null}");
    world.sync("worker-0").await;
    assert_eq!(world.warnings.len(), 2, "{:?}", world.warnings);
}

#[tokio::test]
async fn file_systems_grow_in_one_request_and_a_smaller_size_is_not_in_sync() {
    let mut world = World::standard(1).await;
    world.edit("Host", "controller-0", yaml(MAY_CHANGE));
    world.set("controller-0", "{storage: {filesystems: [{name: docker, size: 50}, {name: log, size: 9}]}}");
    world.sync("controller-0").await;
    assert_eq!(world.writes(), ["PUT ihosts 204"]);
    for (size, problem) in [(45, "docker has 50 GiB, and cannot shrink to 45"), (5000, "growing takes 4950 GiB")] {
        world.set("controller-0", &format!("{{storage: {{filesystems: [{{name: docker, size: {size}}}]}}}}"));
        assert_has(world.expect("controller-0", Verdict::Refused).await, problem);
        assert_eq!((&world.status("controller-0")["inSync"], world.writes().len()), (&false.into(), 0));
    }
}

#[tokio::test]
async fn a_running_controller_grows_its_group_and_then_its_file_system() {
    let mut world = World::standard(1).await;
    world.edit("Host", "controller-0", yaml(MAY_CHANGE));
    world.set(
        "controller-0",
        "{storage: {filesystems: [{name: backup, size: 700}], volumeGroups: [{name: cgts-vg, physicalVolumes: [
        {type: partition, path: /dev/sda, size: 200}, {type: partition, path: /dev/sdb, size: 200}]}]}}",
    );
    world.sync("controller-0").await;
    assert_eq!(
        world.writes(),
        ["POST partitions 200", "POST ipvs 200", "POST partitions 200", "POST ipvs 200", "PUT ihosts 204"]
    );
}

#[tokio::test]
async fn controllers_get_their_osds_after_a_worker_has_the_third_monitor() {
    let mut world = World::new(blueprint(false)).await;
    world.edit("HostProfile", "controller", yaml("{spec: {storage: {osds: [{function: osd, path: /dev/sdb}]}}}"));
    world.add("controller-0", "controller", 0, "{}");
    assert_has(world.expect("controller-0", Verdict::Waiting).await, "to define Ceph's model");
    world.add("worker-0", "worker", 2, "{storage: {monitor: {}}}");
    assert_eq!(world.expect("worker-0", Verdict::Waiting).await, "waiting for both controllers to be enabled");
    world.add("controller-1", "controller", 1, "{}");
    assert_has(world.expect("controller-1", Verdict::Waiting).await, "two other hosts with Ceph monitors");
    for name in ["worker-0", "controller-0", "controller-1"] {
        world.sync(name).await;
    }
    assert!(world.writes().iter().all(|it| it.ends_with("200") || it.ends_with("204")));
}

#[tokio::test]
async fn storage_hosts_come_in_order_and_before_workers() {
    let mut world = World::standard(2).await;
    (0..3).for_each(|at| world.add(&format!("storage-{at}"), "storage", 2 + at, "{}"));
    world.add("worker-0", "worker", 5, "{}");
    assert_eq!(world.expect("storage-1", Verdict::Waiting).await, "waiting for host storage-0 to be added first");
    for name in ["storage-0", "storage-1"] {
        world.pass(name).await;
    }
    assert_has(world.expect("storage-2", Verdict::Waiting).await, "the first 2 storage hosts");
    assert_has(world.expect("worker-0", Verdict::Waiting).await, "a storage host to be available");
    for name in ["storage-0", "storage-1", "storage-2", "worker-0"] {
        world.sync(name).await;
    }
}

#[tokio::test]
async fn rook_needs_no_model_and_no_monitors() {
    let backend = Some(Backend { kind: "ceph-rook".into(), replication: 1 });
    let mut world = World::new(Blueprint { backend, ..blueprint(false) }).await;
    world.add(
        "controller-0",
        "controller",
        0,
        "{storage: {osds: [{function: osd, path: /dev/sdb}], filesystems: [{name: ceph, size: 25}]}}",
    );
    world.sync("controller-0").await;
    assert_has(world.table("controller-0", "host_fs", &["name", "size"]).await.join(","), "ceph 25");
    assert_eq!(world.rows("controller-0", "istors").await.len(), 1);
}

#[tokio::test]
async fn rooks_first_osd_waits_for_a_growing_group_and_does_not_hold_the_unlock() {
    let backend = Some(Backend { kind: "ceph-rook".into(), replication: 1 });
    let mut world = World::new(Blueprint { backend, ..blueprint(false) }).await;
    world.bring_up(2).await;
    let group = "{administrativeState: locked, storage: {volumeGroups: [{name: cgts-vg, physicalVolumes: [{type: disk, path: /dev/sdc}]}]}}";
    world.add("worker-0", "worker", 2, group);
    world.edit("Host", "worker-0", yaml(MAY_CHANGE));
    world.sync("worker-0").await;
    world.set("worker-0", "{administrativeState: unlocked, storage: {osds: [{function: osd, path: /dev/sdb}]}}");
    world.sync("worker-0").await;
    assert!(world.writes().iter().all(|it| it.ends_with("200")));
}

#[tokio::test]
async fn a_disk_that_cannot_be_used_keeps_the_host_locked() {
    let mut world = World::new(blueprint(true)).await;
    for (osd, problem) in [
        ("{function: osd, path: /dev/sdz}", "the host has no such disk"),
        ("{function: osd, path: /dev/sda}", "it is the root disk"),
        ("{function: journal, path: /dev/sdb}", "must be an SSD"),
        (
            "{function: osd, path: /dev/sdb, journal: {location: /dev/sde, size: 1}}",
            "is not listed with the function journal",
        ),
    ] {
        world.add("controller-0", "controller", 0, &format!("{{storage: {{osds: [{osd}]}}}}"));
        assert_has(world.expect("controller-0", Verdict::Refused).await, problem);
    }
    assert!(
        world.record("controller-0").await["administrative"] == "locked"
            && world.rows("controller-0", "istors").await.is_empty()
    );
}
