//! The shape of a request, as far as it can be checked without looking anything up.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::call::Call;
use crate::record::{Record, text};
use crate::reply::{Outcome, Refusal};

// The microversions that changed the creation of a server.
pub const DESCRIPTION: u32 = 19;
const FIRST_DEVICE_TAGS: u32 = 32;
const NETWORKS_REQUIRED: u32 = 37;
const DEVICE_TAGS: u32 = 42;
const TAGS: u32 = 52;
const HOSTNAME: u32 = 90;

const MAX_TAGS: usize = 50;
const MAX_USER_DATA: usize = 65535;
const MAX_METADATA_ITEMS: usize = 128;

pub fn envelope(call: &Call, key: &str) -> Outcome<Record> {
    call.envelope(key).ok_or_else(|| Refusal::invalid_field(key, &format!("'{key}' is a required property")))
}

pub fn check_keys(place: &str, fields: &Record, is_known: impl Fn(&str) -> bool) -> Outcome<()> {
    let Some((key, _)) = fields.fields().find(|(key, _)| !is_known(key)) else { return Ok(()) };
    Err(Refusal::invalid_field(place, &format!("Additional properties are not allowed ('{key}' was unexpected)")))
}

pub fn name(fields: &Record) -> Outcome<&str> {
    let name = fields.given("name").filter(|name| name.chars().count() <= 255 && name.trim() == *name);
    name.ok_or_else(|| Refusal::invalid_field("name", "It needs 1 to 255 characters, with no space at either end"))
}

pub fn check_server(fields: &Record, version: u32) -> Outcome<()> {
    check_keys("server", fields, |key| match key {
        "name"
        | "flavorRef"
        | "imageRef"
        | "networks"
        | "block_device_mapping_v2"
        | "user_data"
        | "metadata"
        | "key_name"
        | "config_drive"
        | "availability_zone"
        | "security_groups"
        | "min_count"
        | "max_count" => true,
        "description" => version >= DESCRIPTION,
        "tags" => version >= TAGS,
        "hostname" => version >= HOSTNAME,
        _ => false,
    })?;
    name(fields)?;
    if let Some((key, _)) = fields.fields().find(|(key, value)| !fits(key, value)) {
        return Err(Refusal::invalid_field(key, "Its value does not match the schema"));
    }
    fields.has("metadata").then(|| check_metadata(fields.get("metadata"))).transpose().map(drop)
}

fn fits(key: &str, value: &Value) -> bool {
    match key {
        "imageRef" => value.is_string(),
        "key_name" | "availability_zone" | "hostname" => !text(value).is_empty(),
        "description" => value.is_null() || value.as_str().is_some_and(|it| it.chars().count() <= 255),
        "config_drive" => boolean(value).is_some(),
        "user_data" => value.as_str().is_some_and(is_user_data),
        "tags" => value.as_array().is_some_and(|tags| tags.len() <= MAX_TAGS && tags.iter().all(is_tag)),
        "block_device_mapping_v2" | "security_groups" => value.is_array(),
        "min_count" | "max_count" => value == 1,
        _ => true,
    }
}

fn is_user_data(data: &str) -> bool {
    data.len() <= MAX_USER_DATA && STANDARD.decode(data.replace(['\n', '\r'], "")).is_ok()
}

fn is_tag(tag: &Value) -> bool {
    (1..=60).contains(&text(tag).chars().count()) && !text(tag).contains([',', '/'])
}

pub fn boolean(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| text(value).to_ascii_lowercase().parse().ok())
}

/// Whether a disk or a port may have the tag that it has. Nova lost device tags for a few
/// microversions, and `lost` is the first of those.
pub fn allows_tag(device: &Record, version: u32, lost: u32) -> bool {
    is_tag(device.get("tag")) && (version >= DEVICE_TAGS || (FIRST_DEVICE_TAGS..lost).contains(&version))
}

/// The IDs of the ports in `networks`, without those that Nova is to make.
pub fn ports(fields: &Record, version: u32) -> Outcome<Vec<String>> {
    let not_modelled =
        || Refusal::invalid_field("networks", "The embedded cloud needs 'none', or a list of ports and networks");
    let port = |entry: &Value| {
        let entry = Record::of(entry.clone());
        let id = entry.given("port");
        id.or(entry.given("uuid")).ok_or_else(not_modelled)?;
        check_keys("networks", &entry, |key| match key {
            "tag" => allows_tag(&entry, version, NETWORKS_REQUIRED),
            "fixed_ip" => id.is_none(),
            _ => matches!(key, "port" | "uuid"),
        })?;
        Ok(id.map(String::from))
    };
    match fields.get("networks") {
        Value::Array(entries) if !entries.is_empty() => {
            entries.iter().map(port).filter_map(Result::transpose).collect()
        }
        none if none == "none" && version >= NETWORKS_REQUIRED => Ok(Vec::new()),
        _ => Err(not_modelled()),
    }
}

pub fn check_metadata(metadata: &Value) -> Outcome<Record> {
    let is_key = |key: &str| {
        (1..=255).contains(&key.len()) && key.chars().all(|it| it.is_ascii_alphanumeric() || "-_:. ".contains(it))
    };
    let is_value = |value: &Value| value.as_str().is_some_and(|it| it.chars().count() <= 255);
    let items = metadata.as_object().filter(|items| items.iter().all(|(key, value)| is_key(key) && is_value(value)));
    let reason = "Keys must match '^[a-zA-Z0-9-_:. ]{1,255}$', and values be text of at most 255 characters";
    if items.ok_or_else(|| Refusal::invalid_field("metadata", reason))?.len() > MAX_METADATA_ITEMS {
        return Err(Refusal::new(403, format!("Maximum number of metadata items exceeds {MAX_METADATA_ITEMS}")));
    }
    Ok(Record::of(metadata.clone()))
}
