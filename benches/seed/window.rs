//! A maintenance window: every shoot is asked to reconcile at once, and has nothing to do.

use crate::controller::Contender;
use crate::population::Population;
use crate::relay::{LATENCY, Relay};

const SHOOTS_IN_A_PROJECT: usize = 25;
/// Both controllers' default, and what a large seed would choose.
const WORKERS: [usize; 2] = [5, 25];

pub async fn report(contenders: &[&Contender], shoots: usize) {
    let relay = Relay::start(LATENCY).await;
    let population = Population::new(shoots, SHOOTS_IN_A_PROJECT, Some(&relay)).await;
    let maker = Contender::Flow.start(&population.seed, &["--cloud-qps=0", &with_workers(50)]);
    population.until_created().await;
    drop(maker);

    println!("\n{shoots} shoots reconcile at once, {SHOOTS_IN_A_PROJECT} to a project, with {LATENCY:?} added\n");
    println!("| Controller | Workers | Requests | Logins | Seconds | CPU seconds | Peak MiB |");
    println!("|---|---|---|---|---|---|---|");
    for (contender, workers) in contenders.iter().flat_map(|contender| WORKERS.map(|workers| (contender, workers))) {
        let running = contender.start(&population.seed, &[&with_workers(workers)]);
        // This shows that it has started.
        population.reconcile(1).await;
        relay.take();
        let before = running.cpu_time();
        let started = population.reconcile(shoots).await;
        let (seconds, cpu) = (started.elapsed().as_secs_f64(), (running.cpu_time() - before).as_secs_f64());
        let (name, traffic, peak) = (contender.name(), relay.take(), running.peak_memory());
        let (requests, logins) = (traffic.requests, traffic.logins);
        println!("| {name} | {workers} | {requests} | {logins} | {seconds:.1} | {cpu:.1} | {peak:.1} |");
    }
}

fn with_workers(count: usize) -> String {
    format!("--infrastructure-max-concurrent-reconciles={count}")
}
