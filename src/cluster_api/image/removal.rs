//! Deleting an Image.

use kube::ResourceExt;

use super::report::{self, AVAILABLE, PROGRESSING};
use super::secret::{RELEASED, is_done};
use super::{secret, spec};
use crate::cluster_api::api::{ConditionStatus, Image, ManagementPolicy, OnDelete};
use crate::cluster_api::context::{Context, Next};
use crate::cluster_api::names::{PROJECT, given};
use crate::cluster_api::object_scope::{ObjectScope, not_in_project, project_of};
use crate::cluster_api::owner::HasFinalizer;
use crate::cluster_api::{Error, owner};
use crate::openstack::glance;
use crate::operator::objects::Object;
use crate::resources::{Evidence, Scope, image};

pub async fn run(cx: &Context, obj: &mut ObjectScope<Image>) -> Result<Next, Error> {
    if !is_done(obj) {
        if let Err(error) = clear_up(cx, obj).await {
            report::set(obj, PROGRESSING, ConditionStatus::True, report::reason_of(&error), &error.to_string());
            return Err(error);
        }
        obj.check_nothing_pending()?;
        report::set(obj, AVAILABLE, ConditionStatus::False, RELEASED, "nothing is left to do in Glance");
        obj.save(cx).await?;
    }
    secret::free(cx, obj).await?;
    obj.remove_finalizer(cx).await
}

async fn clear_up(cx: &Context, obj: &mut ObjectScope<Image>) -> Result<(), Error> {
    if let Some(other) = obj.finalizers().iter().find(|name| *name != Image::FINALIZER) {
        return Err(Error::pending(format!("the finalizer {other} to be removed")));
    }
    // The annotation is written before the create request.
    let may_exist = given(&obj.status.id).or(obj.annotation(PROJECT)).is_some() || !owner::has_uid(&obj.object);
    if obj.spec.management_policy == ManagementPolicy::Unmanaged || !may_exist {
        return Ok(());
    }
    if obj.spec.managed_options.as_ref().is_some_and(|options| options.on_delete == OnDelete::Detach) {
        // Detaching is the way out when the credentials are gone, so it must not need them.
        if let Err(error) = detach(cx, obj).await {
            cx.journal.warn(format!("the image keeps this object's UID, so no later object will adopt it: {error}"));
        }
        return Ok(());
    }
    let scope = Scope { cloud: secret::connect(cx, obj).await?, owner: spec::owner(obj) };
    // An image that upstream made is tied to no project yet, and in another it would seem to be gone.
    if let Some(id) = given(&obj.status.id).filter(|_| obj.annotation(PROJECT).is_none()) {
        let found: Option<glance::Image> = scope.cloud.get(id).await?;
        if found.is_none_or(|image| image.owner != scope.cloud.project_id()) {
            return Err(not_in_project(format!("image {id}"), &scope.cloud));
        }
        obj.add_finalizer(cx, &[project_of(&scope.cloud)]).await?;
    }
    let may_unprotect = obj.spec.resource.as_ref().is_some_and(|resource| resource.protected == Some(false));
    for image in ours(obj, &scope).await? {
        if image.protected && !may_unprotect {
            let problem = format!("image {} is protected; set this to false, or onDelete to detach", image.id);
            return Err(Error::spec("spec.resource.protected", problem));
        }
        image::delete(&scope, &image, &cx.journal).await?;
        if scope.cloud.get(&image.id).await?.is_some_and(|left| !image::is_deleted(&left)) {
            return Err(Error::waiting(format!("image {} to go", image.id)));
        }
    }
    Ok(())
}

async fn detach(cx: &Context, obj: &ObjectScope<Image>) -> Result<(), Error> {
    let scope = Scope { cloud: secret::connect(cx, obj).await?, owner: spec::owner(obj) };
    for image in ours(obj, &scope).await? {
        image::detach(&scope, &image, &cx.journal).await?;
    }
    Ok(())
}

/// Those with the mark, and the recorded one unless it is known to be another's.
async fn ours(obj: &ObjectScope<Image>, scope: &Scope) -> Result<Vec<glance::Image>, Error> {
    let mut all = image::find(scope).await?;
    if let Some(id) = given(&obj.status.id).filter(|id| all.iter().all(|image| image.id != *id)) {
        all.extend(scope.cloud.get(id).await?.filter(|image| image::is_ours(scope, image, Evidence::Recorded)));
    }
    Ok(all)
}
