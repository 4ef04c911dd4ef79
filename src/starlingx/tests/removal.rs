//! Deleting a Host.

use serde_json::json;

use super::world::{SITE, World, assert_has, blueprint};
use crate::sim::blueprint::Blueprint;
use crate::sim::{Effect, Fault};
use crate::starlingx::report::Verdict;

async fn running_worker() -> World {
    let mut world = World::new(Blueprint { backend: None, ..blueprint(false) }).await;
    world.bring_up(2).await;
    world.add("worker-0", "worker", 2, "{}");
    world.sync("worker-0").await;
    world.writes();
    world
}

#[tokio::test]
async fn the_finalizer_stays_through_lock_wait_and_removal() {
    let mut world = running_worker().await;
    assert_has(world.preview("worker-0", true).await, "! deletes the real host");
    world.edit("HostProfile", "worker", json!({"spec": {"base": "worker"}}));
    world.delete("worker-0");
    for (write, wait) in [("PATCH ihosts 200", "either locked or enabled"), ("DELETE ihosts 204", "finish removing")] {
        for _ in 0..2 {
            assert_has(world.pass("worker-0").await.message, wait);
            assert_eq!(
                world.object("Host", "worker-0")["metadata"]["finalizers"],
                json!(["host.finalizers.windriver.com"])
            );
        }
        assert_eq!(world.writes(), [write]);
        world.settle();
    }
    assert_eq!(world.pass("worker-0").await.verdict, Verdict::Gone);
    assert!(world.object("Host", "worker-0").is_null() && world.record("worker-0").await.is_null());
    assert!(world.object("HostProfile", "worker").is_object());
}

#[tokio::test]
async fn a_failed_host_is_deleted_once_sysinv_answers() {
    let mut world = running_worker().await;
    world.sim.set_host_availability(SITE, "worker-0", "failed").unwrap();
    world.delete("worker-0");
    world.sim.inject(Fault::new(Effect::html(503)));
    world.expect("worker-0", Verdict::Failed).await;
    world.sim.clear_faults();
    world.expect("worker-0", Verdict::Gone).await;
    assert!(world.record("worker-0").await.is_null());
}

#[tokio::test]
async fn the_active_controller_and_a_host_that_was_never_managed_stay() {
    let mut world = running_worker().await;
    world.edit("Host", "worker-0", json!({"status": null}));
    for (name, why) in [("controller-0", "it is the active controller"), ("worker-0", "never managed it")] {
        assert_has(world.preview(name, true).await, "(unlocked/enabled/available):\n\nWarning: the host stays");
        world.delete(name);
        assert_has(world.expect(name, Verdict::Gone).await, why);
        assert!(world.object("Host", name).is_null());
    }
    assert_eq!(world.writes(), [""; 0]);
}

#[tokio::test]
async fn a_host_whose_id_was_never_stored_is_not_leaked() {
    let mut world = World::standard(1).await;
    world.add("worker-0", "worker", 2, "{}");
    world.sim.inject(Fault::new(Effect::LoseReply).method("POST").path_contains("ihosts"));
    world.pass("worker-0").await;
    assert!(world.status("worker-0")["id"].is_null() && world.record("worker-0").await.is_object());
    world.delete("worker-0");
    assert_eq!(world.pass("worker-0").await.verdict, Verdict::Gone);
    assert!(world.record("worker-0").await.is_null());
}

#[tokio::test]
async fn deleting_a_host_that_never_fitted_its_server_leaves_the_server() {
    let mut world = World::standard(2).await;
    world.edit("Host", "controller-1", json!({"status": null}));
    world.set("controller-1", "{subfunctions: [controller, worker]}");
    assert_has(world.expect("controller-1", Verdict::Refused).await, "the host lacks the subfunction worker");
    world.delete("controller-1");
    world.expect("controller-1", Verdict::Gone).await;
    assert_eq!(world.writes(), [""; 0]);
}

#[tokio::test]
async fn a_host_that_goes_with_its_namespace_or_its_crd_leaves_its_machine() {
    for (kind, name) in [("Namespace", SITE), ("CustomResourceDefinition", "hosts.starlingx.windriver.com")] {
        let mut world = running_worker().await;
        world.edit(kind, name, json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}));
        world.delete("worker-0");
        assert_has(world.expect("worker-0", Verdict::Gone).await, "the host stays");
        assert!(world.object("Host", "worker-0").is_null());
        assert_eq!(world.writes(), [""; 0]);
    }
}
