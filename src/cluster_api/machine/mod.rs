//! The OpenStackMachine controller. A machine owns an OpenStackServer, and reports it to Cluster API's core.

mod family;
mod ingress;
pub mod server_of;

use serde_json::json;

use self::family::{Family, Subject};
use self::ingress::INGRESS_READY;
use self::server_of::Role;
use super::api::{
    Condition, ConditionSeverity, ConditionStatus, Initialization, LocalObjectReference, NodeAddress, OpenStackCluster,
    OpenStackMachine, OpenStackMachineStatus, OpenStackServer, OpenStackServerSpec,
};
use super::conditions::{self, INSTANCE_READY};
use super::context::{Context, Next};
use super::names::given;
use super::object_scope::Reconciled;
use super::owner::HasFinalizer;
use super::{Error, pause};
use crate::operator::objects::Object;

impl HasFinalizer for OpenStackMachine {
    const FINALIZER: &'static str = "openstackmachine.infrastructure.cluster.x-k8s.io";
}

impl Reconciled for OpenStackMachine {
    type Status = OpenStackMachineStatus;

    fn stored_status(&self) -> Option<&Self::Status> {
        self.status.as_ref()
    }

    async fn reconcile(cx: &Context, subject: &mut Subject) -> Result<Next, Error> {
        let family = Family::read(cx, subject).await?;
        let is_unowned = family.machine.is_none() && !subject.is_deleting();
        if is_unowned || pause::is_paused(cx, &subject.object, Some(&family.cluster_name)).await? {
            return Ok(Next::OnChange);
        }
        let result =
            if subject.is_deleting() { delete(cx, subject, &family).await } else { ensure(cx, subject, &family).await };
        conditions::summarise(&mut subject.status.conditions, &[INSTANCE_READY, INGRESS_READY]);
        result
    }
}

async fn ensure(cx: &Context, subject: &mut Subject, family: &Family) -> Result<Next, Error> {
    let Some(cluster) = family.cluster.as_ref().filter(|it| it.status.as_ref().is_some_and(|status| status.ready))
    else {
        return Ok(hold(subject, "WaitingForClusterInfrastructure", "the OpenStackCluster is not ready"));
    };
    let found = server_of::find(cx, &subject.object, &family.cluster_name, subject.own_name()).await;
    let Some(mut server) = note(subject, "InstanceCreateFailed", found)? else {
        let created = create_server(cx, subject, family, cluster).await;
        return note(subject, "InstanceCreateFailed", created);
    };
    subject.add_finalizer(cx, &[]).await?;
    let identity = family.identity(subject).unwrap_or(&server.spec.identity_ref).clone();
    let followed = server_of::follow(cx, &mut server, &subject.object, &identity).await;
    note(subject, "OpenStackError", followed)?;
    server_of::follow_template(cx, &mut server, &subject.object).await?;
    let Some(instance_id) = mirror(subject, family, &server) else { return Ok(Next::AtResync) };
    let mut next = Next::AtResync;
    if family.role == Role::ControlPlane {
        next = Box::pin(ingress::join(cx, subject, family, cluster, &instance_id)).await?;
    }
    provision(cx, subject, instance_id).await.map(|()| next)
}

async fn create_server(
    cx: &Context,
    subject: &mut Subject,
    family: &Family,
    cluster: &OpenStackCluster,
) -> Result<Next, Error> {
    let machine = family.machine.clone().unwrap_or_default().spec;
    let Some(secret) = given(&machine.bootstrap.data_secret_name) else {
        return Ok(hold(subject, "WaitingForBootstrapData", "the Machine has no bootstrap data yet"));
    };
    let spec = OpenStackServerSpec {
        availability_zone: given(&machine.failure_domain).map(Into::into),
        user_data_ref: Some(LocalObjectReference { name: secret.into() }),
        ..server_of::spec(&subject.spec, &cluster.spec, &cluster.status.clone().unwrap_or_default(), family.role)?
    };
    if subject.spec.ports.iter().any(|port| port.network.is_none() && !port.fixed_ips.is_empty()) {
        cx.journal.warn("spec.ports: fixedIPs has no effect on a port that names no network");
    }
    subject.add_finalizer(cx, &[]).await?;
    let had = server_of::former_instance(subject);
    cx.objects.create(&server_of::object(&subject.object, &family.cluster_name, subject.own_name(), spec, had)).await?;
    Ok(hold(subject, "InstanceNotReady", "the OpenStackServer has been made"))
}

