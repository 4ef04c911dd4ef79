//! A router's gateway: a port on an external network, which its project cannot see.

use serde_json::{Value, json};

use super::allocation::Allocator;
use super::attributes::parse_flag;
use super::errors::{bad_request, forbidden, invalid_attribute};
use super::port_records::{self, keeping_addresses};
use super::revisions::{bump, revise};
use super::{NETWORK, Neutron};
use crate::call::Caller;
use crate::record::{Record, list, plain};
use crate::reply::{Outcome, Refusal};

const OWNER: &str = "network:router_gateway";
const FIELD: &str = "external_gateway_info";

pub struct Gateway {
    port: Record,
    enable_snat: bool,
}

/// Checks a wanted `external_gateway_info` and chooses its addresses. `None` is no gateway.
pub fn plan(
    neutron: &Neutron,
    caller: &Caller,
    router: &Record,
    wanted: &Value,
    verb: &str,
) -> Outcome<Option<Gateway>> {
    if wanted.is_null() || *wanted == json!({}) {
        return check_unused(neutron, router).map(|()| None);
    }
    let network = wanted["network_id"].as_str();
    let network = network.ok_or_else(|| invalid_attribute(FIELD, "it needs a network_id"))?;
    check_policy(caller, wanted, verb)?;
    if !neutron.find(&NETWORK, caller, network)?.flag("router:external") {
        return Err(bad_request("router", &format!("Network {network} is not an external network")));
    }
    let enable_snat = wanted.get("enable_snat").map_or(Ok(true), |it| parse_flag(&plain(it)))?;
    let current = port_of(neutron, router).filter(|port| port.text("network_id") == network);
    if current.is_none() {
        check_unused(neutron, router)?;
    }
    let port = plan_port(neutron, router, network, current, list(&wanted["external_fixed_ips"]))?;
    Ok(Some(Gateway { port, enable_snat }))
}

fn plan_port(
    neutron: &Neutron,
    router: &Record,
    network: &str,
    current: Option<&Record>,
    wanted: &[Value],
) -> Outcome<Record> {
    let mut allocator = Allocator::new(neutron, network, current.map(Record::id));
    let mut fixed_ips = match (current, wanted) {
        (Some(port), []) => return Ok(port.clone()),
        (Some(port), _) => {
            let fixed_ips = allocator.these(&keeping_addresses(port, wanted))?;
            return Ok(port.clone().with(json!({"fixed_ips": fixed_ips})));
        }
        (None, []) => allocator.any(&[4, 6])?,
        (None, _) => allocator.these(wanted)?,
    };
    // A client must not count on IPv4 coming first.
    fastrand::shuffle(&mut fixed_ips);
    Ok(port_records::service_port("", OWNER, router.id(), allocator.port_fields(&fixed_ips)))
}

pub fn apply(neutron: &mut Neutron, router: &Record, gateway: Option<Gateway>) {
    let old = port_of(neutron, router).map(|port| port.id().to_owned());
    if let Some(old) = old.filter(|old| gateway.as_ref().is_none_or(|new| new.port.id() != old)) {
        neutron.ports.remove(&old);
        bump(&mut neutron.routers, router.id());
    }
    let info = gateway.map(|Gateway { port, enable_snat }| {
        let info = json!({
            "network_id": port.get("network_id"), "enable_snat": enable_snat,
            "external_fixed_ips": port.get("fixed_ips"),
        });
        neutron.ports.insert(port);
        info
    });
    revise(&mut neutron.routers, router.id(), json!({FIELD: info}));
}

fn port_of<'a>(neutron: &'a Neutron, router: &Record) -> Option<&'a Record> {
    let mut ports = neutron.ports.having("device_id", router.id()).into_iter();
    ports.find(|port| port.text("device_owner") == OWNER)
}

/// Naming either field is refused, even with the value that it would have anyway.
fn check_policy(caller: &Caller, wanted: &Value, verb: &str) -> Outcome<()> {
    let named = ["enable_snat", "external_fixed_ips"].into_iter().find(|it| wanted.get(it).is_some());
    match named {
        Some(name) if !caller.is_admin() && !caller.roles.contains("gateway") => {
            let rule = format!("rule:{verb}_router");
            let info = format!("{rule}:{FIELD}");
            Err(forbidden(&format!("({rule} and ({info} and ({info}:network_id and {info}:{name})))")))
        }
        _ => Ok(()),
    }
}

fn check_unused(neutron: &Neutron, router: &Record) -> Outcome<()> {
    let Some(user) = neutron.floating_ips.having("router_id", router.id()).pop() else {
        return Ok(());
    };
    let message = format!(
        "Gateway cannot be updated for router {}, since a gateway to external network {} \
         is required by one or more floating IPs.",
        router.id(),
        user.text("floating_network_id")
    );
    Err(Refusal::typed(409, "RouterExternalGatewayInUseByFloatingIp", message))
}
