//! What a host's cores are used for.

use serde_json::{Value, json};

use super::inventory::{Cpu, Host, System};
use super::wire::{bad, number_of};
use crate::blueprint::Machine;
use crate::record::{list, new_id, text};
use crate::reply::{Outcome, Refusal};

/// In the order in which they are given a socket's cores. Applications get the rest.
const FUNCTIONS: [&str; 4] = ["Platform", "Vswitch", "Shared", "Application-isolated"];
const MAX_VSWITCH_CORES: i64 = 8;

/// The physical cores of one socket, for each of [`FUNCTIONS`].
type Counts = [i64; 4];

impl System {
    pub(super) fn default_vswitch_cores(&self, machine: &Machine) -> i64 {
        match machine.cores {
            _ if !self.has_vswitch() => 0,
            5.. if !self.is_simplex() => 2,
            _ => 1,
        }
    }

    pub(super) fn assign_cpus(&mut self, id: &str, body: &Value) -> Outcome<Value> {
        let at = self.find_host(id)?;
        let host = &self.hosts[at];
        if self.lacks_lock(host) {
            let message = format!("{} must be locked to change its processors.", host.name());
            return Err(Refusal::new(if self.is_simplex() { 500 } else { 400 }, message));
        }
        refuse_if!(!host.works(), "Only the cores of a host with the worker subfunction can be assigned.");
        let mut counts = host.core_counts();
        for request in body.as_array().ok_or_else(|| bad("The body must be a JSON list."))? {
            apply(&mut counts, request)?;
        }
        self.check_counts(host, &counts)?;
        let host = &mut self.hosts[at];
        host.allocate(&counts);
        Ok(json!({"icpus": host.cpus.iter().map(|cpu| host.cpu_view(cpu)).collect::<Value>()}))
    }

    fn check_counts(&self, host: &Host, counts: &[Counts]) -> Outcome<()> {
        let cores = |node| host.cpus.iter().filter(|cpu| cpu.node == node && cpu.thread == 0).count() as i64;
        for (node, own @ [_, _, shared, _]) in counts.iter().enumerate() {
            refuse_if!(own.iter().sum::<i64>() > cores(node), "Socket {node} has only {} cores.", cores(node));
            refuse_if!(*shared > 1, "A socket has at most one shared core.");
        }
        let [platform, vswitch, _, isolated] = [0, 1, 2, 3].map(|at| counts.iter().map(|own| own[at]).sum::<i64>());
        refuse_if!(platform == 0, "The platform needs a core.");
        refuse_if!(vswitch > 0 && !self.has_vswitch(), "The system has no vswitch to give cores to.");
        refuse_if!(vswitch > MAX_VSWITCH_CORES, "The vswitch takes at most {MAX_VSWITCH_CORES} cores.");
        let all: i64 = (0..counts.len()).map(cores).sum();
        refuse_if!(platform + vswitch + isolated >= all, "No core would be left for applications.");
        Ok(())
    }
}

/// A function that is not one of [`FUNCTIONS`] is accepted and has no effect.
fn apply(counts: &mut [Counts], request: &Value) -> Outcome<()> {
    let (function, sockets) = (text(&request["function"]), list(&request["sockets"]));
    refuse_if!(function.is_empty() || sockets.is_empty(), "Each entry needs a function and sockets.");
    for socket in sockets {
        let entry = socket.as_object().and_then(|socket| socket.iter().next());
        let (node, count) = entry.ok_or_else(|| bad("A socket is an object of its number and a count."))?;
        let own = node.parse().ok().and_then(|node: usize| counts.get_mut(node));
        let own = own.ok_or_else(|| bad(format!("The host has no socket {node}.")))?;
        let count = number_of("A count of cores", count)?.filter(|count| *count >= 0);
        let count = count.ok_or_else(|| bad("A count of cores cannot be negative."))?;
        if let Some(at) = FUNCTIONS.iter().position(|it| it.eq_ignore_ascii_case(function)) {
            own[at] = count;
        }
    }
    Ok(())
}

impl Host {
    pub fn add_cpus(&mut self, machine: &Machine, vswitch_cores: i64) {
        let places = (0..2).flat_map(|thread| (0..machine.sockets as usize).map(move |node| (thread, node)));
        let places = places.flat_map(|(thread, node)| (0..machine.cores).map(move |core| (thread, node, core)));
        let cpu = |(number, (thread, node, core))| Cpu {
            uuid: new_id(),
            number,
            node,
            core,
            thread,
            function: "Platform".into(),
        };
        self.cpus = (0..).zip(places).map(cpu).collect();
        self.cpus.sort_by_key(|it| (it.node, it.core, it.thread));
        if self.works() {
            self.allocate(&[[1, vswitch_cores, 0, 0]]);
        }
    }

    pub fn cpu_view(&self, cpu: &Cpu) -> Value {
        json!({
            "uuid": cpu.uuid, "ihost_uuid": self.uuid(), "cpu": cpu.number, "numa_node": cpu.node, "core": cpu.core,
            "thread": cpu.thread, "allocated_function": cpu.function,
        })
    }

    fn core_counts(&self) -> Vec<Counts> {
        let mut counts = vec![Counts::default(); self.cpus.iter().map(|cpu| cpu.node + 1).max().unwrap_or(0)];
        for cpu in self.cpus.iter().filter(|cpu| cpu.thread == 0) {
            if let Some(at) = FUNCTIONS.iter().position(|function| *function == cpu.function) {
                counts[cpu.node][at] += 1;
            }
        }
        counts
    }

    fn allocate(&mut self, counts: &[Counts]) {
        for cpu in &mut self.cpus {
            let mut taken = 0;
            let mut shares = FUNCTIONS.iter().zip(counts.get(cpu.node).copied().unwrap_or_default());
            let share = shares.find(|(_, count)| {
                taken += count;
                i64::from(cpu.core) < taken
            });
            cpu.function = share.map_or("Application", |(function, _)| function).into();
        }
    }
}