/// Copies what the server reports. Returns its instance's ID if that is running.
fn mirror(subject: &mut Subject, family: &Family, server: &OpenStackServer) -> Option<String> {
    let (theirs, ours) = (server.status.as_ref()?, &mut subject.status);
    let mut condition = conditions::find(&theirs.conditions, INSTANCE_READY)?.clone();
    let is_gone = matches!(condition.reason.as_deref(), Some("InstanceNotFound" | "InstanceDeleted"));
    // A cloud that cannot be asked says nothing about a running node, and core would count them all as not ready.
    let is_about_the_instance = condition.reason.as_deref().is_none_or(|reason| reason.starts_with("Instance"));
    if ours.ready == Some(true) && !is_about_the_instance {
        return None;
    }
    let has_node =
        family.machine.as_ref().is_some_and(|it| it.status.as_ref().is_some_and(|status| status.node_ref.is_some()));
    // One that has been a node may come back from ERROR, and the health check is to decide.
    let has_failed = is_gone || (theirs.instance_state.as_deref() == Some("ERROR") && !has_node);
    ours.failure_reason = has_failed.then(|| "UpdateError".into());
    ours.failure_message =
        has_failed.then(|| condition.message.clone().unwrap_or_else(|| "the server has failed".into()));
    if is_gone {
        condition.reason = Some("InstanceDeleted".into());
    }
    let is_running = condition.status == ConditionStatus::True;
    conditions::set(&mut ours.conditions, INSTANCE_READY, condition);
    ours.instance_state.clone_from(&theirs.instance_state);
    if is_running && !theirs.addresses.is_empty() {
        ours.addresses.clone_from(&theirs.addresses);
        ours.addresses.push(NodeAddress { r#type: "InternalDNS".into(), address: server.own_name().into() });
    }
    theirs.instance_id.clone().filter(|_| is_running)
}

async fn provision(cx: &Context, subject: &mut Subject, instance_id: String) -> Result<(), Error> {
    let missing = |machine: &OpenStackMachine| {
        // The kubelet of the usual templates assumes no region, so the cluster's does not count.
        let region = machine.spec.identity_ref.as_ref().and_then(|own| given(&own.region)).unwrap_or_default();
        let id = format!("openstack://{region}/{instance_id}");
        given(&machine.spec.provider_id).is_none().then(|| json!({"spec": {"providerID": id}}))
    };
    cx.objects.edit(&mut subject.object, missing).await?;
    let status = &mut subject.status;
    (status.ready, status.initialization) = (Some(true), Some(Initialization { provisioned: Some(true) }));
    status.instance_id = Some(instance_id);
    Ok(())
}

/// The server leaves the load balancer first, so that no request goes to a dead address.
async fn delete(cx: &Context, subject: &mut Subject, family: &Family) -> Result<Next, Error> {
    let server: Option<OpenStackServer> = cx.objects.get(subject.home(), subject.own_name()).await?;
    let server = server.filter(|server| server_of::belongs_to(server, &subject.object, &family.cluster_name));
    if let Some(cluster) = family.cluster.as_ref().filter(|_| family.role == Role::ControlPlane) {
        Box::pin(ingress::leave(cx, subject, family, cluster)).await?;
    }
    let Some(mut server) = server else { return subject.remove_finalizer(cx).await };
    if let Some(identity) = family.identity(subject) {
        server_of::follow(cx, &mut server, &subject.object, identity).await?;
    }
    cx.objects.delete(&server).await?;
    let trouble = server
        .status
        .iter()
        .flat_map(|status| &status.conditions)
        .find(|it| it.severity == Some(ConditionSeverity::Error));
    match trouble.filter(|_| server.is_deleting()) {
        Some(trouble) => conditions::set(&mut subject.status.conditions, INSTANCE_READY, trouble.clone()),
        None => return Ok(hold(subject, "Deleting", "the OpenStackServer is being deleted")),
    }
    Ok(Next::AtResync)
}

/// Says what is awaited. Whatever that is has been read, so its change brings the next run.
fn hold(subject: &mut Subject, reason: &str, message: &str) -> Next {
    conditions::set(
        &mut subject.status.conditions,
        INSTANCE_READY,
        Condition::unmet(reason, ConditionSeverity::Info, message),
    );
    Next::AtResync
}

fn note<T>(subject: &mut Subject, reason: &str, result: Result<T, Error>) -> Result<T, Error> {
    result.inspect_err(|error| {
        conditions::set(&mut subject.status.conditions, INSTANCE_READY, Condition::of_error(reason, error))
    })
}
