//! A profile's storage.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{DEVICE, NAME};

const FILE_SYSTEMS: [&str; 10] =
    ["backup", "docker", "scratch", "kubelet", "log", "root", "var", "image-conversion", "instances", "ceph"];

/// What a host's disks are used for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Storage {
    /// The third Ceph monitor of a standard system, on a worker.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monitor: Option<Monitor>,
    /// Disks for Ceph.
    #[schemars(extend("nullable" = true))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub osds: Option<Vec<Osd>>,
    /// LVM volume groups. They are made and extended, and never removed.
    #[schemars(extend("nullable" = true))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volume_groups: Option<Vec<VolumeGroup>>,
    /// File systems. They can grow, and not shrink.
    #[schemars(extend("nullable" = true))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filesystems: Option<Vec<FileSystem>>,
}

/// A Ceph monitor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Monitor {
    /// Its room, in GiB.
    #[schemars(range(min = 20, max = 40))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<i64>,
}

/// A disk for Ceph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Osd {
    /// Whether it holds data or journals.
    #[schemars(extend("enum" = ["osd", "journal"]))]
    pub function: String,
    /// The disk, by path or device node.
    #[schemars(length(max = 4095), pattern(DEVICE))]
    pub path: String,
    /// Its Ceph cluster, by default `ceph_cluster`.
    #[schemars(length(max = 255))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// Its journal, if that is on another disk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journal: Option<Journal>,
}

/// An OSD's journal on another disk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Journal {
    /// The path of a disk with the function `journal`.
    #[schemars(length(max = 255))]
    pub location: String,
    /// Its size, in GiB.
    #[schemars(range(min = 1))]
    pub size: i64,
}

/// An LVM volume group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VolumeGroup {
    /// `nova-local`, `cgts-vg` or `cinder-volumes`; with `lvmFunction`, any name.
    #[schemars(length(max = 255), pattern(NAME))]
    pub name: String,
    /// How its volumes are provisioned. It counts when the group is made.
    #[schemars(extend("enum" = ["thin", "thick"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lvm_type: Option<String>,
    /// Whether the LVM CSI driver takes volumes from it.
    #[schemars(extend("enum" = ["lvm-csi", "none"]))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lvm_function: Option<String>,
    /// The size of that driver's thin pool in `cgts-vg`, in GiB.
    #[schemars(range(min = 1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lvm_pool_size: Option<i64>,
    /// What it is made of.
    pub physical_volumes: Vec<PhysicalVolume>,
}

/// A disk, or a partition on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PhysicalVolume {
    /// Which of the two.
    #[schemars(extend("enum" = ["disk", "partition"]))]
    pub r#type: String,
    /// The disk, by path or device node.
    #[schemars(length(max = 255))]
    pub path: String,
    /// A partition's size, in GiB.
    #[schemars(range(min = 1))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<i64>,
}

/// A file system of the host.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileSystem {
    /// Its name. The last three are made if they are missing.
    #[schemars(extend("enum" = FILE_SYSTEMS))]
    pub name: String,
    /// Its size, in GiB.
    #[schemars(range(min = 1))]
    pub size: i64,
}
