//! The OpenStackMachineTemplate controller. It says what a node would have, so that an autoscaler can start from none.

use super::api::core::Cluster;
use super::api::{
    Condition, NodeInfo, OpenStackCluster, OpenStackMachineSpec, OpenStackMachineTemplate,
    OpenStackMachineTemplateStatus, Quantity,
};
use super::compute::resolve;
use super::context::{Context, Next};
use super::object_scope::{ObjectScope, Reconciled};
use super::owner::HasFinalizer;
use super::{Error, conditions, credentials, pause};
use crate::openstack::Cloud;
use crate::openstack::glance::Image;
use crate::openstack::nova::Flavor;
use crate::operator::objects::Object;

const AUTHENTICATED: &str = "OpenStackAuthenticationSucceeded";

impl HasFinalizer for OpenStackMachineTemplate {
    /// Never added, since a template has nothing in the cloud.
    const FINALIZER: &'static str = "openstackmachinetemplate.infrastructure.cluster.x-k8s.io";
}

impl Reconciled for OpenStackMachineTemplate {
    type Status = OpenStackMachineTemplateStatus;

    fn stored_status(&self) -> Option<&Self::Status> {
        self.status.as_ref()
    }

    async fn reconcile(cx: &Context, template: &mut ObjectScope<Self>) -> Result<Next, Error> {
        // A ClusterClass's own has no Cluster, and holds placeholders.
        let Some(name) = template.owner_name::<Cluster>() else { return Ok(Next::OnChange) };
        // Neither its spec nor a flavor can change.
        let is_known = !template.status.capacity.is_empty() && template.status.node_info.is_some();
        if is_known || pause::is_paused(cx, &template.object, Some(name)).await? {
            return Ok(Next::OnChange);
        }
        let (namespace, spec) = (template.home().to_owned(), template.spec.template.spec.clone());
        let reference = cx.objects.get::<Cluster>(&namespace, name).await?.and_then(|it| it.spec.infrastructure_ref);
        let cluster = cx.objects.get::<OpenStackCluster>(&namespace, &reference.unwrap_or_default().name).await?;
        let Some(identity) = spec.identity_ref.clone().or(cluster.map(|cluster| cluster.spec.identity_ref)) else {
            return Ok(Next::OnChange);
        };
        let cloud = credentials::connect(cx, &template.object, &identity).await;
        conditions::set(&mut template.status.conditions, AUTHENTICATED, Condition::of_result("OpenStackError", &cloud));
        let cloud = cloud?;
        template.status.capacity = capacity(&flavor(&cloud, &spec).await?, &spec).collect();
        let system = operating_system(cx, &cloud, &namespace, &spec).await?;
        template.status.node_info = Some(NodeInfo { operating_system: Some(system) });
        Ok(Next::OnChange)
    }
}

async fn flavor(cloud: &Cloud, spec: &OpenStackMachineSpec) -> Result<Flavor, Error> {
    let id = resolve::flavor_id(cloud, &spec.flavor_id, &spec.flavor).await?.unwrap_or_default();
    cloud.get(&id).await?.ok_or_else(|| Error::spec("spec.flavorID", format!("there is no flavor {id:?}")))
}

/// By upstream's keys.
fn capacity(flavor: &Flavor, spec: &OpenStackMachineSpec) -> impl Iterator<Item = (String, Quantity)> {
    let root = spec.root_volume.as_ref().map_or(flavor.disk, |volume| volume.size_gib);
    let memory = if flavor.ram % 1024 == 0 { (flavor.ram / 1024, "Gi") } else { (flavor.ram, "Mi") };
    let all = [
        ("cpu", (flavor.vcpus, "")),
        ("memory", memory),
        ("ephemeral-storage", (flavor.ephemeral, "Gi")),
        ("storage", (root, "Gi")),
    ];
    let present = all.into_iter().filter(|(_, (amount, _))| *amount > 0);
    present.map(|(name, (amount, unit))| (name.into(), Quantity::Text(format!("{amount}{unit}"))))
}

/// Nova takes an image with no `os_type` for Linux.
async fn operating_system(
    cx: &Context,
    cloud: &Cloud,
    namespace: &str,
    spec: &OpenStackMachineSpec,
) -> Result<String, Error> {
    let name = spec.image.image_ref.as_ref().map_or("", |reference| &reference.name);
    let object = cx.objects.get(namespace, name).await?;
    let id = resolve::image_id(cloud, &spec.image, object.as_ref()).await?.unwrap_or_default();
    let image: Image =
        cloud.get(&id).await?.ok_or_else(|| Error::spec("spec.image", format!("there is no image {id}")))?;
    Ok(Some(image.property("os_type")).filter(|system| !system.is_empty()).unwrap_or("linux").to_lowercase())
}
