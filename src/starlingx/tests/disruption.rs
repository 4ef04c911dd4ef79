//! How many hosts one edit may take out of service.

use serde_json::json;

use super::world::{MAY_CHANGE, SITE, World, assert_has, blueprint, yaml};
use crate::sim::blueprint::Blueprint;
use crate::starlingx::host;
use crate::starlingx::report::Verdict;

async fn locked(world: &World) -> Vec<String> {
    let all = world.list(&["ihosts"]).await.into_iter().filter(|it| it["administrative"] == "locked");
    all.map(|it| it["hostname"].as_str().unwrap().into()).collect()
}

#[tokio::test]
async fn one_edit_locks_one_worker_at_a_time_also_when_their_passes_run_at_once() {
    let mut world = World::new(Blueprint { backend: None, ..blueprint(false) }).await;
    world.bring_up(2).await;
    let workers = ["worker-0", "worker-1", "worker-2"];
    for (at, name) in workers.iter().enumerate() {
        world.add(name, "worker", 2 + at, "{}");
        world.sync(name).await;
        world.edit("Host", name, yaml(MAY_CHANGE));
    }
    world.edit("HostProfile", "worker", json!({"spec": {"administrativeState": "locked"}}));
    for _ in 0..2 {
        let contexts = workers.map(|name| world.context(name));
        futures::future::join_all(contexts.iter().zip(workers).map(|(cx, name)| host::run(cx, SITE, name))).await;
        world.settle();
    }
    let [first] = &locked(&world).await[..] else { panic!("{:?}", locked(&world).await) };
    let next = workers.iter().find(|name| *name != first).unwrap();
    assert_has(world.expect(next, Verdict::Waiting).await, &format!("{first} to be in service"));

    world.set(first, "{administrativeState: unlocked}");
    world.sync(first).await;
    world.sync(next).await;
    assert_eq!(locked(&world).await, [*next]);

    let _file = world.switch("{maxUnavailable: 2}");
    world.set(first, "{administrativeState: locked}");
    world.sync(first).await;
    assert_eq!(locked(&world).await.len(), 2);
}

#[tokio::test]
async fn the_last_controller_monitor_and_copy_stay_whatever_the_limit() {
    let mut world = World::standard(2).await;
    for at in 0..2 {
        world.add(&format!("storage-{at}"), "storage", 2 + at, "{}");
        world.sync(&format!("storage-{at}")).await;
    }
    let _file = world.switch("{maxUnavailable: 9, stopAfterInSync: false}");
    for (first, second, why) in [
        ("controller-1", "controller-0", "the last enabled controller"),
        ("controller-1", "storage-0", "quorum"),
        ("storage-0", "storage-1", "the last copy"),
    ] {
        world.set(first, "{administrativeState: locked}");
        world.sync(first).await;
        world.set(second, "{administrativeState: locked}");
        world.writes();
        assert_has(world.expect(second, Verdict::Waiting).await, why);
        assert_eq!(world.writes(), [""; 0]);
        [first, second].iter().for_each(|name| world.set(name, "{administrativeState: unlocked}"));
        world.sync(first).await;
    }
}

#[tokio::test]
async fn the_lock_of_the_active_controller_waits_for_a_swact() {
    let mut world = World::standard(2).await;
    let _file = world.switch("{stopAfterInSync: false}");
    world.set("controller-0", "{administrativeState: locked}");
    world.writes();
    assert_has(world.expect("controller-0", Verdict::Waiting).await, "system host-swact");
    assert_eq!(world.writes(), [""; 0]);
}
