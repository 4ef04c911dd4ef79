//! The API's host and port, as the spec gives them.

use std::net::IpAddr;
use std::time::Duration;

use crate::cluster_api::Error;
use crate::cluster_api::api::OpenStackClusterSpec;
use crate::cluster_api::names::given;

pub(super) const DEFAULT_PORT: u16 = 6443;

pub(super) const DNS_TIMEOUT: Duration = Duration::from_secs(10);

pub(in crate::cluster_api) fn uses_floating_ip(spec: &OpenStackClusterSpec) -> bool {
    spec.disable_api_server_floating_ip != Some(true) && spec.disable_external_network != Some(true)
}

/// The endpoint's host if that is an address, else the one that the spec asks for.
pub(in crate::cluster_api) fn floating_ip_address(spec: &OpenStackClusterSpec) -> Option<&str> {
    host(spec).filter(|host| host.parse::<IpAddr>().is_ok()).or(given(&spec.api_server_floating_ip))
}

pub(super) fn host(spec: &OpenStackClusterSpec) -> Option<&str> {
    given(&spec.control_plane_endpoint.as_ref()?.host)
}

/// `None` unless the endpoint is whole.
pub(super) fn endpoint_port(spec: &OpenStackClusterSpec) -> Option<i64> {
    spec.control_plane_endpoint.as_ref()?.port.filter(|port| *port != 0 && host(spec).is_some())
}

pub(super) fn api_port(spec: &OpenStackClusterSpec) -> Result<u16, Error> {
    match (endpoint_port(spec), spec.api_server_port.filter(|port| *port != 0)) {
        (Some(number), _) => port("spec.controlPlaneEndpoint.port", number),
        (None, Some(number)) => port("spec.apiServerPort", number),
        (None, None) => Ok(DEFAULT_PORT),
    }
}

pub(super) fn port(field: &str, number: i64) -> Result<u16, Error> {
    u16::try_from(number)
        .ok()
        .filter(|port| *port != 0)
        .ok_or_else(|| Error::spec(field, format!("{number} is not a port")))
}

/// The address that the endpoint's host stands for, IPv4 if it has one.
pub(super) async fn host_address(spec: &OpenStackClusterSpec) -> Result<Option<IpAddr>, Error> {
    let Some(host) = host(spec) else { return Ok(None) };
    let found = tokio::time::timeout(DNS_TIMEOUT, tokio::net::lookup_host((host, 0))).await;
    let found = found.ok().and_then(Result::ok).and_then(|all| all.map(|one| one.ip()).min_by_key(IpAddr::is_ipv6));
    found.map(Some).ok_or_else(|| Error::spec("spec.controlPlaneEndpoint.host", format!("{host:?} does not resolve")))
}
