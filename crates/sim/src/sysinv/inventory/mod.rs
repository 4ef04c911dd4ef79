//! What a system holds, as it is saved. The handlers beside this folder check and change it.

/// Makes a struct with a `uuid` a [`Part`], under the noun by which refusals name it.
macro_rules! part {
    ($type:ty, $noun:literal) => {
        impl $crate::sysinv::inventory::Part for $type {
            const NOUN: &str = $noun;

            fn uuid(&self) -> &str {
                &self.uuid
            }
        }
    };
}

mod ceph;
mod compute;
mod host;
mod interfaces;
mod networks;
mod part;
mod ptp;
mod storage;
mod system;

pub use ceph::{Ceph, Journal, Monitor, Stor};
pub use compute::{Cpu, Memory, Pages};
pub use host::{Host, Label, Work};
pub use interfaces::{Address, Assignment, DEFAULT_MTU, Interface, Mode, Port, Route, family};
pub use networks::{DataNetwork, Network, Pool, is_dynamic};
pub use part::{Part, find, position};
pub use ptp::{PtpInstance, PtpInterface};
pub use storage::{Device, Disk, FileSystem, Partition, PhysicalVolume, VolumeGroup};
pub use system::{Chore, System};
