//! Random lives of a shoot, with several faults in each.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;

use super::world::{Layout, World};
use crate::gardener::Backend::Flow;
use crate::gardener::status::Operation::{self, Create, Delete, Reconcile, Restore};
use crate::testing::fault_injector::Point;

#[derive(Debug, Clone, Copy)]
enum Event {
    None,
    RotateKey,
    ChangeNameServers,
    LoseStatus,
}

/// What happens ahead of a run, the run, and which point gets which fault.
type Step = (Event, Operation, Index, Index);

/// The points of a life without faults.
async fn points(layout: Layout, operation: Operation) -> Vec<Point> {
    let mut world = World::new(layout, Flow).await;
    let mut points = world.succeed(Create).await;
    if operation == Delete {
        points = world.succeed(Delete).await;
    } else {
        (world.key, world.dns_servers) = (2, vec!["192.0.2.1"]);
        points.extend(world.succeed(Reconcile).await);
    }
    points.sort();
    points.dedup();
    points
}

/// Returns how many of the faults struck.
async fn live(layout: Layout, steps: &[Step], [building, deleting]: &[Vec<Point>; 2]) -> usize {
    let (mut world, mut injected) = (World::new(layout, Flow).await, 0);
    for (event, operation, point, fault) in steps {
        match event {
            Event::None => {}
            Event::RotateKey => world.key += 1,
            Event::ChangeNameServers if world.dns_servers.is_empty() => world.dns_servers.push("192.0.2.1"),
            Event::ChangeNameServers => world.dns_servers.clear(),
            Event::LoseStatus => world.lose_status(),
        }
        let point = point.get(if *operation == Delete { deleting } else { building });
        let ending = world.attempt(*operation, Some((point.clone(), *fault.get(&point.faults())))).await;
        injected += usize::from(ending.run.injected);
        if *operation == Delete && matches!(ending.result, Some(Ok(()))) {
            world.assert_gone().await;
        }
    }
    if steps.last().is_some_and(|step| step.1 != Delete) {
        world.keep_plan(Reconcile).await;
        world.assert_whole().await;
    }
    world.keep_plan(Delete).await;
    world.assert_gone().await;
    injected
}

#[test]
fn any_history_ends_with_one_of_everything_and_then_nothing() {
    const CASES: u32 = 16;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let events = select(vec![Event::None, Event::RotateKey, Event::ChangeNameServers, Event::LoseStatus]);
    let step = (events, select(vec![Reconcile, Reconcile, Restore, Delete]), any::<Index>(), any::<Index>());
    for layout in [Layout::Plain, Layout::Rich] {
        let (points, injected) = ([Create, Delete].map(|it| runtime.block_on(points(layout, it))), Cell::new(0));
        let result = TestRunner::new(super::seeded(CASES)).run(&prop::collection::vec(step.clone(), 2..7), |steps| {
            injected.set(injected.get() + runtime.block_on(live(layout, &steps, &points)));
            Ok(())
        });
        result.unwrap();
        assert!(injected.get() > CASES as usize, "only {} faults struck", injected.get());
    }
}
