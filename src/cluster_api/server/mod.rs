//! The OpenStackServer controller: Kubernetes around the compute service.

mod pool_address;

use std::time::Duration;

use k8s_openapi::api::core::v1::Secret;

pub use self::pool_address::claim_name;
use super::api::{Condition, ConditionSeverity, Image, NodeAddress, OpenStackServer, OpenStackServerStatus};
use super::compute::{Build, Compute, InstanceSpec, InstanceStatus, Removal};
use super::conditions::{self, INSTANCE_READY};
use super::context::{Context, Next};
use super::names::{CLUSTER_LABEL, PROJECT, annotated_instance, given, instance_annotation};
use super::object_scope::{ObjectScope, Reconciled, not_in_project, project_of};
use super::owner::HasFinalizer;
use super::{Error, credentials, owner, pause};
use crate::openstack::Cloud;
use crate::operator::objects::Object;

/// For a server that is stopped, moving or in `ERROR`.
const LOOK_AGAIN: Duration = Duration::from_secs(60);

type Server = ObjectScope<OpenStackServer>;

impl HasFinalizer for OpenStackServer {
    const FINALIZER: &'static str = "openstackserver.infrastructure.cluster.x-k8s.io";
}

impl Reconciled for OpenStackServer {
    type Status = OpenStackServerStatus;

    fn stored_status(&self) -> Option<&Self::Status> {
        self.status.as_ref()
    }

    async fn reconcile(cx: &Context, server: &mut Server) -> Result<Next, Error> {
        let paused = pause::is_paused(cx, &server.object, server.label(CLUSTER_LABEL)).await;
        if note(server, "OpenStackError", paused)? {
            return Ok(Next::OnChange);
        }
        recall_instance(server);
        let cloud = credentials::connect(cx, &server.object, &server.spec.identity_ref).await;
        let cloud = note(server, "OpenStackError", cloud)?;
        if server.is_deleting() {
            let deleted = delete(cx, server, &cloud).await;
            return note(server, "InstanceDeleteFailed", deleted);
        }
        ensure(cx, server, &cloud).await
    }
}

fn recall_instance(server: &mut Server) {
    if given(&server.status.instance_id).is_none() {
        server.status.instance_id = annotated_instance(&server.object).map(Into::into);
    }
}

async fn ensure(cx: &Context, server: &mut Server, cloud: &Cloud) -> Result<Next, Error> {
    let mut spec = instance_spec(server);
    let resolved = resolve(cx, server, cloud, &spec).await;
    note(server, "InvalidMachineSpec", resolved)?;
    let build = match Box::pin(found_idle(cx, server, cloud, &spec)).await {
        Some(build) => Ok(build),
        None => Build::observe(cloud, &spec, &mut server.status).await,
    };
    let build = note(server, "OpenStackError", build.and_then(|build| build.check_not_lost().map(|()| build)))?;
    server.add_finalizer(cx, &[project_of(cloud)]).await?;
    server.save(cx).await?;

    // Nothing is made before the address is there. A server that exists is reported whatever becomes of its address.
    let address = pool_address::claim(cx, server).await;
    if build.creates_server() {
        note(server, "FloatingIPError", address.clone())?;
        spec.user_data = note_user_data(cx, server).await?;
    }
    let made = build.apply(&spec, &mut server.status, &cx.journal).await;
    let reason = if build.creates_server() { "InstanceCreateFailed" } else { "OpenStackError" };
    let (instance, ports) = note(server, reason, made)?;
    let attached = pool_address::attach(cx, server, cloud, address, &ports).await;
    let next = report(server, &instance, attached.as_ref().ok().cloned().flatten());
    server.save(cx).await?;
    let annotation = instance_annotation(&server.object, instance.id());
    server.add_finalizer(cx, &[annotation]).await?;
    attached.and(next)
}

async fn found_idle(cx: &Context, server: &Server, cloud: &Cloud, spec: &InstanceSpec) -> Option<Build> {
    given(&server.status.instance_id).filter(|_| cx.intents.awaited().is_none())?;
    let listing = cx.settings.listings.get(cloud, cx.freshness?)?;
    let build = Build::idle(cloud, spec, &server.status, &listing).await?;
    cx.listed_at.get_or_init(|| listing.started);
    Some(build)
}

async fn delete(cx: &Context, server: &mut Server, cloud: &Cloud) -> Result<Next, Error> {
    let removal = observe_removal(server, cloud).await?;
    server.add_finalizer(cx, &[project_of(cloud)]).await?;
    removal.apply(&cx.journal).await?;
    pool_address::give_back(cx, server).await?;
    server.remove_finalizer(cx).await
}

