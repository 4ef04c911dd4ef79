//! Checks a new server's image and its `block_device_mapping_v2`.

use serde_json::{Value, json};

use super::context::Context;
use super::{Peers, schema};
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal};

// The microversions that changed block devices.
const TAGS_LOST: u32 = 33;
const MULTIATTACH: u32 = 60;

const KEYS: [&str; 10] = [
    "source_type",
    "destination_type",
    "uuid",
    "boot_index",
    "delete_on_termination",
    "volume_size",
    "guest_format",
    "device_name",
    "device_type",
    "disk_bus",
];

/// The volumes that the server is to have, the boot volume first.
pub fn volumes(peers: &Peers, context: Context, fields: &Record, flavor: &Record) -> Outcome<Vec<Value>> {
    let mut devices: Vec<_> = fields.list("block_device_mapping_v2").iter().cloned().map(Record::of).collect();
    devices.sort_by_key(|device| boot_index(device).unwrap_or(u32::MAX));
    devices.iter().try_for_each(|device| check_shape(context, fields, device))?;
    check_boot_order(fields, &devices)?;
    if let Some(id) = fields.given("imageRef") {
        let boots_from_volume = devices.first().is_some_and(|it| is_volume(it) && boot_index(it) == Some(0));
        check_image(peers, context, id, (!boots_from_volume).then_some(flavor))?;
    }
    check_local_disks(&devices, flavor)?;
    devices.retain(is_volume);
    devices.iter().map(|device| volume(peers, context, device)).collect()
}

fn is_volume(device: &Record) -> bool {
    device.text("source_type") == "volume"
}

/// A negative index is none.
fn boot_index(device: &Record) -> Option<u32> {
    plain(device.get("boot_index")).parse().ok()
}

fn invalid(reason: &str) -> Refusal {
    Refusal::new(400, format!("Block Device Mapping is Invalid: {reason}."))
}

fn check_shape(context: Context, fields: &Record, device: &Record) -> Outcome<()> {
    schema::check_keys("block_device_mapping_v2", device, |key| {
        KEYS.contains(&key) || (key == "tag" && schema::allows_tag(device, context.version, TAGS_LOST))
    })?;
    match (device.text("source_type"), device.text("destination_type")) {
        ("volume", "volume") | ("blank", "local") => Ok(()),
        ("image", "local") if boot_index(device) == Some(0) && device.get("uuid") == fields.get("imageRef") => Ok(()),
        ("image", "local") => Err(invalid("Mapping image to local is not supported")),
        (source, target) => Err(invalid(&format!("The embedded cloud does not map '{source}' to '{target}'"))),
    }
}

/// The indexes count up from 0, which an image takes if no device does.
fn check_boot_order(fields: &Record, devices: &[Record]) -> Outcome<()> {
    let has_image = fields.given("imageRef").is_some();
    if !has_image && devices.is_empty() {
        return Err(Refusal::new(400, "Missing imageRef attribute"));
    }
    let mut indexes: Vec<_> = devices.iter().filter_map(boot_index).collect();
    if has_image && indexes.first() != Some(&0) {
        indexes.insert(0, 0);
    }
    if indexes.is_empty() || indexes.iter().zip(0..).any(|(index, expected)| *index != expected) {
        return Err(invalid("Boot sequence for the instance and image/block device mapping combination is not valid"));
    }
    Ok(())
}

/// The flavor is given if the image is to go on its root disk.
fn check_image(peers: &Peers, context: Context, id: &str, flavor: Option<&Record>) -> Outcome<()> {
    let image = peers.glance.find(context.caller, id).map_err(|_| Refusal::new(400, "Can not find requested image"))?;
    if image.text("status") != "active" {
        return Err(Refusal::new(400, format!("Image {id} is not active.")));
    }
    let Some(flavor) = flavor else { return Ok(()) };
    if image.number("min_ram") > flavor.number("ram") {
        return Err(Refusal::new(400, "Flavor's memory is too small for requested image."));
    }
    match flavor.number("disk") {
        Some(0) if context.caller.is_admin() => Ok(()),
        Some(0) => Err(Refusal::new(403, "Only volume-backed servers are allowed for flavors with zero disk.")),
        disk if image.number("min_disk") > disk => {
            Err(Refusal::new(400, "Flavor's disk is smaller than the minimum size specified in image metadata."))
        }
        _ => Ok(()),
    }
}

fn check_local_disks(devices: &[Record], flavor: &Record) -> Outcome<()> {
    let room = flavor.number("ephemeral").unwrap_or(0);
    let blank = devices.iter().filter(|device| device.text("source_type") == "blank");
    let sizes = blank.map(|device| plain(device.get("volume_size")).parse::<u32>().map_or(room, i64::from));
    if sizes.sum::<i64>() > room {
        return Err(Refusal::new(400, "Ephemeral disks requested are larger than the instance type allows."));
    }
    Ok(())
}

fn volume(peers: &Peers, context: Context, device: &Record) -> Outcome<Value> {
    let id = device.text("uuid");
    let volume = peers.cinder.find(context.caller, id).map_err(|_| invalid(&format!("failed to get volume {id}")))?;
    if boot_index(device) == Some(0) && volume.text("bootable") != "true" {
        return Err(Refusal::new(400, format!("Block Device {id} is not bootable.")));
    }
    let (status, is_shared) = (volume.text("status"), volume.flag("multiattach"));
    if is_shared && context.version < MULTIATTACH {
        return Err(Refusal::new(
            400,
            "Multiattach volumes are only supported starting with compute API version 2.60.",
        ));
    }
    if status != "available" && !(is_shared && matches!(status, "in-use" | "reserved")) {
        let reason = format!("status must be available or downloading to reserve, but the current status is {status}");
        return Err(Refusal::new(400, format!("Invalid volume: Volume {id} {reason}.")));
    }
    let delete = schema::boolean(device.get("delete_on_termination")).unwrap_or(false);
    Ok(json!({"id": id, "delete_on_termination": delete}))
}
