//! Every fault at every write of a recorded run, followed by another run or by a deletion.

use futures::{StreamExt, stream};

use super::world::{RANGE, World};
use crate::testing::fault_injector::{Fault, Point};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Task {
    Create,
    Delete,
    TakeOver,
    DeleteUpstreams,
}

impl Task {
    fn deletes(self) -> bool {
        matches!(self, Self::Delete | Self::DeleteUpstreams)
    }

    async fn prepare(self) -> World {
        let world = World::new().await;
        match self {
            Self::Create => {}
            Self::Delete => drop(world.succeed().await),
            Self::TakeOver | Self::DeleteUpstreams => world.build_as_upstream(self.deletes()).await,
        }
        if self.deletes() {
            world.request_deletion().await;
        }
        world
    }

    async fn check(self, (point, fault, then_deletes): (Point, Fault, bool)) {
        let mut world = self.prepare().await;
        world.story = format!("{self:?}, {fault:?} at {point:?}, then deleted: {then_deletes}");
        assert!(world.attempt(Some((point, fault))).await.run.injected, "{}: the run never came there", world.story);
        if then_deletes {
            world.request_deletion().await;
            world.succeed().await;
            return world.assert_gone().await;
        }
        // The removal of duplicates would hide a create that was repeated blindly.
        let mut passed = world.succeed().await.run.passed.into_iter();
        let removed = passed.find(|point| point.shape.starts_with("DELETE") && !point.shape.contains("-rules"));
        assert!(fault == Fault::LandLate || removed.is_none(), "{}: made twice, then {removed:?}", world.story);
        world.assert_whole(&[RANGE]).await;
    }

    async fn sweep(self) {
        let points = self.prepare().await.succeed().await.run.passed;
        assert!(points.len() > 12, "{self:?} passed only {points:?}");
        let mut cases = Vec::new();
        for point in points {
            let sequels = [true].into_iter().chain((!self.deletes()).then_some(false));
            for then_deletes in sequels {
                // A death beside a read leaves what a death beside the write before it leaves.
                let faults = if point.is_write() { point.faults() } else { vec![Fault::Fail] };
                cases.extend(faults.into_iter().map(|fault| (point.clone(), fault, then_deletes)));
            }
        }
        println!("{self:?}: {} cases", cases.len());
        stream::iter(cases).for_each_concurrent(8, |case| self.check(case)).await;
    }
}

#[tokio::test]
async fn create() {
    Task::Create.sweep().await;
}

#[tokio::test]
async fn delete() {
    Task::Delete.sweep().await;
}

#[tokio::test]
async fn take_over() {
    Task::TakeOver.sweep().await;
}

#[tokio::test]
async fn delete_upstreams() {
    Task::DeleteUpstreams.sweep().await;
}
