//! How an interface gets its addresses in each IP family.

use super::addresses::ADDRESSABLE;
use crate::reply::Outcome;
use crate::sysinv::inventory::{Host, Interface, Mode, System, family, find};

impl System {
    pub(super) fn check_modes(&self, host: &Host, new: &Interface, old: Option<&Interface>) -> Outcome<()> {
        for (index, (mode, (field, _))) in new.modes.iter().zip(Mode::FIELDS).enumerate() {
            let own: &[&str] = if index == 0 { &["dhcp"] } else { &["auto", "link-local"] };
            let is_known = mode.is_off() || ["static", "pool"].iter().chain(own).any(|name| mode.is(name));
            refuse_if!(!is_known, "That is no {field}.");
            let fits = mode.is_off() || new.takes_addresses();
            refuse_if!(404 => !fits, "{field} must be disabled, unless on platform or data.");
            refuse_if!(409 => mode.is("pool") != mode.pool.is_some(), "An {field} of pool and a pool go together.");
            if let Some(pool) = &mode.pool {
                self.check_pool(pool, index, old.is_some_and(|old| old.modes[index] == *mode))?;
            }
            let leaves_static =
                old.is_some_and(|old| old.modes[index].is("static")) && !mode.is("static") && !mode.is_off();
            let has_addresses = host.addresses_of(new, index).next().is_some();
            refuse_if!(409 => leaves_static && has_addresses, "{field} cannot leave static while there are addresses.");
        }
        Ok(())
    }

    fn check_pool(&self, uuid: &str, wanted: usize, is_drawn_from: bool) -> Outcome<()> {
        let pool = find(&self.pools, uuid)?;
        refuse_if!(409 => family(pool.range.addr()) != wanted, "The pool {} is of the other IP family.", pool.name);
        let modes = || self.hosts.iter().flat_map(|host| &host.interfaces).flat_map(|it| &it.modes);
        for other in self.pools.iter().filter(|other| other.uuid != uuid) {
            if other.range.contains(&pool.range) || pool.range.contains(&other.range) {
                let is_used = self.networks.iter().any(|it| it.pool.uuid == other.uuid)
                    || modes().any(|mode| mode.pool.as_ref() == Some(&other.uuid));
                refuse_if!(409 => is_used, "The pool {} overlaps with {}, which is in use.", pool.name, other.name);
            }
        }
        let is_spent = !is_drawn_from && self.free_address(pool).is_none();
        refuse_if!(409 => is_spent, "The pool {} has no free address.", pool.name);
        Ok(())
    }

    /// Removes and allocates the addresses that go with the change from `old` to `new`.
    pub(super) fn apply_modes(&mut self, at: usize, old: &Interface, new: &mut Interface) {
        if new.class.is_none() {
            return self.hosts[at].clear_addressing(old);
        }
        for index in 0..2 {
            let (before, after) = (&old.modes[index], &mut new.modes[index]);
            if before == after {
                continue;
            }
            if before.name.is_some() && (before.is("pool") || after.is_off()) {
                self.hosts[at].remove_family(&new.uuid, index);
            }
            if after.name.is_none() {
                after.name = before.name.clone();
                after.pool = before.pool.clone();
            } else if let Some(pool) = self.pools.iter().find(|pool| Some(&pool.uuid) == after.pool.as_ref()).cloned() {
                let address = self.free_address(&pool);
                self.hosts[at].add_pool_address(&new.uuid, &pool, address);
            }
        }
    }
}

impl Host {
    pub(super) fn make_static(&mut self, interface: usize, index: usize) {
        let interface = &mut self.interfaces[interface];
        let before = std::mem::replace(&mut interface.modes[index], Mode { name: Some("static".into()), pool: None });
        if before.is("pool") {
            let uuid = interface.uuid.clone();
            self.remove_family(&uuid, index);
        }
    }

    fn remove_family(&mut self, interface: &str, index: usize) {
        self.routes.retain(|it| it.interface != interface || family(it.gateway) != index);
        self.addresses.retain(|it| it.interface != interface || family(it.address.addr()) != index);
    }

    /// An interface that loses its class loses its routes. A platform one keeps its addresses, but for `mgmt`'s.
    fn clear_addressing(&mut self, old: &Interface) {
        self.routes.retain(|it| it.interface != old.uuid);
        let management = self.networks.iter().find(|it| it.interface == old.uuid && it.kind == "mgmt");
        let management = management.and_then(|it| it.pool.clone());
        self.addresses.retain(|it| match old.class() {
            _ if it.interface != old.uuid => true,
            "" => true,
            "platform" => management.is_none() || it.pool != management,
            _ => false,
        });
    }

    /// The checks of addresses before an unlock. An interface with no platform network may be static and have none.
    pub fn check_addressing(&self) -> Outcome<()> {
        for it in &self.interfaces {
            let is_tunnel = it.class() == "data" && self.data_networks_of(it).any(|network| network.kind == "vxlan");
            let is_off = it.modes.iter().all(Mode::is_off);
            refuse_if!(
                is_tunnel && is_off,
                "{} is on a VXLAN data network, but its address modes are disabled.",
                it.name
            );
            let is_bare = |index: usize| it.modes[index].is("static") && self.addresses_of(it, index).next().is_none();
            let is_checked = self.network_kinds(it).any(|kind| ADDRESSABLE.contains(&kind));
            refuse_if!(is_checked && (0..2).any(is_bare), "{} is in static mode, but has no address.", it.name);
        }
        Ok(())
    }
}
