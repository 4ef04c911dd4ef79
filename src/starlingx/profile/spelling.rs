//! One spelling for each address, disk and type of BMC, so that merging and comparing can go by text.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::starlingx::api::Profile;
use crate::starlingx::sysinv::Inventory;

/// Text that is no address stays as it is.
pub fn canonical_ip(text: &str) -> String {
    text.parse::<IpAddr>().map_or_else(|_| text.into(), |address| address.to_string())
}

pub fn canonical_mac(text: &str) -> String {
    text.to_ascii_lowercase().replace('-', ":")
}

/// The CRD has the old word `bmc`, which sysinv refuses.
pub fn canonical_bmc_type(word: &str) -> &str {
    if word == "bmc" { "dynamic" } else { word }
}

/// It keeps the host bits.
pub fn subnet(address: &str, prefix: i64) -> Option<IpNet> {
    IpNet::new(address.parse().ok()?, prefix.try_into().ok()?).ok()
}

pub fn normalise(profile: &mut Profile) {
    let addresses = profile.addresses.iter_mut().flatten().map(|it| &mut it.address);
    let routes = profile.routes.iter_mut().flatten().flat_map(|it| [&mut it.subnet, &mut it.gateway]);
    let bmc = profile.board_management.iter_mut().flat_map(|bmc| &mut bmc.address);
    addresses.chain(routes).chain(bmc).for_each(|text| *text = canonical_ip(text));
    profile.boot_mac = profile.boot_mac.as_deref().map(canonical_mac);
}

pub fn resolve_disks(profile: &mut Profile, inventory: &Inventory) {
    let mut paths: Vec<&mut String> = profile.boot_device.iter_mut().chain(&mut profile.root_device).collect();
    if let Some(storage) = &mut profile.storage {
        for osd in storage.osds.iter_mut().flatten() {
            paths.push(&mut osd.path);
            paths.extend(osd.journal.iter_mut().map(|journal| &mut journal.location));
        }
        let groups = storage.volume_groups.iter_mut().flatten();
        paths.extend(groups.flat_map(|group| &mut group.physical_volumes).map(|volume| &mut volume.path));
    }
    paths.into_iter().for_each(|path| *path = inventory.disk_path(path));
}
