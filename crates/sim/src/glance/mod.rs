//! Glance v2. Of an image's data, only the size and the hashes are kept.

mod content;
mod data;
mod fields;
mod image;
mod listing;
mod state;

use serde_json::json;

use super::call::{Call, Caller};
use super::record::{Record, now};
use super::reply::{Outcome, Refusal, Reply};
pub use content::Content;
use image::{new_image, view};
pub use state::Glance;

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
