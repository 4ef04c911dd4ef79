//! An object as a watch decodes it. A page of them is held at once, so each is made small as it is read.

use std::borrow::Cow;

use kube::Resource;
use kube::api::{ApiResource, DynamicObject, ObjectMeta};
use serde::Deserialize;

use crate::operator::objects::without_field_lists;

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "DynamicObject")]
pub(super) struct Watched(pub DynamicObject);

impl From<DynamicObject> for Watched {
    fn from(object: DynamicObject) -> Self {
        Self(without_field_lists(object))
    }
}

impl Resource for Watched {
    type DynamicType = ApiResource;
    type Scope = <DynamicObject as Resource>::Scope;

    fn kind(kind: &ApiResource) -> Cow<'_, str> {
        DynamicObject::kind(kind)
    }

    fn group(kind: &ApiResource) -> Cow<'_, str> {
        DynamicObject::group(kind)
    }

    fn version(kind: &ApiResource) -> Cow<'_, str> {
        DynamicObject::version(kind)
    }

    fn plural(kind: &ApiResource) -> Cow<'_, str> {
        DynamicObject::plural(kind)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.0.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.0.metadata
    }
}
