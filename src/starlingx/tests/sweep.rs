//! Restarts, lost replies, and the reboot that takes sysinv away.

use regex::Regex;
use serde_json::{Value, json};

use super::world::{SITE, World, assert_has, blueprint};
use crate::sim::{self, Effect, Service};
use crate::starlingx::profile::Defaults;
use crate::starlingx::report::Verdict;
use crate::testing::fault_injector::{Fault, Point};

const SAMPLE: usize = 6;
const HOSTS: [&str; 2] = ["controller-0", "controller-1"];
const RICH: &str = "{console: tty7, labels: {a: b}, ptpInstances: [clock0], kernel: lowlatency, subfunctions: [controller, worker],
    boardManagement: {type: ipmi, address: 192.0.2.7, credentials: {password: {secret: bmc}}},
    processors: [{node: 0, functions: [{function: platform, count: 2}]}],
    memory: [{node: 0, functions: [{function: vm, pageSize: 1GB, pageCount: 2}]}],
    interfaces: {bond: [{name: bond0, class: data, members: [eth2, eth3], mode: active_standby, dataNetworks: [tagged0]}],
      vlan: [{name: v5, class: data, lower: bond0, vid: 5}]},
    addresses: [{interface: v5, address: 10.9.0.5, prefix: 24}],
    routes: [{interface: v5, subnet: 10.8.0.0, prefix: 24, gateway: 10.9.0.1}],
    storage: {osds: [{function: journal, path: /dev/sde}, {function: osd, path: /dev/sdb, journal: {location: /dev/sde, size: 2}}],
      volumeGroups: [{name: nova-local, physicalVolumes: [{type: partition, path: /dev/sda, size: 10}]}],
      filesystems: [{name: docker, size: 50}]}}";
const SECOND: &str = "{powerOn: true, storage: {osds: [{function: osd, path: /dev/sdb}]},
    boardManagement: {type: ipmi, address: 192.0.2.8, credentials: {password: {secret: bmc}}}}";

async fn duplex() -> World {
    let world = World::watched(blueprint(true)).await;
    world.secret("bmc", &[("username", "admin"), ("password", "word")]);
    world.add(HOSTS[0], "controller", 0, RICH);
    world.add(HOSTS[1], "controller", 1, SECOND);
    world
}

/// What a run has come to, without what is random in it.
async fn outcome(world: &World) -> String {
    let mut all = Vec::new();
    for name in HOSTS {
        all.push(json!([world.status(name), world.sim.bmc_password(SITE, name)]));
        for what in ["iinterfaces", "addresses", "routes", "partitions", "ipvs", "istors", "host_fs", "labels"] {
            all.push(world.rows(name, what).await.into());
        }
    }
    Regex::new(r"[0-9a-f-]{36}").unwrap().replace_all(&Value::from(all).to_string(), "*").into()
}

/// Gives up at a failure, since the one that is planned lasts until the restart.
async fn reach(world: &mut World, name: &str, verdict: Verdict) -> bool {
    for _ in 0..40 {
        world.settle();
        let report = world.pass(name).await;
        if report.verdict == verdict || report.verdict == Verdict::Failed {
            return report.verdict == verdict;
        }
    }
    false
}

/// Brings both hosts up and deletes the second. Returns the outcome before the deletion, and the points passed.
async fn life(plan: Option<(Point, Fault)>) -> (String, Vec<Point>) {
    let mut world = duplex().await;
    let (injector, mut result) = (world.injector.clone(), String::new());
    let mut death = injector.begin(plan.clone());
    let mut injected = false;
    for (name, verdict) in [(HOSTS[0], Verdict::InSync), (HOSTS[1], Verdict::InSync), (HOSTS[1], Verdict::Gone)] {
        if verdict == Verdict::Gone {
            result = injector.unseen(outcome(&world)).await;
            world.delete(name);
        }
        while death.run_until_cancelled(reach(&mut world, name, verdict)).await != Some(true) {
            assert!(!injected && injector.end().await.injected, "{plan:?}: {}", world.status(name)["delta"]);
            (injected, death) = (true, injector.begin(None));
            world.restart();
        }
    }
    let run = injector.end().await;
    assert_eq!(injected || run.injected, plan.is_some(), "{plan:?} did not strike");
    injector.begin(None);
    world.restart();
    assert!(world.record(HOSTS[1]).await.is_null() && world.object("Host", HOSTS[1]).is_null(), "{plan:?}");
    (result, run.passed)
}

