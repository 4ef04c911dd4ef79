//! Checks the request for a volume, and begins it.

use serde_json::{Value, json};

use super::{Cinder, types, volumes};
use crate::call::{Call, Caller};
use crate::glance::Glance;
use crate::paging::BORN;
use crate::record::{Record, new_id, now_without_zone, plain};
use crate::reply::{Outcome, Refusal, Reply};
use crate::zones::ZONES;

impl Cinder {
    pub(super) fn create(&mut self, glance: &Glance, call: &Call, caller: &Caller) -> Outcome {
        let fields = call.envelope("volume").ok_or_else(|| Refusal::invalid_field("volume", "It is required"))?;
        check_texts(&fields)?;
        let size = plain(fields.get("size")).parse::<i32>().ok().filter(|size| *size > 0);
        let size = size.ok_or_else(|| Refusal::invalid_field("size", "It must be a whole number from 1"))?.into();
        let kind = types::find(fields.given("volume_type").unwrap_or("default"))?;
        let image = fields.given("imageRef").map(|id| image_metadata(glance, caller, id, size)).transpose()?;
        let (zone, metadata) = (zone(&fields)?, metadata(&fields)?);
        self.check_quota(&caller.project, size)?;
        let now = now_without_zone();
        let volume = Record::of(json!({
            "id": new_id(), "project_id": caller.project, "user_id": caller.user, "status": "creating",
            "name": fields.get("name"), "description": fields.get("description"), "size": size,
            "availability_zone": zone, "metadata": metadata, "volume_type": kind.get("name"),
            "multiattach": kind.text("name") == types::MULTIATTACH, "volume_image_metadata": image,
            "bootable": "false", "encrypted": false, "attachments": [], "snapshot_id": null, "source_volid": null,
            BORN: now, "created_at": now, "updated_at": null,
        }));
        let reply = Reply::json(202, json!({"volume": volumes::view(call, &volume)}));
        self.transitions.begin(volume.id());
        self.volumes.insert(volume);
        Ok(reply)
    }

    pub(super) fn limits(&self, project: &str) -> Reply {
        let quotas = [
            ["volumes", "maxTotalVolumes", "totalVolumesUsed"],
            ["gigabytes", "maxTotalVolumeGigabytes", "totalGigabytesUsed"],
        ];
        let own = self.volumes.having("project_id", project);
        let gigabytes = own.iter().filter_map(|volume| volume.number("size")).sum();
        self.quotas.limits(project, &quotas, |quota| if quota == "volumes" { own.len() as i64 } else { gigabytes })
    }

    fn check_quota(&self, project: &str, size: i64) -> Outcome<()> {
        let own = || self.volumes.having("project_id", project);
        if let Some(limit) = self.quotas.limit(project, "gigabytes") {
            let used: i64 = own().iter().filter_map(|volume| volume.number("size")).sum();
            if used + size > limit {
                let message = format!(
                    "VolumeSizeExceedsAvailableQuota: Requested volume or snapshot exceeds allowed gigabytes \
                     quota. Requested {size}G, quota is {limit}G and {used}G has been consumed."
                );
                return Err(Refusal::new(413, message));
            }
        }
        let Some(limit) = self.quotas.limit(project, "volumes").filter(|limit| own().len() as i64 >= *limit) else {
            return Ok(());
        };
        let reason = format!("Maximum number of volumes allowed ({limit}) exceeded for quota 'volumes'.");
        Err(Refusal::new(413, format!("VolumeLimitExceeded: {reason}")))
    }
}

fn check_texts(fields: &Record) -> Outcome<()> {
    for name in ["name", "description", "volume_type", "availability_zone", "imageRef"] {
        if !fields.get(name).is_null() && !is_short_text(fields.get(name)) {
            return Err(Refusal::invalid_field(name, "It must be text of at most 255 characters"));
        }
    }
    if fields.flag("multiattach") {
        return Err(Refusal::new(
            400,
            "multiattach parameter has been removed. Use a multiattach enabled volume type.",
        ));
    }
    match ["snapshot_id", "source_volid", "backup_id"].into_iter().find(|name| fields.given(name).is_some()) {
        Some(name) => Err(Refusal::invalid_field(name, "The embedded cloud does not model it")),
        None => Ok(()),
    }
}

fn is_short_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.chars().count() <= 255)
}

fn zone(fields: &Record) -> Outcome<&str> {
    match fields.given("availability_zone").unwrap_or(ZONES[0]) {
        zone if ZONES.contains(&zone) => Ok(zone),
        zone => Err(Refusal::new(400, format!("Availability zone '{zone}' is invalid."))),
    }
}

fn metadata(fields: &Record) -> Outcome<Value> {
    match fields.get("metadata") {
        Value::Null => Ok(json!({})),
        Value::Object(items) if items.values().all(is_short_text) => Ok(items.clone().into()),
        _ => Err(Refusal::invalid_field("metadata", "Its values must be text of at most 255 characters")),
    }
}

fn image_metadata(glance: &Glance, caller: &Caller, id: &str, size: i64) -> Outcome<Value> {
    let unknown = |_| Refusal::new(400, "Invalid image identifier or unable to access requested image.");
    let image = glance.find(caller, id).map_err(unknown)?;
    let refuse = |reason: String| Err(Refusal::new(400, format!("Invalid input received: {reason}.")));
    if image.text("status") != "active" {
        return refuse(format!("Image {id} is not active"));
    }
    if image.number("min_disk") > Some(size) || image.number("size") > Some(size << 30) {
        return refuse(format!("Volume size {size}GB cannot be smaller than the image or its minDisk size"));
    }
    let copied = ["checksum", "container_format", "disk_format", "min_disk", "min_ram", "size"];
    let copied: Value = copied.into_iter().map(|key| (key, plain(image.get(key)))).collect();
    Ok(Record::of(copied).with(json!({"image_id": id, "image_name": image.get("name")})).into())
}
