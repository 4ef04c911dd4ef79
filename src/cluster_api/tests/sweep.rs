//! Every fault at every write of a recorded run, and a failure at every kind of read, followed by every sequel.

use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::layouts::{items, machine_spec};
use super::world::World;
use crate::cluster_api::api::{OpenStackFloatingIpPool, OpenStackMachine, OpenStackServer};
use crate::testing::fault_injector::{Fault, Point};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Layout {
    ServerAndPool,
    /// With a control plane machine.
    Balanced,
    /// With a control plane machine that holds the API's floating IP, and a bastion.
    Direct,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Task {
    Create,
    Delete,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sequel {
    CarryOn,
    Delete,
    CarryOnWithoutStatus,
}

#[derive(Debug, Clone, Copy)]
struct Scenario(Task, Layout);

type Case = (Point, Fault, Sequel);

impl Scenario {
    /// Also returns what the project held before.
    async fn prepare(self) -> (World, Value) {
        let mut world = World::new().await;
        let network = if self.1 == Layout::ServerAndPool {
            Some(world.routed_network("given", "10.0.0.0/24").await)
        } else {
            None
        };
        let given = world.witness.contents().await;
        match (network, self.1) {
            (Some([network, ..]), _) => world.add_server_and_pool(&network),
            (None, Layout::Balanced) => world.add_cluster(json!({"apiServerLoadBalancer": {}, "tags": ["t"]})),
            (None, _) => world.add_cluster(json!({"bastion": {"spec": machine_spec()}})),
        }
        if self.1 != Layout::ServerAndPool {
            world.add_machine("cp-0", json!({}));
        }
        if self.0 == Task::Delete {
            world.settle().await;
            world.delete_all().await;
        }
        (world, given)
    }

    async fn cases(self) -> Vec<Case> {
        let mut points = self.prepare().await.0.settle().await;
        points.retain(|point| point.is_write() || point.occurrence == 1);
        points.sort();
        let mut cases = Vec::new();
        for point in &points {
            // To die at a read is to die between two writes.
            for fault in if point.is_write() { point.faults() } else { vec![Fault::Fail] } {
                let delete = (self.0 == Task::Create).then_some(Sequel::Delete);
                let forget = matches!(fault, Fault::LandLate | Fault::DieAfter).then_some(Sequel::CarryOnWithoutStatus);
                let sequels = [Sequel::CarryOn].into_iter().chain(delete).chain(forget);
                cases.extend(sequels.map(|sequel| (point.clone(), fault, sequel)));
            }
        }
        assert!(points.len() > 15, "{self:?} passed only {points:?}");
        println!("{self:?}: {} points, {} cases", points.len(), cases.len());
        cases
    }

    async fn check(self, case: Case) {
        let (mut world, given) = self.prepare().await;
        world.story = format!("{self:?}, {case:?}");
        let (point, fault, sequel) = case;
        assert!(world.attempt(Some((point, fault))).await.injected, "{}: the run never came there", world.story);
        if sequel == Sequel::CarryOnWithoutStatus {
            world.lose_statuses().await;
        }
        if self.0 == Task::Delete || sequel == Sequel::Delete {
            return world.assert_deletable(&given).await;
        }
        // The removal of duplicates would hide a create that was repeated blindly.
        let removed = world.cloud_writes().await.into_iter().find(|shape| shape.starts_with("DELETE"));
        assert!(fault == Fault::LandLate || removed.is_none(), "{}: made twice, then {removed:?}", world.story);
        self.assert_whole(&world, &given).await;
    }

    async fn assert_whole(self, world: &World, given: &Value) {
        let (all, story) = (world.witness.contents().await, &world.story);
        let kinds = [
            "servers",
            "volumes",
            "trunks",
            "floatingips",
            "networks",
            "subnets",
            "routers",
            "security_groups",
            "loadbalancers",
        ];
        let (counts, ports, members) = match self.1 {
            Layout::ServerAndPool => ([1, 2, 1, 1, 0, 0, 0, 0, 0], 2, vec![]),
            Layout::Balanced => ([1, 0, 0, 1, 1, 1, 1, 2, 1], 1, vec!["6443-cp-0"]),
            Layout::Direct => ([2, 0, 0, 2, 1, 1, 1, 3, 0], 2, vec![]),
        };
        assert_eq!(kinds.map(|kind| items(&all[kind]).len() - items(&given[kind]).len()), counts, "{story}: {kinds:?}");
        let is_servers =
            |port: &&Value| port["device_owner"].as_str().is_none_or(|it| it.is_empty() || it.starts_with("compute"));
        assert_eq!(items(&all["ports"]).iter().filter(is_servers).count(), ports, "{story}");
        assert!(items(&all["floatingips"]).iter().all(|address| address["port_id"].is_string()), "{story}");
        assert_eq!(world.members().await, members, "{story}");
        let has = |kind: &str, field: &str, value: &Value| items(&all[kind]).iter().any(|it| it[field] == *value);
        let (status, address) = match self.1 {
            Layout::ServerAndPool => (
                world.get::<OpenStackServer>("web"),
                world.get::<OpenStackFloatingIpPool>("edge")["status"]["claimedIPs"][0].take(),
            ),
            _ => {
                (world.get::<OpenStackMachine>("cp-0"), world.cluster()["spec"]["controlPlaneEndpoint"]["host"].take())
            }
        };
        assert!(
            status["status"]["ready"] == true && has("servers", "id", &status["status"]["instanceID"]),
            "{story}: {status}"
        );
        assert!(has("floatingips", "floating_ip_address", &address), "{story}: {address}");
        if self.1 == Layout::Balanced {
            let tagged = ["networks", "subnets", "routers", "security_groups", "floatingips", "loadbalancers"];
            assert!(
                tagged.iter().flat_map(|kind| items(&all[kind])).all(|it| it["tags"] == json!(["t"])),
                "{story}: {all}"
            );
        }
    }

    /// A create lands late, which may leave a duplicate, and the next process dies after a later create.
    async fn sweep_pairs(self) {
        let mut creates = self.prepare().await.0.settle().await;
        creates.retain(|point| point.shape.starts_with("POST ") && point.is_write() && point.occurrence == 1);
        let pairs =
            creates.iter().enumerate().flat_map(|(at, first)| creates[at + 1..].iter().map(move |it| (first, it)));
        let injected = stream::iter(pairs).map(|(first, second)| {
            Box::pin(async move {
                let (mut world, given) = self.prepare().await;
                world.story = format!("{self:?}, {first:?} and {second:?}");
                let faults = vec![(first.clone(), Fault::LandLate), (second.clone(), Fault::DieAfter)];
                let mut all = true;
                for fault in faults {
                    all &= world.attempt(Some(fault)).await.injected;
                }
                world.settle().await;
                self.assert_whole(&world, &given).await;
                world.assert_deletable(&given).await;
                all
            })
        });
        assert!(injected.buffer_unordered(8).collect::<Vec<_>>().await.contains(&true), "no pair struck twice");
    }

    /// Unless `ROOTSTOCK_SWEEP=all`, each write to the cloud gets one fault and one sequel, and so do `others` more points.
    async fn sweep(self, others: usize) {
        let mut cases = self.cases().await;
        if std::env::var("ROOTSTOCK_SWEEP").as_deref() != Ok("all") {
            fastrand::Rng::with_seed(1).shuffle(&mut cases);
            let mut injected = std::collections::BTreeSet::new();
            cases.retain(|(point, ..)| injected.insert(point.clone()));
            let (writes, rest): (Vec<_>, Vec<_>) =
                cases.into_iter().partition(|(point, ..)| point.is_request() && point.is_write());
            cases = writes.into_iter().chain(rest.into_iter().take(others)).collect();
        }
        stream::iter(cases).for_each_concurrent(8, |case| Box::pin(self.check(case))).await;
    }
}

macro_rules! swept {
    ($($name:ident: $task:ident, $layout:ident, $others:expr;)*) => {$(
        #[tokio::test]
        async fn $name() {
            Scenario(Task::$task, Layout::$layout).sweep($others).await;
        }
    )*};
}

swept! {
    create_server_and_pool: Create, ServerAndPool, usize::MAX;
    delete_server_and_pool: Delete, ServerAndPool, usize::MAX;
    create_balanced_cluster: Create, Balanced, 10;
    delete_balanced_cluster: Delete, Balanced, 10;
    create_direct_cluster: Create, Direct, 10;
    delete_direct_cluster: Delete, Direct, 10;
}

#[tokio::test]
async fn create_server_and_pool_with_two_faults() {
    Scenario(Task::Create, Layout::ServerAndPool).sweep_pairs().await;
}

#[tokio::test]
async fn a_server_keeps_its_port_when_that_has_a_duplicate_and_the_server_is_not_recorded() {
    // The IDs decide which of two equal ports comes first.
    for _ in 0..6 {
        let (mut world, given) = Scenario(Task::Create, Layout::ServerAndPool).prepare().await;
        world.settle().await;
        let port = world.cloud("ports").await.into_iter().find(|port| port["name"] == "web-1").unwrap();
        let duplicate =
            json!({"name": port["name"], "network_id": port["network_id"], "description": port["description"]});
        world.witness.make("port", duplicate).await;
        world.lose_statuses().await;
        world.settle().await;
        assert!(
            world.cloud("ports").await.iter().any(|it| it["id"] == port["id"] && it["device_id"] == port["device_id"])
        );
        world.assert_deletable(&given).await;
    }
}
