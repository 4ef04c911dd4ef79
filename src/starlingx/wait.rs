//! What a host can wait for.

use std::fmt;
use std::time::Duration;

use super::sysinv::{Host, Partition, System};

pub const TIER: &str = "storage";

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wait {
    Stable,
    /// For someone else to lock it.
    Lock,
    /// For someone else to unlock it.
    Unlock,
    /// For either, where Rootstock is not to do it.
    Strategy,
    /// For someone to make the other controller the active one.
    Swact,
    Available,
    Online,
    Inventory,
    Discovery,
    Removal,
    Controllers(usize),
    /// Available ones.
    StorageHosts(usize),
    /// sysinv hands out the names of storage hosts in order.
    HostNamed(String),
    /// For this other host, and why.
    InService(String, &'static str),
    CephBackend,
    /// Two besides this host's own.
    CephMonitors,
    CephCluster(String),
    DeploymentModel,
    StorageTier(String),
    Partitions,
    FileSystems,
    BmcSecret(String),
    /// For the controller of the System to apply this.
    SystemSetting(String),
}

impl Wait {
    pub fn interval(&self) -> Duration {
        Duration::from_secs(match self {
            Self::Partitions => 15,
            Self::CephCluster(_) => 120,
            _ => 30,
        })
    }

    pub fn needs_a_person(&self) -> bool {
        matches!(
            self,
            Self::Lock | Self::Unlock | Self::Strategy | Self::Swact | Self::BmcSecret(_) | Self::InService(..)
        )
    }

    /// Planner and monitor both ask this. `None` if it takes a whole pass to tell.
    pub fn is_over(&self, host: &Host, system: &System, partitions: &[Partition]) -> Option<bool> {
        let count = |test: &dyn Fn(&Host) -> bool| system.hosts.iter().filter(|host| test(host)).count();
        Some(match self {
            Self::Stable => host.is_stable(),
            Self::Lock => host.is_locked(),
            Self::Unlock => host.is_enabled(),
            // Its end shows in the record, and any change there brings a pass.
            Self::Strategy => false,
            Self::Swact => !host.is_active_controller(),
            Self::Available => host.is_available(),
            Self::Online => host.availability == "online",
            Self::Inventory => host.is_inventoried() && host.availability != "offline",
            Self::Removal => count(&|other| other.uuid == host.uuid) == 0,
            Self::Controllers(least) => count(&|it| it.personality == "controller" && it.is_enabled()) >= *least,
            Self::StorageHosts(least) => count(&|it| it.personality == "storage" && it.is_available()) >= *least,
            Self::HostNamed(name) => count(&|it| it.hostname == *name) > 0,
            Self::InService(name, _) => count(&|it| it.hostname == *name && !it.is_enabled()) == 0,
            Self::CephMonitors => count(&|it| it.uuid != host.uuid && system.has_monitor(it) && it.is_enabled()) >= 2,
            Self::CephCluster(name) => system.cluster(name).is_some(),
            Self::DeploymentModel => system.model().is_some(),
            Self::StorageTier(name) => system.cluster(name).is_some_and(|it| it.tiers.iter().any(|it| it.name == TIER)),
            Self::Partitions => !partitions.iter().any(Partition::is_in_transition),
            Self::Discovery | Self::CephBackend | Self::FileSystems | Self::BmcSecret(_) | Self::SystemSetting(_) => {
                return None;
            }
        })
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stable => write!(f, "the host to be idle, and either locked or enabled"),
            Self::Lock => write!(f, "someone to lock the host; Rootstock never locks one only to apply a change"),
            Self::Unlock => write!(f, "the host to be unlocked, which the changes that are left need"),
            Self::Strategy => write!(f, "someone to lock or unlock the host, since its scope is principal"),
            Self::Swact => write!(f, "someone to run `system host-swact`, since sysinv locks no active controller"),
            Self::Available => write!(f, "the host to be available"),
            Self::Online => write!(f, "the host to be online"),
            Self::Inventory => write!(f, "the host to be installed and to report its inventory"),
            Self::Discovery => write!(f, "a server that fits spec.match to show up"),
            Self::Removal => write!(f, "sysinv to finish removing the host"),
            Self::Controllers(1) => write!(f, "a controller to be enabled"),
            Self::Controllers(_) => write!(f, "both controllers to be enabled"),
            Self::StorageHosts(1) => write!(f, "a storage host to be available"),
            Self::StorageHosts(count) => write!(f, "the first {count} storage hosts to be available"),
            Self::HostNamed(name) => write!(f, "host {name} to be added first"),
            Self::InService(name, why) => write!(f, "{name} to be in service before this host is locked: {why}"),
            Self::CephBackend => write!(f, "the system to get a Ceph storage backend"),
            Self::CephMonitors => write!(f, "two other hosts with Ceph monitors to be enabled"),
            Self::CephCluster(name) => write!(f, "the Ceph cluster {name:?}, which comes with the storage backend"),
            Self::DeploymentModel => {
                write!(f, "a storage host, or a worker with a Ceph monitor, to define Ceph's model")
            }
            Self::StorageTier(name) => write!(f, "the tier {TIER:?} of the Ceph cluster {name:?}"),
            Self::Partitions => write!(f, "the host's partitions to be ready"),
            Self::FileSystems => write!(f, "an earlier change to the host's file systems or to cgts-vg to finish"),
            Self::BmcSecret(name) => write!(f, "the BMC's Secret {name:?}"),
            Self::SystemSetting(what) => write!(f, "the System's controller to set up {what}"),
        }
    }
}
