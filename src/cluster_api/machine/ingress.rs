//! How the API's traffic reaches a control plane machine: through the load balancer, or by the cluster's floating IP.

use std::time::Duration;

use super::{Family, Subject};
use crate::cluster_api::api::{Condition, NodeAddress, OpenStackCluster, OpenStackServer};
use crate::cluster_api::cluster::{self, ClusterScope};
use crate::cluster_api::compute::{Compute, ManagementPort};
use crate::cluster_api::context::{Context, Next};
use crate::cluster_api::object_scope::check_project;
use crate::cluster_api::{Error, conditions, credentials};
use crate::openstack::neutron::Port;
use crate::openstack::{Kind, Service};
use crate::operator::objects::Object;
use crate::resources::listener::Tree;
use crate::resources::{self, floating_ip, member, tags};

pub(super) const INGRESS_READY: &str = "APIServerIngressReadyCondition";

/// For a floating IP whose holder is no server of ours, so that nothing would tell us of its end.
const LOOK_AGAIN: Duration = Duration::from_secs(15);

pub(super) async fn join(
    cx: &Context,
    subject: &mut Subject,
    family: &Family,
    cluster: &OpenStackCluster,
    instance_id: &str,
) -> Result<Next, Error> {
    let ports = cluster::balancer_ports(&cluster.spec)?;
    let address = cluster::floating_ip_address(&cluster.spec).filter(|_| cluster::uses_floating_ip(&cluster.spec));
    let joined = async {
        if ports.is_empty() && address.is_none() {
            return Ok((Next::AtResync, None));
        }
        let scope = scope(cx, subject, family, cluster).await?;
        let port = management_port(&scope, cluster, instance_id).await?;
        match address.filter(|_| ports.is_empty()) {
            Some(address) => hold_floating_ip(&scope, cluster, address, &port).await,
            None => {
                add_members(&scope, subject.own_name(), cluster, &ports, &port).await.map(|()| (Next::AtResync, None))
            }
        }
    };
    let joined = joined.await;
    let reason = if ports.is_empty() { "FloatingIPError" } else { "LoadBalancerMemberError" };
    conditions::set(&mut subject.status.conditions, INGRESS_READY, Condition::of_result(reason, &joined));
    let (next, obj) = joined?;
    let addresses = &mut subject.status.addresses;
    if let Some(address) = obj.filter(|obj| addresses.iter().all(|known| known.address != *obj)) {
        addresses.insert(addresses.len().saturating_sub(1), NodeAddress { r#type: "ExternalIP".into(), address });
    }
    Ok(next)
}

/// The floating IP is the cluster's and stays. It comes off with the server's port, and another machine takes it.
pub(super) async fn leave(
    cx: &Context,
    subject: &mut Subject,
    family: &Family,
    cluster: &OpenStackCluster,
) -> Result<(), Error> {
    // With a port that is not valid, there has never been a load balancer.
    let ports = cluster::balancer_ports(&cluster.spec).unwrap_or_default();
    if ports.is_empty() {
        return Ok(());
    }
    let left = async {
        remove_members(&scope(cx, subject, family, cluster).await?, subject.own_name(), cluster, &ports).await
    }
    .await;
    left.inspect_err(|error| {
        conditions::set(
            &mut subject.status.conditions,
            INGRESS_READY,
            Condition::of_error("LoadBalancerMemberError", error),
        );
    })
}

async fn scope<'a>(
    cx: &'a Context,
    subject: &Subject,
    family: &Family,
    cluster: &OpenStackCluster,
) -> Result<ClusterScope<'a>, Error> {
    let cloud =
        credentials::connect(cx, &subject.object, family.identity(subject).unwrap_or(&cluster.spec.identity_ref))
            .await?;
    // In another project the load balancer would seem to be gone. The machine's own credentials are the user's choice.
    if subject.spec.identity_ref.is_none() {
        check_project(cluster, &cloud)?;
    }
    Ok(ClusterScope::new(cx, cloud, cluster, &family.cluster_name))
}

