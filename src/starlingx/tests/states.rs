//! Lock and unlock, the stop rule, the monitors, the switches and the status.

use std::time::Duration;

use serde_json::json;

use super::world::{MAY_CHANGE, SITE, World, assert_has, blueprint, yaml};
use crate::sim::blueprint::Blueprint;
use crate::sim::{Chore, Effect, Fault};
use crate::starlingx::report::{Again, Verdict};
use crate::starlingx::wait::Wait;

#[tokio::test]
async fn a_host_is_never_locked_for_a_change_and_goes_on_when_someone_locks_it() {
    let mut world = World::standard(2).await;
    world.set("controller-1", "{console: tty7, location: hall}");
    assert_has(world.expect("controller-1", Verdict::Stopped).await, "deployment-manager/reconcile-after-insync");
    let status = world.status("controller-1");
    assert_eq!(
        json!([status["inSync"], status["reconciled"], status["configurationUpdated"]]),
        json!([false, true, true])
    );
    assert_eq!(world.writes(), [""; 0]);

    world.edit("Host", "controller-1", yaml(MAY_CHANGE));
    world.expect("controller-1", Verdict::Waiting).await;
    insta::assert_snapshot!(world.status("controller-1")["delta"].as_str().unwrap(), @r#"
    waiting for someone to lock the host; Rootstock never locks one only to apply a change
      ~ host "controller-1"  [needs a lock]
          console = "ttyS0,115200" -> "tty7"
    "#);
    assert_eq!(world.writes(), ["PATCH ihosts 200"]);

    world.by_hand("controller-1", "action", "lock").await.unwrap();
    world.sync("controller-1").await;
    let status = world.status("controller-1");
    assert_eq!(
        json!([status["administrativeState"], status["delta"], status["configurationUpdated"]]),
        json!(["unlocked", "", false])
    );
    assert_eq!(status["observedGeneration"], world.object("Host", "controller-1")["metadata"]["generation"]);
}

#[tokio::test]
async fn an_omission_leaves_a_running_host_and_its_bmc_and_the_preview_marks_an_explicit_value() {
    let mut world = World::standard(1).await;
    world.secret("bmc", &[("username", "admin"), ("password", "word")]);
    world.add(
        "controller-1",
        "controller",
        1,
        "{boardManagement: {type: ipmi, address: 192.0.2.7, credentials: {password: {secret: bmc}}}}",
    );
    world.sync("controller-1").await;
    world.edit("HostProfile", "base", yaml("{spec: {administrativeState: null}}"));
    world.edit("Host", "controller-1", yaml("{status: null, spec: {overrides: {boardManagement: null}}}"));
    world.writes();
    world.sync("controller-1").await;
    assert_eq!(world.writes(), [""; 0]);

    world.edit("Host", "controller-1", yaml(MAY_CHANGE));
    world.set("controller-1", "{administrativeState: locked, boardManagement: {type: none}}");
    world.object_writes();
    insta::assert_snapshot!(world.preview("controller-1", false).await, @r#"
    Host site/controller-1 (unlocked/enabled/available):

      ~ host "controller-1"  [needs the host unlocked]
          action = "lock"
          ! locks a running host, which stops its workloads

      ~ BMC "controller-1"  [needs a lock]
          bm_type = "ipmi" -> "none"
          ! removes the host's BMC

    Plan: 2 to make, 1 of them under a lock.
    "#);
    assert_eq!((world.writes().len(), world.object_writes()), (0, 0));
    world.sync("controller-1").await;
    let record = world.record("controller-1").await;
    assert_eq!(json!([record["administrative"], record["bm_type"]]), json!(["locked", "none"]));
}

#[tokio::test]
async fn the_preview_outlines_a_host_that_is_not_installed() {
    let mut world = World::new(blueprint(false)).await;
    world.add("worker-0", "worker", 2, "{interfaces: {bond: [{name: b, class: data, members: [eth2, eth3], mode: active_standby}]},
        processors: [{node: 1, functions: [{function: shared, count: 1}]}], storage: {filesystems: [{name: docker, size: 60}]}}");
    let text = world.preview("worker-0", false).await;
    for part in [
        "(not in sysinv)",
        "waits for a controller",
        r#"+ interface "b"  [needs a lock]"#,
        "node 1, shared = 1",
        "docker = 60",
        "unlock",
    ] {
        assert_has(&text, part);
    }
    assert!(!text.contains("Blocked"), "{text}");
}

#[tokio::test]
async fn a_host_at_rest_costs_one_request_and_drift_shows_at_the_next_full_comparison() {
    let mut world = World::with_worker("{labels: {a: b}}").await;
    world.object_writes();
    assert_eq!(world.pass("worker-0").await.again, Again::After(Duration::from_secs(120)));
    assert_eq!((world.sim.take_requests().len(), world.object_writes()), (1, 0));

    world.by_hand("worker-0", "console", "tty9").await.unwrap();
    world.sync("worker-0").await;
    assert_eq!(world.writes(), ["PATCH ihosts 200"], "a change in the record is seen at once");

    world.label_by_hand("worker-0", "stray").await;
    world.sync("worker-0").await;
    assert_eq!(world.writes(), [""; 0]);
    world.settings.sync_period = Duration::ZERO;
    world.sync("worker-0").await;
    assert_eq!(world.writes(), ["DELETE labels 204"]);
}

#[test]
fn each_wait_has_upstreams_interval() {
    let seconds = [Wait::Partitions, Wait::Stable, Wait::Controllers(2), Wait::CephCluster("a".into())]
        .map(|it| it.interval().as_secs());
    assert_eq!(seconds, [15, 30, 30, 120]);
}

#[tokio::test]
async fn a_refusal_is_in_the_status_in_sysinvs_words() {
    let mut world = World::new(blueprint(false)).await;
    world.add("controller-0", "controller", 0, "{clockSynchronization: ptp}");
    let report = world.run("controller-0").await;
    assert_has(
        &report.message,
        r#"sysinv refused ~ host "controller-0": unlock: controller-0 takes its time from PTP"#,
    );
    assert_has(world.status("controller-0")["delta"].as_str().unwrap(), &report.message);
    assert_eq!((report.again, report.is_transient), (Again::After(Duration::from_secs(10)), false));
    world.set("controller-0", "{clockSynchronization: ntp, appArmor: enabled}");
    assert!(world.pass("controller-0").await.is_transient, "sysinv says to try again");
    world.sync("controller-0").await;
}

#[tokio::test]
async fn the_platforms_chores_put_off_a_lock_or_an_unlock_and_no_more() {
    let mut world = World::new(blueprint(true)).await;
    for number in 0..2 {
        let name = format!("controller-{number}");
        let parts = "{subfunctions: [controller, worker], storage: {osds: [{function: osd, path: /dev/sdb}]}}";
        world.add(&name, "controller", number, parts);
        world.sync(&name).await;
    }
    world.edit("Host", "controller-1", yaml(MAY_CHANGE));
    for (chore, state, words) in [
        (Chore::Backup, "locked", "backup"),
        (Chore::Application, "unlocked", "application"),
        (Chore::CephRecovery, "locked", "recovering"),
        (Chore::Backend, "unlocked", "configuring"),
    ] {
        world.sim.occupy_starlingx(SITE, Some(chore)).unwrap();
        world.set("controller-1", &format!("{{administrativeState: {state}}}"));
        let report = world.run("controller-1").await;
        assert_has(world.status("controller-1")["delta"].as_str().unwrap(), words);
        assert_eq!((report.again, report.is_transient), (Again::After(Duration::from_secs(10)), true), "{words}");
        world.sim.occupy_starlingx(SITE, None).unwrap();
        world.sync("controller-1").await;
        assert_eq!(world.record("controller-1").await["administrative"], state);
    }
}

#[tokio::test]
async fn a_write_that_has_no_effect_is_not_repeated_without_end() {
    let mut world = World::with_worker("{}").await;
    world.set("worker-0", "{console: tty7}");
    world.sim.inject(Fault::new(Effect::status(200)).method("PATCH"));
    assert_has(world.pass("worker-0").await.message, "sysinv accepted this, and did not do it");
    assert_eq!(world.writes().len(), 1);
}

#[tokio::test]
async fn a_part_that_is_switched_off_is_neither_compared_nor_changed() {
    let mut world = World::with_worker("{}").await;
    let _file = world
        .switch("{memory: {enabled: false}, networking: {enabled: false}, storage: {partition: {enabled: false}}}");
    world.set("worker-0", "{memory: [{node: 0, functions: [{function: vm, pageSize: 1GB, pageCount: 1}]}], console: tty7,
        interfaces: {ethernet: [{name: a, class: data, port: {name: eth9}}]}, addresses: [{interface: a, address: 10.9.0.5, prefix: 24}],
        storage: {volumeGroups: [{name: cgts-vg, physicalVolumes: [{type: partition, path: /dev/sda, size: 5}]}]}}");
    world.sync("worker-0").await;
    assert_eq!(world.writes(), ["PATCH ihosts 200"]);

    let _file = world.switch("{stopAfterInSync: false}");
    world.set("controller-0", "{location: hall}");
    world.sync("controller-0").await;
    let _file = world.switch("{enabled: false}");
    world.sim.take_requests();
    world.expect("controller-0", Verdict::Stopped).await;
    assert!(world.sim.requests().is_empty());
}

#[tokio::test]
async fn a_system_that_another_controller_is_setting_up_is_waited_for() {
    let mut world = World::new(Blueprint { backend: None, ..blueprint(false) }).await;
    world.add("controller-0", "controller", 0, "{}");
    world.edit("System", "site", yaml("{spec: {storage: {backends: [{type: ceph}]}}, status: {id: x}}"));
    assert_has(
        world.expect("controller-0", Verdict::Waiting).await,
        "the System's controller to set up the backend ceph",
    );
    assert_eq!(world.writes(), [""; 0]);
    world.edit("System", "site", yaml("{spec: {storage: null}}"));
    assert_has(world.expect("controller-0", Verdict::Waiting).await, "to set up the System \"site\"");
    world.edit("System", "site", yaml("{status: null}"));
    assert_has(world.expect("controller-0", Verdict::Waiting).await, "to set up the System \"site\"");
    assert_eq!(world.writes(), [""; 0]);
    world.edit("Host", "controller-0", yaml("{metadata: {annotations: {deployment-manager/notifications: '1'}}}"));
    world.sync("controller-0").await;
}

#[tokio::test]
async fn a_host_that_has_failed_is_waited_for() {
    let mut world = World::standard(2).await;
    world.sim.set_host_availability(SITE, "controller-1", "failed").unwrap();
    world.expect("controller-1", Verdict::Waiting).await;
    let status = world.status("controller-1");
    assert_eq!(json!([status["availabilityStatus"], status["inSync"], world.writes()]), json!(["failed", false, []]));
}

#[tokio::test]
async fn in_the_scope_principal_locking_and_unlocking_are_left_to_others() {
    let mut world = World::standard(2).await;
    let applied = r#"{"status": {"deploymentScope": "Principal"}}"#;
    world.edit(
        "Host",
        "controller-1",
        json!({"metadata": {"annotations": {"kubectl.kubernetes.io/last-applied-configuration": applied}}}),
    );
    world.set("controller-1", "{location: hall}");
    world.sync("controller-1").await;
    assert_eq!(world.record("controller-1").await["location"]["locn"], "hall");
    world.set("controller-1", "{administrativeState: locked}");
    assert_has(world.expect("controller-1", Verdict::Waiting).await, "its scope is principal");
    world.by_hand("controller-1", "action", "lock").await.unwrap();
    world.set("controller-1", "{administrativeState: unlocked, console: tty7}");
    assert_has(world.expect("controller-1", Verdict::Waiting).await, "its scope is principal");
    let record = world.record("controller-1").await;
    assert_eq!(
        json!([record["administrative"], record["console"], world.status("controller-1")["deploymentScope"]]),
        json!(["locked", "tty7", "principal"])
    );
}

#[tokio::test]
async fn a_fresh_pass_in_a_large_system_sees_the_controller_that_has_just_come_up() {
    let mut world = World::new(Blueprint { backend: None, ..blueprint(false) }).await;
    world.bring_up(1).await;
    world.add("worker-0", "worker", 2, "{}");
    assert_has(world.expect("worker-0", Verdict::Waiting).await, "both controllers");
    for number in 10..200 {
        world.add(&format!("worker-{number}"), "worker", number, "{}");
        world.pass(&format!("worker-{number}")).await;
    }
    world.refresh("worker-0");
    assert_has(world.pass("worker-0").await.message, "both controllers");

    world.add("controller-1", "controller", 1, "{}");
    world.sync("controller-1").await;
    world.refresh("worker-0");
    world.pass("worker-0").await;
    world.settle();
    assert_eq!(world.pass("worker-0").await.verdict, Verdict::InSync);
}
