//! Volume groups, partitions and physical volumes. They are made and never removed, as they may hold data.

use serde_json::{Value, json};

use super::{Disks, NOVA_GROUP, PLATFORM_GROUP};
use crate::engine::Field;
use crate::starlingx::api::{PhysicalVolume, Storage, VolumeGroup, items};
use crate::starlingx::plan::edit::Edit;
use crate::starlingx::plan::step::stand_in;
use crate::starlingx::plan::{Facts, Needs, Plan, Step, Then};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::{self, Disk, Partition};
use crate::starlingx::wait::Wait;

const LVM_PARTITION: &str = "ba5eba11-0000-1111-2222-000000000001";

struct Work<'a, 'b> {
    facts: Facts<'a>,
    disks: &'b mut Disks<'a>,
    /// The UUIDs of the partitions that the profile's volumes so far stand for.
    taken: Vec<String>,
    plan: Plan,
}

/// The group that is being worked on.
struct Group<'a> {
    name: &'a str,
    id: String,
    needs: Needs,
}

/// Only the groups that the manifests give: a captured one says what was there, and nothing there is ever undone.
pub fn plan<'a>(facts: Facts<'a>, wanted: &Storage, stated: &Storage, disks: &mut Disks<'a>) -> Plan {
    let mut work = Work { facts, disks, taken: Vec::new(), plan: Plan::default() };
    for group in items(&stated.volume_groups) {
        let Some(found) = work.group(group) else { continue };
        for volume in group.physical_volumes.iter().filter(|_| facts.switches.is_on(Part::PhysicalVolume)) {
            if let Err(problem) = work.volume(&found, volume) {
                work.plan.block(format!("volume group {:?}: {}: {problem}", group.name, volume.path));
            }
        }
    }
    for group in facts.inventory.volume_groups.iter().filter(|it| it.lvm_vg_name != PLATFORM_GROUP) {
        if items(&wanted.volume_groups).iter().all(|it| it.name != group.lvm_vg_name) {
            work.plan.warnings.push(format!("the volume group {:?} stays: one is never removed", group.lvm_vg_name));
        }
    }
    work.plan
}

fn capabilities(group: &VolumeGroup) -> Value {
    let mut all = json!({});
    let given =
        json!({"lvm_type": group.lvm_type, "lvm_function": group.lvm_function, "lvm_pool_size": group.lvm_pool_size});
    json_patch::merge(&mut all, &given);
    all
}

