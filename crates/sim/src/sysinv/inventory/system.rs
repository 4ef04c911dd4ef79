//! A system, and what many handlers ask of it.

use serde::{Deserialize, Serialize};

use super::ceph::Ceph;
use super::host::Host;
use super::networks::{DataNetwork, Network, Pool};
use super::part::Part;
use super::ptp::{PtpInstance, PtpInterface};
use crate::blueprint::Machine;
use crate::reply::Outcome;
use crate::sysinv::wire;

#[derive(Serialize, Deserialize)]
pub struct System {
    pub uuid: String,
    pub name: String,
    pub is_all_in_one: bool,
    pub mode: String,
    pub vswitch_type: String,
    pub networks: Vec<Network>,
    pub pools: Vec<Pool>,
    pub data_networks: Vec<DataNetwork>,
    pub ceph: Option<Ceph>,
    pub ptp_instances: Vec<PtpInstance>,
    pub ptp_interfaces: Vec<PtpInterface>,
    pub machines: Vec<Machine>,
    pub hosts: Vec<Host>,
    /// The highest `id` that a host has had.
    pub last_host_id: u64,
    /// Whether time alone finishes nothing.
    #[serde(skip)]
    pub is_held: bool,
    #[serde(skip)]
    pub chore: Option<Chore>,
}

impl System {
    pub fn is_simplex(&self) -> bool {
        self.mode == "simplex"
    }

    pub fn has_vswitch(&self) -> bool {
        self.vswitch_type != "none"
    }

    /// The index of the host with this UUID or name.
    pub fn find_host(&self, id: &str) -> Outcome<usize> {
        let by_name = || self.hosts.iter().position(|host| host.fields.given("hostname") == Some(id));
        self.hosts.iter().position(|host| host.uuid() == id).or_else(by_name).ok_or_else(|| wire::missing("host", id))
    }

    /// The index of the host that has the part with this UUID, and the part's index there.
    pub fn find_part<T: Part>(&self, parts: fn(&Host) -> &Vec<T>, id: &str) -> Outcome<(usize, usize)> {
        let within = |(at, host)| Some((at, parts(host).iter().position(|part| part.uuid() == id)?));
        self.hosts.iter().enumerate().find_map(within).ok_or_else(|| wire::missing(T::NOUN, id))
    }

    /// Some checks spare a controller until it has a mate.
    pub fn is_lone_controller(&self, host: &Host) -> bool {
        host.is("controller") && self.hosts.iter().filter(|it| it.is("controller")).count() == 1
    }

    /// The lock that processors and addresses need, which the lone controller of a larger system can do without.
    pub fn lacks_lock(&self, host: &Host) -> bool {
        !host.is_locked() && (self.is_simplex() || !self.is_lone_controller(host))
    }

    /// Whether the first controller has been unlocked.
    pub fn is_set_up(&self) -> bool {
        self.active_controller().is_some_and(Host::has_been_enabled)
    }

    pub fn active_controller(&self) -> Option<&Host> {
        self.hosts.iter().find(|host| host.is_active)
    }

    pub fn network_of_kind(&self, kind: &str) -> Option<&Network> {
        self.networks.iter().find(|network| network.kind == kind)
    }
}

/// What a StarlingX system can be busy with.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Chore {
    /// An application is being applied.
    Application,
    /// The storage backend is being configured.
    Backend,
    /// A backup is being taken.
    Backup,
    /// Ceph is restoring its copies.
    CephRecovery,
}
