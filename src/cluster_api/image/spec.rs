//! An Image's spec in Glance's terms.

use ring::digest::{SHA256, digest};
use serde_json::{Value, json};

use super::download::without_login;
use crate::cluster_api::api::{Image, ImageContent, ImageProperties, ImageResourceSpec};
use crate::cluster_api::names::given;
use crate::cluster_api::owner;
use crate::operator::objects::Object;
use crate::resources::{Owner, image};

/// It covers the content, so that an image that was detached does not pass for a later object's with other data.
pub fn owner(object: &Image) -> Owner {
    let content = object.spec.resource.as_ref().and_then(|resource| resource.content.as_ref());
    let text = content.map(|ImageContent { container_format, disk_format, download }| {
        // A hash says what the data is, wherever it comes from.
        let data = download.hash.as_ref().map_or_else(|| without_login(&download.url), |hash| hash.value.clone());
        let packing = download.decompress.map_or("", |packing| packing.as_str());
        format!("{container_format} {disk_format} {packing} {data}")
    });
    let content = hex::encode(&digest(&SHA256, text.unwrap_or_default().as_bytes()).as_ref()[..4]);
    owner::of(object, "image", &format!("{}/{content}", object.own_name()))
}

pub fn wanted(object: &Image, resource: &ImageResourceSpec, content: &ImageContent) -> image::Spec {
    let mut fixed =
        vec![("container_format", json!(content.container_format)), ("disk_format", json!(content.disk_format))];
    fixed.extend(properties(resource.properties.clone().unwrap_or_default()));
    image::Spec {
        name: given(&resource.name).unwrap_or(object.own_name()).into(),
        visibility: resource.visibility.map(|visibility| visibility.as_str()),
        protected: resource.protected.unwrap_or_default(),
        tags: resource.tags.iter().cloned().collect(),
        fixed,
    }
}

fn properties(all: ImageProperties) -> impl Iterator<Item = (&'static str, Value)> {
    let (hardware, system) = (all.hardware.unwrap_or_default(), all.operating_system.unwrap_or_default());
    let numbers = [("min_disk", json!(all.min_disk_gb)), ("min_ram", json!(all.min_memory_mb))];
    let texts = [
        ("architecture", json!(all.architecture)),
        ("hypervisor_type", json!(all.hypervisor_type)),
        ("os_distro", json!(system.distro)),
        ("os_version", json!(system.version)),
        ("hw_cpu_sockets", json!(hardware.cpu_sockets)),
        ("hw_cpu_cores", json!(hardware.cpu_cores)),
        ("hw_cpu_threads", json!(hardware.cpu_threads)),
        ("hw_cpu_policy", json!(hardware.cpu_policy)),
        ("hw_cpu_thread_policy", json!(hardware.cpu_thread_policy)),
        ("hw_cdrom_bus", json!(hardware.cdrom_bus)),
        ("hw_disk_bus", json!(hardware.disk_bus)),
        ("hw_scsi_model", json!(hardware.scsi_model)),
        ("hw_vif_model", json!(hardware.vif_model)),
        ("hw_rng_model", json!(hardware.rng_model)),
        ("hw_qemu_guest_agent", json!(hardware.qemu_guest_agent)),
    ];
    let as_text = |(name, value): (_, Value)| match value {
        Value::Number(_) | Value::Bool(_) => (name, value.to_string().into()),
        _ => (name, value),
    };
    numbers.into_iter().chain(texts.map(as_text)).filter(|(_, value)| !value.is_null())
}