impl Work<'_, '_> {
    fn group<'g>(&mut self, group: &'g VolumeGroup) -> Option<Group<'g>> {
        let (name, host, inventory) = (&*group.name, self.facts.host(), self.facts.inventory);
        let needs = if name == NOVA_GROUP || host.personality == "worker" { Needs::Locked } else { Needs::Any };
        if let Some(row) = inventory.volume_groups.iter().find(|it| it.lvm_vg_name == name) {
            self.change_function(group, row);
            return Some(Group { name, id: row.uuid.clone(), needs });
        }
        if !self.facts.switches.is_on(Part::VolumeGroup) {
            return None;
        }
        if name == NOVA_GROUP && inventory.file_systems.iter().any(|it| it.name == "instances") {
            self.plan
                .cannot(format!("volume group {name:?}: it cannot be made until the file system instances is gone"));
            return None;
        }
        let problem = match name {
            NOVA_GROUP if !self.facts.is_worker() => Some("it needs the worker subfunction"),
            "cinder-volumes" if host.personality != "controller" => Some("only a controller can have it"),
            NOVA_GROUP | "cinder-volumes" => group.physical_volumes.is_empty().then_some("it needs a physical volume"),
            _ if group.lvm_pool_size.is_some() => Some("only cgts-vg has an lvmPoolSize"),
            _ if group.lvm_function.as_deref() == Some("lvm-csi") => None,
            _ => Some("without lvmFunction: lvm-csi, sysinv makes only nova-local and cinder-volumes"),
        };
        problem.iter().for_each(|problem| self.plan.block(format!("volume group {name:?}: {problem}")));
        let capabilities = Some(capabilities(group)).filter(|all| *all != json!({}));
        let body = json!({"ihost_uuid": host.uuid, "lvm_vg_name": name, "capabilities": capabilities});
        let mut step = Step::create("volume group", name, &["ilvgs"], body).needs(needs).of(Part::VolumeGroup);
        step.change.fields.retain(|field| field.name != "lvm_vg_name");
        self.plan.steps.push(step);
        Some(Group { name, id: stand_in("volume group", name), needs })
    }

    fn change_function(&mut self, group: &VolumeGroup, row: &sysinv::VolumeGroup) {
        let function = if row.lvm_function.is_empty() { "none" } else { &row.lvm_function };
        let (mut shown, mut edit) = (Vec::new(), Edit::default());
        if let Some(wanted) = group.lvm_function.as_deref().filter(|wanted| *wanted != function) {
            shown.push(Field::changed("lvm_function", function, wanted));
        }
        if let Some(size) = group.lvm_pool_size.filter(|size| Some(*size) != row.lvm_pool_size) {
            shown.push(Field::changed("lvm_pool_size", row.lvm_pool_size, Some(size)));
        }
        if !shown.is_empty() && group.name != PLATFORM_GROUP {
            return self
                .plan
                .cannot(format!("volume group {:?}: sysinv changes the function of cgts-vg alone", group.name));
        }
        // Without a size in the request, sysinv takes half of what is free.
        let size = group
            .lvm_pool_size
            .or(row.lvm_pool_size.filter(|_| function == "lvm-csi" && group.lvm_function.as_deref() != Some("none")));
        edit.send("capabilities", capabilities(&VolumeGroup { lvm_pool_size: size, ..group.clone() }).to_string());
        shown.into_iter().for_each(|field| edit.show(field));
        // Until the host has been unlocked, the group's free space is not known.
        let step = edit.step("volume group", &group.name, &["ilvgs", &row.uuid]);
        self.plan.steps.extend(step.map(|step| step.needs(Needs::Unlocked).of(Part::VolumeGroup)));
    }

    fn holder(&self, device: &str) -> Option<&str> {
        let mut all = self.facts.inventory.physical_volumes.iter();
        all.find(|it| it.disk_or_part_uuid == device).map(|it| &*it.lvm_vg_name)
    }

    fn volume(&mut self, group: &Group, volume: &PhysicalVolume) -> Result<(), String> {
        let disk = self.disks.find(&volume.path)?;
        let gib = volume.size.filter(|_| volume.r#type == "partition");
        let found = gib.map_or(Some(disk.uuid.clone()), |gib| self.partition(group, disk, gib));
        if found.as_deref().and_then(|id| self.holder(id)) == Some(group.name) {
            return Ok(());
        }
        if self.facts.host().personality == "storage" {
            return Err("a storage host's disks are for Ceph alone".into());
        }
        let (device, title) = match gib {
            Some(gib) => {
                let id = found.map_or_else(|| self.add_partition(group, disk, gib), Ok)?;
                (id, format!("{gib} GiB of {}", volume.path))
            }
            None => {
                self.disks.take_whole(disk, "it is a physical volume")?;
                (disk.uuid.clone(), volume.path.clone())
            }
        };
        let body = json!({
            "ihost_uuid": self.facts.host().uuid, "ilvg_uuid": group.id, "disk_or_part_uuid": device, "pv_type": volume.r#type,
        });
        let step = Step::create("physical volume", &format!("{title} in {}", group.name), &["ipvs"], body);
        let step = if gib.is_none() { step.risking("erases the disk") } else { step };
        self.push(step.of(Part::PhysicalVolume), group);
        Ok(())
    }

    /// One of that size that is in the group, or else one that is free.
    fn partition(&mut self, group: &Group, disk: &Disk, gib: i64) -> Option<String> {
        let fits =
            |it: &&Partition| it.idisk_uuid == disk.uuid && it.size_mib / 1024 == gib && !self.taken.contains(&it.uuid);
        let mut fitting = self.facts.inventory.partitions.iter().filter(fits);
        let own = fitting.clone().find(|it| self.holder(&it.uuid) == Some(group.name));
        let id = own.or_else(|| fitting.find(|it| it.is_sound() && self.holder(&it.uuid).is_none()))?.uuid.clone();
        self.taken.push(id.clone());
        Some(id)
    }

    fn add_partition(&mut self, group: &Group, disk: &Disk, gib: i64) -> Result<String, String> {
        let has_failed = |it: &Partition| it.idisk_uuid == disk.uuid && it.size_mib / 1024 == gib && it.status >= 10;
        if self.facts.inventory.partitions.iter().any(has_failed) {
            return Err(format!("sysinv failed to make a partition of {gib} GiB; delete that one to try again"));
        }
        self.disks.carve(disk, gib * 1024)?;
        let name = format!("{} #{}", self.facts.inventory.disk_path(&disk.device_node), self.disks.partitions_on(disk));
        let body = json!({
            "ihost_uuid": self.facts.host().uuid, "idisk_uuid": disk.uuid, "size_mib": gib * 1024,
            "type_name": "lvm_phys_vol", "type_guid": LVM_PARTITION,
        });
        let mut step = Step::create("partition", &name, &["partitions"], body).of(Part::Partition).then(Then::Look);
        step.change.fields.retain(|field| field.name == "size_mib");
        self.push(step, group);
        Ok(stand_in("partition", &name))
    }

    fn push(&mut self, step: Step, group: &Group) {
        self.plan.steps.push(step.needs(group.needs).after(self.facts.first_wait([Wait::Partitions])));
    }
}