/// `ROOTSTOCK_SWEEP` makes it every case.
#[tokio::test]
async fn a_restart_or_a_failure_at_any_request_loses_nothing() {
    let (expected, points) = life(None).await;
    let faults = |point: &Point| match point.is_write() {
        true => vec![Fault::DieBefore, Fault::DieAfter, Fault::LoseReply, Fault::Fail],
        false => vec![Fault::DieAfter],
    };
    let mut cases: Vec<_> =
        points.iter().flat_map(|point| faults(point).into_iter().map(|fault| (point.clone(), fault))).collect();
    let all = cases.len();
    if std::env::var_os("ROOTSTOCK_SWEEP").is_none() {
        cases.retain(|(point, _)| point.is_write());
        cases.sort_by(|one, other| one.0.cmp(&other.0));
        fastrand::Rng::with_seed(1).shuffle(&mut cases);
        cases.truncate(SAMPLE);
    }
    println!("{} of {all} cases", cases.len());
    for case in cases {
        assert_eq!(life(Some(case.clone())).await.0, expected, "{case:?}");
    }
}

#[tokio::test]
async fn a_restart_after_every_write_makes_nothing_twice() {
    let mut outcomes = Vec::new();
    for is_injected in [false, true] {
        let mut world = duplex().await;
        for method in ["POST", "PATCH", "PUT", "DELETE"].into_iter().filter(|_| is_injected) {
            world.sim.inject(sim::Fault::new(Effect::LoseReply).service(Service::Sysinv).method(method));
        }
        // A password is sent until sysinv is heard to take it, so these hosts have none.
        HOSTS.iter().for_each(|name| world.set(name, "{boardManagement: null, powerOn: null}"));
        let mut passes = 0;
        for name in HOSTS {
            while world.pass(name).await.verdict != Verdict::InSync {
                world.settle();
                world.restart();
                passes += 1;
                assert!(passes < 100, "{}", world.status(name)["delta"]);
            }
        }
        let mut writes: Vec<_> = world.writes().into_iter().filter(|it| !it.ends_with("400")).collect();
        writes.sort();
        outcomes.push((outcome(&world).await, writes));
    }
    assert_eq!(outcomes[0], outcomes[1]);
}

#[tokio::test]
async fn sysinv_being_away_while_controller_0_reboots_loses_nothing() {
    let mut world = World::new(blueprint(false)).await;
    world.add(HOSTS[0], "controller", 0, "{}");
    world.add(HOSTS[1], "controller", 1, "{}");
    assert_eq!(world.pass(HOSTS[0]).await.verdict, Verdict::Waiting);
    let before = world.status(HOSTS[0]);
    world.restart();
    for name in HOSTS {
        let report = world.pass(name).await;
        assert!(report.verdict == Verdict::Failed && report.is_transient, "{report:?}");
        assert_has(world.status(name)["delta"].as_str().unwrap(), "as while the active controller reboots");
    }
    world.settle();
    world.sim.revoke_tokens();
    world.writes();
    world.sync(HOSTS[0]).await;
    let captured = |status: &Value| Defaults::read(status["defaults"].as_str().unwrap()).unwrap().profile;
    assert_eq!((world.writes().len(), captured(&world.status(HOSTS[0]))), (0, captured(&before)));
    world.sync(HOSTS[1]).await;
}
