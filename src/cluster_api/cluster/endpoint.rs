//! The address of a cluster's API, in each of its forms.

use std::net::IpAddr;
use std::time::Duration;

use serde_json::json;

use super::addresses::Addresses;
use super::{Cluster, Site, balancer};
use crate::cluster_api::Error;
use crate::cluster_api::api::{OpenStackCluster, OpenStackClusterSpec};
use crate::cluster_api::names::given;
use crate::openstack::neutron::FloatingIp;
use crate::resources::{Named, floating_ip};

pub(super) const DEFAULT_PORT: u16 = 6443;
const DNS_PATIENCE: Duration = Duration::from_secs(10);

/// A host that is there is never changed: certificates name it.
pub(super) async fn ensure(site: &Site<'_>, cluster: &mut Cluster) -> Result<(), Error> {
    let port = api_port(&cluster.spec)?;
    let found = match balancer::wanted(&cluster.spec) {
        Some(_) => Some(balancer::ensure(site, cluster).await?),
        None => without_balancer(site, cluster).await?,
    };
    let advice = "give it, apiServerFixedIP or apiServerLoadBalancer, since the cluster has no floating IP";
    let found = host(&cluster.spec)
        .map(Into::into)
        .or(found)
        .ok_or_else(|| Error::spec("spec.controlPlaneEndpoint", advice))?;
    let missing = |object: &OpenStackCluster| {
        let endpoint = json!({"host": host(&object.spec).unwrap_or(&found), "port": port});
        endpoint_port(&object.spec).is_none().then(|| json!({"spec": {"controlPlaneEndpoint": endpoint}}))
    };
    Ok(site.cx.objects.edit(&mut cluster.object, missing).await.map(drop)?)
}

async fn without_balancer(site: &Site<'_>, cluster: &Cluster) -> Result<Option<String>, Error> {
    let spec = &cluster.spec;
    let fixed = given(&spec.api_server_fixed_ip).map(Into::into);
    if !uses_floating_ip(spec) || (cluster.status.external_network.is_none() && fixed.is_some()) {
        return Ok(fixed);
    }
    let (addresses, wanted) = (Addresses::of_api(site, cluster).await?, floating_ip_address(spec));
    let known = wanted.and_then(|address| addresses.with_address(address));
    // The host may be anything, such as a hosted control plane's. Only a control plane machine needs a floating IP.
    if host(spec).is_some() && known.is_none() {
        return Ok(None);
    }
    Ok(Some(addresses.ensure(cluster, known, wanted).await?.name().into()))
}

/// The API's floating IP, made if it is missing.
pub(in crate::cluster_api) async fn floating_ip(
    site: &Site<'_>,
    cluster: &OpenStackCluster,
    address: &str,
) -> Result<FloatingIp, Error> {
    match floating_ip::with_address(site.cloud(), address).await? {
        Some(found) => Ok(found),
        None => {
            Addresses::of_api(site, cluster).await?.ensure(&Cluster::new(cluster.clone()), None, Some(address)).await
        }
    }
}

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
fn endpoint_port(spec: &OpenStackClusterSpec) -> Option<i64> {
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
    let found = tokio::time::timeout(DNS_PATIENCE, tokio::net::lookup_host((host, 0))).await;
    let found = found.ok().and_then(Result::ok).and_then(|all| all.map(|one| one.ip()).min_by_key(IpAddr::is_ipv6));
    found.map(Some).ok_or_else(|| Error::spec("spec.controlPlaneEndpoint.host", format!("{host:?} does not resolve")))
}
