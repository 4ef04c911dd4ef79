//! How an image gets its data: by an upload, or by an import.

use serde_json::json;
use url::Url;

use super::{Content, Glance};
use crate::call::{Call, Caller};
use crate::record::{now, text};
use crate::reply::{Outcome, Refusal, Reply, Transfer};
use crate::transfer::is_fetchable;

const WEB_DOWNLOAD: &str = "web-download";

pub fn import_methods(call: &Call) -> Reply {
    let methods = Vec::from_iter(call.options.web_download.then_some(WEB_DOWNLOAD));
    let about = json!({"description": "Import methods available.", "type": "array", "value": methods});
    Reply::json(200, json!({"import-methods": about}))
}

impl Glance {
    pub(super) fn begin_upload(&mut self, call: &Call, caller: &Caller, id: &str) -> Outcome {
        let given = call.header("content-type").unwrap_or_default();
        if given != "application/octet-stream" {
            return Err(Refusal::new(415, format!("Invalid content type {given}")));
        }
        self.begin(caller, id, "saving", 400)?;
        Ok(Reply::empty(204).moving(Transfer { image: id.into(), url: None }))
    }

    pub(super) fn begin_import(&mut self, call: &Call, caller: &Caller, id: &str) -> Outcome {
        let (method, uri) = (text(&call.body["method"]["name"]), text(&call.body["method"]["uri"]));
        if method != WEB_DOWNLOAD || !call.options.web_download {
            return Err(Refusal::new(400, format!("Unknown import method name '{method}'.")));
        }
        let url = Url::parse(uri).ok().filter(is_fetchable);
        let url =
            url.ok_or_else(|| Refusal::new(400, format!("URI for web-download does not pass filtering: {uri}")))?;
        self.begin(caller, id, "importing", 409)?;
        self.images.patch(id, json!({"os_glance_importing_to_stores": "file", "os_glance_failed_import": ""}));
        Ok(Reply::empty(202).moving(Transfer { image: id.into(), url: Some(url) }))
    }

    /// `formatless` is the status that refuses an image without formats.
    fn begin(&mut self, caller: &Caller, id: &str, status: &str, formatless: u16) -> Outcome<()> {
        let image = self.find_to_change(caller, id)?;
        let current = image.text("status");
        if current != "queued" {
            return Err(Refusal::new(
                409,
                format!("Image status transition from {current} to {status} is not allowed"),
            ));
        }
        if image.given("disk_format").and(image.given("container_format")).is_none() {
            return Err(Refusal::new(
                formatless,
                "Properties disk_format, container_format must be set prior to saving data.",
            ));
        }
        self.images.patch(id, json!({"status": status}));
        Ok(())
    }

    /// Ends a transfer. `None` is one that broke off.
    pub fn complete(&mut self, id: &str, content: Option<Content>) -> Outcome<()> {
        let content = self.accept(id, content).inspect_err(|_| self.abandon(id))?;
        if self.images.get(id).is_some_and(|image| image.text("status") == "importing") {
            self.images.patch(id, json!({"os_glance_importing_to_stores": ""}));
        }
        self.images.patch(id, content.into_fields());
        self.images.patch(id, json!({"updated_at": now()}));
        Ok(())
    }

    fn accept(&mut self, id: &str, content: Option<Content>) -> Outcome<Content> {
        let image =
            self.images.get(id).ok_or_else(|| Refusal::new(410, format!("Image {id} was deleted meanwhile.")))?;
        let content = content.ok_or_else(|| Refusal::new(400, "The image's data broke off."))?;
        if self.spoiled.contains(id) {
            return Err(Refusal::new(500, "The server has either erred or is incapable of performing the operation."));
        }
        if image.text("container_format") == "bare" && image.text("disk_format") == "qcow2" && !content.is_qcow2() {
            self.spoiled.insert(id.into());
            return Err(Refusal::new(415, "Image disk_format qcow2 does not match stream data raw"));
        }
        Ok(content)
    }

    /// Queues an image again, if it was getting its data.
    pub fn abandon(&mut self, id: &str) {
        let changes = match self.images.get(id).map(|image| image.text("status")) {
            Some("saving") => json!({"status": "queued"}),
            Some("importing") => {
                json!({"status": "queued", "os_glance_importing_to_stores": "", "os_glance_failed_import": "file"})
            }
            _ => return,
        };
        self.images.patch(id, changes);
    }

    /// No transfer outlasts a restart.
    pub fn abandon_all(&mut self) {
        for id in ["saving", "importing"].map(|status| self.images.ids_having("status", status)).concat() {
            self.abandon(&id);
        }
    }
}
