//! Disks and their partitions.

use serde_json::{Value, json};

use crate::blueprint::Machine;
use crate::record::new_id;
use crate::reply::Outcome;
use crate::sysinv::inventory::{Disk, Host, Partition, System, Work, position};
use crate::sysinv::wire::{Fields, as_bad};

const USER_GUID: &str = "ba5eba11-0000-1111-2222-000000000001";
const LVM_GUID: &str = "e6d6d379-f507-44c2-a23c-238f2a3df928";
/// The root disk's first partitions, which are not LVM's and so are not listed.
const UNLISTED: usize = 4;
/// What a partition table takes.
const OVERHEAD: i64 = 2;

pub const READY: u8 = 0;
pub const IN_USE: u8 = 1;
const CREATING: u8 = 2;
pub const ON_UNLOCK: u8 = 3;

impl System {
    pub(in crate::sysinv) fn create_partition(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["ihost_uuid", "idisk_uuid", "size_mib", "type_name", "type_guid"])?;
        let at = self.find_host(given.required("ihost_uuid")?).map_err(as_bad)?;
        let (host, size) = (&mut self.hosts[at], given.required_number("size_mib")?);
        refuse_if!(host.is("storage"), "A storage host's disks cannot be partitioned.");
        let index = position(&host.disks, given.required("idisk_uuid")?).map_err(as_bad)?;
        let disk = &host.disks[index];
        refuse_if!(given.text("type_guid")?.is_some_and(|guid| guid != USER_GUID), "Only LVM partitions can be made.");
        host.require_unclaimed(disk)?;
        refuse_if!(size <= 0, "A partition's size must be above 0.");
        refuse_if!(size > host.available(disk), "{} has only {} MiB available.", disk.path, host.available(disk));
        refuse_if!(host.work.has(&Work::Partitions), "Another partition is still being created. Try again later.");
        let status = if host.is_configured() { CREATING } else { ON_UNLOCK };
        if status == CREATING {
            host.begin(Work::Partitions);
        }
        let partition = host.next_partition(&host.disks[index], size, status);
        let view = host.partition_view(&partition);
        host.partitions.push(partition);
        Ok(view)
    }
}

impl Host {
    /// The platform's volume group gets half of the root disk.
    pub fn add_disks(&mut self, machine: &Machine) {
        let asked = self.fields.text("rootfs_device");
        let mut names = machine.disks.iter().map(|it| [&it.path, &it.node, it.node.trim_start_matches("/dev/")]);
        let root = names.position(|names| names.contains(&asked)).unwrap_or(0);
        for (index, it) in machine.disks.iter().enumerate() {
            let (path, node, size) = (it.path.clone(), it.node.clone(), it.gib as i64 * 1024);
            self.disks.push(Disk { uuid: new_id(), path, node, size, is_ssd: it.is_ssd, is_root: index == root });
        }
        let Some(disk) = self.disks.get(root) else { return };
        let partition = Partition { is_users: false, ..self.next_partition(disk, disk.size / 2, IN_USE) };
        self.add_platform_group(&partition);
        self.partitions.push(partition);
        self.add_file_systems();
    }

    fn next_partition(&self, disk: &Disk, size: i64, status: u8) -> Partition {
        let number = self.partitions_of(disk).count() + 1 + if disk.is_root { UNLISTED } else { 0 };
        let node = format!("{}{}{number}", disk.node, if disk.node.contains("nvme") { "p" } else { "" });
        let path = format!("{}-part{number}", disk.path);
        Partition { uuid: new_id(), disk: disk.uuid.clone(), path, node, size, status, is_users: true }
    }

    fn partitions_of<'a>(&'a self, disk: &'a Disk) -> impl Iterator<Item = &'a Partition> {
        self.partitions.iter().filter(|it| it.disk == disk.uuid)
    }

    fn available(&self, disk: &Disk) -> i64 {
        let taken: i64 = self.partitions_of(disk).filter(|it| it.status != CREATING).map(|it| it.size).sum();
        if self.require_unclaimed(disk).is_ok() { (disk.size - OVERHEAD - taken).max(0) } else { 0 }
    }

    fn require_unclaimed(&self, disk: &Disk) -> Outcome<()> {
        refuse_if!(self.stor_on(&disk.uuid).is_some(), "{} is an OSD or a journal.", disk.path);
        refuse_if!(self.volume_on(&disk.uuid).is_some(), "{} is a physical volume.", disk.path);
        Ok(())
    }

    /// For what takes a whole disk.
    pub(super) fn require_blank(&self, disk: &Disk) -> Outcome<()> {
        refuse_if!(disk.is_root, "{} is the root disk.", disk.path);
        refuse_if!(self.partitions_of(disk).next().is_some(), "{} has partitions.", disk.path);
        self.require_unclaimed(disk)
    }

    pub fn finish_partitions(&mut self) {
        self.partitions.iter_mut().filter(|it| it.status != IN_USE).for_each(|it| it.status = READY);
    }

    pub fn disk_view(&self, it: &Disk) -> Value {
        let kind = match it.is_ssd {
            true if it.node.contains("nvme") => "NVME",
            true => "SSD",
            false => "HDD",
        };
        json!({
            "uuid": it.uuid, "ihost_uuid": self.uuid(), "device_path": it.path, "device_node": it.node,
            "device_type": kind, "size_mib": it.size, "available_mib": self.available(it),
            "istor_uuid": self.stor_on(&it.uuid), "ipv_uuid": self.volume_on(&it.uuid),
            "capabilities": if it.is_root { json!({"stor_function": "rootfs"}) } else { json!({}) },
        })
    }

    pub fn partition_view(&self, it: &Partition) -> Value {
        let (guid, name) = if it.is_users { (USER_GUID, "LVM Physical Volume") } else { (LVM_GUID, "Linux LVM") };
        json!({
            "uuid": it.uuid, "ihost_uuid": self.uuid(), "idisk_uuid": it.disk, "device_path": it.path,
            "device_node": it.node, "size_mib": it.size, "status": it.status, "ipv_uuid": self.volume_on(&it.uuid),
            "type_guid": guid, "type_name": name,
        })
    }
}
