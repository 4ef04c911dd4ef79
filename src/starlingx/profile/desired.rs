//! The composite over the captured defaults.
//!
//! A profile cannot remove one element of a list, and nobody wrote the defaults. So whatever in them contradicts the
//! profile gives way to it, where a plain merge would leave a host that sysinv refuses.

use std::collections::{HashMap, HashSet};

use super::{Composite, merge, spelling, subnet};
use crate::starlingx::api::{Common, Interfaces, Profile, items};
use crate::starlingx::sysinv::Inventory;

#[derive(Debug, Clone)]
pub struct Desired {
    pub profile: Profile,
    /// The part of it that the manifests give.
    pub stated: Profile,
}

impl Desired {
    pub fn new(composite: &Composite, defaults: &Profile, inventory: &Inventory) -> Result<Self, String> {
        let (mut layers, mut defaults) = (composite.layers.clone(), defaults.clone());
        spelling::normalise(&mut defaults);
        layers.iter_mut().chain([&mut defaults]).for_each(|layer| spelling::resolve_disks(layer, inventory));
        let stated = merge::all(&layers)?;
        // Only the manifests lock a host or change its BMC, never what was captured.
        defaults.administrative_state = None;
        defaults.board_management = None;
        give_way_in_memory(&mut defaults, &stated);
        give_way_in_networking(&mut defaults, &stated);
        let mut upper = stated.clone();
        // Ports cannot be removed, so an empty list of them means "as they were".
        upper.interfaces.iter_mut().for_each(|all| _ = all.ethernet.take_if(|list| list.is_empty()));
        Ok(Self { profile: merge::all([&defaults, &upper])?, stated })
    }
}

/// The vswitch has pages of one size only.
fn give_way_in_memory(defaults: &mut Profile, stated: &Profile) {
    for captured in defaults.memory.iter_mut().flatten() {
        let own = items(&stated.memory).iter().filter(|it| it.node == captured.node).flat_map(|it| &it.functions);
        for pages in own.filter(|it| it.function == "vswitch") {
            let rivals = captured.functions.iter_mut().filter(|it| it.function == pages.function);
            rivals.filter(|it| it.page_size != pages.page_size).for_each(|it| it.page_count = 0);
        }
    }
}

fn give_way_in_networking(defaults: &mut Profile, stated: &Profile) {
    let none = Interfaces::default();
    let (captured, own) = (defaults.interfaces.get_or_insert_default(), stated.interfaces.as_ref().unwrap_or(&none));
    let names = new_names(captured, own);
    follow_ports(captured, own, &names);
    drop_displaced(captured, own, &names);
    for interface in captured.all_mut() {
        release_networks(interface, own);
    }
    let all = || own.all().chain(captured.all().filter(|it| own.all().all(|other| other.name != it.name)));
    let addressable: HashSet<_> =
        all().filter(|it| matches!(&*it.class, "platform" | "data")).map(|it| &it.name).collect();
    let keeps = |interface: &mut String| {
        rename(interface, &names);
        addressable.contains(interface)
    };
    let in_stated_subnet = |address: &str, prefix| {
        let net = |address, prefix| subnet(address, prefix).map(|net| net.trunc());
        items(&stated.addresses).iter().any(|it| net(&it.address, it.prefix) == net(address, prefix))
    };
    if let Some(addresses) = &mut defaults.addresses {
        addresses.retain_mut(|it| keeps(&mut it.interface) && !in_stated_subnet(&it.address, it.prefix));
    }
    if let Some(routes) = &mut defaults.routes {
        routes.retain_mut(|it| keeps(&mut it.interface));
    }
}

/// By a captured name: what the profile calls that interface.
fn new_names(captured: &Interfaces, own: &Interfaces) -> HashMap<String, String> {
    let mut names = HashMap::new();
    for old in items(&captured.ethernet).iter().filter(|it| it.lower.is_none()) {
        let new = items(&own.ethernet).iter().find(|it| it.lower.is_none() && it.port == old.port);
        // A port that loses its name to another interface gets its own back.
        let is_taken = own.all().any(|it| it.name == old.common.name);
        let name = new.map(|it| &it.common.name).or(is_taken.then_some(&old.port.name));
        names.extend(name.map(|name| (old.common.name.clone(), name.clone())));
    }
    for old in items(&captured.bond) {
        let members: Vec<_> = old.members.iter().map(|name| names.get(name).unwrap_or(name)).collect();
        let new = items(&own.bond).iter().find(|it| it.members.iter().any(|name| members.contains(&name)));
        names.extend(new.map(|new| (old.common.name.clone(), new.common.name.clone())));
    }
    for old in items(&captured.vlan) {
        let lower = names.get(&old.lower).unwrap_or(&old.lower);
        let new = items(&own.vlan).iter().find(|it| it.vid == old.vid && it.lower == *lower);
        names.extend(new.map(|new| (old.common.name.clone(), new.common.name.clone())));
    }
    names
}

