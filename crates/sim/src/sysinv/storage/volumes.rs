//! LVM's volume groups and physical volumes.

use serde_json::{Value, json};

use super::PLATFORM_GROUP;
use super::disks::{IN_USE, ON_UNLOCK, READY};
use crate::record::{Record, new_id};
use crate::reply::Outcome;
use crate::sysinv::inventory::{Device, Host, Partition, PhysicalVolume, System, VolumeGroup, Work, find};
use crate::sysinv::wire::{Fields, as_bad, bad, patch};

const NOVA: &str = "nova-local";
const CINDER: &str = "cinder-volumes";

impl System {
    pub(in crate::sysinv) fn create_volume_group(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["ihost_uuid", "lvm_vg_name", "capabilities"])?;
        let at = self.find_host(given.required("ihost_uuid")?).map_err(as_bad)?;
        let (host, name) = (&self.hosts[at], given.required("lvm_vg_name")?);
        refuse_if!(
            host.is("storage") || host.fields.given("subfunctions").is_none(),
            "{} takes no volume group.",
            host.name()
        );
        refuse_if!(
            name == PLATFORM_GROUP || host.volume_group(name).is_some(),
            "The volume group {name} exists already."
        );
        let mut capabilities = Record::of(given.0.get("capabilities").clone());
        refuse_if!(!capabilities.get("lvm_pool_size").is_null(), "Only {PLATFORM_GROUP} has a pool size.");
        match name {
            NOVA => {
                refuse_if!(!host.works(), "{NOVA} needs the worker subfunction.");
                host.require_at_rest("add nova-local")?;
                refuse_if!(host.has_file_system("instances"), "{NOVA} cannot go with the file system instances.");
            }
            CINDER => {
                refuse_if!(!host.is("controller"), "Only a controller takes {CINDER}.");
                let mates =
                    self.hosts.iter().find_map(|it| it.volume_group(CINDER)).map(|it| it.capabilities.text("lvm_type"));
                let kind = capabilities.given("lvm_type").or(mates).unwrap_or("thin").to_owned();
                refuse_if!(mates.is_some_and(|it| it != kind), "{CINDER} must have one lvm_type on both controllers.");
                capabilities.set("lvm_type", kind);
            }
            _ if capabilities.text("lvm_function") == "lvm-csi" => {
                capabilities.set("lvm_type", capabilities.given("lvm_type").unwrap_or("thick").to_owned());
            }
            _ => {
                return Err(bad(format!(
                    "A volume group is called {NOVA}, {CINDER} or {PLATFORM_GROUP}, not {name:?}."
                )));
            }
        }
        let group = VolumeGroup { uuid: new_id(), name: name.into(), capabilities, is_provisioned: false };
        let view = host.volume_group_view(&group);
        self.hosts[at].volume_groups.push(group);
        Ok(view)
    }

    /// The capabilities come as JSON in a string, and are merged into the present ones.
    pub(in crate::sysinv) fn patch_volume_group(&mut self, id: &str, body: &Value) -> Outcome<Value> {
        let (at, index) = self.find_part(|host| &host.volume_groups, id)?;
        let host = &mut self.hosts[at];
        let half_of_free = host.free_in(PLATFORM_GROUP) / 2048;
        let group = &mut host.volume_groups[index];
        refuse_if!(group.name != PLATFORM_GROUP, "Only the function of {PLATFORM_GROUP} can be changed.");
        for operation in patch(body)? {
            let text = operation.value.as_str().filter(|_| operation.field == "capabilities");
            let new =
                Record::of(text.and_then(|text| serde_json::from_str(text).ok()).ok_or_else(|| operation.unknown())?);
            let size = new.get("lvm_pool_size").as_i64();
            let function = new.given("lvm_function").or(group.capabilities.given("lvm_function"));
            refuse_if!(function != Some("lvm-csi") && size.is_some(), "A pool size needs the function lvm-csi.");
            group.capabilities = Record::of(match function {
                Some("lvm-csi") => {
                    json!({"lvm_function": "lvm-csi", "lvm_type": "thin", "lvm_pool_size": size.unwrap_or(half_of_free)})
                }
                _ => json!({"lvm_function": "none"}),
            });
        }
        Ok(host.volume_group_view(&host.volume_groups[index]))
    }

    pub(in crate::sysinv) fn create_physical_volume(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["ihost_uuid", "ilvg_uuid", "disk_or_part_uuid", "pv_type"])?;
        let at = self.find_host(given.required("ihost_uuid")?).map_err(as_bad)?;
        let host = &mut self.hosts[at];
        let group = find(&host.volume_groups, given.required("ilvg_uuid")?).map_err(as_bad)?.name.clone();
        refuse_if!(host.is("storage"), "A storage host takes no physical volume.");
        if group == NOVA || host.is("worker") {
            host.require_at_rest(&format!("add to {group}"))?;
        }
        let device = host.free_device(given.required("disk_or_part_uuid")?, &group)?;
        for other in &host.physical_volumes {
            refuse_if!(group == CINDER && other.group == CINDER, "{CINDER} has its one physical volume already.");
            let (one, other) = (&device.path, &other.device.path);
            refuse_if!(one.contains(other) || other.contains(one), "{other} is a physical volume already.");
        }
        if group == PLATFORM_GROUP && host.is("controller") && host.is_configured() {
            host.begin(Work::Volumes);
        }
        let volume = PhysicalVolume { uuid: new_id(), group, device, is_provisioned: false };
        let view = host.physical_volume_view(&volume);
        host.physical_volumes.push(volume);
        Ok(view)
    }
}

