//! Turns the names in a spec into IDs.

use super::{Build, InstanceSpec, resolve_ports};
use crate::cluster_api::api::{
    BlockDeviceType, ConditionStatus, Image, ImageParam, OpenStackServerSpec, OpenStackServerStatus,
};
use crate::cluster_api::lookup::the_one;
use crate::cluster_api::names::given;
use crate::cluster_api::{Error, ErrorKind};
use crate::openstack::Cloud;
use crate::openstack::nova::{Flavor, ServerGroup};

/// What has been found stays in `status`, also if something else fails.
pub(super) async fn complete(
    cloud: &Cloud,
    spec: &InstanceSpec,
    image: Option<&Image>,
    status: &mut OpenStackServerStatus,
) -> Result<(), Error> {
    let (server, has_booted) = (&spec.server, given(&status.instance_id).is_some());
    let resolved = status.resolved.get_or_insert_default();
    let ports = async {
        if resolved.ports.is_empty() {
            resolved.ports = resolve_ports::all(cloud, spec).await?;
        }
        Ok(())
    };
    let (ports, flavor, group, image) = tokio::join!(
        ports,
        fill(&mut resolved.flavor_id, flavor_id(cloud, &server.flavor_id, &server.flavor)),
        fill(&mut resolved.server_group_id, server_group_id(cloud, server)),
        fill(&mut resolved.image_id, image_id(cloud, &server.image, image)),
    );
    // A server that exists needs only its ports. After a move, its image may be long gone.
    if has_booted {
        return ports;
    }
    // The image comes last, so that waiting for it hides no mistake.
    let has_ports = ports.is_ok();
    match check_disks(server).and(ports).and(flavor).and(group).and(image) {
        Err(_) if has_ports && is_running(cloud, spec, status).await => Ok(()),
        result => result,
    }
}

/// Notes a server that exists though its ID has been lost. If that cannot be told, the spec's error is the better one.
async fn is_running(cloud: &Cloud, spec: &InstanceSpec, status: &mut OpenStackServerStatus) -> bool {
    Build::observe(cloud, spec, status).await.is_ok_and(|build| !build.creates_server())
}

async fn fill(
    slot: &mut Option<String>,
    find: impl Future<Output = Result<Option<String>, Error>>,
) -> Result<(), Error> {
    if given(slot).is_none() {
        *slot = find.await?;
    }
    Ok(())
}

pub async fn image_id(cloud: &Cloud, param: &ImageParam, image: Option<&Image>) -> Result<Option<String>, Error> {
    if let Some(id) = given(&param.id) {
        return Ok(Some(id.into()));
    }
    if let Some(reference) = &param.image_ref {
        return id_of_object(&reference.name, image).map(Some);
    }
    // An empty name, as from a template's unset variable, must not pick whatever image there is.
    let filter = param.filter.as_ref().filter(|filter| given(&filter.name).is_some() || !filter.tags.is_empty());
    let filter =
        filter.ok_or_else(|| Error::spec("spec.image", "give an id, a filter with a name or tags, or an imageRef"))?;
    let name = given(&filter.name).map(|name| ("name", name));
    let query: Vec<_> = name.into_iter().chain(filter.tags.iter().map(|tag| ("tag", &**tag))).collect();
    let asked = query.iter().map(|(key, value)| format!("{key}={value:?}")).collect::<Vec<_>>().join(", ");
    let found = cloud.find_images(given(&filter.name), &filter.tags, None).await?;
    let one = the_one("spec.image.filter", "image", &asked, found, |one| format!("{:?} ({})", one.name, one.id))?;
    Ok(Some(one.id))
}

fn id_of_object(name: &str, image: Option<&Image>) -> Result<String, Error> {
    let image = image.ok_or_else(|| Error::pending(format!("Image {name:?}, which does not exist")))?;
    let status = image.status.clone().unwrap_or_default();
    let condition = |kind: &str| status.conditions.iter().find(|condition| condition.r#type == kind);
    let is_available = condition("Available").is_some_and(|available| available.status == ConditionStatus::True);
    if let Some(id) = given(&status.id).filter(|_| is_available) {
        return Ok(id.into());
    }
    match condition("Progressing").filter(|progress| progress.observed_generation == image.metadata.generation) {
        Some(progress) if matches!(&*progress.reason, "InvalidConfiguration" | "UnrecoverableError") => {
            Err(Error::new(ErrorKind::Dependency, format!("Image {name:?} has failed: {}", progress.message)))
        }
        _ => Err(Error::pending(format!("Image {name:?} to become available"))),
    }
}

pub async fn flavor_id(cloud: &Cloud, id: &Option<String>, name: &Option<String>) -> Result<Option<String>, Error> {
    if let Some(id) = given(id) {
        return Ok(Some(id.into()));
    }
    let name = given(name).ok_or_else(|| Error::spec("spec.flavor", "give a flavor or a flavorID"))?;
    let mut found: Vec<Flavor> = cloud.list(&[]).await?;
    found.retain(|flavor| flavor.name == name);
    Ok(Some(the_one("spec.flavor", "flavor", &format!("name={name:?}"), found, |one| one.id.clone())?.id))
}

async fn server_group_id(cloud: &Cloud, server: &OpenStackServerSpec) -> Result<Option<String>, Error> {
    let Some(param) = &server.server_group else { return Ok(None) };
    if let Some(id) = given(&param.id) {
        return Ok(Some(id.into()));
    }
    let name = param.filter.as_ref().and_then(|filter| given(&filter.name));
    let name = name.ok_or_else(|| Error::spec("spec.serverGroup", "give an id or a filter with a name"))?;
    let mut found: Vec<ServerGroup> = cloud.list(&[]).await?;
    found.retain(|group| group.name == name);
    let asked = format!("name={name:?}");
    Ok(Some(the_one("spec.serverGroup.filter", "server group", &asked, found, |one| one.id.clone())?.id))
}

/// What the schema lets through, and would otherwise fail only after ports have been made.
fn check_disks(server: &OpenStackServerSpec) -> Result<(), Error> {
    for (index, device) in server.additional_block_devices.iter().enumerate() {
        let field = format!("spec.additionalBlockDevices[{index}]");
        if device.name == "root" {
            return Err(Error::spec(&format!("{field}.name"), "\"root\" is kept for the root volume"));
        }
        if server.additional_block_devices[..index].iter().any(|earlier| earlier.name == device.name) {
            return Err(Error::spec(&format!("{field}.name"), format!("{:?} is given twice", device.name)));
        }
        if let BlockDeviceType::Other(other) = &device.storage.r#type {
            return Err(Error::spec(
                &format!("{field}.storage.type"),
                format!("{other:?} is neither Volume nor Local"),
            ));
        }
    }
    Ok(())
}
