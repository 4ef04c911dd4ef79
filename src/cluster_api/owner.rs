//! Which object a cloud resource is for, in terms that survive a move or a restore.
//!
//! Both give an object a new UID and keep its annotations, so its first UID is kept in one.

use kube::ResourceExt;

use super::names::{self, ADOPT, OWNER};
use crate::operator::objects::Object;
use crate::resources::Owner;

pub trait HasFinalizer: Object {
    const FINALIZER: &'static str;
}

/// `kind` is a short word such as `server`.
pub fn of<K: HasFinalizer>(object: &K, kind: &str, name: &str) -> Owner {
    names::owner(kind, object.home(), name).with_uid(uid(object).as_deref()).adopting(adopts(object))
}

/// What makes the object `name` in the same namespace the owner that `object` is now.
pub fn annotations<K: HasFinalizer>(object: &K, name: &str) -> Vec<(&'static str, String)> {
    let Some(uid) = uid(object) else { return Vec::new() };
    let adopt = adopts(object).then(|| (ADOPT, "true".into()));
    [(OWNER, format!("{}/{name}/{uid}", object.home()))].into_iter().chain(adopt).collect()
}

/// Whether another controller has served the object before, and may have made something for it.
pub fn is_inherited<K: HasFinalizer>(object: &K) -> bool {
    let is_unsigned = object.has_finalizer(K::FINALIZER) && object.annotation(OWNER).is_none();
    (is_unsigned && has_uid(object)) || object.annotation(ADOPT) == Some("true")
}

/// A manifest that no cluster has stored has none, and nothing but names to find its resources by.
pub fn has_uid(object: &impl Object) -> bool {
    uid(object).is_some()
}

fn adopts<K: HasFinalizer>(object: &K) -> bool {
    is_inherited(object) || !has_uid(object)
}

fn uid(object: &impl Object) -> Option<String> {
    names::own_annotation(object, OWNER).map(Into::into).or(object.uid()).filter(|uid| !uid.is_empty())
}
