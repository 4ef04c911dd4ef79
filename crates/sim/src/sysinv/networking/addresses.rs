//! The IP addresses of interfaces.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use super::{CONTROLLER_1, GATEWAY};
use crate::record::new_id;
use crate::reply::{Outcome, Refusal};
use crate::sysinv::inventory::{Address, Host, Interface, Pool, System, family, is_dynamic};
use crate::sysinv::wire::Fields;

/// The networks whose interfaces may be given addresses.
pub const ADDRESSABLE: [&str; 7] = ["mgmt", "oam", "cluster-host", "data", "ironic", "storage", "admin"];

/// The address in the field `name` with the request's prefix.
pub fn with_prefix(given: &Fields, name: &str) -> Outcome<IpNet> {
    let (ip, prefix) = (given.ip(name)?, given.required_number("prefix")?);
    let whole = u8::try_from(prefix).ok().and_then(|prefix| IpNet::new(ip, prefix).ok());
    whole.ok_or_else(|| Refusal::new(500, format!("{prefix} is no prefix for {ip}.")))
}

impl System {
    pub(in crate::sysinv) fn create_address(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["interface_uuid", "address", "prefix"])?;
        let address = with_prefix(&given, "address")?;
        let (at, index) = self.find_interface(given.required("interface_uuid")?)?;
        let ip = address.addr();
        // The real server lets these, and a missing lock, escape as errors of its own.
        refuse_if!(500 => address.network().is_unspecified() || ip.is_multicast(), "{address} is no unicast address.");
        let is_at_an_end = ip == address.network() || ip == address.broadcast();
        refuse_if!(500 => is_at_an_end, "{ip} is its subnet's first or last address.");
        let (host, it) = (&self.hosts[at], &self.hosts[at].interfaces[index]);
        for kind in host.network_kinds(it) {
            refuse_if!(409 => !ADDRESSABLE.contains(&kind), "An interface on the {kind} network takes no address.");
        }
        refuse_if!(500 => self.lacks_lock(host), "{} must be locked to add an address.", host.name());
        refuse_if!(404 => !it.modes[family(ip)].is("static"), "The address mode of {} is not static.", it.name);
        refuse_if!(409 => self.is_taken(ip, GATEWAY), "The address {ip} is in use.");
        let has_subnet = host.addresses.iter().any(|other| other.address.trunc() == address.trunc());
        refuse_if!(409 => has_subnet, "{} has an address in {} already.", host.name(), address.trunc());
        if host.network_kinds(it).any(|kind| matches!(kind, "mgmt" | "cluster-host" | "oam")) {
            let is_managed = host.network_kinds(it).all(is_dynamic) || host.is("storage");
            refuse_if!(is_managed, "The system hands out the addresses of {}.", it.name);
        }
        let address = Address { uuid: new_id(), interface: it.uuid.clone(), address, pool: None };
        let view = host.address_view(&address);
        self.hosts[at].addresses.push(address);
        Ok(view)
    }

    pub(in crate::sysinv) fn delete_address(&mut self, id: &str) -> Outcome<()> {
        let (at, index) = self.find_part(|host| &host.addresses, id)?;
        let (host, it) = (&self.hosts[at], &self.hosts[at].addresses[index]);
        let is_needed =
            host.routes.iter().any(|route| route.interface == it.interface && it.address.contains(&route.gateway));
        refuse_if!(409 => is_needed, "A route's gateway is reached through {}.", it.address);
        refuse_if!(500 => self.lacks_lock(host), "{} must be locked to delete an address.", host.name());
        refuse_if!(409 => it.pool.is_some() && self.is_set_up(), "{} belongs to a pool.", it.address);
        self.hosts[at].addresses.remove(index);
        Ok(())
    }

    /// Whether an interface has the address, or a network has set it aside at the place `first` or later.
    pub(super) fn is_taken(&self, ip: IpAddr, first: usize) -> bool {
        let pools = self.networks.iter().map(|network| &network.pool).filter(|pool| pool.range.contains(&ip));
        let set_aside = pools.flat_map(|pool| pool.addresses_from(first).take(CONTROLLER_1 + 1 - first));
        let held = self.hosts.iter().flat_map(|host| &host.addresses).map(|it| it.address.addr());
        held.chain(set_aside).any(|other| other == ip)
    }

    pub(super) fn free_address(&self, pool: &Pool) -> Option<IpAddr> {
        pool.addresses_from(CONTROLLER_1 + 1).find(|ip| !self.is_taken(*ip, GATEWAY))
    }
}

impl Host {
    pub(super) fn addresses_of<'a>(
        &'a self,
        interface: &'a Interface,
        index: usize,
    ) -> impl Iterator<Item = &'a Address> {
        self.addresses.iter().filter(move |it| it.interface == interface.uuid && family(it.address.addr()) == index)
    }

    pub(super) fn add_pool_address(&mut self, interface: &str, pool: &Pool, ip: Option<IpAddr>) {
        if let Some(address) = ip.and_then(|ip| IpNet::new(ip, pool.range.prefix_len()).ok()) {
            self.addresses.push(Address {
                uuid: new_id(),
                interface: interface.into(),
                address,
                pool: Some(pool.uuid.clone()),
            });
        }
    }

    pub fn address_view(&self, it: &Address) -> Value {
        json!({
            "uuid": it.uuid, "interface_uuid": it.interface, "ifname": self.interface_name(&it.interface),
            "address": it.address.addr(), "prefix": it.address.prefix_len(), "pool_uuid": it.pool,
            "enable_dad": it.address.addr().is_ipv6(),
        })
    }
}
