//! For any spec and any cloud that a crash has left, a run does what its plan says, and the next plan is empty.

use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::layouts::{machine_spec, merged};
use super::world::World;
use crate::testing::fault_injector::Point;
use crate::testing::plans::assert_kept;

const CASES: u64 = 16;

/// A world whose objects are drawn from `seed`.
async fn generate(seed: u64) -> World {
    let (mut world, mut random) = (World::new().await, fastrand::Rng::with_seed(seed));
    let mut some_of = |parts: Vec<Value>| parts.into_iter().filter(|_| random.bool()).fold(json!({}), merged);
    let mut cluster = some_of(vec![
        json!({"apiServerLoadBalancer": {}}),
        json!({"apiServerLoadBalancer": {"additionalPorts": [8132], "allowedCIDRs": ["192.0.2.0/24"]}}),
        json!({"tags": ["t"]}),
        json!({"bastion": {"spec": machine_spec()}}),
        json!({"managedSecurityGroups": {"allowAllInClusterTraffic": true}}),
        json!({"managedSubnets": [{"cidr": "10.7.0.0/24", "dnsNameservers": ["192.0.2.53"]}]}),
    ]);
    let machine = some_of(vec![
        json!({"rootVolume": {"sizeGiB": 1}}),
        json!({"additionalBlockDevices": [{"name": "data", "sizeGiB": 1, "storage": {"type": "Volume"}}]}),
        json!({"trunk": true}),
        json!({"tags": ["m"]}),
    ]);
    world.story = format!("seed {seed}: {cluster} {machine}");
    if seed.is_multiple_of(3) {
        let [network, ..] = world.routed_network("given", "10.0.0.0/24").await;
        world.add_server_and_pool(&network);
        (cluster["managedSubnets"], cluster["network"]) = (json!([]), json!({"id": network}));
    }
    world.add_cluster(cluster);
    world.add_machine(if seed.is_multiple_of(4) { "worker-0" } else { "cp-0" }, machine);
    world
}

/// Returns the points that the run has passed.
async fn keeps_its_plan(world: &mut World) -> Vec<Point> {
    let plan = world.plan().await;
    let passed = world.settle().await;
    assert_kept(&plan, &std::mem::take(&mut world.changes), &passed, &["volume"], &world.story);
    assert_eq!(world.plan().await, [], "{}", world.story);
    passed
}

async fn crash(world: &mut World, points: Vec<Point>, random: &mut fastrand::Rng) -> bool {
    let mut writes: Vec<_> = points.into_iter().filter(|point| point.is_request() && point.is_write()).collect();
    writes.sort();
    let point = random.choice(writes).unwrap();
    let fault = random.choice(point.faults()).unwrap();
    world.story += &format!(", {fault:?} at {point:?}");
    let injected = world.attempt(Some((point, fault))).await.injected;
    if random.u8(..4) == 0 {
        world.story += ", statuses lost";
        world.lose_statuses().await;
    }
    injected
}

/// Says how many of its two faults have been injected.
async fn check(seed: u64) -> u64 {
    let (mut undisturbed, mut random) = (generate(seed).await, fastrand::Rng::with_seed(seed));
    let creation = keeps_its_plan(&mut undisturbed).await;
    undisturbed.delete_all().await;
    let deletion = keeps_its_plan(&mut undisturbed).await;

    let mut world = generate(seed).await;
    let first = crash(&mut world, creation, &mut random).await;
    keeps_its_plan(&mut world).await;
    world.delete_all().await;
    let second = crash(&mut world, deletion, &mut random).await;
    keeps_its_plan(&mut world).await;
    u64::from(first) + u64::from(second)
}

#[tokio::test]
async fn a_run_does_what_its_plan_says_and_the_next_plan_is_empty() {
    let cases = std::env::var("ROOTSTOCK_SWEEP").map_or(CASES, |_| 10 * CASES);
    let injected: Vec<_> = stream::iter(0..cases).map(|seed| Box::pin(check(seed))).buffer_unordered(4).collect().await;
    assert!(injected.iter().sum::<u64>() > cases, "too few faults struck: {injected:?}");
}
