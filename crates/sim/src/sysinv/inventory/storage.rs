//! Disks and what is put on them. Sizes are in MiB, unless they say otherwise.

use serde::{Deserialize, Serialize};

use crate::record::Record;

#[derive(Serialize, Deserialize)]
pub struct Disk {
    pub uuid: String,
    pub path: String,
    pub node: String,
    pub size: i64,
    pub is_ssd: bool,
    pub is_root: bool,
}
part!(Disk, "disk");

#[derive(Serialize, Deserialize)]
pub struct Partition {
    pub uuid: String,
    pub disk: String,
    pub path: String,
    pub node: String,
    pub size: i64,
    pub status: u8,
    pub is_users: bool,
}
part!(Partition, "partition");

#[derive(Serialize, Deserialize)]
pub struct VolumeGroup {
    pub uuid: String,
    pub name: String,
    pub capabilities: Record,
    pub is_provisioned: bool,
}
part!(VolumeGroup, "volume group");

#[derive(Serialize, Deserialize)]
pub struct PhysicalVolume {
    pub uuid: String,
    /// The name of its group.
    pub group: String,
    pub device: Device,
    pub is_provisioned: bool,
}

/// A disk or a partition.
#[derive(Serialize, Deserialize)]
pub struct Device {
    pub uuid: String,
    pub path: String,
    pub node: String,
    pub size: i64,
    pub is_disk: bool,
}

impl Device {
    pub fn of(it: &Partition) -> Self {
        Self { uuid: it.uuid.clone(), path: it.path.clone(), node: it.node.clone(), size: it.size, is_disk: false }
    }
}

#[derive(Serialize, Deserialize)]
pub struct FileSystem {
    pub uuid: String,
    pub name: String,
    pub size: i64,
    pub state: String,
    /// What Rook uses it for.
    pub functions: Vec<String>,
}
part!(FileSystem, "file system");
