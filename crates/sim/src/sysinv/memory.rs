//! The memory of a host's NUMA nodes: the platform's share and huge pages. Sizes are in MiB.

use serde_json::{Value, json};

use super::inventory::{Host, Memory, Pages, System};
use super::wire::{Operation, patch};
use crate::blueprint::Machine;
use crate::record::new_id;
use crate::reply::Outcome;

/// What each node of a host with the worker subfunction keeps for the disks.
const DISK_BUFFERS: i64 = 1000;
/// What all the nodes of a plain controller keep together.
const CONTROLLER_RESERVE: i64 = 16_500;
/// By how much the platform's share may exceed what the huge pages leave.
const SLACK: i64 = 32;

/// What one patch asks for.
#[derive(Default, PartialEq)]
struct Change {
    platform: Option<i64>,
    small: Option<i64>,
    large: Option<i64>,
    vswitch: Option<i64>,
    vswitch_size: Option<i64>,
}

impl Change {
    fn of(operations: &[Operation]) -> Outcome<Self> {
        let mut change = Self::default();
        for operation in operations {
            let slot = match operation.field {
                "platform_reserved_mib" => &mut change.platform,
                "vm_hugepages_nr_2M_pending" => &mut change.small,
                "vm_hugepages_nr_1G_pending" => &mut change.large,
                "vswitch_hugepages_reqd" => &mut change.vswitch,
                "vswitch_hugepages_size_mib" => &mut change.vswitch_size,
                _ => return Err(operation.unknown()),
            };
            let number = operation.required_number()?;
            refuse_if!(number < 0, "{} cannot be negative.", operation.field);
            *slot = Some(number);
        }
        Ok(change)
    }
}

impl System {
    pub(super) fn patch_memory(&mut self, id: &str, body: &Value) -> Outcome<Value> {
        let (at, node) = self.find_part(|host| &host.memory, id)?;
        let (host, change) = (&self.hosts[at], Change::of(&patch(body)?)?);
        refuse_if!(403 => host.is("storage"), "The memory of a storage host cannot be changed.");
        if self.is_simplex() || self.hosts.iter().any(|other| !other.is_locked() && other.uuid() != host.uuid()) {
            host.require_locked("change its memory")?;
        }
        if host.works() {
            host.memory[node].check_pages(&change, self.has_vswitch())?;
        } else {
            let has_pages = change != Change { platform: change.platform, ..Change::default() };
            refuse_if!(has_pages, "Huge pages need the worker subfunction.");
        }
        host.memory[node].check_platform(&change, host.least_reserve())?;

        let host = &mut self.hosts[at];
        let memory = &mut host.memory[node];
        memory.platform = change.platform.or(memory.platform);
        memory.small.pending = change.small.or(memory.small.pending);
        memory.large.pending = change.large.or(memory.large.pending);
        memory.vswitch.pending = change.vswitch.or(memory.vswitch.pending);
        memory.vswitch_size = change.vswitch_size.unwrap_or(memory.vswitch_size);
        Ok(host.memory_view(&host.memory[node]))
    }
}

impl Memory {
    fn check_pages(&self, change: &Change, has_vswitch: bool) -> Outcome<()> {
        if change.vswitch.is_some_and(|count| count > 0) {
            refuse_if!(change.vswitch_size.is_none(), "The vswitch's huge pages must come with their size.");
            refuse_if!(!has_vswitch, "The system has no vswitch to give huge pages to.");
        }
        let size = change.vswitch_size.unwrap_or(self.vswitch_size);
        refuse_if!(size.count_ones() != 1, "The size of the vswitch's pages must be a power of two.");
        let (small, large) = (self.small.with(change.small), self.large.with(change.large));
        let unlike_vswitch = if size == 1024 { small } else { large };
        refuse_if!(has_vswitch && unlike_vswitch > 0, "Huge pages must have the size of the vswitch's, {size} MiB.");
        refuse_if!(small > 0 && large > 0, "Node {} cannot have both 2M and 1G pages.", self.node);
        let room = self.total - change.platform.or(self.platform).unwrap_or(0);
        let wanted = small * 2 + large * 1024 + change.vswitch.unwrap_or(self.vswitch.now) * size;
        refuse_if!(wanted > room, "Node {} has {room} MiB for huge pages, not {wanted}.", self.node);
        Ok(())
    }

