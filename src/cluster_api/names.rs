//! The labels, annotations and marks that the controllers share.

use crate::operator::objects::Object;
use crate::resources::Owner;

pub const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";
pub const CONTROL_PLANE_LABEL: &str = "cluster.x-k8s.io/control-plane";
pub const WATCH_FILTER_LABEL: &str = "cluster.x-k8s.io/watch-filter";

pub const PAUSED: &str = "cluster.x-k8s.io/paused";
pub const MANAGED_BY: &str = "cluster.x-k8s.io/managed-by";
pub const DELETE_FOR_MOVE: &str = "clusterctl.cluster.x-k8s.io/delete-for-move";
pub const CLONED_FROM: &str = "cluster.x-k8s.io/cloned-from-name";
pub const SPEC_HASH: &str = "infrastructure.cluster.x-k8s.io/spec-hash";

// Annotations, because upstream's schemas have no such fields, and because a move drops the status.
/// `<project ID>/<region>` of the object's cloud resources.
pub const PROJECT: &str = "rootstock.cluster.x-k8s.io/project";
/// `<namespace>/<name>/<UID>`, with the UID that the ownership marks have.
pub const OWNER: &str = "rootstock.cluster.x-k8s.io/owner";
/// `true` lets an object take resources that only their names show to be its own.
pub const ADOPT: &str = "rootstock.cluster.x-k8s.io/adopt";
/// The creates that may still land.
pub const PENDING_CREATES: &str = "rootstock.cluster.x-k8s.io/pending-creates";
/// `<namespace>/<name>/<ID>` of the server that an OpenStackServer once had.
pub const INSTANCE: &str = "rootstock.cluster.x-k8s.io/instance-id";
/// The Secret on which an Image has put its finalizer, so that it is freed when the spec names another.
pub const HELD_SECRET: &str = "rootstock.cluster.x-k8s.io/held-secret";

/// It names its object, so that a copy of the manifest under another name does not inherit the server.
pub fn instance_annotation(object: &impl Object, id: &str) -> (&'static str, String) {
    (INSTANCE, format!("{}/{}/{id}", object.home(), object.own_name()))
}

pub fn annotated_instance(object: &impl Object) -> Option<&str> {
    own_annotation(object, INSTANCE)
}

/// What follows `<namespace>/<name>/` in an annotation, if those are the object's.
pub fn own_annotation<'a>(object: &'a impl Object, key: &str) -> Option<&'a str> {
    let start = format!("{}/{}/", object.home(), object.own_name());
    object.annotation(key)?.strip_prefix(&start).filter(|id| !id.is_empty())
}

/// The family in the ownership marks.
pub const FAMILY: &str = "cluster-api";

/// An owner that has no UID.
pub fn owner(kind: &str, namespace: &str, name: &str) -> Owner {
    Owner::new(FAMILY, &format!("{kind}/{namespace}/{name}"))
}

/// Upstream's description, by which people's scripts know these resources.
pub fn description(cluster: &str) -> String {
    format!("Created by cluster-api-provider-openstack cluster {cluster}")
}

/// Go's API makes no difference between an empty text and none.
pub fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}
