//! What will be done to a host that has no inventory yet, if its hardware is what its profile says.

use super::{Facts, Plan, Step};
use crate::starlingx::api::{Cores, ProcessorNode, Profile, items};
use crate::starlingx::sysinv::{Cpu, Disk, FileSystem, Host, Interface, Inventory, Memory, Port, VolumeGroup};

/// Only for showing: its UUIDs are made up, and it leaves out the values that will be replaced.
pub fn outline(facts: Facts) -> Plan {
    let inventory = presumed(facts.name, facts.stated);
    let mut profile = facts.stated.clone();
    presume_platform_core(&mut profile);
    let mut plan = super::plan(Facts { inventory: &inventory, profile: &profile, ..facts });
    let is_in_enrolment =
        |step: &Step| matches!(&*step.change.kind, "host" | "BMC") && step.change.fields.iter().all(is_set_at_once);
    plan.steps.retain(|step| !is_in_enrolment(step));
    plan.steps.iter_mut().flat_map(|step| &mut step.change.fields).for_each(|field| field.from = None);
    // The enrolment has told of the BMC.
    plan.blockers.retain(|it| !it.text.starts_with("boardManagement"));
    plan.warnings.clear();
    plan
}

fn is_set_at_once(field: &crate::engine::Field) -> bool {
    !matches!(&*field.name, "action" | "max_cpu_mhz_configured")
}

fn presumed(name: &str, profile: &Profile) -> Inventory {
    let subfunctions = ["controller", "worker", "storage"].into_iter().filter(|it| profile.has_subfunction(it));
    let host = Host {
        uuid: "presumed".into(),
        hostname: name.into(),
        personality: profile.role().into(),
        subfunctions: subfunctions.collect::<Vec<_>>().join(","),
        administrative: "locked".into(),
        operational: "disabled".into(),
        availability: "online".into(),
        inv_state: "inventoried".into(),
        ..Host::default()
    };
    let mut all = Inventory { host, kernel: "standard".into(), ..Inventory::default() };
    presume_machine(&mut all, profile);
    presume_ports(&mut all, profile);
    presume_storage(&mut all, profile);
    all
}

/// Every host starts with one, here on a node that no profile can name.
fn presume_platform_core(profile: &mut Profile) {
    let functions = vec![Cores { function: "platform".into(), count: 1 }];
    profile.processors.get_or_insert_default().push(ProcessorNode { node: -1, functions });
}

fn presume_machine(all: &mut Inventory, profile: &Profile) {
    all.cpus.extend(["Platform", "Application"].map(|it| Cpu {
        numa_node: -1,
        thread: 0,
        allocated_function: it.into(),
    }));
    for node in items(&profile.processors) {
        let cores = node.functions.iter().map(|it| it.count.clamp(0, 1024)).sum::<i64>() + 2;
        let cpu = Cpu { numa_node: node.node, thread: 0, allocated_function: "Application".into() };
        all.cpus.extend((0..cores).map(|_| cpu.clone()));
    }
    all.memory = items(&profile.memory).iter().map(|it| Memory { numa_node: it.node, ..Memory::default() }).collect();
}

/// Bonds and VLANs may stand on ports that the profile does not list.
fn presume_ports(all: &mut Inventory, profile: &Profile) {
    let Some(own) = &profile.interfaces else { return };
    let listed = items(&own.ethernet).iter().filter(|it| it.lower.is_none()).map(|it| &it.port.name);
    let lowers =
        (items(&own.bond).iter().flat_map(|it| &it.members)).chain(items(&own.vlan).iter().map(|it| &it.lower));
    let unlisted = lowers.filter(|name| own.all().all(|it| it.name != **name));
    for name in listed.chain(unlisted).filter(|name| *name != "lo").collect::<std::collections::BTreeSet<_>>() {
        let (uuid, ifname, iftype) = (name.clone(), name.clone(), "ethernet".into());
        all.interfaces.push(Interface { uuid, ifname, iftype, imtu: 1500, ..Interface::default() });
        all.ports.push(Port { name: name.clone(), interface_uuid: name.clone(), sriov_totalvfs: Some(256) });
    }
}

fn presume_storage(all: &mut Inventory, profile: &Profile) {
    all.volume_groups.push(VolumeGroup { lvm_vg_name: "cgts-vg".into(), ..VolumeGroup::default() });
    let Some(own) = &profile.storage else { return };
    let volumes = items(&own.volume_groups).iter().flat_map(|it| &it.physical_volumes).map(|it| &it.path);
    for path in items(&own.osds).iter().map(|it| &it.path).chain(volumes) {
        let (uuid, device_path, device_node) = (path.clone(), path.clone(), path.clone());
        all.disks.push(Disk { uuid, device_path, device_node, device_type: "SSD".into(), ..Disk::default() });
    }
    let installed =
        items(&own.filesystems).iter().filter(|it| !matches!(&*it.name, "instances" | "image-conversion" | "ceph"));
    all.file_systems = installed.map(|it| FileSystem { name: it.name.clone(), ..FileSystem::default() }).collect();
}