    /// The pages that count here are those in use, not those that are pending.
    fn check_platform(&self, change: &Change, least: i64) -> Outcome<()> {
        let Some(platform) = change.platform.filter(|mib| *mib > 0) else { return Ok(()) };
        let (node, most) = (self.node, self.total * 2 / 3);
        refuse_if!(!(least..=most).contains(&platform), "The platform takes {least} to {most} MiB of node {node}.");
        let vswitch = change.vswitch.filter(|count| *count > 0).unwrap_or(self.vswitch.now);
        let pages = change.small.unwrap_or(self.small.now) * 2
            + change.large.unwrap_or(self.large.now) * 1024
            + vswitch * change.vswitch_size.unwrap_or(self.vswitch_size);
        refuse_if!(
            platform + pages > self.total + SLACK,
            "The huge pages of node {node} leave the platform too little."
        );
        Ok(())
    }

    pub fn apply_pending(&mut self) {
        for pages in [&mut self.small, &mut self.large, &mut self.vswitch] {
            *pages = Pages { now: pages.next(), pending: None };
        }
    }
}

impl Host {
    pub fn add_memory(&mut self, machine: &Machine) {
        let (total, none) = (machine.memory_gib as i64 * 1024, Pages::default());
        let node = |node| Memory {
            uuid: new_id(),
            node,
            total,
            platform: None,
            small: none,
            large: none,
            vswitch: none,
            vswitch_size: 1024,
        };
        self.memory = (0..machine.sockets).map(node).collect();
        self.raise_reserves();
    }

    fn least_reserve(&self) -> i64 {
        match self.is("controller") {
            _ if self.works() => DISK_BUFFERS,
            true => CONTROLLER_RESERVE / self.memory.len().max(1) as i64,
            false => 0,
        }
    }

    /// Gives the platform what it needs, which on node 0 is more than a patch has to leave it.
    fn raise_reserves(&mut self) {
        let least = self.least_reserve();
        let services = match self.is("controller") {
            _ if !self.works() => 0,
            true => 9000,
            false => 6000,
        };
        for memory in &mut self.memory {
            let needed = least + if memory.node == 0 { services } else { 0 };
            memory.platform = memory.platform.max(Some(needed).filter(|mib| *mib > 0));
        }
    }

    /// The checks and the adjustment that come with an unlock.
    pub fn prepare_memory(&mut self, has_vswitch: bool) -> Outcome<()> {
        let (name, nodes) = (self.name(), || self.memory.iter());
        let wants_small = nodes().any(|it| it.small.pending > Some(0));
        let wants_large = nodes().any(|it| it.large.pending > Some(0));
        let has_vswitch_of = |is_large| has_vswitch && nodes().any(|it| (it.vswitch_size == 1024) == is_large);
        let is_mixed = (wants_small && (wants_large || has_vswitch_of(true))) || (wants_large && has_vswitch_of(false));
        refuse_if!(is_mixed, "{name} would have huge pages of two sizes.");
        if has_vswitch && (self.has_label("openvswitch") || self.has_label("ovs-dpdk")) {
            refuse_if!(has_vswitch_of(true) && has_vswitch_of(false), "The vswitch of {name} has pages of two sizes.");
            let is_bare = nodes().any(|it| it.vswitch.now == 0 && it.vswitch.pending.is_none());
            refuse_if!(is_bare, "The vswitch of {name} needs huge pages on every node.");
        }
        self.raise_reserves();
        for it in &self.memory {
            let pages = it.small.next() * 2 + it.large.next() * 1024 + it.vswitch.next() * it.vswitch_size;
            refuse_if!(
                it.platform.unwrap_or(0) + pages > it.total,
                "Node {} has less memory than is allocated.",
                it.node
            );
        }
        Ok(())
    }

    pub fn memory_view(&self, memory: &Memory) -> Value {
        let if_worker = |number: i64| self.works().then_some(number);
        json!({
            "uuid": memory.uuid, "ihost_uuid": self.uuid(), "numa_node": memory.node,
            "memtotal_mib": memory.total - memory.platform.and_then(if_worker).unwrap_or(0),
            "platform_reserved_mib": memory.platform, "minimum_platform_reserved_mib": self.least_reserve(),
            "hugepages_configured": self.works(), "vm_pending_as_percentage": false,
            "vm_hugepages_nr_2M": if_worker(memory.small.now), "vm_hugepages_nr_2M_pending": memory.small.pending,
            "vm_hugepages_nr_1G": if_worker(memory.large.now), "vm_hugepages_nr_1G_pending": memory.large.pending,
            "vswitch_hugepages_nr": if_worker(memory.vswitch.now), "vswitch_hugepages_reqd": memory.vswitch.pending,
            "vswitch_hugepages_size_mib": if_worker(memory.vswitch_size),
        })
    }
}
