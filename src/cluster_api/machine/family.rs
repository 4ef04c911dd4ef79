//! A machine, and the objects that it belongs to.

use super::server_of::Role;
use crate::cluster_api::Error;
use crate::cluster_api::api::core::{Cluster, Machine};
use crate::cluster_api::api::{IdentityRef, OpenStackCluster, OpenStackMachine};
use crate::cluster_api::context::Context;
use crate::cluster_api::names::{CLUSTER_LABEL, CONTROL_PLANE_LABEL};
use crate::cluster_api::object_scope::ObjectScope;
use crate::operator::objects::Object;

pub(super) type Subject = ObjectScope<OpenStackMachine>;

/// The objects around a machine. While it is being deleted, any of them may be gone.
pub(super) struct Family {
    pub(super) machine: Option<Machine>,
    pub(super) cluster_name: String,
    pub(super) cluster: Option<OpenStackCluster>,
    pub(super) role: Role,
}

impl Family {
    pub(super) async fn read(cx: &Context, subject: &OpenStackMachine) -> Result<Self, Error> {
        let (objects, namespace) = (&cx.objects, subject.home());
        let machine: Option<Machine> =
            objects.get(namespace, subject.owner_name::<Machine>().unwrap_or_default()).await?;
        let label = |key| machine.as_ref().and_then(|machine| machine.label(key)).or(subject.label(key));
        let cluster_name =
            label(CLUSTER_LABEL).or(machine.as_ref().map(|it| &*it.spec.cluster_name)).unwrap_or_default().to_owned();
        let role = if label(CONTROL_PLANE_LABEL).is_some() { Role::ControlPlane } else { Role::Worker };
        let reference =
            objects.get::<Cluster>(namespace, &cluster_name).await?.and_then(|core| core.spec.infrastructure_ref);
        let cluster = objects.get(namespace, &reference.unwrap_or_default().name).await?;
        Ok(Self { machine, cluster_name, cluster, role })
    }

    pub(super) fn identity<'a>(&'a self, subject: &'a OpenStackMachine) -> Option<&'a IdentityRef> {
        subject.spec.identity_ref.as_ref().or(self.cluster.as_ref().map(|cluster| &cluster.spec.identity_ref))
    }
}
