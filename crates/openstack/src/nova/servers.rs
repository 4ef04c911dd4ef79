//! Servers, and what they are placed by: flavors, groups and zones.

use std::collections::BTreeMap;
use std::fmt;

use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use super::MICROVERSION;
use crate::catalog::is_version;
use crate::neutron::Header;
use crate::{Cloud, Error, Resource, Service, null_as_default};

/// The number after `2.`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Microversion(pub u16);

impl Microversion {
    /// What every request about servers asks for. It has their descriptions and tags.
    pub const BASE: Self = Self(38);
}

impl fmt::Display for Microversion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "2.{}", self.0)
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
pub struct Server {
    #[serde(flatten)]
    pub header: Header,
    #[serde(default, deserialize_with = "null_as_default")]
    pub status: String,
    #[serde(rename = "OS-EXT-STS:task_state")]
    pub task: Option<String>,
    #[serde(rename = "OS-EXT-AZ:availability_zone", default, deserialize_with = "null_as_default")]
    pub zone: String,
    pub key_name: Option<String>,
    /// Set once it has booted.
    #[serde(rename = "OS-SRV-USG:launched_at")]
    pub launched_at: Option<String>,
    pub created: Option<String>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub updated: String,
    pub fault: Option<Fault>,
    /// By the name of their network.
    #[serde(default, deserialize_with = "null_as_default")]
    pub addresses: BTreeMap<String, Vec<Address>>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Fault {
    #[serde(default, deserialize_with = "null_as_default")]
    pub message: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Address {
    pub addr: String,
    #[serde(default)]
    pub version: u8,
    /// `fixed` or `floating`.
    #[serde(rename = "OS-EXT-IPS:type", default, deserialize_with = "null_as_default")]
    pub kind: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Flavor {
    pub id: String,
    pub name: String,
    /// A list leaves out this field and those below.
    #[serde(default)]
    pub vcpus: i64,
    /// In MiB.
    #[serde(default)]
    pub ram: i64,
    /// In GiB. With 0, the disk is as large as the image.
    #[serde(default)]
    pub disk: i64,
    #[serde(rename = "OS-FLV-EXT-DATA:ephemeral", default)]
    pub ephemeral: i64,
}

#[derive(Debug, Clone, Deserialize)]
pub struct ServerGroup {
    pub id: String,
    pub name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Zone {
    zone_name: String,
    zone_state: ZoneState,
}

#[derive(Deserialize)]
struct ZoneState {
    available: bool,
}

macro_rules! resource {
    ($type:ty, $path:literal, $list:expr, $one:literal, $many:literal, $label:literal) => {
        impl Resource for $type {
            const SERVICE: Service = Service::Nova;
            const PATH: &'static [&'static str] = &[$path];
            const LIST_PATH: &'static [&'static str] = $list;
            const ONE: &'static str = $one;
            const MANY: &'static str = $many;
            const LABEL: &'static str = $label;
            const HEADER: Option<(&'static str, &'static str)> = Some((MICROVERSION, "2.38"));
        }
    };
}

resource!(Server, "servers", &["servers", "detail"], "server", "servers", "server");
resource!(Flavor, "flavors", Self::PATH, "flavor", "flavors", "flavor");
resource!(ServerGroup, "os-server-groups", Self::PATH, "server_group", "server_groups", "server group");
resource!(Zone, "os-availability-zone", Self::PATH, "", "availabilityZoneInfo", "availability zone");

impl Server {
    /// A cloud that keeps deleted servers for a while still shows them.
    pub fn is_deleted(&self) -> bool {
        matches!(self.status.as_str(), "DELETED" | "SOFT_DELETED")
    }

    pub fn is_being_deleted(&self) -> bool {
        matches!(self.task.as_deref(), Some("deleting" | "soft-deleting"))
    }
}

impl Cloud {
    /// `body` is the whole request, since scheduler hints stand beside the server. The reply has little but the ID.
    pub async fn create_server(&self, body: &Value, version: Microversion) -> Result<Server, Error> {
        let request = self.request::<Server>(Method::POST, &[])?.header(MICROVERSION, version.to_string());
        self.fetch(request.body(body.clone()), Server::ONE).await
    }

    /// The newest that Nova offers, or `None` if its version document does not say.
    pub async fn newest_compute_version(&self) -> Result<Option<Microversion>, Error> {
        let mut request = self.request::<Server>(Method::GET, &[])?;
        request.headers.clear();
        // The catalog's URL may go on with the project's ID.
        let segments: Vec<_> = request.url.path().split('/').collect();
        let end = segments.iter().rposition(|segment| is_version(segment)).unwrap_or_default();
        let path = format!("{}/", segments[..=end].join("/"));
        request.url.set_path(&path);
        let document: Value = self.fetch(request, "").await?;
        let newest = document["version"]["version"].as_str();
        Ok(newest.and_then(|text| text.strip_prefix("2.")?.parse().ok()).map(Microversion))
    }

    /// The names of the zones that take servers.
    pub async fn availability_zones(&self) -> Result<Vec<String>, Error> {
        let zones = self.list::<Zone>(&[]).await?.into_iter();
        Ok(zones.filter(|zone| zone.zone_state.available).map(|zone| zone.zone_name).collect())
    }
}
