//! Brings up a whole seed at once, on the embedded cloud.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use futures::TryStreamExt;
use kube::api::DynamicObject;
use kube::runtime::{WatchStreamExt, watcher};
use kube::{Api, ResourceExt};
use rootstock::sim::Options;

use crate::controller::Contender;
use crate::support::cloud::TestCloud;
use crate::support::gardenlet::{EXTENSIONS_API, last_operation};
use crate::support::seed::Seed;
use crate::{population, processes};

const SHOOTS_IN_A_PROJECT: usize = 5;
/// `public` has room for only 506 routers.
const POOL: &str = "large";

pub async fn report(sizes: &[usize]) {
    println!("\nA whole seed on flow, {SHOOTS_IN_A_PROJECT} shoots to a credential, with no request budget\n");
    println!("The four parts are CPU time, in ms a shoot. The cloud's includes the benchmark's own watch.\n");
    println!("| Shoots | Seconds | ms a shoot | Controller | Cloud | kube-apiserver | etcd | Controller's peak MiB |");
    println!("|---|---|---|---|---|---|---|---|");
    for &size in sizes {
        let (seed, cloud) = tokio::join!(Seed::start(), cloud());
        let mut tenants = Vec::new();
        for _ in 0..size.div_ceil(SHOOTS_IN_A_PROJECT) {
            tenants.push(cloud.project(&[]).await);
        }
        population::fill(&seed.server.client(), &tenants, size, POOL, false).await;
        bring_up(&seed, size).await;
    }
}

async fn bring_up(seed: &Seed, size: usize) {
    let others = [std::process::id(), processes::started("kube-apiserver"), processes::started("etcd")];
    let before = others.map(processes::cpu_time);
    let (started, running) = (Instant::now(), Contender::Flow.start(seed, &["--cloud-qps=0"]));
    until_all_are_created(seed, size).await;
    let (time, peak) = (started.elapsed(), running.peak_memory());
    let each = |total: Duration| format!("{:.1}", total.as_secs_f64() * 1000.0 / size as f64);
    let mut parts = vec![each(time), each(running.cpu_time())];
    parts.extend(others.into_iter().zip(before).map(|(pid, before)| each(processes::cpu_time(pid) - before)));
    println!("| {size} | {:.1} | {} | {peak:.1} |", time.as_secs_f64(), parts.join(" | "));
}

async fn cloud() -> TestCloud {
    let options = Options { transition: Duration::ZERO, ..Options::default() };
    let cloud = TestCloud::embedded(options).await;
    cloud.sim().ensure_external_network(&cloud.region, POOL).unwrap();
    cloud
}

async fn until_all_are_created(seed: &Seed, count: usize) {
    let api =
        Api::<DynamicObject>::all_with(seed.server.client(), &population::resource(EXTENSIONS_API, "Infrastructure"));
    let mut versions = std::pin::pin!(watcher(api, watcher::Config::default()).applied_objects());
    let mut created = HashSet::new();
    while created.len() < count {
        let next = tokio::time::timeout(Duration::from_secs(120), versions.try_next()).await;
        let object = next.expect("the controller makes progress").unwrap().unwrap();
        if last_operation(&object.data["status"]) == "Create/Succeeded" {
            created.insert(object.namespace());
        }
    }
}
