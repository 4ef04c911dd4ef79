//! Picks the objects that a run reads out of a YAML document while it is parsed, so that a dump
//! of a whole cluster takes no more memory than the objects that matter.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value, json};

const READ_KINDS: [&str; 26] = [
    "Infrastructure",
    "Bastion",
    "Cluster",
    "Secret",
    "ConfigMap",
    "Namespace",
    "OpenStackServer",
    "OpenStackCluster",
    "OpenStackMachine",
    "OpenStackClusterIdentity",
    "OpenStackMachineTemplate",
    "OpenStackFloatingIPPool",
    "Machine",
    "MachineDeployment",
    "Image",
    "IPAddress",
    "IPAddressClaim",
    "ShootState",
    "Shoot",
    "CloudProfile",
    "NamespacedCloudProfile",
    "SecretBinding",
    "CredentialsBinding",
    "InternalSecret",
    "Project",
    "Seed",
];

/// With Lists opened. Of each kind that is not read there is one object with nothing but its kind, for messages.
#[derive(Default)]
pub struct Objects {
    pub read: Vec<Value>,
    pub other_kinds: Vec<String>,
    /// There was plain text where an object should be.
    pub has_text: bool,
}

impl Objects {
    pub fn extend(&mut self, more: Self) {
        self.read.extend(more.read);
        self.has_text |= more.has_text;
        for kind in more.other_kinds {
            if !self.other_kinds.contains(&kind) {
                self.other_kinds.push(kind);
            }
        }
    }

    pub fn into_values(self) -> impl Iterator<Item = Value> {
        self.read.into_iter().chain(self.other_kinds.into_iter().map(|kind| json!({"kind": kind})))
    }
}

/// The kind, once the fields so far show that no run reads the object.
fn unread_kind(fields: &Map<String, Value>) -> Option<&str> {
    let text = |key: &str| fields.get(key)?.as_str();
    let kind = text("kind")?;
    // A file that `state` reads has no apiVersion, and in another it may be yet to come.
    let may_be_read =
        || crate::starlingx::api::KINDS.contains(&kind) || kind.ends_with("State") || kind.contains("Config");
    let version = text("apiVersion").or((!may_be_read()).then_some(""))?;
    let name = fields.get("metadata").and_then(|metadata| metadata["name"].as_str());
    let is_unread = match kind {
        "ConfigMap" => name.is_some_and(|name| !name.ends_with(".tf-state")),
        _ => {
            !READ_KINDS.contains(&kind)
                && !kind.ends_with("List")
                && !kind.ends_with("ControlPlane")
                && !version.contains("starlingx")
                && !version.contains("openstack.provider")
        }
    };
    is_unread.then_some(kind)
}

impl<'de> Deserialize<'de> for Objects {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

macro_rules! plain_text {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: Error>(self, _: $type) -> Result<Self, E> {
            Ok(Self { has_text: true, ..self })
        }
    )*};
}

impl<'de> Visitor<'de> for Objects {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a Kubernetes object")
    }

    plain_text!(visit_str: &str, visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_unit<E: Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_none<E: Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.extend(item);
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let (mut fields, mut items) = (Map::new(), None);
        let is_list = |kind: &Value| kind.as_str().is_some_and(|kind| kind.ends_with("List"));
        while let Some(key) = map.next_key::<String>()? {
            match &*key {
                _ if key != "apiVersion" && unread_kind(&fields).is_some() => drop(map.next_value::<IgnoredAny>()?),
                // kubectl prints them before the kind.
                "items" if fields.get("kind").is_none_or(is_list) => items = Some(map.next_value()?),
                _ => drop(fields.insert(key, map.next_value()?)),
            }
        }
        match (items.filter(|_| fields.get("kind").is_some_and(is_list)), unread_kind(&fields)) {
            (Some(items), _) => self = items,
            (None, Some(kind)) => self.other_kinds.push(kind.into()),
            (None, None) => self.read.push(fields.into()),
        }
        Ok(self)
    }
}
