//! Disks and what is put on them. Sizes are in MiB, unless they say otherwise.

mod ceph;
mod disks;
mod file_systems;
mod monitors;
mod stors;
mod volumes;

pub use ceph::Ceph;
pub use disks::{Disk, Partition};
pub use file_systems::FileSystem;
pub use monitors::Monitor;
pub use stors::Stor;
pub use volumes::{PhysicalVolume, VolumeGroup};

/// The volume group that holds a host's file systems.
const PLATFORM_GROUP: &str = "cgts-vg";
