//! The fields that a request may give an image, at its creation or by a JSON patch.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::call::{Call, Caller};
use crate::paging::BORN;
use crate::record::{Record, list, text};
use crate::reply::{Outcome, Refusal};

pub const VISIBILITIES: [&str; 4] = ["public", "community", "shared", "private"];
const PATCH_TYPE: &str = "application/openstack-images-v2.1-json-patch";
const DISK_FORMATS: [&str; 11] = ["ami", "ari", "aki", "vhd", "vhdx", "vmdk", "raw", "qcow2", "vdi", "iso", "ploop"];
const CONTAINER_FORMATS: [&str; 8] = ["ami", "ari", "aki", "bare", "ovf", "ova", "docker", "compressed"];
const READ_ONLY: [&str; 15] = [
    "status",
    "size",
    "virtual_size",
    "checksum",
    "os_hash_algo",
    "os_hash_value",
    "created_at",
    "updated_at",
    "self",
    "file",
    "schema",
    "stores",
    "owner",
    "project_id",
    BORN,
];
/// Every image has these, so they cannot be removed.
const BASE: [&str; 9] =
    ["name", "visibility", "protected", "os_hidden", "disk_format", "container_format", "min_disk", "min_ram", "tags"];

/// The value as it is stored.
pub fn checked(name: &str, value: &Value, caller: &Caller) -> Outcome<Value> {
    check_writable(name)?;
    if !fits_schema(name, value) {
        let message = format!("Provided object does not match schema 'image': {value} is not valid for '{name}'");
        return Err(Refusal::new(400, message));
    }
    if name == "visibility" && value == "public" && !caller.is_admin() {
        return Err(Refusal::new(403, "You are not authorized to complete publicize_image action."));
    }
    Ok(if name == "tags" { json!(list(value).iter().map(text).collect::<BTreeSet<_>>()) } else { value.clone() })
}

fn check_writable(name: &str) -> Outcome<()> {
    if READ_ONLY.contains(&name) || name.starts_with("os_glance") {
        return Err(read_only(name));
    }
    Ok(())
}

fn read_only(name: &str) -> Refusal {
    Refusal::new(403, format!("Attribute '{name}' is read-only."))
}

fn fits_schema(name: &str, value: &Value) -> bool {
    let is_short = |value: &Value| value.as_str().is_some_and(|it| it.chars().count() <= 255);
    match name {
        "id" => text(value).len() == 36 && uuid::Uuid::try_parse(text(value)).is_ok(),
        "name" => value.is_null() || is_short(value),
        "visibility" => VISIBILITIES.contains(&text(value)),
        "disk_format" => value.is_null() || DISK_FORMATS.contains(&text(value)),
        "container_format" => value.is_null() || CONTAINER_FORMATS.contains(&text(value)),
        "protected" | "os_hidden" => value.is_boolean(),
        "min_disk" | "min_ram" => value.as_i64().is_some_and(|it| (0..=i32::MAX.into()).contains(&it)),
        "tags" => value.as_array().is_some_and(|tags| tags.iter().all(is_short)),
        _ => value.is_string(),
    }
}

pub fn patched(mut image: Record, call: &Call, caller: &Caller) -> Outcome<Record> {
    if call.header("content-type") != Some(PATCH_TYPE) {
        return Err(Refusal::new(415, format!("Image PATCH expects Content-Type {PATCH_TYPE}")));
    }
    let steps = call.body.as_array().ok_or_else(|| Refusal::new(400, "Request body must be a JSON array."))?;
    for step in steps {
        apply(&mut image, step, caller)?;
    }
    Ok(image)
}

fn apply(image: &mut Record, step: &Value, caller: &Caller) -> Outcome<()> {
    let (operation, name) = (text(&step["op"]), property(text(&step["path"]))?);
    let name = name.as_str();
    check_writable(name)?;
    match operation {
        _ if name == "id" => return Err(read_only(name)),
        "replace" | "remove" if !image.has(name) => {
            return Err(Refusal::new(409, format!("Property {name} does not exist.")));
        }
        "remove" if BASE.contains(&name) => {
            return Err(Refusal::new(403, format!("Property {name} may not be removed.")));
        }
        "remove" => drop(image.take(name)),
        "add" | "replace" if matches!(name, "disk_format" | "container_format") && image.text("status") != "queued" => {
            return Err(Refusal::new(403, format!("Attribute {name} can be only replaced for a queued image.")));
        }
        "add" | "replace" => image.set(name, checked(name, &step["value"], caller)?),
        _ => return Err(Refusal::new(400, format!("Invalid operation: `{operation}`."))),
    }
    Ok(())
}

/// A patch can reach only the top level.
fn property(pointer: &str) -> Outcome<String> {
    let name = pointer.strip_prefix('/').filter(|name| !name.is_empty() && !name.contains('/'));
    let name = name.ok_or_else(|| Refusal::new(400, format!("Invalid JSON pointer for this resource: '{pointer}'")))?;
    Ok(name.replace("~1", "/").replace("~0", "~"))
}
