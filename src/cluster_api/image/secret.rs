//! The credentials' Secret, which has our finalizer for as long as an Image needs it.

use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use serde_json::json;

use super::report::AVAILABLE;
use crate::cluster_api::api::{IdentityRef, Image};
use crate::cluster_api::context::Context;
use crate::cluster_api::names::HELD_SECRET;
use crate::cluster_api::object_scope::ObjectScope;
use crate::cluster_api::owner::HasFinalizer;
use crate::cluster_api::{Error, credentials};
use crate::openstack::Cloud;
use crate::operator::objects::Object;

/// The reason of `Available` once an Image needs its Secret no more. It is saved before the Secret is freed, so that
/// of two Images that go at once at least one sees that it is the last, and so that a crash costs no credentials.
pub(super) const RELEASED: &str = "Released";

pub async fn hold_and_connect(cx: &Context, obj: &mut ObjectScope<Image>) -> Result<Cloud, Error> {
    let name = obj.spec.cloud_credentials_ref.secret_name.clone();
    if let Some(former) = obj.annotation(HELD_SECRET).filter(|former| *former != name) {
        free_if_unused(cx, obj.home(), former).await?;
    }
    // The Image comes first: only one with a finalizer has a run at its deletion, to free the Secret in.
    obj.add_finalizer(cx, &[(HELD_SECRET, name.clone())]).await?;
    if let Some(mut secret) = cx.objects.get::<Secret>(obj.home(), &name).await? {
        // What is being deleted takes no new finalizer.
        let with_finalizer = |secret: &Secret| {
            let all = [secret.finalizers(), &[Image::FINALIZER.into()]].concat();
            let is_missing = !secret.has_finalizer(Image::FINALIZER) && !secret.is_deleting();
            is_missing.then(|| json!({"metadata": {"finalizers": all}}))
        };
        cx.objects.edit(&mut secret, with_finalizer).await?;
    }
    connect(cx, obj).await
}

pub async fn connect(cx: &Context, image: &Image) -> Result<Cloud, Error> {
    let reference = &image.spec.cloud_credentials_ref;
    let (name, cloud_name) = (reference.secret_name.clone(), reference.cloud_name.clone());
    let result = credentials::connect(cx, image, &IdentityRef { name, cloud_name, ..IdentityRef::default() }).await;
    if result.is_err() && cx.objects.get::<Secret>(image.home(), &reference.secret_name).await?.is_none() {
        // Secrets are not watched, so this has to be the kind of wait that polls.
        return Err(Error::waiting(format!("Secret {:?}, which does not exist", reference.secret_name)));
    }
    result
}

/// The image's status must show by now that it is done.
pub async fn free(cx: &Context, image: &Image) -> Result<(), Error> {
    let name = &*image.spec.cloud_credentials_ref.secret_name;
    if let Some(former) = image.annotation(HELD_SECRET).filter(|former| *former != name) {
        free_if_unused(cx, image.home(), former).await?;
    }
    free_if_unused(cx, image.home(), name).await
}

async fn free_if_unused(cx: &Context, namespace: &str, name: &str) -> Result<(), Error> {
    let Some(mut secret) = cx.objects.get::<Secret>(namespace, name).await? else { return Ok(()) };
    let needs_it = |image: &Image| {
        image.spec.cloud_credentials_ref.secret_name == name && image.has_finalizer(Image::FINALIZER) && !is_done(image)
    };
    if cx.objects.quietly().list::<Image>(namespace).await?.iter().any(needs_it) {
        return Ok(());
    }
    Ok(cx.objects.remove_finalizer(&mut secret, Image::FINALIZER).await?)
}

pub fn is_done(image: &Image) -> bool {
    let mut conditions = image.status.iter().flat_map(|status| &status.conditions);
    image.is_deleting() && conditions.any(|condition| condition.r#type == AVAILABLE && condition.reason == RELEASED)
}
