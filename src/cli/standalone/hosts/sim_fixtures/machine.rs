//! A server that has all that a Host's profile asks of it.

use crate::sim::blueprint::{Bmc, Disk, Machine, Port, Presence};
use crate::starlingx::api::{Common, Interfaces, Match, Pages, Profile, items};
use crate::starlingx::profile::{canonical_ip, canonical_mac};

pub(super) const FIRST_CONTROLLER: &str = "controller-0";

/// What the manifests say of one host.
#[derive(Default)]
pub(super) struct DesiredHost {
    pub(super) name: String,
    pub(super) marks: Match,
    pub(super) profile: Profile,
}

/// The most that a profile can ask for.
const VFS: u32 = 128;
/// What the installation calls the interfaces that it makes of the boot port.
const INSTALLED: [&str; 2] = ["mgmt0", "pxeboot0"];
/// The embedded sysinv's bounds. A profile that asks for more is refused by it.
const MAX_CORES: i64 = 1024;
const MAX_GIB: i64 = 1 << 20;
/// For the platform and the applications.
const SPARE_CORES: i64 = 4;
const SPARE_GIB: i64 = 16;

pub fn for_host(DesiredHost { name, marks, profile }: &DesiredHost, index: usize) -> Machine {
    let presence = match profile.is_static() {
        _ if name == FIRST_CONTROLLER => Presence::Bootstrapped,
        true => Presence::Dark,
        false => Presence::Discovered,
    };
    let mac = marks.boot_mac.as_ref().filter(|_| presence != Presence::Dark).or(profile.boot_mac.as_ref());
    let bmc = marks.board_management.as_ref().and_then(|bmc| {
        let kind = bmc.r#type.as_deref().filter(|kind| *kind != "bmc").unwrap_or("dynamic");
        Some(Bmc { kind: kind.into(), address: canonical_ip(bmc.address.as_ref()?) })
    });
    let (processors, memory, usual) = (items(&profile.processors), items(&profile.memory), Machine::default());
    let nodes = processors.iter().map(|it| it.node).chain(memory.iter().map(|it| it.node));
    let cores = processors.iter().map(|node| node.functions.iter().map(|it| it.count).sum::<i64>() + SPARE_CORES);
    // The platform may have two thirds of a node at most.
    let gib = memory.iter().map(|node| node.functions.iter().map(mib).sum::<i64>() / 1024 * 3 / 2 + SPARE_GIB);
    Machine {
        mac: mac
            .map_or_else(|| format!("02:00:00:00:{:02x}:{:02x}", index / 256, index % 256), |mac| canonical_mac(mac)),
        presence,
        bmc,
        serial: marks.dmi.as_ref().and_then(|dmi| dmi.serial_number.clone()),
        ports: ports(&profile.interfaces.clone().unwrap_or_default()),
        disks: disks(profile),
        sockets: nodes.map(|node| node as u32 + 1).fold(usual.sockets, u32::max),
        cores: cores.map(|count| count.min(MAX_CORES) as u32).fold(usual.cores, u32::max),
        memory_gib: gib.map(|gib| gib.min(MAX_GIB) as u64).fold(usual.memory_gib, u64::max),
    }
}

fn mib(pages: &Pages) -> i64 {
    match &*pages.page_size {
        "1GB" => pages.page_count * 1024,
        "2MB" => pages.page_count * 2,
        _ => pages.page_count / 256,
    }
}

fn ports(interfaces: &Interfaces) -> Vec<Port> {
    let own = items(&interfaces.ethernet).iter().filter(|it| it.lower.is_none()).map(|it| &*it.port.name);
    // An interface that nothing defines has the name of its port.
    let lowers = interfaces.all().flat_map(|it| lowers(interfaces, &it.name));
    let undefined = lowers.filter(|name| interfaces.all().all(|it| it.name != *name) && !INSTALLED.contains(name));
    let mut ports = Vec::<Port>::new();
    for name in [boot_port(interfaces).unwrap_or("boot0")].into_iter().chain(own).chain(undefined) {
        if name != "lo" && ports.iter().all(|port| port.name != name) {
            ports.push(Port { name: name.into(), total_vfs: VFS });
        }
    }
    ports
}

