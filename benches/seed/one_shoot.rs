//! One shoot's create, reconcile and delete, on a slow cloud, in a seed of idle shoots.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::controller::{Contender, Running};
use crate::population;
use crate::relay::{LATENCY, Relay, Traffic};
use crate::support::cloud::TestCloud;
use crate::support::gardenlet::{Gardenlet, last_operation};
use crate::support::seed::Seed;

const IDLE_SHOOTS: usize = 250;
const PATIENCE: Duration = Duration::from_secs(300);
const OPERATIONS: [&str; 3] = ["create", "reconcile", "delete"];

struct Sample {
    traffic: Traffic,
    time: Duration,
    children_memory: f64,
}

pub async fn report(contenders: &[Contender], runs: usize) {
    let (seed, cloud, relay) = tokio::join!(Seed::start(), TestCloud::start(), Relay::start(LATENCY));
    population::fill(&seed.server.client(), &[cloud.project(&[]).await], IDLE_SHOOTS, "public", true).await;
    println!("\nOne shoot among {IDLE_SHOOTS}, with {LATENCY:?} added to each request; the median of {runs} runs\n");
    println!(
        "| Controller | Operation | Requests | Logins | Rounds | Seconds | Peak MiB | Anonymous MiB | Its children, MiB |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for (index, contender) in contenders.iter().enumerate() {
        let (running, mut samples) = (contender.start(&seed, &[]), OPERATIONS.map(|_| Vec::new()));
        // A migration, which shows that the controller has started.
        seed.settle().await;
        for run in 0..runs {
            let life = Life { seed: &seed, relay: &relay, running: &running };
            let measured = life.measure(&cloud, contender, &format!("shoot--bench--c{index}r{run}")).await;
            samples.iter_mut().zip(measured).for_each(|(all, sample)| all.push(sample));
        }
        for (operation, mut samples) in OPERATIONS.into_iter().zip(samples) {
            samples.sort_by_key(|sample| sample.time);
            let Sample { traffic: Traffic { requests, logins, rounds }, time, children_memory } = &samples[runs / 2];
            let (name, seconds, peak) = (contender.name(), time.as_secs_f64(), running.peak_memory());
            let anonymous = running.anonymous_memory();
            println!(
                "| {name} | {operation} | {requests} | {logins} | {rounds} | {seconds:.2} | {peak:.1} | {anonymous:.1} | {children_memory:.0} |"
            );
        }
    }
}

struct Life<'a> {
    seed: &'a Seed,
    relay: &'a Relay,
    running: &'a Running,
}

impl Life<'_> {
    /// In a new project, so that the create has to log in.
    async fn measure(&self, cloud: &TestCloud, contender: &Contender, name: &str) -> [Sample; 3] {
        let tenant = cloud.project(&[]).await;
        let mut shoot = population::shoot(&tenant, name);
        shoot.secret["authURL"] = self.relay.rewrite(&tenant.auth_url).into();
        shoot.profile["keystoneURL"] = shoot.secret["authURL"].clone();
        if matches!(contender, Contender::Terraform) {
            shoot.use_terraform("");
        }
        // Neutron makes a project's default group on first use, which is not the controller's cost.
        let (gardenlet, empty) = (self.seed.gardenlet(&shoot), tenant.snapshot().await);
        let ends_as = |expected: &'static str| move |object: &Value| last_operation(&object["status"]) == expected;
        gardenlet.prepare(&shoot).await;
        // Upstream passes over an Infrastructure whose Cluster has not reached its cache.
        tokio::time::sleep(Duration::from_secs(1)).await;
        gardenlet.put(shoot.infrastructure_manifest(), Some("reconcile")).await;
        let create = self.until(&gardenlet, ends_as("Create/Succeeded")).await;
        gardenlet.request("reconcile").await;
        let reconcile = self.until(&gardenlet, ends_as("Reconcile/Succeeded")).await;
        gardenlet.request_deletion().await;
        let delete = self.until(&gardenlet, Value::is_null).await;
        assert_eq!(tenant.snapshot().await, empty, "{name} has left something behind");
        [create, reconcile, delete]
    }

    async fn until(&self, gardenlet: &Gardenlet<'_>, is_done: impl Fn(&Value) -> bool) -> Sample {
        let (started, mut children_memory) = (Instant::now(), 0f64);
        for look in 1.. {
            let object = gardenlet.object().await;
            if is_done(&object) {
                break;
            }
            assert!(started.elapsed() < PATIENCE, "it does not finish: {}", object["status"]);
            if look % 10 == 0 {
                children_memory = children_memory.max(self.running.children_memory());
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Sample { time: started.elapsed(), traffic: self.relay.take(), children_memory }
    }
}
