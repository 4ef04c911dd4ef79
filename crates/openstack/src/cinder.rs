//! Block storage.

use serde::Deserialize;

use super::neutron::Header;
use super::{Resource, Service, null_as_default};

#[derive(Debug, Clone, Deserialize)]
pub struct Volume {
    #[serde(flatten)]
    pub header: Header,
    pub status: String,
    /// In GiB.
    pub size: i64,
    #[serde(default, deserialize_with = "null_as_default")]
    pub multiattach: bool,
    #[serde(default, deserialize_with = "null_as_default")]
    pub attachments: Vec<Attachment>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Attachment {
    #[serde(default, deserialize_with = "null_as_default")]
    pub server_id: String,
}

impl Resource for Volume {
    const SERVICE: Service = Service::Cinder;
    const PATH: &'static [&'static str] = &["volumes"];
    const LIST_PATH: &'static [&'static str] = &["volumes", "detail"];
    const ONE: &'static str = "volume";
    const MANY: &'static str = "volumes";
    const LABEL: &'static str = "volume";
}

#[derive(Debug, Clone, Deserialize)]
pub struct VolumeType {
    pub id: String,
    pub name: String,
}

impl Resource for VolumeType {
    const SERVICE: Service = Service::Cinder;
    const PATH: &'static [&'static str] = &["types"];
    const ONE: &'static str = "volume_type";
    const MANY: &'static str = "volume_types";
    const LABEL: &'static str = "volume type";
}
