//! Turns a spec's ports into IDs.

use futures::future::try_join_all;

use super::{InstanceSpec, merge_tags, port_request};
use crate::cluster_api::Error;
use crate::cluster_api::api::{PortOpts, ResolvedFixedIp, ResolvedPortSpec, SecurityGroupParam};
use crate::cluster_api::lookup::Lookup;
use crate::cluster_api::names::{self, given};
use crate::openstack::Cloud;
use crate::openstack::neutron::{Network, SecurityGroup, Subnet};
use crate::resources::trunk;

pub(super) async fn all(cloud: &Cloud, spec: &InstanceSpec) -> Result<Vec<ResolvedPortSpec>, Error> {
    if spec.server.ports.is_empty() {
        return Err(Error::spec("spec.ports", "a server needs at least one port"));
    }
    let groups = security_groups(cloud, "spec", &spec.server.security_groups).await?;
    let each = spec.server.ports.iter().enumerate().map(|(index, port)| one(cloud, spec, index, port, &groups));
    let ports = try_join_all(each).await?;
    for (index, port) in ports.iter().enumerate() {
        port_request::check(port).map_err(|problem| Error::spec(&format!("{}.valueSpecs", field(index)), problem))?;
        if ports[..index].iter().any(|earlier| (&earlier.name, &earlier.network_id) == (&port.name, &port.network_id)) {
            let problem = format!("another port on its network is named {:?} too", port.name);
            return Err(Error::spec(&format!("{}.nameSuffix", field(index)), problem));
        }
    }
    if let Some(index) = ports.iter().position(|port| port.trunk == Some(true))
        && !cloud.has_network_extension(trunk::EXTENSION).await?
    {
        return Err(Error::spec(&field(index), "it is to be a trunk, and this cloud's Neutron has no trunks"));
    }
    Ok(ports)
}

fn field(index: usize) -> String {
    format!("spec.ports[{index}]")
}

async fn one(
    cloud: &Cloud,
    spec: &InstanceSpec,
    index: usize,
    port: &PortOpts,
    server_groups: &[String],
) -> Result<ResolvedPortSpec, Error> {
    if port.options.enable_port_security.is_some_and(|enabled| Some(enabled) == port.options.disable_port_security) {
        return Err(Error::spec(&field(index), "enablePortSecurity and disablePortSecurity contradict each other"));
    }
    let network_id = network_id(cloud, index, port).await?;
    let mut fixed_ips = Vec::new();
    for (position, fixed) in port.fixed_ips.iter().enumerate() {
        let subnet = match subnet(index, position, port) {
            Some(lookup) => Some(lookup.within("network_id", &network_id).id::<Subnet>(cloud).await?),
            None => None,
        };
        fixed_ips.push(ResolvedFixedIp { subnet, ip_address: given(&fixed.ip_address).map(Into::into) });
    }
    let security_groups = match &port.security_groups[..] {
        _ if port.options.has_port_security() == Some(false) => Vec::new(),
        [] => server_groups.into(),
        own => security_groups(cloud, &field(index), own).await?,
    };
    Ok(ResolvedPortSpec {
        name: spec.port_name(index, port),
        description: given(&port.description).map_or_else(|| names::description(&spec.cluster_name), Into::into),
        tags: merge_tags(&[&spec.server.tags, &port.tags]),
        trunk: port.trunk.or(spec.server.trunk).filter(|wanted| *wanted),
        options: port.options.clone(),
        network_id,
        fixed_ips,
        security_groups,
    })
}

fn subnet(index: usize, position: usize, port: &PortOpts) -> Option<Lookup> {
    let param = port.fixed_ips.get(position)?.subnet.as_ref()?;
    Some(Lookup::new(format!("{}.fixedIPs[{position}].subnet", field(index)), param))
}

/// Without a network, the first subnet that is named beyond doubt gives it.
pub(super) async fn network_id(cloud: &Cloud, index: usize, port: &PortOpts) -> Result<String, Error> {
    if let Some(network) = &port.network {
        return Lookup::new(format!("{}.network", field(index)), network).id::<Network>(cloud).await;
    }
    let mut first_doubt = None;
    for lookup in (0..port.fixed_ips.len()).filter_map(|position| subnet(index, position, port)) {
        match lookup.the_one(lookup.all::<Subnet>(cloud).await?) {
            Ok(subnet) => return Ok(subnet.network_id),
            Err(doubt) => first_doubt = first_doubt.or(Some(doubt)),
        }
    }
    Err(first_doubt.unwrap_or_else(|| Error::spec(&field(index), "give a network, or fixedIPs with a subnet")))
}

async fn security_groups(cloud: &Cloud, holder: &str, params: &[SecurityGroupParam]) -> Result<Vec<String>, Error> {
    let mut ids = Vec::new();
    for (index, param) in params.iter().enumerate() {
        let field = format!("{holder}.securityGroups[{index}]");
        let lookup = Lookup::new(&field, param);
        if lookup.is_empty() {
            return Err(Error::spec(&field, "give an id or a filter that is not empty; this would match every group"));
        }
        let found = lookup.within("project_id", cloud.project_id()).ids::<SecurityGroup>(cloud).await?;
        ids = merge_tags(&[&ids, &found]);
    }
    Ok(ids)
}
