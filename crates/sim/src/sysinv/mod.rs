//! StarlingX's inventory API, for one system.
//!
//! A handler checks first and changes afterwards. Where a refused request leaves a trace, the real one does too.

/// Refuses the request if the condition holds: with 400, or with the status before `=>`.
macro_rules! refuse_if {
    ($status:literal => $condition:expr, $($message:tt)+) => {
        if $condition {
            return Err($crate::reply::Refusal::new($status, format!($($message)+)));
        }
    };
    ($condition:expr, $($message:tt)+) => {
        refuse_if!(400 => $condition, $($message)+)
    };
}

/// Makes a struct with a `uuid` a [`Part`], under the noun by which refusals name it.
macro_rules! part {
    ($type:ty, $noun:literal) => {
        impl $crate::sysinv::Part for $type {
            const NOUN: &str = $noun;

            fn uuid(&self) -> &str {
                &self.uuid
            }
        }
    };
}

mod bootstrap;
mod chores;
mod controls;
mod cpus;
mod hosts;
mod labels;
mod listing;
mod memory;
mod networking;
mod ptp;
mod settings;
mod storage;
#[cfg(test)]
mod tests;
mod wire;

use serde::{Deserialize, Serialize};

use super::blueprint::Machine;
use super::call::Call;
use super::reply::{Outcome, ROUTING, Refusal, Reply};
pub use chores::Chore;
use hosts::Host;
use networking::{DataNetwork, Network, Pool};
use storage::Ceph;

#[derive(Serialize, Deserialize)]
pub struct System {
    uuid: String,
    name: String,
    is_all_in_one: bool,
    mode: String,
    vswitch_type: String,
    networks: Vec<Network>,
    pools: Vec<Pool>,
    data_networks: Vec<DataNetwork>,
    ceph: Option<Ceph>,
    ptp_instances: Vec<ptp::Instance>,
    ptp_interfaces: Vec<ptp::Interface>,
    machines: Vec<Machine>,
    hosts: Vec<Host>,
    /// The highest `id` that a host has had.
    last_host_id: u64,
    /// Whether time alone finishes nothing.
    #[serde(skip)]
    is_held: bool,
    #[serde(skip)]
    chore: Option<Chore>,
}

impl System {
    pub fn answer(&mut self, call: &Call) -> Outcome {
        let ["v1", path @ ..] = call.path else { return Err(wire::no_route()) };
        let body = &call.body;
        let shown = match (call.method, path) {
            ("GET", _) => self.read(call, path),
            ("DELETE", [collection, id]) => return self.delete(collection, id).map(|()| Reply::empty(204)),
            ("PUT", ["ihosts", host, "host_fs", "update_many"]) => {
                return self.resize_file_systems(host, body).map(|()| Reply::empty(204));
            }
            ("PUT", ["ihosts", host, "state", "host_cpus_modify"]) => self.assign_cpus(host, body),
            ("POST", ["ihosts"]) => self.create_host(body),
            ("POST", ["labels", host]) => self.add_labels(host, body, call.is_set("overwrite")),
            ("POST", ["iinterfaces"]) => self.create_interface(body),
            ("POST", ["interface_networks"]) => self.assign_network(body),
            ("POST", ["interface_datanetworks"]) => self.assign_data_network(body),
            ("POST", ["addresses"]) => self.create_address(body),
            ("POST", ["routes"]) => self.create_route(body),
            ("POST", ["partitions"]) => self.create_partition(body),
            ("POST", ["ilvgs"]) => self.create_volume_group(body),
            ("POST", ["ipvs"]) => self.create_physical_volume(body),
            ("POST", ["istors"]) => self.create_stor(body),
            ("POST", ["ceph_mon"]) => self.create_monitor(body),
            ("POST", ["host_fs"]) => self.create_file_system(body),
            ("POST", ["addrpools"]) => self.create_pool(body),
            ("POST", ["networks"]) => self.create_network(body),
            ("POST", ["network_addresspools"]) => self.assign_pool(body),
            ("PATCH", ["addrpools", id]) => self.patch_pool(id, body),
            ("PATCH", ["ilvgs", id]) => self.patch_volume_group(id, body),
            ("PATCH", ["ihosts", host]) => self.patch_host(host, body),
            ("PATCH", ["ihosts", host, "kernel"]) => self.patch_kernel(host, body),
            ("PATCH", ["imemorys", id]) => self.patch_memory(id, body),
            ("PATCH", ["iinterfaces", id]) => self.patch_interface(id, body),
            ("PATCH", ["istors", id]) => self.patch_stor(id, body),
            ("PATCH", ["ceph_mon", id]) => self.patch_monitor(id, body),
            ("PUT", [_]) => Err(Refusal::typed(405, ROUTING, "A collection cannot be replaced.")),
            _ => Err(wire::no_route()),
        };
        shown.map(|body| Reply::json(200, body))
    }

    fn delete(&mut self, collection: &str, id: &str) -> Outcome<()> {
        match collection {
            "ihosts" => self.delete_host(id),
            "labels" => self.delete_label(id),
            "iinterfaces" => self.delete_interface(id),
            "interface_networks" => self.unassign_network(id),
            "interface_datanetworks" => self.unassign_data_network(id),
            "addresses" => self.delete_address(id),
            "routes" => self.delete_route(id),
            "network_addresspools" => self.unassign_pool(id),
            "istors" => self.delete_stor(id),
            "host_fs" => self.delete_file_system(id),
            _ => Err(wire::no_route()),
        }
    }

    fn is_simplex(&self) -> bool {
        self.mode == "simplex"
    }

    fn has_vswitch(&self) -> bool {
        self.vswitch_type != "none"
    }

    /// The index of the host with this UUID or name.
    fn find_host(&self, id: &str) -> Outcome<usize> {
        let by_name = || self.hosts.iter().position(|host| host.fields.given("hostname") == Some(id));
        self.hosts.iter().position(|host| host.uuid() == id).or_else(by_name).ok_or_else(|| wire::missing("host", id))
    }

    /// The index of the host that has the part with this UUID, and the part's index there.
    fn find_part<T: Part>(&self, parts: fn(&Host) -> &Vec<T>, id: &str) -> Outcome<(usize, usize)> {
        let within = |(at, host)| Some((at, parts(host).iter().position(|part| part.uuid() == id)?));
        self.hosts.iter().enumerate().find_map(within).ok_or_else(|| wire::missing(T::NOUN, id))
    }
}

/// Something that is found by its UUID.
trait Part {
    const NOUN: &str;

    fn uuid(&self) -> &str;
}

fn position<T: Part>(parts: &[T], id: &str) -> Outcome<usize> {
    parts.iter().position(|part| part.uuid() == id).ok_or_else(|| wire::missing(T::NOUN, id))
}

fn find<'a, T: Part>(parts: &'a [T], id: &str) -> Outcome<&'a T> {
    position(parts, id).map(|at| &parts[at])
}
