//! Cinder volumes.

use super::wait::{Progress, note_once, poll_briefly};
use super::{CloudResource, Decision, Error, Owned, Owner, Scope};
use crate::engine::{Field, Journal};
use crate::openstack::cinder::Volume;
use crate::openstack::{Cloud, Kind};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Spec {
    pub name: String,
    pub description: String,
    pub size_gib: i64,
    /// Without one it is blank.
    pub image_id: Option<String>,
    pub volume_type: Option<String>,
    pub zone: Option<String>,
}

pub fn decide(spec: &Spec, owner: &Owner, observed: Option<&Volume>) -> Decision<Volume> {
    if let Some(volume) = observed {
        return Decision::Keep(volume.clone());
    }
    let optional =
        [("imageRef", &spec.image_id), ("volume_type", &spec.volume_type), ("availability_zone", &spec.zone)];
    let optional = optional.into_iter().filter_map(|(name, value)| Some(Field::set(name, value.as_deref()?)));
    let fields = [Field::set("size", spec.size_gib)].into_iter().chain(optional);
    Decision::create(&spec.name, owner.describe(&spec.description), fields)
}

pub async fn apply(decision: &Decision<Volume>, scope: &Scope) -> Result<Volume, Error> {
    decision.apply_with(scope, &[], |volume| !is_going(volume) && !has_failed(volume)).await
}

/// Cinder could not make it. It holds no data.
pub fn has_failed(volume: &Volume) -> bool {
    volume.status == "error"
}

pub fn is_going(volume: &Volume) -> bool {
    volume.status == "deleting"
}

/// Whether a server has it, or is about to.
pub fn is_taken(volume: &Volume) -> bool {
    !volume.attachments.is_empty() || matches!(volume.status.as_str(), "in-use" | "attaching" | "reserved")
}

pub async fn wait_until_available(cloud: &Cloud, volume: Volume) -> Result<Volume, Error> {
    if volume.status == "available" {
        return Ok(volume);
    }
    let available = std::sync::OnceLock::new();
    poll_briefly(|| async {
        let fresh: Option<Volume> = cloud.get(volume.id()).await?;
        match fresh.as_ref().map_or("gone", |fresh| &fresh.status) {
            "available" => {
                available.get_or_init(|| fresh.clone());
                Ok(Progress::Done)
            }
            status if status == "gone" || status.starts_with("error") => {
                Err(Error::Broken(format!("Cinder could not make {}: its status is {status}", volume.title())))
            }
            status => Ok(Progress::Pending(format!("{} to become available; it is {status}", volume.title()))),
        }
    })
    .await?;
    Ok(available.into_inner().flatten().unwrap_or(volume))
}

/// Deletes a volume as soon as Cinder allows it, and waits until it is gone. Snapshots block it.
pub async fn delete(cloud: &Cloud, volume: &Owned<Volume>, journal: &Journal) -> Result<(), Error> {
    let (id, note) = (volume.id(), note_once(journal, (!is_going(volume)).then(|| volume.deletion())));
    poll_briefly(|| async {
        let fresh = cloud.get::<Volume>(id).await?;
        if fresh.as_ref().is_none_or(is_going) {
            note();
        }
        let Some(volume) = fresh else { return Ok(Progress::Done) };
        let pending = Progress::Pending(format!("{} to go; it is {}", volume.title(), volume.status));
        match volume.status.as_str() {
            "error_deleting" => Err(Error::Broken(format!("Cinder could not delete {}", volume.title()))),
            status if status == "available" || status.starts_with("error") => {
                let Err(error) = cloud.delete::<Volume>(id).await.map(|()| note()) else { return Ok(pending) };
                if error.kind() != Kind::Invalid {
                    return Err(error.into());
                }
                match cloud.get::<Volume>(id).await? {
                    // Cinder gives one reason for all, and shows no snapshot of another project's.
                    Some(fresh) if fresh.status == status => {
                        Err(Error::Blocked { what: volume.title(), blockers: vec!["a snapshot or a group".into()] })
                    }
                    // Nova deletes it too, and may have been first.
                    _ => Ok(pending),
                }
            }
            _ => Ok(pending),
        }
    })
    .await
}
