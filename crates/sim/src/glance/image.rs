//! An image's record: how it starts, who sees it, and how it is shown.

use serde_json::{Value, json};

use crate::call::Caller;
use crate::paging::BORN;
use crate::record::{Record, new_id, now, now_without_zone};

pub fn is_visible(image: &Record, caller: &Caller) -> bool {
    caller.may_manage(image) || matches!(image.text("visibility"), "public" | "community")
}

pub fn new_image(project: &str) -> Record {
    Record::of(json!({
        "id": new_id(), "project_id": project, "owner": project, BORN: now_without_zone(),
        "name": null, "status": "queued", "visibility": "shared", "protected": false, "os_hidden": false,
        "disk_format": null, "container_format": null, "min_disk": 0, "min_ram": 0, "tags": [],
        "size": null, "virtual_size": null, "checksum": null, "os_hash_algo": null, "os_hash_value": null,
        "created_at": now(), "updated_at": now(),
    }))
}

pub fn view(image: &Record) -> Value {
    let path = format!("/v2/images/{}", image.id());
    let links = json!({"file": format!("{path}/file"), "self": path, "schema": "/v2/schemas/image"});
    image.clone().keeping(|key| key != BORN && key != "project_id").with(links).into()
}
