//! The Image controller: it finds or creates the image in Glance, and sees that it gets its data.
//!
//! ```text
//! mod --> content --> upload (a task of its own): download --> unpack (a thread) --> Glance
//!   `---> removal
//! ```

mod content;
mod download;
mod fetch;
mod removal;
mod report;
mod secret;
mod spec;
#[cfg(test)]
mod tests;
mod unpack;
mod upload;

use self::report::Stop;
pub use self::upload::{UploadSlot, UploadTurns};
use super::api::{Image, ImageImport, ImageResourceSpec, ImageStatus, ManagementPolicy};
use super::context::{Context, Next};
use super::names::given;
use super::object_scope::{ObjectScope, Reconciled, project_of};
use super::owner::HasFinalizer;
use super::{Error, pause};
use crate::openstack::{Cloud, glance};
use crate::operator::objects::Object;
use crate::resources::{Claim, Evidence, Scope, image};

impl HasFinalizer for Image {
    const FINALIZER: &'static str = "openstack.k-orc.cloud/image";
}

impl Reconciled for Image {
    type Status = ImageStatus;

    fn stored_status(&self) -> Option<&Self::Status> {
        self.status.as_ref()
    }

    async fn reconcile(cx: &Context, obj: &mut ObjectScope<Self>) -> Result<Next, Error> {
        if pause::is_marked(&obj.object) {
            cx.upload.clear();
            return Ok(Next::OnChange);
        }
        if obj.is_deleting() {
            cx.upload.clear();
            return removal::run(cx, obj).await;
        }
        let mut seen = None;
        let outcome = ensure(cx, obj, &mut seen).await;
        if matches!(outcome, Err(Stop::Unrecoverable(_))) {
            cx.upload.clear();
        }
        report::conclude(cx, obj, seen.as_ref(), outcome)
    }
}

/// `seen` is left with the last that Glance has said of the image.
async fn ensure(cx: &Context, obj: &mut ObjectScope<Image>, seen: &mut Option<glance::Image>) -> Result<(), Stop> {
    let cloud = secret::hold_and_connect(cx, obj).await?;
    let spec = obj.spec.clone();
    match (spec.management_policy, &spec.resource, &spec.import) {
        (ManagementPolicy::Managed, Some(resource), _) => manage(cx, obj, cloud, resource, seen).await,
        (ManagementPolicy::Unmanaged, _, Some(import)) => check_active(seen.insert(find(obj, &cloud, import).await?)),
        _ => Err(Stop::Invalid("a managed image needs spec.resource, and an unmanaged one spec.import".into())),
    }
}

async fn manage(
    cx: &Context,
    obj: &mut ObjectScope<Image>,
    cloud: Cloud,
    resource: &ImageResourceSpec,
    seen: &mut Option<glance::Image>,
) -> Result<(), Stop> {
    let content = resource.content.as_ref().ok_or_else(|| Stop::Invalid("spec.resource.content is missing".into()))?;
    let source = download::Source::new(&content.download).map_err(Stop::Invalid)?;
    let (wanted, scope) = (spec::wanted(obj, resource, content), Scope { owner: spec::owner(obj), cloud });
    // Before Glance is asked, or an upload that ends in between would seem to have had no effect.
    let upload = cx.upload.state();
    let mut current = match given(&obj.status.id) {
        Some(id) => recorded(&scope.cloud, id).await?,
        None => adopt_or_create(cx, obj, &scope, &wanted).await?,
    };
    obj.status.id = Some(current.id.clone());
    obj.add_finalizer(cx, &[project_of(&scope.cloud)]).await?;
    *seen = Some(current.clone());
    if !image::is_ours(&scope, &current, Evidence::Recorded) {
        if let Claim::Foreign(owner) | Claim::Namesake(owner) = image::claim(&scope, &current) {
            cx.journal
                .warn(format!("image {} belongs to {owner}; it is used, but never changed or deleted", current.id));
        }
        return check_active(&current);
    }
    image::adopt(&scope, &current, &cx.journal).await?;
    let supply = content::Supply { cx, obj, scope: &scope, source };
    if scope.cloud.is_dry_run() {
        current = supply.assume(current).await?;
        *seen = Some(current.clone());
    } else {
        supply.run(&current, upload, seen).await?;
    }
    check_active(&current)?;
    *seen = Some(image::apply(image::decide(&wanted, Some(&current)), &scope, &cx.journal).await?);
    Ok(())
}

/// An image that is gone is not made again: servers have its ID, and the URL may hold something else by now.
async fn recorded(cloud: &Cloud, id: &str) -> Result<glance::Image, Stop> {
    cloud.get(id).await?.ok_or_else(|| Stop::Unrecoverable(format!("image {id} is not in Glance")))
}

async fn adopt_or_create(
    cx: &Context,
    obj: &mut ObjectScope<Image>,
    scope: &Scope,
    wanted: &image::Spec,
) -> Result<glance::Image, Stop> {
    if let Some(found) = image::find(scope).await?.into_iter().next() {
        return Ok(found);
    }
    let namesakes: Vec<glance::Image> = scope.cloud.list(&[("name", &glance::exactly(&wanted.name))]).await?;
    if let Some(other) = namesakes.iter().find(|other| other.name == wanted.name) {
        cx.journal.warn(format!("image {} has the same name, but not this object's mark; it is left alone", other.id));
    }
    obj.add_finalizer(cx, &[project_of(&scope.cloud)]).await?;
    Ok(image::apply(image::decide(wanted, None), scope, &cx.journal).await?)
}

async fn find(obj: &ObjectScope<Image>, cloud: &Cloud, import: &ImageImport) -> Result<glance::Image, Stop> {
    if let Some(id) = given(&obj.status.id).or(given(&import.id)) {
        return recorded(cloud, id).await;
    }
    let filter = import.filter.as_ref().ok_or_else(|| Stop::Invalid("spec.import: give an id or a filter".into()))?;
    let visibility = filter.visibility.map(|visibility| visibility.as_str());
    let mut found = cloud.find_images(filter.name.as_deref(), &filter.tags, visibility).await?;
    // Glance's database may ignore case.
    found.retain(|image| filter.name.as_ref().is_none_or(|name| image.name == *name));
    match &found[..] {
        [] => Err(Error::waiting("an image that matches spec.import.filter").into()),
        [one] => Ok(one.clone()),
        [one, other, ..] => Err(Stop::Invalid(format!(
            "spec.import.filter matches {} images, among them {} and {}",
            found.len(),
            one.id,
            other.id
        ))),
    }
}

fn check_active(image: &glance::Image) -> Result<(), Stop> {
    match &*image.status {
        "active" => Ok(()),
        status @ ("killed" | "deleted" | "pending_delete") => {
            Err(Stop::Unrecoverable(format!("image {} is {status}", image.id)))
        }
        status => Err(Error::waiting(format!("image {} to become active; it is {status}", image.id)).into()),
    }
}
