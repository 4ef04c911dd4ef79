//! Ceph, LVM and file systems.

mod file_systems;
mod monitor;
mod osds;
mod volumes;

use std::collections::HashMap;

use super::{Facts, Needs, Plan};
use crate::starlingx::api::Storage;
use crate::starlingx::monitor::Wait;
use crate::starlingx::sysinv::Disk;

const PLATFORM_GROUP: &str = "cgts-vg";
const NOVA_GROUP: &str = "nova-local";

/// What each disk is for, once the steps so far are made.
struct Disks<'a> {
    facts: Facts<'a>,
    /// By UUID, for those that are used whole.
    whole: HashMap<String, &'static str>,
    /// By UUID, the MiB of the partitions to be made.
    carved: HashMap<String, Vec<i64>>,
}

pub fn plan(facts: Facts) -> Plan {
    let none = Storage::default();
    let (wanted, stated) =
        (facts.profile.storage.as_ref().unwrap_or(&none), facts.stated.storage.as_ref().unwrap_or(&none));
    let mut disks = Disks::new(facts);
    let (removals, gone) = osds::remove(facts, wanted, &mut disks);
    let mut additions = Plan::default();
    additions.add(osds::add(facts, wanted, &gone, &mut disks));
    additions.add(volumes::plan(facts, wanted, stated, &mut disks));
    // They may need a disk that a removal frees.
    for step in additions.steps.iter_mut().filter(|_| !gone.is_empty()) {
        match step.needs {
            Needs::Any | Needs::Locked => step.needs = Needs::Locked,
            _ => step.waits_for = facts.first_wait([Wait::Lock]).or(step.waits_for.take()),
        }
    }
    let mut plan = monitor::plan(facts, wanted, stated);
    // Before cgts-vg grows, since sysinv makes no file system until that is over. Rook's first OSD makes one too.
    plan.add(file_systems::add_and_remove(facts, wanted, stated));
    plan.add(removals);
    plan.add(additions);
    let grows = plan.steps.iter().any(|step| step.change.name.ends_with(PLATFORM_GROUP));
    plan.add(file_systems::resize(facts, wanted, stated, grows));
    plan
}

impl<'a> Disks<'a> {
    fn new(facts: Facts<'a>) -> Self {
        let stors = facts.inventory.stors.iter().map(|it| (it.idisk_uuid.clone(), "it is used by Ceph"));
        let volumes =
            facts.inventory.physical_volumes.iter().map(|it| (it.disk_or_part_uuid.clone(), "it is a physical volume"));
        Self { facts, whole: stors.chain(volumes).collect(), carved: HashMap::new() }
    }

    fn find(&self, path: &str) -> Result<&'a Disk, String> {
        self.facts.inventory.disk(path).ok_or_else(|| "the host has no such disk".into())
    }

    fn partitions_on(&self, disk: &Disk) -> usize {
        let there = self.facts.inventory.partitions.iter().filter(|it| it.idisk_uuid == disk.uuid).count();
        there + self.carved.get(&disk.uuid).map_or(0, Vec::len)
    }

    fn take_whole(&mut self, disk: &Disk, purpose: &'static str) -> Result<(), String> {
        match self.whole.get(&disk.uuid) {
            Some(other) => Err(other.to_string()),
            None if disk.stor_function == "rootfs" => Err("it is the root disk".into()),
            None if self.partitions_on(disk) > 0 => Err("it has partitions".into()),
            None => {
                self.whole.insert(disk.uuid.clone(), purpose);
                Ok(())
            }
        }
    }

    /// The room of a disk that Ceph is giving up shows only afterwards.
    fn carve(&mut self, disk: &Disk, mib: i64) -> Result<(), String> {
        if let Some(other) = self.whole.get(&disk.uuid) {
            return Err(other.to_string());
        }
        let is_being_freed = self.facts.inventory.stors.iter().any(|it| it.idisk_uuid == disk.uuid);
        let planned = self.carved.entry(disk.uuid.clone()).or_default();
        match disk.available_mib.filter(|_| !is_being_freed).map(|room| room - planned.iter().sum::<i64>()) {
            Some(room) if room < mib => Err(format!("it has {} GiB left, not {}", room.max(0) / 1024, mib / 1024)),
            _ => {
                planned.push(mib);
                Ok(())
            }
        }
    }
}
