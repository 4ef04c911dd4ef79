//! A cloud that refuses many requests.

use serde_json::json;

use super::world::World;
use crate::cluster_api::api::OpenStackMachine;
use crate::sim::{Effect, Fault};

const MAX_TRIES: usize = 200;

async fn weather(world: &mut World, is_done: impl AsyncFn(&World) -> bool) {
    world.sim.inject(Fault::new(Effect::html(503)).rate(0.15, 1));
    world.sim.inject(Fault::new(Effect::status(429)).rate(0.05, 2));
    world.sim.inject(Fault::new(Effect::LoseReply).rate(0.05, 3));
    for _ in 0..MAX_TRIES {
        world.round_once().await;
        let failures =
            [world.cluster(), world.get::<OpenStackMachine>("cp-0")].map(|mut it| it["status"]["failureReason"].take());
        assert!(failures.iter().all(|reason| reason.is_null()), "{failures:?}: {:?}", world.errors);
        if is_done(world).await {
            return world.sim.clear_faults();
        }
    }
    panic!("not done: {:#?}", world.errors);
}

#[tokio::test]
async fn a_cluster_comes_and_goes_while_a_quarter_of_all_requests_fail() {
    let mut world = World::new().await;
    let given = world.witness.contents().await;
    world.add_cluster(json!({"apiServerLoadBalancer": {}}));
    world.add_machine("cp-0", json!({"rootVolume": {"sizeGiB": 1}}));
    weather(&mut world, async |world| world.get::<OpenStackMachine>("cp-0")["status"]["ready"] == true).await;
    assert_eq!(world.cloud_writes().await, [""; 0]);
    world.delete_all().await;
    weather(&mut world, async |world| world.remaining().await.is_empty()).await;
    assert_eq!(world.witness.contents().await, given);
}