async fn management_port(
    scope: &ClusterScope<'_>,
    cluster: &OpenStackCluster,
    instance_id: &str,
) -> Result<ManagementPort, Error> {
    let network = cluster.status.clone().and_then(|status| status.network).unwrap_or_default().network;
    let port = Compute { cloud: scope.cloud().clone() }.management_port(instance_id, &network.id).await?;
    port.ok_or_else(|| {
        Error::spec("spec.ports", format!("none has an address on the cluster's network {:?}", network.name))
    })
}

fn member_name(scope: &ClusterScope<'_>, port: u16, machine: &str) -> String {
    format!("{}-{port}-{machine}", scope.balancer_name())
}

async fn add_members(
    scope: &ClusterScope<'_>,
    machine: &str,
    cluster: &OpenStackCluster,
    ports: &[u16],
    own: &ManagementPort,
) -> Result<(), Error> {
    let balancer = cluster::find_balancer(scope, cluster.status.as_ref()).await?;
    let balancer = balancer.ok_or_else(|| Error::waiting(format!("load balancer {:?}", scope.balancer_name())))?;
    // Octavia would assume the load balancer's subnet, which may be another on the same network.
    let subnet_id = own.port.fixed_ips.iter().find(|fixed| fixed.ip_address == own.address()).map(|it| &it.subnet_id);
    let subnet_id = subnet_id.filter(|id| balancer.vip_subnet_id.as_ref() != Some(id));
    let tree = Tree { cloud: scope.cloud(), balancer: &balancer, journal: scope.journal() };
    for &port in ports {
        let (name, tags) = (member_name(scope, port, machine), tags::merged(&[&cluster.spec.tags]));
        tree.ensure_member(&member::Spec { name, address: own.address(), port, subnet_id: subnet_id.cloned(), tags })
            .await?;
    }
    Ok(())
}

async fn remove_members(
    scope: &ClusterScope<'_>,
    machine: &str,
    cluster: &OpenStackCluster,
    ports: &[u16],
) -> Result<(), Error> {
    if !scope.cloud().offers(Service::Octavia) {
        return Ok(());
    }
    let is_recorded = cluster.status.as_ref().is_some_and(|status| status.api_server_load_balancer.is_some());
    let balancer = match cluster::find_balancer(scope, cluster.status.as_ref()).await {
        Ok(Some(balancer)) => balancer,
        // Where the cluster has none, the machine is no member.
        Ok(None) | Err(resources::Error::Contested { .. }) => return Ok(()),
        Err(error) if error.cloud_kind() == Some(Kind::Forbidden) && !is_recorded => return Ok(()),
        Err(error) => return Err(error.into()),
    };
    if balancer.provisioning_status == "ERROR" {
        scope.journal().warn(format!(
            "load balancer {} is in ERROR and takes no change, so the machine stays its member",
            balancer.header.id
        ));
        return Ok(());
    }
    let tree = Tree { cloud: scope.cloud(), balancer: &balancer, journal: scope.journal() };
    for &port in ports {
        tree.remove_member(port, &member_name(scope, port, machine)).await?;
    }
    Ok(())
}

/// Takes the floating IP if no port has it. Returns the address if this machine has it.
async fn hold_floating_ip(
    scope: &ClusterScope<'_>,
    cluster: &OpenStackCluster,
    address: &str,
    own: &ManagementPort,
) -> Result<(Next, Option<String>), Error> {
    let found = cluster::floating_ip(scope, cluster, address).await?;
    match found.port_id.as_deref().filter(|holder| *holder != own.id()) {
        Some(holder) => {
            Ok((if watch_holder(scope, holder).await? { Next::AtResync } else { Next::After(LOOK_AGAIN) }, None))
        }
        None => {
            floating_ip::attach_to(scope.cloud(), &found, own.id(), scope.journal()).await?;
            Ok((Next::AtResync, Some(address.into())))
        }
    }
}

/// Reads the OpenStackServer that has this port, so that its end wakes us. Says whether there is one.
async fn watch_holder(scope: &ClusterScope<'_>, port_id: &str) -> Result<bool, Error> {
    let Some(port) = scope.cloud().get::<Port>(port_id).await? else { return Ok(false) };
    let compute = Compute { cloud: scope.cloud().clone() };
    let Some(instance) = compute.instance(&port.device_id).await? else { return Ok(false) };
    Ok(scope.cx.objects.get::<OpenStackServer>(&scope.namespace, instance.name()).await?.is_some())
}
