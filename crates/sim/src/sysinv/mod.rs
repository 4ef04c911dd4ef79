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

mod bootstrap;
mod chores;
mod controls;
mod cpus;
mod hosts;
mod inventory;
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

use super::call::Call;
use super::reply::{Outcome, ROUTING, Refusal, Reply};
pub use inventory::{Chore, System};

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
}
