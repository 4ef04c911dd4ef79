//! Ceph, LVM and file systems.

mod disks;
mod file_systems;
mod monitor;
mod osds;
mod volumes;

use self::disks::{Disks, NOVA_GROUP, PLATFORM_GROUP};
use super::{Facts, Needs, Plan};
use crate::starlingx::api::Storage;
use crate::starlingx::wait::Wait;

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
