//! A whole seed on the embedded cloud: brought up at once, previewed, and taken up by a new process.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::controller::Contender;
use crate::population::Population;
use crate::processes;
use crate::support::program::rootstock;

const SHOOTS_IN_A_PROJECT: usize = 5;

pub async fn report(contenders: &[&Contender], sizes: &[usize]) {
    println!("\nA whole seed on flow, {SHOOTS_IN_A_PROJECT} shoots to a credential, with no request budget\n");
    println!("The four parts are CPU time, in ms a shoot. The cloud's includes the benchmark's own watch.\n");
    println!("| Shoots | Seconds | ms a shoot | Controller | Cloud | kube-apiserver | etcd | Controller's peak MiB |");
    println!("|---|---|---|---|---|---|---|---|");
    let mut later = Vec::new();
    for &size in sizes {
        let population = Population::new(size, SHOOTS_IN_A_PROJECT, None).await;
        bring_up(&population, size).await;
        later.push(format!("| {size} | plan -A | {} |", preview(&population).await));
        for contender in contenders {
            later.push(format!(
                "| {size} | restart of {} | {} |",
                contender.name(),
                restart(&population, contender).await
            ));
        }
    }
    println!("\n| Shoots | What | Seconds | CPU seconds | Peak MiB |\n|---|---|---|---|---|\n{}", later.join("\n"));
}

async fn bring_up(population: &Population, size: usize) {
    let others = [std::process::id(), processes::started("kube-apiserver"), processes::started("etcd")];
    let before = others.map(processes::cpu_time);
    let (started, running) = (Instant::now(), Contender::Flow.start(&population.seed, &["--cloud-qps=0"]));
    population.until_created().await;
    let (time, peak) = (started.elapsed(), running.peak_memory());
    let each = |total: Duration| format!("{:.1}", total.as_secs_f64() * 1000.0 / size as f64);
    let mut parts = vec![each(time), each(running.cpu_time())];
    parts.extend(others.into_iter().zip(before).map(|(pid, before)| each(processes::cpu_time(pid) - before)));
    println!("| {size} | {:.1} | {} | {peak:.1} |", time.as_secs_f64(), parts.join(" | "));
}

async fn preview(population: &Population) -> String {
    let mut command = rootstock();
    command.args(["plan", "-A", "--exit-code", "--kubeconfig"]).arg(population.seed.server.admin_kubeconfig());
    let (started, mut child) = (Instant::now(), command.stdout(Stdio::null()).spawn().unwrap());
    let (pid, mut cpu, mut peak) = (child.id().unwrap(), Duration::ZERO, 0f64);
    loop {
        if let Some(status) = child.try_wait().unwrap() {
            assert!(status.success(), "the plan has changes or blockers");
            return row(started.elapsed(), cpu, peak);
        }
        (cpu, peak) = (processes::cpu_time(pid), peak.max(processes::mebibytes(pid, "status", "VmHWM:")));
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Until it has served a request that was waiting, for the shoot that it lists last.
async fn restart(population: &Population, contender: &Contender) -> String {
    let asked = population.ask(1).await;
    let (started, running) = (Instant::now(), contender.start(&population.seed, &[]));
    population.until_reconciled(1, asked).await;
    row(started.elapsed(), running.cpu_time(), running.peak_memory())
}

fn row(time: Duration, cpu: Duration, peak: f64) -> String {
    format!("{:.1} | {:.1} | {peak:.1}", time.as_secs_f64(), cpu.as_secs_f64())
}
