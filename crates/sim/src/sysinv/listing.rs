//! Everything that is read, and the pages of a list.

use serde_json::{Map, Value, json};

use super::inventory::{Host, System, find};
use super::wire::{bad, missing, no_route, require_uuid};
use crate::call::Call;
use crate::reply::Outcome;

const MAX_PAGE: usize = 2000;

/// The lists that a host has. Each is also served for the whole system.
const PARTS: [&str; 16] = [
    "labels",
    "icpus",
    "imemorys",
    "ethernet_ports",
    "iinterfaces",
    "interface_networks",
    "interface_datanetworks",
    "addresses",
    "routes",
    "idisks",
    "partitions",
    "ilvgs",
    "ipvs",
    "istors",
    "host_fs",
    "ceph_mon",
];

impl System {
    pub(super) fn read(&self, call: &Call, path: &[&str]) -> Outcome<Value> {
        let host = |id| self.find_host(id).map(|at| &self.hosts[at]);
        match *path {
            ["ihosts", id] => host(id).map(Host::view),
            ["ihosts", id, "kernel"] => host(id).map(Host::kernel_view),
            ["ihosts", id, list] => {
                page(call, list, self.host_list(host(require_uuid(id)?)?, list).ok_or_else(no_route)?)
            }
            ["iinterfaces", id] => self
                .find_interface(id)
                .map(|(at, it)| (&self.hosts[at], it))
                .map(|(host, it)| host.interface_view(&host.interfaces[it])),
            ["iinterfaces", id, "ptp_interfaces"] => {
                let (at, interface) = self.find_interface(id)?;
                page(call, "ptp_interfaces", self.ptp_interface_views(Some(&self.hosts[at].interfaces[interface].ptp)))
            }
            ["clusters", id, "storage_tiers"] => {
                let cluster = find(self.ceph.as_slice(), id)?;
                page(call, "storage_tiers", vec![self.tier_view(cluster)])
            }
            ["storage_backend"] => {
                let is_configuring = self.is_busy_with(super::Chore::Backend);
                page(call, "storage_backends", self.ceph.iter().map(|it| it.backend_view(is_configuring)).collect())
            }
            ["license", "get_license_file"] => Ok(super::settings::license()),
            [list] => {
                let found = self.settings(list).or_else(|| Some((list, self.list(list)?)));
                found.ok_or_else(no_route).and_then(|(key, items)| page(call, key, items))
            }
            [list, id] => {
                let items = self.list(list).ok_or_else(no_route)?;
                items
                    .into_iter()
                    .find(|item| item["uuid"] == id)
                    .ok_or_else(|| missing(&format!("entry of {list} called"), id))
            }
            _ => Err(no_route()),
        }
    }

    fn list(&self, name: &str) -> Option<Vec<Value>> {
        Some(match name {
            "isystems" => vec![self.view()],
            "ihosts" => self.hosts.iter().map(Host::view).collect(),
            "networks" => self.networks.iter().map(|it| it.view()).collect(),
            "addrpools" => self.pools.iter().map(|it| it.view()).collect(),
            "network_addresspools" => self.pool_assignment_views(),
            "datanetworks" => self.data_networks.iter().map(|it| it.view()).collect(),
            "clusters" => self.ceph.iter().map(|it| self.cluster_view(it)).collect(),
            "ptp_instances" => self.ptp_instance_views(None),
            "ptp_interfaces" => self.ptp_interface_views(None),
            _ if PARTS.contains(&name) => {
                self.hosts.iter().filter_map(|it| self.host_list(it, name)).flatten().collect()
            }
            _ => return None,
        })
    }

    fn host_list(&self, host: &Host, name: &str) -> Option<Vec<Value>> {
        fn each<T>(host: &Host, parts: &[T], view: impl Fn(&Host, &T) -> Value) -> Vec<Value> {
            parts.iter().map(|part| view(host, part)).collect()
        }
        Some(match name {
            "labels" => each(host, &host.labels, Host::label_view),
            "icpus" => each(host, &host.cpus, Host::cpu_view),
            "imemorys" => each(host, &host.memory, Host::memory_view),
            "ethernet_ports" => each(host, &host.ports, Host::port_view),
            "iinterfaces" => each(host, &host.interfaces, Host::interface_view),
            "interface_networks" => each(host, &host.networks, Host::network_view),
            "interface_datanetworks" => each(host, &host.data_networks, Host::data_network_view),
            "addresses" => each(host, &host.addresses, Host::address_view),
            "routes" => each(host, &host.routes, Host::route_view),
            "idisks" => each(host, &host.disks, Host::disk_view),
            "partitions" => each(host, &host.partitions, Host::partition_view),
            "ilvgs" => each(host, &host.volume_groups, Host::volume_group_view),
            "ipvs" => each(host, &host.physical_volumes, Host::physical_volume_view),
            "istors" => each(host, &host.stors, Host::stor_view),
            "host_fs" => each(host, &host.file_systems, Host::file_system_view),
            "ceph_mon" => each(host, &host.monitors, Host::monitor_view),
            "ptp_instances" => self.ptp_instance_views(Some(&host.ptp)),
            "ptp_interfaces" => {
                let ids: Vec<_> = host.interfaces.iter().flat_map(|it| it.ptp.iter().copied()).collect();
                self.ptp_interface_views(Some(&ids))
            }
            _ => return None,
        })
    }

    fn view(&self) -> Value {
        json!({
            "uuid": self.uuid, "name": self.name, "system_mode": self.mode,
            "system_type": if self.is_all_in_one { "All-in-one" } else { "Standard" },
            "distributed_cloud_role": null,
            "capabilities": {"vswitch_type": self.vswitch_type, "sdn_enabled": false, "https_enabled": false},
        })
    }
}

/// A full page has a `next` even if it is the last. That URL is made of the list's key alone, so
/// it leads out of the host whose list this is.
fn page(call: &Call, key: &str, mut items: Vec<Value>) -> Outcome<Value> {
    let limit = call.limit().map_err(|limit| bad(format!("The limit {limit:?} is not a positive number.")))?;
    let limit = limit.unwrap_or(MAX_PAGE).min(MAX_PAGE);
    if let Some(marker) = call.parameter("marker").filter(|marker| !marker.is_empty()) {
        require_uuid(marker)?;
        let at = items.iter().position(|item| item["uuid"] == marker).ok_or_else(|| missing("marker", marker))?;
        items.drain(..=at);
    }
    items.truncate(limit);
    let mut body = Map::new();
    if let Some(marker) = items.get(limit - 1).and_then(|last| last["uuid"].as_str()) {
        let next = format!("{}/v1/{key}?sort_key=id&sort_dir=asc&limit={limit}&marker={marker}", call.root);
        body.insert("next".into(), next.into());
    }
    body.insert(key.into(), Value::Array(items));
    Ok(body.into())
}
