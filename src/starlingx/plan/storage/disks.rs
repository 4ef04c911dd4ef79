//! A host's disks, and how much of each is spoken for.

use std::collections::HashMap;

use crate::starlingx::plan::Facts;
use crate::starlingx::sysinv::Disk;

pub(super) const PLATFORM_GROUP: &str = "cgts-vg";

pub(super) const NOVA_GROUP: &str = "nova-local";

/// What each disk is for, once the steps so far are made.
pub(super) struct Disks<'a> {
    pub(super) facts: Facts<'a>,
    /// By UUID, for those that are used whole.
    pub(super) whole: HashMap<String, &'static str>,
    /// By UUID, the MiB of the partitions to be made.
    pub(super) carved: HashMap<String, Vec<i64>>,
}

impl<'a> Disks<'a> {
    pub(super) fn new(facts: Facts<'a>) -> Self {
        let stors = facts.inventory.stors.iter().map(|it| (it.idisk_uuid.clone(), "it is used by Ceph"));
        let volumes =
            facts.inventory.physical_volumes.iter().map(|it| (it.disk_or_part_uuid.clone(), "it is a physical volume"));
        Self { facts, whole: stors.chain(volumes).collect(), carved: HashMap::new() }
    }

    pub(super) fn find(&self, path: &str) -> Result<&'a Disk, String> {
        self.facts.inventory.disk(path).ok_or_else(|| "the host has no such disk".into())
    }

    pub(super) fn partitions_on(&self, disk: &Disk) -> usize {
        let there = self.facts.inventory.partitions.iter().filter(|it| it.idisk_uuid == disk.uuid).count();
        there + self.carved.get(&disk.uuid).map_or(0, Vec::len)
    }

    pub(super) fn take_whole(&mut self, disk: &Disk, purpose: &'static str) -> Result<(), String> {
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
    pub(super) fn carve(&mut self, disk: &Disk, mib: i64) -> Result<(), String> {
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
