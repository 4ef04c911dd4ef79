//! The OpenStackServer of a machine or a bastion.

use kube::ResourceExt;
use kube::api::ObjectMeta;
use serde_json::json;

use crate::cluster_api::Error;
use crate::cluster_api::api::core::Cluster;
use crate::cluster_api::api::{
    FixedIp, IdentityRef, NetworkParam, OpenStackCluster, OpenStackClusterSpec, OpenStackClusterStatus,
    OpenStackMachine, OpenStackMachineSpec, OpenStackMachineTemplate, OpenStackServer, OpenStackServerSpec, PortOpts,
    SecurityGroupParam,
};
use crate::cluster_api::compute::merge_tags;
use crate::cluster_api::context::Context;
use crate::cluster_api::names::{CLONED_FROM, CLUSTER_LABEL, WATCH_FILTER_LABEL, given, instance_annotation};
use crate::cluster_api::object_scope::Reconciled;
use crate::operator::objects::Object;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    ControlPlane,
    Worker,
    Bastion,
}

/// With no zone and no user data.
pub fn spec(
    machine: &OpenStackMachineSpec,
    cluster: &OpenStackClusterSpec,
    status: &OpenStackClusterStatus,
    role: Role,
) -> Result<OpenStackServerSpec, Error> {
    let machine = machine.clone();
    let ports = if machine.ports.is_empty() { vec![PortOpts::default()] } else { machine.ports };
    let ports = ports.into_iter().map(|port| complete_port(port, &machine.security_groups, cluster, status, role));
    Ok(OpenStackServerSpec {
        ports: ports.collect::<Result<_, _>>()?,
        identity_ref: machine.identity_ref.unwrap_or_else(|| cluster.identity_ref.clone()),
        tags: merge_tags(&[&machine.tags, &cluster.tags]),
        image: machine.image,
        flavor: machine.flavor,
        flavor_id: machine.flavor_id,
        ssh_key_name: machine.ssh_key_name.unwrap_or_default(),
        trunk: machine.trunk,
        floating_ip_pool_ref: machine.floating_ip_pool_ref,
        root_volume: machine.root_volume,
        additional_block_devices: machine.additional_block_devices,
        config_drive: machine.config_drive,
        server_metadata: machine.server_metadata,
        server_group: machine.server_group,
        scheduler_hint_additional_properties: machine.scheduler_hint_additional_properties,
        security_groups: Vec::new(),
        availability_zone: None,
        user_data_ref: None,
    })
}

fn complete_port(
    mut port: PortOpts,
    machines_groups: &[SecurityGroupParam],
    cluster: &OpenStackClusterSpec,
    status: &OpenStackClusterStatus,
    role: Role,
) -> Result<PortOpts, Error> {
    let is_managed = !cluster.managed_subnets.is_empty();
    // As upstream, also for a port with fixedIPs, so that a rollout after a take-over moves no machine.
    let network = status.network.as_ref().filter(|_| port.network.is_none());
    if let Some(network) = network {
        port.network = Some(NetworkParam { id: Some(network.network.id.clone()), filter: None });
        let subnets = cluster.subnets.iter().filter(|_| !is_managed && cluster.primary_subnet.is_none());
        let subnets = subnets.chain(&cluster.primary_subnet);
        port.fixed_ips = subnets.map(|subnet| FixedIp { subnet: Some(subnet.clone()), ip_address: None }).collect();
    } else if port.network.is_none() && port.fixed_ips.iter().all(|fixed| fixed.subnet.is_none()) {
        return Err(Error::spec("spec.ports", "a port names no network, and the cluster's status has none"));
    }
    // Neutron refuses groups on a port without security, also where the port has that from its network.
    let inherited = network.is_some() && is_managed && cluster.disable_port_security == Some(true);
    if port.options.disable_port_security.unwrap_or(inherited) {
        return Ok(port);
    }
    let managed = match role {
        Role::ControlPlane => &status.control_plane_security_group,
        Role::Worker => &status.worker_security_group,
        Role::Bastion => &status.bastion_security_group,
    };
    if port.security_groups.is_empty() {
        port.security_groups
            .extend(managed.iter().map(|group| SecurityGroupParam { id: Some(group.id.clone()), filter: None }));
    }
    port.security_groups.extend_from_slice(machines_groups);
    Ok(port)
}

/// It gets its owner's watch filter, so that the same instance serves both,
/// and its owner's UID, so that one that is made again has the marks of the one before.
pub fn object(
    owner: &impl Reconciled,
    cluster_name: &str,
    name: &str,
    mut spec: OpenStackServerSpec,
    annotation: Option<(&str, String)>,
) -> OpenStackServer {
    // In both spellings, so that it survives a hand-back to any release of upstream.
    for port in &mut spec.ports {
        port.options.enable_port_security = port.options.has_port_security();
    }
    let filter = owner.label(WATCH_FILTER_LABEL).map(|value| (WATCH_FILTER_LABEL, value));
    let labels =
        filter.into_iter().chain([(CLUSTER_LABEL, cluster_name)]).map(|(key, value)| (key.into(), value.into()));
    let annotations = annotation.into_iter().chain(crate::cluster_api::owner::annotations(owner, name));
    let metadata = ObjectMeta {
        name: Some(name.into()),
        namespace: owner.namespace(),
        labels: Some(labels.collect()),
        annotations: Some(annotations.map(|(key, value)| (key.into(), value)).collect()),
        owner_references: Some(Vec::from_iter(owner.owner_ref(&()))),
        ..ObjectMeta::default()
    };
    OpenStackServer { metadata, spec, status: None }
}

