//! A cloud that is overloaded, forgets tokens, or hangs.

use std::time::Duration;

use super::world::{Layout, World};
use crate::gardener::Backend;
use crate::gardener::status::Operation;
use crate::openstack::RetryPolicy;
use crate::sim::{self, Effect};
use crate::testing::fault_injector::{Fault, Point};
use crate::testing::witness::Witness;

/// A quarter of all requests fail, and each operation has two runs.
async fn outlast_transient_faults(layout: Layout, backend: Backend, seed: u64) {
    let mut world = World::new(layout, backend).await;
    world.story += &format!(", seed {seed}");
    world.client.retry.retries = RetryPolicy::default().retries;
    let mut refused = 0;
    for operation in [Operation::Create, Operation::Delete] {
        let effects = [Effect::status(429), Effect::html(503), Effect::html(429), Effect::status(503)];
        for (earlier, effect) in (0..).zip(effects) {
            // A sixteenth of all, though each sees only what the earlier ones have spared.
            world.sim.inject(sim::Fault::new(effect).rate(1.0 / f64::from(16 - earlier), seed << 8 | earlier as u64));
        }
        // Seven refusals in a row are rare but do happen, and are then reported as transient.
        if world.attempt(operation, None).await.result.unwrap().is_err() {
            world.succeed(operation).await;
        }
        world.sim.clear_faults();
        refused += world.sim.take_requests().iter().filter(|request| matches!(request.status, 429 | 503)).count();
        if operation == Operation::Create { world.assert_whole().await } else { world.assert_gone().await }
    }
    assert!(refused > 0, "{}: no request was refused", world.story);
}

#[tokio::test]
async fn a_shoot_comes_and_goes_while_a_quarter_of_all_requests_fail() {
    let storms = (0..10)
        .flat_map(|seed| [Layout::Plain, Layout::Rich].map(|it| outlast_transient_faults(it, Backend::Flow, seed)));
    futures::future::join_all(storms).await;
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn with_terraform_a_shoot_comes_and_goes_while_a_quarter_of_all_requests_fail() {
    outlast_transient_faults(Layout::Plain, Backend::Terraform, 1).await;
}

#[tokio::test]
async fn a_token_may_expire_ahead_of_any_request() {
    let mut recorded = World::new(Layout::Rich, Backend::Flow).await;
    let points = recorded.succeed(Operation::Create).await;
    for point in points.into_iter().filter(|point| point.is_request() && !point.is_login()) {
        let mut world = World::new(Layout::Rich, Backend::Flow).await;
        world.story = format!("{point:?}");
        let ending = world.attempt(Operation::Create, Some((point, Fault::ExpireTokens))).await;
        ending.result.unwrap().expect(&world.story);
        assert!(world.sim.requests().iter().any(|request| request.status == 401), "{}", world.story);
        world.witness = Witness::log_in(&world.sim, &world.public_url).await;
        world.assert_whole().await;
    }
}

#[tokio::test]
async fn a_request_that_hangs_ends_the_run_with_a_transient_error() {
    let points = World::new(Layout::Plain, Backend::Flow).await.succeed(Operation::Create).await;
    let requests = points.into_iter().filter(Point::is_request);
    futures::future::join_all(requests.map(hang_at)).await;
}

async fn hang_at(point: Point) {
    let mut world = World::new(Layout::Plain, Backend::Flow).await;
    world.story = format!("{point:?}");
    let patient = std::mem::replace(&mut world.client.request_timeout, Duration::from_secs(3));
    let ending = world.attempt(Operation::Create, Some((point, Fault::Hang))).await;
    let error = ending.result.unwrap().expect_err(&world.story).to_string();
    assert!(ending.run.injected && error.contains("no answer in time"), "{}: {error}", world.story);
    world.client.request_timeout = patient;
    world.succeed(Operation::Create).await;
    world.assert_whole().await;
}
