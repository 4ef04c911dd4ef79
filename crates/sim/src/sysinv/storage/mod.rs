//! Disks and what is put on them. Sizes are in MiB, unless they say otherwise.

mod ceph;
mod disks;
mod file_systems;
mod monitors;
mod stors;
mod volumes;

/// The volume group that holds a host's file systems.
const PLATFORM_GROUP: &str = "cgts-vg";