impl Host {
    fn free_device(&self, id: &str, group: &str) -> Outcome<Device> {
        if let Ok(it) = find(&self.disks, id) {
            refuse_if!(group == CINDER, "{CINDER} takes a partition, not a disk.");
            self.require_blank(it)?;
            return Ok(Device {
                uuid: id.into(),
                path: it.path.clone(),
                node: it.node.clone(),
                size: it.size,
                is_disk: true,
            });
        }
        let it =
            find(&self.partitions, id).map_err(|_| bad(format!("{} has no disk or partition {id:?}.", self.name())))?;
        refuse_if!(it.status == IN_USE, "{} is a physical volume already.", it.path);
        refuse_if!(group == PLATFORM_GROUP && !matches!(it.status, READY | ON_UNLOCK), "{} is not ready.", it.path);
        let disk = find(&self.disks, &it.disk)?;
        let is_cinders = self.volumes_of(CINDER).any(|other| !disk.is_root && other.device.path.contains(&disk.path));
        refuse_if!(is_cinders, "{} holds a partition of {CINDER}.", disk.path);
        Ok(Device::of(it))
    }

    pub(super) fn add_platform_group(&mut self, partition: &Partition) {
        let (name, capabilities) = (String::from(PLATFORM_GROUP), Record::default());
        let volume =
            PhysicalVolume { uuid: new_id(), group: name.clone(), device: Device::of(partition), is_provisioned: true };
        self.volume_groups.push(VolumeGroup { uuid: new_id(), name, capabilities, is_provisioned: true });
        self.physical_volumes.push(volume);
    }

    fn volume_group(&self, name: &str) -> Option<&VolumeGroup> {
        self.volume_groups.iter().find(|it| it.name == name)
    }

    pub(super) fn has_nova_group(&self) -> bool {
        self.volume_group(NOVA).is_some()
    }

    fn volumes_of<'a>(&'a self, group: &'a str) -> impl Iterator<Item = &'a PhysicalVolume> {
        self.physical_volumes.iter().filter(move |it| it.group == group)
    }

    /// The UUID of the physical volume on a disk or a partition.
    pub(super) fn volume_on(&self, device: &str) -> Option<&str> {
        self.physical_volumes.iter().find(|it| it.device.uuid == device).map(|it| it.uuid.as_str())
    }

    fn size_of(&self, group: &str) -> i64 {
        self.volumes_of(group).filter(|it| it.is_provisioned).map(|it| it.device.size).sum()
    }

    fn free_in(&self, group: &str) -> i64 {
        let taken = if group == PLATFORM_GROUP { self.platform_gib() * 1024 } else { 0 };
        (self.size_of(group) - taken).max(0)
    }

    pub(super) fn require_room(&self, gib: i64) -> Outcome<()> {
        let is_growing = self.volumes_of(PLATFORM_GROUP).any(|it| !it.is_provisioned);
        refuse_if!(is_growing, "A physical volume of {PLATFORM_GROUP} on {} is not provisioned yet.", self.name());
        let free = self.free_in(PLATFORM_GROUP) / 1024;
        refuse_if!(gib > free, "{PLATFORM_GROUP} on {} has {free} GiB free, not {gib}.", self.name());
        Ok(())
    }

    /// The checks of a worker's storage before an unlock.
    pub fn check_instance_storage(&self) -> Outcome<()> {
        refuse_if!(self.has_nova_group() && self.volumes_of(NOVA).next().is_none(), "{NOVA} has no physical volume.");
        let has_room = self.has_nova_group() || self.has_file_system("instances");
        refuse_if!(self.has_label("openstack-compute-node") && !has_room, "A compute node needs {NOVA} or instances.");
        Ok(())
    }

    /// Only the platform's group grows without an unlock.
    pub fn finish_volumes(&mut self, is_unlock: bool) {
        self.volume_groups.iter_mut().for_each(|it| it.is_provisioned |= is_unlock);
        for volume in self.physical_volumes.iter_mut().filter(|it| is_unlock || it.group == PLATFORM_GROUP) {
            volume.is_provisioned = true;
            self.partitions.iter_mut().filter(|it| it.uuid == volume.device.uuid).for_each(|it| it.status = IN_USE);
        }
    }

    pub fn volume_group_view(&self, it: &VolumeGroup) -> Value {
        json!({
            "uuid": it.uuid, "ihost_uuid": self.uuid(), "lvm_vg_name": it.name, "vg_state": state(it.is_provisioned),
            "capabilities": it.capabilities, "lvm_vg_size": self.size_of(&it.name) << 20,
            "lvm_vg_avail_size": self.free_in(&it.name) << 20,
        })
    }

    pub fn physical_volume_view(&self, it: &PhysicalVolume) -> Value {
        json!({
            "uuid": it.uuid, "ihost_uuid": self.uuid(), "pv_state": state(it.is_provisioned),
            "pv_type": if it.device.is_disk { "disk" } else { "partition" }, "lvm_vg_name": it.group,
            "ilvg_uuid": self.volume_group(&it.group).map(|group| &group.uuid), "disk_or_part_uuid": it.device.uuid,
            "disk_or_part_device_path": it.device.path, "disk_or_part_device_node": it.device.node,
        })
    }
}

fn state(is_provisioned: bool) -> &'static str {
    if is_provisioned { "provisioned" } else { "adding" }
}
