//! What a StarlingX system's size costs in CPU time. `make bench` runs it; docs/performance.md has the method.

use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::json;

const EXAMPLE: &str = include_str!("../example/starlingx/dedicated-storage.yaml");
const HOSTS_IN_EXAMPLE: usize = 6;
const RUNS: usize = 3;

fn system(hosts: usize) -> String {
    let worker = |index: usize| {
        json!({
            "apiVersion": "starlingx.windriver.com/v1", "kind": "Host",
            "metadata": {"name": format!("worker-{index}"), "namespace": "dedicated-storage"},
            "spec": {"profile": "worker", "overrides": {"bootMAC": format!("52:54:00:04:{:02x}:{:02x}", index >> 8, index & 255)}},
        })
    };
    (HOSTS_IN_EXAMPLE..hosts).fold(EXAMPLE.into(), |text, index| format!("{text}\n---\n{}", worker(index)))
}

/// Of the processes that this one has waited for. Linux counts in hundredths of a second.
fn cpu_seconds() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let fields = stat.rsplit(')').next().unwrap().split_whitespace();
    fields.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap() / 100.0).sum()
}

/// CPU seconds, and seconds on the clock.
fn bring_up(hosts: usize) -> (f64, f64) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, system(hosts)).unwrap();
    let (before, started, mut command) = (cpu_seconds(), Instant::now(), Command::new(env!("CARGO_BIN_EXE_rootstock")));
    let output = command.args(["reconcile", "--sim", "-f"]).arg(file.path()).stderr(Stdio::null()).output().unwrap();
    let table = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && table.matches("in sync").count() == hosts, "{table}");
    (cpu_seconds() - before, started.elapsed().as_secs_f64())
}

fn main() {
    println!("| Hosts | Seconds | CPU seconds | CPU ms for each |\n|---|---|---|---|");
    for hosts in [20, 200] {
        let mut runs = [hosts; RUNS].map(bring_up);
        runs.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (cpu, seconds) = runs[RUNS / 2];
        println!("| {hosts} | {seconds:.1} | {cpu:.2} | {:.1} |", 1000.0 * cpu / hosts as f64);
    }
}