fn rename(name: &mut String, names: &HashMap<String, String>) {
    if let Some(new) = names.get(name) {
        name.clone_from(new);
    }
}

/// What went with a port's old class does not go with its new one.
fn follow_ports(captured: &mut Interfaces, own: &Interfaces, names: &HashMap<String, String>) {
    for port in captured.ethernet.iter_mut().flatten().filter(|it| it.lower.is_none()) {
        rename(&mut port.common.name, names);
        let is_member = items(&own.bond).iter().any(|bond| bond.members.contains(&port.common.name));
        let stated = own.all().find(|it| it.name == port.common.name).map(|it| &*it.class);
        let class =
            stated.unwrap_or(if is_member && port.common.class != "pci-sriov" { "none" } else { &port.common.class });
        if class != port.common.class {
            let Common { name, mtu, ptp_interfaces, uuid, .. } = port.common.clone();
            let (empty, zero) = (Some(Vec::new()), Some(0));
            port.common = Common {
                name,
                class: class.into(),
                mtu,
                platform_networks: empty.clone(),
                data_networks: empty,
                ptp_role: Some("none".into()),
                ptp_interfaces,
                max_tx_rate: zero,
                max_rx_rate: zero,
                uuid,
            };
            (port.vf_count, port.vf_driver) = (None, None);
        }
    }
}

/// A captured bond, VLAN or VF stays only while the profile leaves its name and its footing alone.
fn drop_displaced(captured: &mut Interfaces, own: &Interfaces, names: &HashMap<String, String>) {
    let is_free = |old: &Common| {
        let is_merged = own.all().any(|it| it.name == old.name && it.class == old.class);
        let is_renamed = names.get(&old.name).is_some_and(|new| *new != old.name);
        !is_renamed && (is_merged || own.all().all(|it| it.name != old.name))
    };
    let ports = items(&captured.ethernet).iter().filter(|it| it.lower.is_none());
    let classes: HashMap<_, _> = ports.map(|it| (it.common.name.clone(), it.common.class.clone())).collect();
    let is_of = |name: &mut String, allowed: &[&str]| {
        rename(name, names);
        classes.get(name).is_none_or(|class| allowed.contains(&&**class))
    };
    let is_cleared = |list: Option<usize>| list == Some(0);
    captured.bond.iter_mut().for_each(|bonds| {
        bonds.retain_mut(|it| {
            let fit =
                it.members.iter_mut().filter_map(|name| is_of(name, &["none", "pci-sriov"]).then_some(())).count();
            let is_stated = items(&own.bond).iter().any(|bond| bond.common.name == it.common.name);
            // The profile's mode may not go with these, and it would have no way to unset them.
            if items(&own.bond).iter().any(|bond| bond.common.name == it.common.name && bond.mode != it.mode) {
                (it.transmit_hash_policy, it.primary_reselect) = (None, None);
            }
            let is_whole =
                is_stated || (fit == it.members.len() && own.all().all(|other| other.name != it.common.name));
            is_free(&it.common) && is_whole && !is_cleared(own.bond.as_ref().map(Vec::len))
        });
    });
    captured
        .vf
        .iter_mut()
        .for_each(|all| all.retain_mut(|it| is_of(&mut it.lower, &["pci-sriov"]) && is_free(&it.common)));
    captured.ethernet.iter_mut().for_each(|all| {
        all.retain_mut(|it| it.lower.as_mut().is_none_or(|lower| is_of(lower, &["pci-sriov"]) && is_free(&it.common)));
    });
    let footings: HashSet<_> = captured.all().chain(own.all()).map(|it| it.name.clone()).collect();
    captured.vlan.iter_mut().for_each(|all| {
        all.retain_mut(|it| {
            rename(&mut it.lower, names);
            let is_member = items(&own.bond).iter().any(|bond| bond.members.contains(&it.lower));
            is_free(&it.common)
                && footings.contains(&it.lower)
                && !is_member
                && !is_cleared(own.vlan.as_ref().map(Vec::len))
        });
    });
    captured.vf.take_if(|_| is_cleared(own.vf.as_ref().map(Vec::len)));
}

/// A network that the profile puts on another interface has moved there.
fn release_networks(captured: &mut Common, own: &Interfaces) {
    let others = || own.all().filter(|it| it.name != captured.name);
    let platform: Vec<_> =
        others().filter(|it| it.class != "data").flat_map(|it| items(&it.platform_networks)).collect();
    let data: Vec<_> = others().filter(|it| it.class == "data").flat_map(|it| items(&it.data_networks)).collect();
    captured.platform_networks.iter_mut().for_each(|names| names.retain(|name| !platform.contains(&name)));
    if captured.class == "data" {
        captured.data_networks.iter_mut().for_each(|names| names.retain(|name| !data.contains(&name)));
    }
}
