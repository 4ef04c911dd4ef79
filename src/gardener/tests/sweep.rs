//! Every fault at every point of a recorded run, followed by every sequel.

use futures::{StreamExt, stream};

use super::world::Layout::{self, Plain, Rich};
use super::world::World;
use crate::gardener::Backend::{self, Flow, Terraform};
use crate::gardener::status::Operation;
use crate::testing::fault_injector::{Fault, Point};

/// Cases for each scenario that runs Terraform, unless `ROOTSTOCK_SWEEP=all`.
const SAMPLE: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Task {
    Create,
    RotateKey,
    Delete,
    Restore,
    /// From the other backend.
    Switch,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sequel {
    CarryOn,
    Delete,
    CarryOnWithoutStatus,
}

#[derive(Debug, Clone, Copy)]
struct Scenario(Task, Layout, Backend);

type Case = (Point, Fault, Sequel);

impl Scenario {
    async fn prepare(self) -> (World, Operation) {
        let Self(task, layout, backend) = self;
        let mut world = World::new(layout, Flow).await;
        if task != Task::Create {
            world.succeed(Operation::Create).await;
            // Importing is much quicker than the provider's creating.
            if (backend == Terraform) != (task == Task::Switch) {
                world.backend = Terraform;
                world.succeed(Operation::Reconcile).await;
            }
        }
        world.backend = backend;
        match task {
            Task::RotateKey => world.key += 1,
            Task::Delete => world.run_workload().await,
            Task::Create | Task::Restore | Task::Switch => {}
        }
        let operation = match task {
            Task::Create => Operation::Create,
            Task::Delete => Operation::Delete,
            Task::Restore => Operation::Restore,
            Task::RotateKey | Task::Switch => Operation::Reconcile,
        };
        (world, operation)
    }

    async fn cases(self) -> Vec<Case> {
        let (mut world, operation) = self.prepare().await;
        let mut points = world.succeed(operation).await;
        points.sort();
        let mut cases = Vec::new();
        for point in &points {
            for fault in point.faults() {
                let delete = (self.0 != Task::Delete).then_some(Sequel::Delete);
                let forget = (fault == Fault::LandLate).then_some(Sequel::CarryOnWithoutStatus);
                let sequels = [Sequel::CarryOn].into_iter().chain(delete).chain(forget);
                cases.extend(sequels.map(|sequel| (point.clone(), fault, sequel)));
            }
        }
        assert!(points.len() > 7, "{self:?} passed only {points:?}");
        println!("{self:?}: {} points, {} cases", points.len(), cases.len());
        cases
    }

    async fn check(self, case: Case) {
        let (mut world, operation) = self.prepare().await;
        world.story = format!("{self:?}, {case:?}");
        let (before, (point, fault, sequel)) = (world.provider_status.clone(), case);
        let ending = world.attempt(operation, Some((point, fault))).await;
        assert!(ending.run.injected, "{}: the run never came there", world.story);
        let is_deleted = operation == Operation::Delete && matches!(ending.result, Some(Ok(())));
        if sequel == Sequel::CarryOnWithoutStatus {
            world.lose_status();
        }
        if operation == Operation::Delete || sequel == Sequel::Delete {
            // Nobody comes back after a deletion that has reported success.
            if !is_deleted {
                world.succeed(Operation::Delete).await;
            }
            return world.assert_gone().await;
        }
        // The removal of duplicates would hide a create that was repeated blindly.
        let removed = world.succeed(operation).await.into_iter().find(removes_a_duplicate);
        assert!(fault == Fault::LandLate || removed.is_none(), "{}: made twice, then {removed:?}", world.story);
        world.assert_whole().await;
        assert!(before.is_null() || before == world.provider_status, "{}: something was replaced", world.story);
    }

    async fn sweep(self) {
        stream::iter(self.cases().await).for_each_concurrent(8, |case| self.check(case)).await;
    }

    async fn sample(self, seed: u64) {
        let mut cases = self.cases().await;
        if std::env::var("ROOTSTOCK_SWEEP").as_deref() != Ok("all") {
            fastrand::Rng::with_seed(seed).shuffle(&mut cases);
            cases.truncate(SAMPLE);
        }
        stream::iter(cases).for_each_concurrent(4, |case| self.check(case)).await;
    }
}

/// Key pairs and rules are the only things that a reconcile has other reasons to delete.
fn removes_a_duplicate(point: &Point) -> bool {
    point.shape.starts_with("DELETE") && !["os-keypairs", "-rules"].iter().any(|kind| point.shape.contains(kind))
}

macro_rules! on_flow {
    ($($name:ident: $task:ident, $layout:ident;)*) => {$(
        #[tokio::test]
        async fn $name() {
            Scenario(Task::$task, $layout, Flow).sweep().await;
        }
    )*};
}

on_flow! {
    create_plain: Create, Plain;
    create_rich: Create, Rich;
    rotate_key: RotateKey, Plain;
    delete_plain: Delete, Plain;
    delete_rich: Delete, Rich;
    restore: Restore, Plain;
}

mod with_terraform {
    use super::*;

    macro_rules! sampled {
        ($($name:ident: $task:ident, $layout:ident, $backend:ident, seed $seed:literal;)*) => {$(
            #[tokio::test]
            #[ignore = "needs tofu, terraform and the provider; run by make test"]
            async fn $name() {
                Scenario(Task::$task, $layout, $backend).sample($seed).await;
            }
        )*};
    }

    /// Neutron refuses a second subnet or interface with a 400, which would be final.
    #[tokio::test]
    #[ignore = "needs tofu, terraform and the provider; run by make test"]
    async fn a_create_that_lands_late_is_taken_over() {
        let scenario = Scenario(Task::Create, Plain, Terraform);
        let mut cases = scenario.cases().await;
        cases.retain(|(point, fault, sequel)| {
            (*fault, *sequel) == (Fault::LandLate, Sequel::CarryOn)
                && ["/subnets", "/add_router_interface"].iter().any(|path| point.shape.contains(path))
        });
        assert_eq!(cases.len(), 2, "{cases:?}");
        stream::iter(cases).for_each_concurrent(2, |case| scenario.check(case)).await;
    }

    sampled! {
        create_plain: Create, Plain, Terraform, seed 1;
        create_rich: Create, Rich, Terraform, seed 2;
        rotate_key: RotateKey, Plain, Terraform, seed 3;
        delete: Delete, Plain, Terraform, seed 4;
        restore: Restore, Plain, Terraform, seed 5;
        switch_to_terraform: Switch, Plain, Terraform, seed 6;
        switch_to_flow: Switch, Plain, Flow, seed 7;
    }
}
