//! Routers, their gateways and their routes.

use std::net::IpAddr;

use serde_json::{Value, json};

use super::{Decision, Error, Owner, Scope};
use crate::engine::Field;
use crate::openstack::Kind;
use crate::openstack::neutron::{Gateway, Route, Router, Subnet};

const GATEWAY: &str = "external_gateway_info";

/// Stock policy refuses a member who sends `snat` or a subnet, so neither is sent unless asked for.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct GatewaySpec {
    pub network_id: String,
    pub snat: Option<bool>,
    /// Tried in order, when the router gets its address. Empty leaves the choice to Neutron.
    pub subnet_ids: Vec<String>,
}

impl GatewaySpec {
    /// Whether the router still has to get an address on this network.
    pub fn needs_address(network_id: &str, router: Option<&Router>) -> bool {
        router.and_then(|router| router.gateway.as_ref()).is_none_or(|gateway| gateway.network_id != network_id)
    }

    pub fn is_met_by(&self, router: &Router) -> bool {
        router.gateway.as_ref().is_some_and(|gateway| {
            gateway.network_id == self.network_id
                && self.snat.is_none_or(|snat| snat == gateway.enable_snat.unwrap_or(true))
        })
    }

    /// With no subnet, Neutron keeps the addresses of a gateway that stays on its network.
    fn to_json(&self, subnet_id: Option<&String>) -> Value {
        let mut gateway = json!({"network_id": self.network_id});
        if let Some(snat) = self.snat {
            gateway["enable_snat"] = snat.into();
        }
        if let Some(subnet_id) = subnet_id {
            gateway["external_fixed_ips"] = json!([{"subnet_id": subnet_id}]);
        }
        gateway
    }
}

pub fn decide(name: &str, gateway: &GatewaySpec, owner: &Owner, observed: Option<&Router>) -> Decision<Router> {
    let wanted = gateway.to_json(gateway.subnet_ids.first());
    let Some(router) = observed else {
        return Decision::create(name, owner.description(), [Field::set(GATEWAY, wanted)]);
    };
    let shown = |gateway: &Gateway| json!({"network_id": gateway.network_id, "enable_snat": gateway.enable_snat});
    let change =
        (!gateway.is_met_by(router)).then(|| Field::changed(GATEWAY, router.gateway.as_ref().map(shown), wanted));
    Decision::correct(router, name, change)
}

/// An address that a gateway is to have. Without `address`, any in the subnet does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ExternalAddress {
    pub subnet_id: String,
    pub address: Option<IpAddr>,
}

/// As `decide`, for a gateway that must have all of these addresses.
pub fn decide_with_addresses(
    name: &str,
    network_id: &str,
    addresses: &[ExternalAddress],
    owner: &Owner,
    observed: Option<&Router>,
) -> Decision<Router> {
    let spec = GatewaySpec { network_id: network_id.into(), ..GatewaySpec::default() };
    let present =
        observed.and_then(|router| router.gateway.as_ref()).map_or(&[][..], |gateway| &gateway.external_fixed_ips);
    let find = |wanted: &ExternalAddress| {
        present
            .iter()
            .find(|has| has.subnet_id == wanted.subnet_id && wanted.address.is_none_or(|it| it == has.ip_address))
    };
    if addresses.iter().all(|wanted| find(wanted).is_some()) {
        return decide(name, &spec, owner, observed);
    }
    let entry = |wanted: &ExternalAddress| match wanted.address {
        Some(address) => json!({"subnet_id": wanted.subnet_id, "ip_address": address}),
        None => json!({"subnet_id": wanted.subnet_id}),
    };
    let mut gateway = spec.to_json(None);
    gateway["external_fixed_ips"] = addresses.iter().map(entry).collect();
    match observed {
        Some(router) => Decision::correct(router, name, [Field::set(GATEWAY, gateway)]),
        None => Decision::create(name, owner.description(), [Field::set(GATEWAY, gateway)]),
    }
}

/// Corrects the name and leaves the gateway as it is.
pub fn rename(name: &str, router: &Router) -> Decision<Router> {
    Decision::correct(router, name, None)
}

/// Moves on to the next of the gateway's subnets when one is full or gone.
pub async fn apply(decision: &Decision<Router>, gateway: &GatewaySpec, scope: &Scope) -> Result<Router, Error> {
    let mut result = decision.apply(scope).await;
    for subnet_id in gateway.subnet_ids.iter().skip(1) {
        if !result.as_ref().is_err_and(|error| matches!(error.cloud_kind(), Some(Kind::Exhausted | Kind::NotFound))) {
            break;
        }
        result = decision.apply_with(scope, &[(GATEWAY, gateway.to_json(Some(subnet_id)))], |_| true).await;
    }
    result
}

/// The router's routes that lead into `subnet`.
pub fn routes_into<'a>(router: &'a Router, subnet: &'a Subnet) -> impl Iterator<Item = &'a Route> {
    router.routes.iter().filter(|route| route.nexthop.parse::<IpAddr>().is_ok_and(|hop| subnet.cidr.contains(&hop)))
}