/// A server that upstream made is tied to no project yet, and in another it would seem to be gone.
async fn observe_removal(server: &Server, cloud: &Cloud) -> Result<Removal, Error> {
    let removal = Removal::observe(cloud, &instance_spec(server), &server.status).await?;
    let port = server.status.resources.as_ref().and_then(|resources| resources.ports.first());
    let had =
        given(&server.status.instance_id).map(|id| format!("server {id}")).or(port.map(|it| format!("port {}", it.id)));
    match had.filter(|_| server.annotation(PROJECT).is_none()) {
        Some(what) if !removal.shows_the_project().await? => Err(not_in_project(what, cloud)),
        _ => Ok(removal),
    }
}

fn instance_spec(server: &OpenStackServer) -> InstanceSpec {
    let cluster_name = server.label(CLUSTER_LABEL).unwrap_or_default().into();
    let owner = Some(owner::of(server, "server", server.own_name()));
    InstanceSpec { cluster_name, owner, ..InstanceSpec::new(server.home(), server.own_name(), server.spec.clone()) }
}

async fn resolve(cx: &Context, server: &mut Server, cloud: &Cloud, spec: &InstanceSpec) -> Result<(), Error> {
    let has_image = server.status.resolved.as_ref().is_some_and(|resolved| given(&resolved.image_id).is_some());
    let image = match spec.server.image.image_ref.as_ref().filter(|_| !has_image) {
        Some(reference) => cx.objects.get::<Image>(&spec.namespace, &reference.name).await?,
        None => None,
    };
    Compute { cloud: cloud.clone() }.resolve(spec, image.as_ref(), &mut server.status).await
}

async fn note_user_data(cx: &Context, server: &mut Server) -> Result<Option<Vec<u8>>, Error> {
    let data = user_data(cx, server).await;
    note(server, "InstanceCreateFailed", data)
}

async fn user_data(cx: &Context, server: &OpenStackServer) -> Result<Option<Vec<u8>>, Error> {
    let Some(name) = server.spec.user_data_ref.as_ref().map(|reference| &reference.name) else { return Ok(None) };
    let fail = |problem: String| Error::spec("spec.userDataRef", problem);
    let secret: Option<Secret> = cx.objects.get(server.home(), name).await?;
    let secret = secret.ok_or_else(|| fail(format!("there is no Secret {name:?}")))?;
    let value = secret.data.and_then(|mut data| data.remove("value"));
    Ok(Some(value.ok_or_else(|| fail(format!("Secret {name:?} has no key \"value\"")))?.0))
}

fn report(server: &mut Server, instance: &InstanceStatus, floating_ip: Option<String>) -> Result<Next, Error> {
    let (state, status) = (instance.state(), &mut server.status);
    status.instance_state = Some(state.into());
    status.ready |= state == "ACTIVE";
    status.addresses = instance.addresses();
    add_floating_ip(&mut status.addresses, floating_ip);
    let unmet = |reason, message| Condition::unmet(reason, ConditionSeverity::Error, message);
    let (condition, next) = match state {
        "ACTIVE" => (Condition::met(), Next::AtResync),
        "BUILD" | "" => return note(server, "", Err(Error::waiting(format!("server {} to boot", instance.id())))),
        "ERROR" => (unmet("InstanceStateError", instance.fault().unwrap_or_default()), Next::After(LOOK_AGAIN)),
        "DELETED" | "SOFT_DELETED" => (unmet("InstanceDeleted", "the server has been deleted"), Next::AtResync),
        other => (Condition::unknown("InstanceNotReady", format!("the server is {other}")), Next::After(LOOK_AGAIN)),
    };
    set_instance_ready(status, condition);
    Ok(next)
}

/// Nova learns of a floating IP a while after Neutron. Its place does not depend on who told us.
pub(super) fn add_floating_ip(addresses: &mut Vec<NodeAddress>, floating_ip: Option<String>) {
    if let Some(address) = floating_ip {
        addresses.retain(|other| other.address != address);
        addresses.push(NodeAddress { r#type: "ExternalIP".into(), address });
    }
}

/// Shows an error in the conditions, and passes it on.
fn note<T>(server: &mut Server, reason: &str, result: Result<T, Error>) -> Result<T, Error> {
    result.inspect_err(|error| set_instance_ready(&mut server.status, Condition::of_error(reason, error)))
}

fn set_instance_ready(status: &mut OpenStackServerStatus, condition: Condition) {
    conditions::set(&mut status.conditions, INSTANCE_READY, condition);
    conditions::summarise(&mut status.conditions, &[INSTANCE_READY]);
}