/// What a deletion needs to know of a machine's server whose object is lost.
pub fn of_machine(machine: &OpenStackMachine, cluster: &OpenStackCluster) -> Result<OpenStackServer, Error> {
    let (spec, name) = (as_far_as_known(&machine.spec, cluster)?, cluster.owner_name::<Cluster>().unwrap_or_default());
    Ok(object(machine, name, machine.own_name(), spec, former_instance(machine)))
}

/// Likewise for a cluster's bastion, if it has one.
pub fn of_bastion(cluster: &OpenStackCluster) -> Result<Option<OpenStackServer>, Error> {
    let Some(machine) = cluster.spec.bastion.as_ref().and_then(|it| it.spec.as_ref()) else { return Ok(None) };
    let (spec, name) = (as_far_as_known(machine, cluster)?, cluster.owner_name::<Cluster>().unwrap_or_default());
    Ok(Some(object(cluster, name, &bastion_name(name), spec, None)))
}

pub fn bastion_name(cluster: &str) -> String {
    format!("{cluster}-bastion")
}

/// A machine that has had a server gets no second one, even if its OpenStackServer has been deleted.
pub fn former_instance(machine: &OpenStackMachine) -> Option<(&'static str, String)> {
    Some(instance_annotation(machine, given(&machine.spec.provider_id)?.rsplit('/').next()?))
}

fn as_far_as_known(machine: &OpenStackMachineSpec, cluster: &OpenStackCluster) -> Result<OpenStackServerSpec, Error> {
    let mut status = cluster.status.clone().unwrap_or_default();
    status.network.get_or_insert_default();
    let mut spec = spec(machine, &cluster.spec, &status, Role::Worker)?;
    for port in &mut spec.ports {
        port.network.take_if(|network| network.id.as_deref() == Some(""));
    }
    Ok(spec)
}

/// A restore from a backup drops owner references, so a server with none is known by its cluster's label.
pub fn belongs_to<K: Object>(server: &OpenStackServer, owner: &K, cluster_name: &str) -> bool {
    let is_orphan = server.owner_references().is_empty() && server.label(CLUSTER_LABEL) == Some(cluster_name);
    is_orphan || server.owner_name::<K>() == Some(owner.own_name())
}

/// Someone else's server of that name is an error, and is never used or deleted.
pub async fn find(
    cx: &Context,
    owner: &impl Object,
    cluster_name: &str,
    name: &str,
) -> Result<Option<OpenStackServer>, Error> {
    match cx.objects.get::<OpenStackServer>(owner.home(), name).await? {
        Some(server) if !belongs_to(&server, owner, cluster_name) => {
            Err(Error::spec("metadata.name", format!("the OpenStackServer {name:?} exists, and is not this object's")))
        }
        found => Ok(found),
    }
}

/// Passes on what may change, the credentials and the watch filter, and restores a lost owner reference.
pub async fn follow(
    cx: &Context,
    server: &mut OpenStackServer,
    owner: &impl Object,
    identity: &IdentityRef,
) -> Result<(), Error> {
    let filter = owner.label(WATCH_FILTER_LABEL);
    let behind = |server: &OpenStackServer| {
        let mut patch = json!({});
        // The CRD refuses another region, and the server is where it is.
        let identity = IdentityRef { region: server.spec.identity_ref.region.clone(), ..identity.clone() };
        if server.spec.identity_ref != identity {
            patch["spec"]["identityRef"] = json!(identity);
        }
        if server.owner_references().is_empty() {
            patch["metadata"]["ownerReferences"] = json!(Vec::from_iter(owner.owner_ref(&())));
        }
        if server.label(WATCH_FILTER_LABEL) != filter {
            patch["metadata"]["labels"][WATCH_FILTER_LABEL] = json!(filter);
        }
        (patch != json!({})).then_some(patch)
    };
    Ok(cx.objects.edit(server, behind).await.map(drop)?)
}

/// Passes on the address pairs of the template that a machine was copied from. The machine's own spec cannot change.
pub async fn follow_template(
    cx: &Context,
    server: &mut OpenStackServer,
    machine: &OpenStackMachine,
) -> Result<(), Error> {
    let name = machine.annotation(CLONED_FROM).filter(|_| !machine.spec.ports.is_empty()).unwrap_or_default();
    let Some(template) = cx.objects.get::<OpenStackMachineTemplate>(machine.home(), name).await? else { return Ok(()) };
    let behind = |server: &OpenStackServer| {
        let mut ports = server.spec.ports.clone();
        for (port, wanted) in ports.iter_mut().zip(&template.spec.template.spec.ports) {
            port.options.allowed_address_pairs.clone_from(&wanted.options.allowed_address_pairs);
        }
        (ports != server.spec.ports).then(|| json!({"spec": {"ports": ports}}))
    };
    Ok(cx.objects.edit(server, behind).await.map(drop)?)
}
