//! Glance v2. Of an image's data, only the size and the hashes are kept.

mod content;
mod data;
mod fields;
mod listing;

use std::collections::BTreeSet;

pub use content::Content;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::call::{Call, Caller};
use super::paging::BORN;
use super::record::{Record, new_id, now, now_without_zone};
use super::reply::{Outcome, Refusal, Reply};
use super::seed;
use super::table::Table;

#[derive(Serialize, Deserialize)]
pub struct Glance {
    images: Table,
    /// The images whose data had the wrong format. Glance leaves it in the store, in the way of any more.
    #[serde(default)]
    spoiled: BTreeSet<String>,
}

/// Every region has one public image, also one from a data file that knew no images.
impl Default for Glance {
    fn default() -> Self {
        let mut content = Content::default();
        content.absorb(&[0; 512]);
        let fields =
            json!({"name": "lab-image", "visibility": "public", "disk_format": "raw", "container_format": "bare"});
        let mut images = Table::default();
        images.insert(new_image(&seed::project_id(seed::ADMIN)).with(fields).with(content.into_fields()));
        Self { images, spoiled: BTreeSet::new() }
    }
}

impl Glance {
    pub fn answer(&mut self, call: &Call, caller: &Caller) -> Outcome {
        let ["v2", path @ ..] = call.path else { return Err(Refusal::no_such_path()) };
        match (call.method, path) {
            ("GET", ["info", "import"]) => Ok(data::import_methods(call)),
            ("GET", ["images"]) => listing::list(&self.images, call, caller),
            ("POST", ["images"]) => self.create(call, caller),
            ("GET", ["images", id]) => Ok(Reply::json(200, view(self.find(caller, id)?))),
            ("PATCH", ["images", id]) => {
                let image = fields::patched(self.find_to_change(caller, id)?.clone(), call, caller)?;
                Ok(self.store(200, image.with(json!({"updated_at": now()}))))
            }
            ("DELETE", ["images", id]) => self.delete(caller, id),
            ("PUT", ["images", id, "file"]) => self.begin_upload(call, caller, id),
            ("POST", ["images", id, "import"]) => self.begin_import(call, caller, id),
            _ => Err(Refusal::no_such_path()),
        }
    }

    pub fn find(&self, caller: &Caller, id: &str) -> Outcome<&Record> {
        let image = self.images.get(id).filter(|image| is_visible(image, caller));
        image.ok_or_else(|| Refusal::new(404, format!("No image found with ID {id}")))
    }

    fn find_to_change(&self, caller: &Caller, id: &str) -> Outcome<&Record> {
        let image = Some(self.find(caller, id)?).filter(|image| caller.may_manage(image));
        image.ok_or_else(|| Refusal::new(403, "You are not authorized to complete this action."))
    }

    fn create(&mut self, call: &Call, caller: &Caller) -> Outcome {
        let given = call.body.as_object().ok_or_else(|| Refusal::new(400, "Body expected in request."))?;
        let mut image = new_image(&caller.project);
        for (name, value) in given {
            image.set(name, fields::checked(name, value, caller)?);
        }
        if self.images.get(image.id()).is_some() {
            return Err(Refusal::new(409, format!("Image ID {} already exists!", image.id())));
        }
        Ok(self.store(201, image))
    }

    fn store(&mut self, status: u16, image: Record) -> Reply {
        let reply = Reply::json(status, view(&image));
        self.images.insert(image);
        reply
    }

    fn delete(&mut self, caller: &Caller, id: &str) -> Outcome {
        if self.find_to_change(caller, id)?.flag("protected") {
            return Err(Refusal::new(403, format!("Image {id} is protected and cannot be deleted.")));
        }
        self.images.remove(id);
        self.spoiled.remove(id);
        Ok(Reply::empty(204))
    }
}

pub fn versions(call: &Call) -> Option<Reply> {
    let version = json!({"id": "v2.17", "status": "CURRENT", "links": call.version_links("v2")});
    call.path.is_empty().then(|| Reply::json(300, json!({"versions": [version]})))
}

pub fn is_upload(method: &str, path: &str) -> bool {
    method == "PUT" && path.trim_end_matches('/').ends_with("/file")
}

fn is_visible(image: &Record, caller: &Caller) -> bool {
    caller.may_manage(image) || matches!(image.text("visibility"), "public" | "community")
}

fn new_image(project: &str) -> Record {
    Record::of(json!({
        "id": new_id(), "project_id": project, "owner": project, BORN: now_without_zone(),
        "name": null, "status": "queued", "visibility": "shared", "protected": false, "os_hidden": false,
        "disk_format": null, "container_format": null, "min_disk": 0, "min_ram": 0, "tags": [],
        "size": null, "virtual_size": null, "checksum": null, "os_hash_algo": null, "os_hash_value": null,
        "created_at": now(), "updated_at": now(),
    }))
}

fn view(image: &Record) -> Value {
    let path = format!("/v2/images/{}", image.id());
    let links = json!({"file": format!("{path}/file"), "self": path, "schema": "/v2/schemas/image"});
    image.clone().keeping(|key| key != BORN && key != "project_id").with(links).into()
}
