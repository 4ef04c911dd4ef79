//! Subnets.

mod layout;

use ipnet::IpNet;
use serde_json::{Value, json};

use super::addresses::{cidr_of, is_autoconfigured, overlap, parse};
use super::attributes::{computed, flag, list, number, open, optional, text};
use super::errors::{bad_request, invalid_attribute, invalid_input};
use super::revisions::{bump, revise};
use super::{Kind, NETWORK, Neutron, SUBNET_POOL, networks, port_records};
use crate::call::Caller;
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal};
use layout::check_family;

const MAX_NAMESERVERS: usize = 5;

pub static SUBNET: Kind = Kind {
    name: "subnet",
    path: "subnets",
    missing: ("SubnetNotFound", "Subnet {id} could not be found."),
    attributes: &[
        text("name"),
        text("network_id").required(),
        number("ip_version").required(),
        optional("cidr").fixed(),
        optional("subnetpool_id").fixed(),
        number("prefixlen").fixed(),
        open("gateway_ip").fixed(),
        list("allocation_pools").fixed(),
        flag("enable_dhcp", true),
        list("dns_nameservers"),
        list("host_routes"),
        list("service_types"),
        optional("ipv6_ra_mode").fixed(),
        optional("ipv6_address_mode").fixed(),
        computed("router:external"),
    ],
    table: |neutron| &neutron.subnets,
    is_shared: |neutron, caller, subnet| neutron.find(&NETWORK, caller, subnet.text("network_id")).is_ok(),
    view: |neutron, subnet| {
        let network = neutron.networks.get(subnet.text("network_id"));
        subnet.with(json!({"router:external": network.is_some_and(|it| it.flag("router:external"))}))
    },
    create,
    update,
    delete,
};

fn create(neutron: &mut Neutron, caller: &Caller, mut subnet: Record) -> Outcome<()> {
    let network = neutron.find(&NETWORK, caller, subnet.text("network_id"))?;
    networks::check_use(network, caller, "subnet")?;
    if !matches!(subnet.number("ip_version"), Some(4 | 6)) {
        return Err(invalid_attribute("ip_version", "it is not in valid_values"));
    }
    check_nameservers(&subnet, "new subnet")?;
    let cidr = choose_cidr(neutron, caller, &subnet)?;
    let layout = layout::of(&subnet, cidr)?;
    check_siblings(neutron, &subnet, cidr)?;
    subnet.take("prefixlen");
    bump(&mut neutron.networks, subnet.text("network_id"));
    neutron.subnets.insert(subnet.with(layout));
    Ok(())
}

fn choose_cidr(neutron: &Neutron, caller: &Caller, subnet: &Record) -> Outcome<IpNet> {
    let wanted = subnet.given("cidr").map(|text| parse_cidr(subnet, text)).transpose()?;
    let length = subnet.number("prefixlen");
    if wanted.is_some() && length.is_some() {
        return Err(bad_request("subnets", "cidr and prefixlen must not be supplied together"));
    }
    let Some(pool) = subnet.given("subnetpool_id") else {
        let reason = "a subnetpool must be specified in the absence of a cidr";
        return wanted.ok_or_else(|| bad_request("subnets", reason));
    };
    let pool = neutron.find(&SUBNET_POOL, caller, pool)?;
    let (own, pools) = (subnet.get("ip_version"), pool.get("ip_version"));
    if own != pools {
        let reason = format!("Cannot allocate IPv{own} subnet from IPv{pools} subnet pool");
        return Err(bad_request("subnets", &reason));
    }
    super::subnet_pools::allocate(neutron, pool, wanted, length)
}

fn parse_cidr(subnet: &Record, text: &str) -> Outcome<IpNet> {
    let cidr: IpNet = text.parse().map_err(|_| invalid_input(&format!("{text} is not in a CIDR format")))?;
    check_family(subnet, "cidr", text, cidr.addr())?;
    Ok(cidr.trunc())
}

fn check_siblings(neutron: &Neutron, subnet: &Record, cidr: IpNet) -> Outcome<()> {
    let network = subnet.text("network_id");
    let mut siblings = neutron.subnets.having("network_id", network);
    siblings.retain(|sibling| sibling.get("ip_version") == subnet.get("ip_version"));
    if siblings.iter().filter_map(|sibling| cidr_of(sibling)).any(|other| overlap(cidr, other)) {
        return Err(invalid_input(&format!(
            "Requested subnet with cidr: {cidr} for network: {network} overlaps with another subnet"
        )));
    }
    if siblings.iter().any(|sibling| sibling.text("subnetpool_id") != subnet.text("subnetpool_id")) {
        let message = "Subnets hosted on the same network must be allocated from the same subnet pool.";
        return Err(Refusal::typed(400, "NetworkSubnetPoolAffinityError", message));
    }
    Ok(())
}

fn check_nameservers(subnet: &Record, title: &str) -> Outcome<()> {
    let servers = subnet.list("dns_nameservers");
    if servers.len() > MAX_NAMESERVERS {
        let message = format!(
            "Unable to complete operation for {title}. \
             The number of DNS nameservers exceeds the limit {MAX_NAMESERVERS}."
        );
        return Err(Refusal::typed(400, "DNSNameServersExhausted", message));
    }
    for (index, server) in servers.iter().enumerate() {
        let shown = plain(server);
        let invalid = |reason: String| invalid_attribute("dns_nameservers", &reason);
        let address = parse(server).ok_or_else(|| invalid(format!("'{shown}' is not a valid nameserver")))?;
        if servers[..index].contains(server) {
            return Err(invalid(format!("Duplicate nameserver '{shown}'")));
        }
        check_family(subnet, "dns_nameserver", &shown, address)?;
    }
    Ok(())
}

fn update(neutron: &mut Neutron, _: &Caller, subnet: &Record, mut changes: Record) -> Outcome<()> {
    let updated = subnet.clone().with(changes.clone());
    check_nameservers(&updated, subnet.id())?;
    // Neutron counts no revision for the name servers, and one of the network for a new name.
    if let Some(servers) = changes.take("dns_nameservers") {
        neutron.subnets.patch(subnet.id(), json!({"dns_nameservers": servers}));
    }
    if updated.get("name") != subnet.get("name") {
        bump(&mut neutron.networks, subnet.text("network_id"));
    }
    revise(&mut neutron.subnets, subnet.id(), changes);
    Ok(())
}

fn delete(neutron: &mut Neutron, _: &Caller, subnet: &Record) -> Outcome<()> {
    let (id, network) = (subnet.id(), subnet.text("network_id"));
    let on_network = neutron.ports.having("network_id", network).into_iter();
    let users: Vec<Record> = on_network.filter(|it| port_records::is_on(it, id)).cloned().collect();
    // An address that a port took by itself is simply withdrawn.
    if users.iter().any(|port| !is_autoconfigured(subnet) || port_records::is_interface(port)) {
        let message = format!(
            "Unable to complete operation on subnet {id}: \
             One or more ports have an IP allocation from this subnet."
        );
        return Err(Refusal::typed(409, "SubnetInUse", message));
    }
    for port in users {
        let kept: Vec<Value> = port_records::addresses_outside(&port, id);
        revise(&mut neutron.ports, port.id(), json!({"fixed_ips": kept}));
    }
    neutron.subnets.remove(id);
    bump(&mut neutron.networks, network);
    Ok(())
}
