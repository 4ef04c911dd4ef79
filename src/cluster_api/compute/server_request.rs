//! What Nova is sent for a resolved spec.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value, json};

use super::{InstanceSpec, merge_tags};
use crate::cluster_api::Error;
use crate::cluster_api::api::{BlockDeviceType, ResolvedServerSpec, SchedulerHintValueType};
use crate::cluster_api::names::{self, given};
use crate::engine::{Action, Change, Field};
use crate::openstack::Resource;
use crate::openstack::nova::{Microversion, Server};
use crate::resources::Owner;
use crate::resources::server::{MAX_USER_DATA, SCHEDULER_HINTS};

const NETWORKS: &str = "networks";
const DISKS: &str = "block_device_mapping_v2";
const USER_DATA: &str = "user_data";

/// The IDs of a server's ports and volumes, in the spec's order.
pub(super) struct Parts<'a> {
    pub ports: Vec<&'a str>,
    pub volumes: Vec<&'a str>,
}

/// The create as a plan shows it. `known` has the fields that it leaves open.
pub(super) fn change(spec: &InstanceSpec, resolved: &ResolvedServerSpec, owner: &Owner) -> Result<Change, Error> {
    let server = &spec.server;
    let unresolved = || Error::spec("status.resolved", "the spec has not been resolved yet");
    let (image, flavor) = given(&resolved.image_id).zip(given(&resolved.flavor_id)).ok_or_else(unresolved)?;
    let user_data = user_data(spec).map(|text| text.len());
    if let Some(length) = user_data.filter(|length| *length > MAX_USER_DATA) {
        let problem = format!("the data is {length} bytes in base64, and Nova takes {MAX_USER_DATA}");
        return Err(Error::spec("spec.userDataRef", problem));
    }
    let metadata: Map<_, _> = server.server_metadata.iter().map(|item| (item.key.clone(), json!(item.value))).collect();
    let (tags, hints) = (merge_tags(&[&server.tags]), hints(spec, resolved));
    let all = [
        ("description", json!(owner.describe(&names::description(&spec.cluster_name)))),
        ("flavorRef", json!(flavor)),
        ("imageRef", json!(if server.root_volume.is_some() { "" } else { image })),
        ("availability_zone", json!(given(&server.availability_zone))),
        ("key_name", json!(Some(&server.ssh_key_name).filter(|name| !name.is_empty()))),
        ("config_drive", json!(server.config_drive.unwrap_or(false))),
        ("metadata", json!((!metadata.is_empty()).then_some(metadata))),
        ("tags", json!((!tags.is_empty()).then_some(tags))),
        (SCHEDULER_HINTS, json!((!hints.is_empty()).then_some(hints))),
        (USER_DATA, json!(user_data.map(|length| format!("({length} bytes, not shown)")))),
    ];
    let fields = all.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| Field::set(name, value));
    let open = [NETWORKS, DISKS].map(|name| Field::reference(name, None));
    Ok(Change::new(Action::Create, Server::LABEL, &spec.name).with_fields(fields).with_fields(open))
}

pub(super) fn known(
    spec: &InstanceSpec,
    resolved: &ResolvedServerSpec,
    parts: &Parts<'_>,
) -> [(&'static str, Value); 3] {
    [
        (NETWORKS, parts.ports.iter().map(|id| json!({"port": id})).collect()),
        (DISKS, disks(spec, resolved, &parts.volumes).into()),
        (USER_DATA, json!(user_data(spec))),
    ]
}

/// The lowest that has what the spec uses, and what needs it.
pub(super) fn microversion(spec: &InstanceSpec, has_shared_volume: bool) -> (Microversion, &'static str) {
    match &spec.server {
        _ if has_shared_volume => (Microversion(60), "a volume type with multiattach"),
        server if !server.tags.is_empty() => (Microversion(53), "spec.tags"),
        server if !server.additional_block_devices.is_empty() => (Microversion(53), "spec.additionalBlockDevices"),
        _ => (Microversion::BASE, "spec"),
    }
}

fn user_data(spec: &InstanceSpec) -> Option<String> {
    spec.user_data.as_ref().filter(|data| !data.is_empty()).map(|data| STANDARD.encode(data))
}

fn hints(spec: &InstanceSpec, resolved: &ResolvedServerSpec) -> Map<String, Value> {
    let extra = spec.server.scheduler_hint_additional_properties.iter().map(|hint| {
        let value = match hint.value.r#type {
            SchedulerHintValueType::Bool => json!(hint.value.bool),
            SchedulerHintValueType::Number => json!(hint.value.number),
            SchedulerHintValueType::String => json!(hint.value.string),
        };
        (hint.name.clone(), value)
    });
    let group = given(&resolved.server_group_id).map(|id| ("group".into(), json!(id)));
    extra.filter(|(_, value)| !value.is_null()).chain(group).collect()
}

fn disks(spec: &InstanceSpec, resolved: &ResolvedServerSpec, volumes: &[&str]) -> Vec<Value> {
    let mut volumes = volumes.iter();
    let disk = |source: &str, destination: &str, boot_index: i8| {
        json!({
            "source_type": source, "destination_type": destination,
            "boot_index": boot_index, "delete_on_termination": true,
        })
    };
    let with = |mut disk: Value, more: Value| {
        json_patch::merge(&mut disk, &more);
        disk
    };
    let root = match spec.server.root_volume {
        Some(_) => with(disk("volume", "volume", 0), json!({"uuid": volumes.next()})),
        None => with(disk("image", "local", 0), json!({"uuid": resolved.image_id})),
    };
    let extra = spec.server.additional_block_devices.iter().map(|device| match device.storage.r#type {
        BlockDeviceType::Volume => {
            with(disk("volume", "volume", -1), json!({"uuid": volumes.next(), "tag": device.name}))
        }
        _ => with(disk("blank", "local", -1), json!({"volume_size": device.size_gib, "tag": device.name})),
    });
    [root].into_iter().chain(extra).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only a guest sees a device's tag.
    #[test]
    fn each_extra_device_has_its_tag_and_its_own_volume() {
        let device = |name, kind| json!({"name": name, "sizeGiB": 3, "storage": {"type": kind}});
        let server = json!({
            "identityRef": {"name": "a", "cloudName": "c"}, "image": {}, "sshKeyName": "", "rootVolume": {"sizeGiB": 1},
            "additionalBlockDevices": [device("scratch", "Local"), device("data", "Volume")],
        });
        let spec = InstanceSpec::new("n", "s", serde_json::from_value(server).unwrap());
        let disks = disks(&spec, &ResolvedServerSpec::default(), &["first", "second"]);
        let shown = disks.iter().map(|disk| json!([disk["uuid"], disk["tag"], disk["boot_index"]]));
        assert_eq!(
            shown.collect::<Value>(),
            json!([["first", null, 0], [null, "scratch", -1], ["second", "data", -1]])
        );
    }
}
