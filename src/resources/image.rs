//! Glance images, without their data.
//!
//! The mark is a property. Nova and Cinder copy an image's properties to each snapshot of what was booted from it,
//! so the mark also names the image's own ID, which is chosen here. On a copy it counts for nothing.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::decision::{body, create_once};
use super::{Claim, Decision, Error, Evidence, Owner, Scope, ownership};
use crate::engine::{Action, Change, Field, Journal};
use crate::openstack::Resource;
use crate::openstack::glance::Image;

const OWNER: &str = "rootstock_owner";
/// Apart from the name, so that one query finds marks with and without it. Empty on an image that was detached.
const OWNER_UID: &str = "rootstock_owner_uid";
const MARKED_ID: &str = "rootstock_marked_id";

#[derive(Debug, Clone, PartialEq)]
pub struct Spec {
    pub name: String,
    /// Without one it is the cloud's choice.
    pub visibility: Option<&'static str>,
    pub protected: bool,
    pub tags: BTreeSet<String>,
    /// Formats and properties, which are never changed later.
    pub fixed: Vec<(&'static str, Value)>,
}

pub fn claim(scope: &Scope, image: &Image) -> Claim {
    if image.owner != scope.cloud.project_id() {
        return Claim::Foreign(format!("project {:?}", image.owner));
    }
    scope.owner.claim_of(marked_owner(image))
}

pub fn marked_owner(image: &Image) -> Option<Owner> {
    let marked = Owner::of(image.property(OWNER)).filter(|_| image.property(MARKED_ID) == image.id)?;
    Some(marked.with_uid(Some(image.property(OWNER_UID))))
}

/// A mark has the image's content in its name, so one with no UID may be adopted by any object that has that name.
pub fn is_ours(scope: &Scope, image: &Image, evidence: Evidence) -> bool {
    !is_deleted(image) && ownership::judge(&claim(scope, image), evidence, true).permits_change()
}

fn mark(scope: &Scope, id: &str) -> [Field; 3] {
    let name = scope.owner.clone().with_uid(None).description();
    [Field::set(MARKED_ID, id), Field::set(OWNER, name), Field::set(OWNER_UID, scope.owner.uid().unwrap_or_default())]
}

/// Gives an image that is ours its mark, if it lacks that.
pub async fn adopt(scope: &Scope, image: &Image, journal: &Journal) -> Result<(), Error> {
    match claim(scope, image) {
        Claim::Unmarked | Claim::Unconfirmed => set_properties(scope, image, mark(scope, &image.id), journal).await,
        _ => Ok(()),
    }
}

/// Lets a later object of the same name and content adopt it.
pub async fn detach(scope: &Scope, image: &Image, journal: &Journal) -> Result<(), Error> {
    match image.property(OWNER_UID) {
        "" => Ok(()),
        uid => set_properties(scope, image, [Field::changed(OWNER_UID, uid, "")], journal).await,
    }
}

async fn set_properties(
    scope: &Scope,
    image: &Image,
    fields: impl IntoIterator<Item = Field>,
    journal: &Journal,
) -> Result<(), Error> {
    let change = Change::new(Action::Update, Image::LABEL, &image.name).with_id(&image.id).with_fields(fields);
    scope.cloud.update_image(&image.id, &body(&change, &[])).await?;
    journal.record_applied([change]);
    Ok(())
}

/// All that have the mark, the most useful first. There are several only if a create landed late.
pub async fn find(scope: &Scope) -> Result<Vec<Image>, Error> {
    let mut found: Vec<Image> = scope.cloud.list(&[(OWNER, &scope.owner.clone().with_uid(None).description())]).await?;
    found.retain(|image| is_ours(scope, image, Evidence::None));
    found.sort_by_key(|image| (image.status != "active", image.status == "queued", image.id.clone()));
    Ok(found)
}

pub fn is_deleted(image: &Image) -> bool {
    matches!(&*image.status, "deleted" | "pending_delete")
}

pub fn decide(spec: &Spec, observed: Option<&Image>) -> Decision<Image> {
    let Some(image) = observed else {
        let fields = [Field::set("name", &*spec.name), Field::set("protected", spec.protected)];
        let change = Change::new(Action::Create, Image::LABEL, &spec.name)
            .with_fields(fields)
            .with_fields([Field::set("tags", json!(spec.tags))])
            .with_fields(spec.visibility.map(|visibility| Field::set("visibility", visibility)))
            .with_fields(spec.fixed.iter().map(|(name, value)| Field::set(name, value.clone())));
        return Decision::Create(change);
    };
    let fields = [
        Field::changed("name", &*image.name, &*spec.name),
        Field::changed("visibility", &*image.visibility, spec.visibility.unwrap_or(&image.visibility)),
        Field::changed("protected", image.protected, spec.protected),
        Field::changed("tags", json!(BTreeSet::from_iter(&image.tags)), json!(spec.tags)),
    ];
    let change = Change::new(Action::Update, Image::LABEL, &spec.name).with_id(&image.id);
    match change.with_fields(fields.into_iter().filter(|field| field.from != field.to)) {
        change if change.fields.is_empty() => Decision::Keep(image.clone()),
        change => Decision::Update(image.clone(), change),
    }
}

pub async fn apply(decision: Decision<Image>, scope: &Scope, journal: &Journal) -> Result<Image, Error> {
    let (image, change) = match decision {
        Decision::Keep(image) => return Ok(image),
        Decision::Update(image, change) => (scope.cloud.update_image(&image.id, &body(&change, &[])).await?, change),
        Decision::Create(change) => (create(scope, body(&change, &[])).await?, change),
    };
    journal.record_applied([change.with_id(&image.id)]);
    Ok(image)
}

async fn create(scope: &Scope, mut fields: Value) -> Result<Image, Error> {
    let (cloud, id) = (&scope.cloud, uuid::Uuid::new_v4().to_string());
    for field in mark(scope, &id).into_iter().chain([Field::set("id", &*id)]) {
        fields[field.name] = field.to.into();
    }
    create_once(cloud, || cloud.create_image(&fields), || async { Ok(cloud.get(&id).await?) }).await
}

/// Lifts its protection first.
pub async fn delete(scope: &Scope, image: &Image, journal: &Journal) -> Result<(), Error> {
    if image.protected {
        scope.cloud.update_image(&image.id, &json!({"protected": false})).await?;
    }
    scope.cloud.delete::<Image>(&image.id).await?;
    journal.record_applied([Change::new(Action::Delete, Image::LABEL, &image.name).with_id(&image.id)]);
    Ok(())
}
