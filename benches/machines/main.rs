//! A cluster of many machines under Rootstock and under upstream's manager. docs/performance.md has the method.

mod cluster;
mod contender;
mod copies;
#[path = "../seed/processes.rs"]
#[expect(unused, reason = "shared with the benchmark of a seed")]
mod processes;
#[path = "../seed/relay.rs"]
#[expect(unused, reason = "shared with the benchmark of a seed")]
mod relay;
#[path = "../../tests/it/support/mod.rs"]
#[expect(unused, reason = "the tests' harness has more than a benchmark needs")]
mod support;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;

use self::cluster::{CONTROL_PLANE, Cluster};
use self::contender::Contender;
use self::relay::{LATENCY, Relay};
use self::support::cloud::TestCloud;
use self::support::management::Management;

/// Longer than either controller pauses while it has work.
const QUIET: Duration = Duration::from_secs(15);
/// With 10,000 machines, upstream begins its next resync before it has finished one.
const MAX_BUSY: Duration = Duration::from_secs(30 * 60);

#[derive(Parser)]
struct Args {
    /// Upstream's manager, of a release that stores v1beta1
    #[arg(long, value_name = "PATH")]
    upstream: Option<PathBuf>,
    /// The machines of the cluster that is created, checked and deleted; 0 leaves that part out
    #[arg(long, default_value_t = 50)]
    machines: usize,
    /// Leave the real cloud out of that part
    #[arg(long)]
    embedded_only: bool,
    /// Leave the embedded cloud out of that part
    #[arg(long, conflicts_with = "embedded_only")]
    real_only: bool,
    /// The numbers of idle machines on the embedded cloud, in rising order; 0 leaves that part out
    #[arg(long, value_delimiter = ',', default_value = "1000,10000")]
    idle: Vec<usize>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[tokio::main]
async fn main() {
    let args = Args::parse();
    let contenders: Vec<_> = [Contender::Rootstock].into_iter().chain(args.upstream.map(Contender::Upstream)).collect();
    if args.machines > 0 {
        println!("| Cloud | Controller | Operation | Requests | Seconds |\n|---|---|---|---|---|");
        let mut clouds = Vec::new();
        if !args.real_only {
            clouds.push(("embedded", TestCloud::embedded(Default::default()).await));
        }
        if !args.embedded_only {
            clouds.push(("real", TestCloud::start().await));
        }
        for (name, cloud) in &clouds {
            for contender in &contenders {
                Box::pin(life(name, cloud, contender, args.machines)).await;
            }
        }
    }
    let sizes: Vec<_> = args.idle.into_iter().filter(|count| *count > 0).collect();
    if !sizes.is_empty() {
        Box::pin(idle(&contenders, &sizes)).await;
    }
}

async fn management() -> Management {
    Management::start(&["openstackcluster", "openstackmachine", "openstackserver"]).await
}

async fn life(cloud_name: &str, cloud: &TestCloud, contender: &Contender, machines: usize) {
    let (management, relay) = tokio::join!(management(), Relay::start(LATENCY));
    let cluster = Cluster::new(&management, cloud, &relay, machines).await;
    let report = |operation: &str, requests: usize, time: Duration| {
        println!("| {cloud_name} | {contender} | {operation} | {requests} | {:.1} |", time.as_secs_f64());
    };
    let (running, started) = (contender.start(&management).await, Instant::now());
    cluster.create().await;
    let time = started.elapsed();
    report("create", until_quiet(&relay).await.0, time);

    drop(running);
    let _running = contender.start(&management).await;
    let (requests, time) = until_quiet(&relay).await;
    report("re-check", requests, time);

    let started = Instant::now();
    cluster.delete().await;
    report("delete", relay.take().requests, started.elapsed());
    cluster.assert_nothing_left().await;
}

/// Rootstock makes a small cluster. At each size that this grows to, each controller starts afresh and checks it all.
async fn idle(contenders: &[Contender], sizes: &[usize]) {
    let (management, relay, cloud) =
        tokio::join!(management(), Relay::start(Duration::ZERO), TestCloud::embedded(Default::default()));
    let mut cluster = Cluster::new(&management, &cloud, &relay, CONTROL_PLANE + 1).await;
    let maker = Contender::Rootstock.start(&management).await;
    cluster.create().await;
    until_quiet(&relay).await;
    drop(maker);
    println!("\n| Idle machines | Controller | Requests | CPU seconds | Peak resident memory |\n|---|---|---|---|---|");
    for &machines in sizes {
        cluster.grow(machines).await;
        for contender in contenders {
            cloud.sim().take_requests();
            let running = contender.start(&management).await;
            let ((requests, time), pid) = (until_quiet(&relay).await, running.pid());
            let _ = tokio::time::timeout(MAX_BUSY.saturating_sub(time), until_still(pid)).await;
            let requests = requests + relay.take().requests;
            let (cpu, memory) = (processes::cpu_time(pid).as_secs_f64(), processes::mebibytes(pid, "status", "VmHWM:"));
            println!("| {machines} | {contender} | {requests} | {cpu:.1} | {memory:.1} MiB |");
            let writes = cloud.sim().take_requests().into_iter().filter(|request| request.is_write()).count();
            assert!(writes == 0 || matches!(contender, Contender::Upstream(_)), "the machines were not idle");
        }
    }
}

/// The requests since the last count, and how long they went on.
async fn until_quiet(relay: &Relay) -> (usize, Duration) {
    let (started, mut last, mut requests) = (Instant::now(), Instant::now(), 0);
    while (requests == 0 || last.elapsed() < QUIET) && started.elapsed() < MAX_BUSY {
        tokio::time::sleep(Duration::from_millis(100)).await;
        let more = relay.take().requests;
        if more > 0 {
            (requests, last) = (requests + more, Instant::now());
        }
    }
    (requests, last - started)
}

/// A controller that has listed the cloud may need no further request for the work that it has left.
async fn until_still(pid: u32) {
    loop {
        let before = processes::cpu_time(pid);
        tokio::time::sleep(Duration::from_secs(5)).await;
        if processes::cpu_time(pid) - before < Duration::from_millis(100) {
            return;
        }
    }
}
