//! When an object is to be left alone, in the cloud too.

use super::Error;
use super::api::core::Cluster;
use super::context::Context;
use super::names::{DELETE_FOR_MOVE, PAUSED};
use crate::operator::objects::Object;

/// `clusterctl move` deletes the source objects while their copies live on, so its annotation counts too.
pub fn is_marked(object: &impl Object) -> bool {
    [PAUSED, DELETE_FOR_MOVE].iter().any(|key| object.annotation(key).is_some())
}

pub fn holds_all(cluster: &Cluster) -> bool {
    cluster.spec.paused == Some(true) || cluster.annotation(DELETE_FOR_MOVE).is_some()
}

/// A Cluster that does not exist may be on its way in a move, so it holds up all but a deletion.
pub async fn is_paused(cx: &Context, object: &impl Object, cluster_name: Option<&str>) -> Result<bool, Error> {
    let Some(name) = cluster_name.filter(|name| !name.is_empty() && !is_marked(object)) else {
        return Ok(is_marked(object));
    };
    match cx.objects.get::<Cluster>(object.home(), name).await? {
        Some(cluster) => Ok(holds_all(&cluster)),
        None if object.is_deleting() => Ok(false),
        None => Err(Error::pending(format!("Cluster {name:?}, which does not exist"))),
    }
}
