//! A host's inventory as a profile, in the shape that upstream stores in `status.defaults`.

use super::{canonical_ip, canonical_mac};
use crate::starlingx::api::*;
use crate::starlingx::sysinv::{self, Inventory, System};

const NO_MAC: &str = "00:00:00:00:00:00";
/// The port of an ethernet interface that has none.
const NO_PORT: &str = "dummy";

fn given(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

fn some<T>(elements: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(elements.collect::<Vec<_>>()).filter(|list| !list.is_empty())
}

pub fn capture(inventory: &Inventory, system: &System) -> Profile {
    let host = &inventory.host;
    let labels = inventory.labels.iter().map(|it| (it.label_key.clone(), it.label_value.clone()));
    let is_worker = host.has_subfunction("worker");
    Profile {
        personality: given(&host.personality),
        subfunctions: some(host.subfunctions.split(',').filter_map(given)),
        administrative_state: given(&host.administrative),
        boot_mac: given(&canonical_mac(&host.mgmt_mac)).filter(|mac| mac != NO_MAC),
        boot_device: given(&inventory.disk_path(&host.boot_device)),
        root_device: given(&inventory.disk_path(&host.rootfs_device)),
        console: Some(host.console.clone()),
        install_output: given(&host.install_output),
        location: given(&host.location),
        clock_synchronization: given(&host.clock_synchronization),
        ptp_instances: Some(inventory.ptp_instances.iter().map(|it| it.name.clone()).collect()),
        kernel: given(&inventory.kernel),
        app_armor: given(&host.apparmor),
        hw_settle: given(&host.hw_settle),
        max_cpu_mhz_configured: given(&host.max_cpu_mhz_configured),
        power_on: Some(host.has_power()),
        board_management: Some(Bmc {
            r#type: given(&host.bm_type).or(given("none")),
            address: given(&host.bm_ip),
            credentials: None,
        }),
        labels: (!inventory.labels.is_empty()).then(|| labels.collect()),
        processors: some(inventory.nodes().into_iter().filter(|_| is_worker).filter_map(|node| cores(inventory, node))),
        memory: some(inventory.memory.iter().map(|row| memory(row, is_worker))),
        interfaces: Some(capture_interfaces(inventory, system)),
        addresses: some(inventory.addresses.iter().filter(|it| it.pool_uuid.is_empty()).map(address)),
        routes: some(inventory.routes.iter().map(route)),
        storage: Some(storage(inventory, system)),
        ..Profile::default()
    }
}

fn cores(inventory: &Inventory, node: i64) -> Option<ProcessorNode> {
    let count = |function: &str| Cores { function: function.into(), count: inventory.cores(node, Some(function)) };
    let all = ["application-isolated", "platform", "shared", "vswitch"].map(count).into_iter();
    let functions = some(all.filter(|it| it.count > 0 || (node == 0 && it.function == "vswitch")))?;
    Some(ProcessorNode { node, functions })
}

fn memory(row: &sysinv::Memory, is_worker: bool) -> MemoryNode {
    let pages = |function: &str, size: &str, page_count| Pages {
        function: function.into(),
        page_size: size.into(),
        page_count,
    };
    let mut functions = vec![pages("platform", "4KB", row.platform_reserved_mib * 256)];
    if is_worker {
        let size = match row.vswitch_hugepages_size_mib {
            2 => "2MB",
            1024 => "1GB",
            _ => "4KB",
        };
        functions.extend([
            pages("vswitch", size, row.vswitch()),
            pages("vm", "2MB", row.vm_2m()),
            pages("vm", "1GB", row.vm_1g()),
        ]);
    }
    MemoryNode { node: row.numa_node, functions }
}

pub fn capture_interfaces(inventory: &Inventory, system: &System) -> Interfaces {
    let mut all = Interfaces::default();
    for row in &inventory.interfaces {
        let (common, lower) = (common(row, inventory, system), row.uses.first().cloned());
        let vf_driver = given(&row.sriov_vf_driver);
        match (&*row.iftype, lower) {
            ("ae", _) => all.bond.get_or_insert_default().push(Bond {
                common,
                members: row.uses.clone(),
                mode: row.aemode.clone(),
                transmit_hash_policy: given(&row.txhashpolicy),
                primary_reselect: given(&row.primary_reselect),
            }),
            ("vlan", Some(lower)) => all.vlan.get_or_insert_default().push(Vlan { common, lower, vid: row.vlan_id }),
            ("vf", Some(lower)) => {
                all.vf.get_or_insert_default().push(Vf { common, lower, vf_count: row.sriov_numvfs, vf_driver });
            }
            ("ethernet" | "virtual", lower) => {
                let Some(port) = inventory.port_of(row).or(lower.as_ref().map(|_| NO_PORT)) else { continue };
                let (port, vf_count) = (Port { name: port.into() }, Some(row.sriov_numvfs).filter(|count| *count > 0));
                let ovs_access = row.ovs_access.then_some(true);
                all.ethernet.get_or_insert_default().push(Ethernet {
                    common,
                    port,
                    lower,
                    ovs_access,
                    vf_count,
                    vf_driver,
                });
            }
            _ => {}
        }
    }
    all
}

fn common(row: &sysinv::Interface, inventory: &Inventory, system: &System) -> Common {
    let pools = [&row.ipv4_pool, &row.ipv6_pool].into_iter().filter_map(|id| system.pool(id));
    Common {
        name: row.ifname.clone(),
        class: row.class().into(),
        mtu: Some(row.imtu),
        platform_networks: Some(
            inventory.networks_of(row).into_iter().chain(pools.map(|it| it.name.clone())).collect(),
        ),
        data_networks: Some(inventory.data_networks_of(row)),
        ptp_role: given(&row.ptp_role),
        ptp_interfaces: Some(inventory.ptp_interfaces_of(row)),
        max_tx_rate: Some(row.max_tx_rate.unwrap_or_default()),
        max_rx_rate: Some(row.max_rx_rate.unwrap_or_default()),
        uuid: given(&row.uuid),
    }
}

fn address(row: &sysinv::Address) -> Address {
    Address { interface: row.ifname.clone(), address: canonical_ip(&row.address), prefix: row.prefix }
}

fn route(row: &sysinv::Route) -> Route {
    let (subnet, gateway) = (canonical_ip(&row.network), canonical_ip(&row.gateway));
    Route { interface: row.ifname.clone(), subnet, prefix: row.prefix, gateway, metric: Some(row.metric) }
}

fn storage(inventory: &Inventory, system: &System) -> Storage {
    let host = &inventory.host;
    let monitor = system.monitors.iter().find(|it| it.ihost_uuid == host.uuid && host.personality == "worker");
    let file_systems = inventory.file_systems.iter().filter(|it| !it.is_leaving());
    Storage {
        monitor: monitor.map(|it| Monitor { size: Some(it.ceph_mon_gib) }),
        osds: some(inventory.stors.iter().filter_map(|stor| osd(stor, inventory, system))),
        volume_groups: some(inventory.volume_groups.iter().map(|group| volume_group(group, inventory))),
        filesystems: Some(file_systems.map(|it| FileSystem { name: it.name.clone(), size: it.size }).collect()),
    }
}

fn osd(stor: &sysinv::Stor, inventory: &Inventory, system: &System) -> Option<Osd> {
    let path = |stor: &sysinv::Stor| Some(inventory.disk_path(&inventory.disk_with_id(&stor.idisk_uuid)?.device_node));
    let holder = inventory.stors.iter().find(|it| it.uuid == stor.journal_location && stor.has_external_journal());
    let cluster = system.clusters.iter().find(|it| it.tiers.iter().any(|tier| tier.uuid == stor.tier_uuid));
    Some(Osd {
        function: stor.function.clone(),
        path: path(stor)?,
        cluster: cluster.map(|it| it.name.clone()),
        journal: holder.and_then(path).map(|location| Journal { location, size: stor.journal_size_mib / 1024 }),
    })
}

fn volume_group(group: &sysinv::VolumeGroup, inventory: &Inventory) -> VolumeGroup {
    let volume = |row: &sysinv::PhysicalVolume| PhysicalVolume {
        r#type: row.pv_type.clone(),
        path: inventory.disk_path(&row.disk_or_part_device_path),
        size: inventory.partition(&row.disk_or_part_uuid).map(|partition| partition.size_mib / 1024),
    };
    let own = inventory.physical_volumes.iter().filter(|row| row.lvm_vg_name == group.lvm_vg_name);
    VolumeGroup {
        name: group.lvm_vg_name.clone(),
        lvm_type: given(&group.lvm_type),
        lvm_function: given(&group.lvm_function),
        lvm_pool_size: group.lvm_pool_size,
        physical_volumes: own.map(volume).collect(),
    }
}