fn lowers<'a>(interfaces: &'a Interfaces, name: &str) -> Vec<&'a str> {
    let is_it = |common: &Common| common.name == name;
    let members = items(&interfaces.bond).iter().filter(|it| is_it(&it.common)).flat_map(|it| &it.members);
    members
        .chain(items(&interfaces.vlan).iter().filter(|it| is_it(&it.common)).map(|it| &it.lower))
        .chain(items(&interfaces.vf).iter().filter(|it| is_it(&it.common)).map(|it| &it.lower))
        .chain(items(&interfaces.ethernet).iter().filter(|it| is_it(&it.common)).flat_map(|it| &it.lower))
        .map(String::as_str)
        .collect()
}

/// The port below the network that a host is installed from.
fn boot_port(interfaces: &Interfaces) -> Option<&str> {
    let on =
        |network: &str| interfaces.all().find(|it| items(&it.platform_networks).iter().any(|name| name == network));
    let top = on("pxeboot").or_else(|| on("mgmt")).map_or(INSTALLED[0], |it| &it.name);
    // The bound ends a cycle.
    let downwards = std::iter::successors(Some(top), |name| lowers(interfaces, name).first().copied());
    let bottom = downwards.take(interfaces.all().count() + 1).last()?;
    let port =
        items(&interfaces.ethernet).iter().find(|it| it.common.name == bottom).map_or(bottom, |it| &it.port.name);
    Some(port).filter(|port| *port != "lo" && !INSTALLED.contains(port))
}

fn disks(profile: &Profile) -> Vec<Disk> {
    let (storage, usual) = (profile.storage.clone().unwrap_or_default(), Disk::default());
    let (osds, volumes) =
        (items(&storage.osds), items(&storage.volume_groups).iter().flat_map(|it| &it.physical_volumes));
    let journals = osds.iter().filter_map(|osd| osd.journal.as_ref());
    let root = profile.root_device.as_ref().or(profile.boot_device.as_ref()).unwrap_or(&usual.node);
    let mut names = Vec::new();
    let named = [root].into_iter().chain(&profile.boot_device).chain(osds.iter().map(|it| &it.path));
    for name in named.chain(volumes.clone().map(|it| &it.path)).map(|name| whole_disk(name)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    // Any one disk has room for everything, though the platform takes half of the root disk.
    let sizes = volumes.filter_map(|it| it.size).chain(journals.map(|it| it.size));
    let asked: i64 = sizes.chain(items(&storage.filesystems).iter().map(|it| it.size)).sum();
    let gib = (usual.gib as i64 + 2 * asked).min(MAX_GIB) as u64;
    let mut free_nodes = (0..).map(device_node).filter(|node| !names.contains(node));
    let disk = |(index, name): (usize, &String)| {
        let holds_journals = osds.iter().any(|osd| osd.function == "journal" && whole_disk(&osd.path) == *name);
        let (path, node) = match name.starts_with("/dev/disk/") {
            true => (name.clone(), free_nodes.next().unwrap_or_default()),
            false => (format!("/dev/disk/by-path/pci-0000:5e:00.0-sas-phy{index}-lun-0"), name.clone()),
        };
        Disk { path, node, gib, is_ssd: holds_journals || name.contains("nvme") }
    };
    names.iter().enumerate().map(disk).collect()
}

fn whole_disk(name: &str) -> String {
    let disk =
        name.rsplit_once("-part").filter(|(_, number)| number.parse::<u8>().is_ok()).map_or(name, |(disk, _)| disk);
    if disk.starts_with('/') { disk.into() } else { format!("/dev/{disk}") }
}

/// `/dev/sda` to `/dev/sdz`, then `/dev/sdaa`.
fn device_node(index: usize) -> String {
    let letter = char::from(b'a' + (index % 26) as u8);
    if index < 26 { format!("/dev/sd{letter}") } else { format!("{}{letter}", device_node(index / 26 - 1)) }
}
