//! What an instance is to be, and the names of its parts.

use std::fmt;

use serde_json::Value;

use crate::cluster_api::api::{BlockDeviceType, BlockDeviceVolume, OpenStackServerSpec, PortOpts, VolumeAzSource};
use crate::cluster_api::names;
use crate::cluster_api::names::given;
use crate::openstack::Cloud;
use crate::resources::{Owner, Scope, tags, volume};

/// A server's spec, with what an OpenStackServer gets from its metadata and its Secret.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct InstanceSpec {
    /// With the name, it makes the mark that tells this instance's resources from a namesake's.
    pub namespace: String,
    /// The server's name, and the start of its ports' and volumes' names.
    pub name: String,
    /// The cluster that the ports' descriptions name. It may be empty.
    pub cluster_name: String,
    /// `identityRef`, `userDataRef` and `floatingIPPoolRef` are for the caller to follow.
    pub server: OpenStackServerSpec,
    /// Not yet encoded. It never shows in a plan, an error or `Debug` output.
    pub user_data: Option<Vec<u8>>,
    /// That of a Kubernetes object, which has a UID.
    pub(crate) owner: Option<Owner>,
}

/// The tags of all lists, each where it first occurs. A machine's come before its cluster's.
pub fn merge_tags(lists: &[&[String]]) -> Vec<String> {
    tags::merged(lists)
}

impl InstanceSpec {
    /// With no cluster and no user data.
    pub fn new(namespace: &str, name: &str, server: OpenStackServerSpec) -> Self {
        Self {
            namespace: namespace.into(),
            name: name.into(),
            cluster_name: String::new(),
            server,
            user_data: None,
            owner: None,
        }
    }

    /// Sixteen hex digits that change when the server would be another, and are the same in every release.
    ///
    /// They cover the name and the spec, apart from the credentials. An empty value counts as an absent one.
    pub fn hash(&self) -> String {
        let mut spec = serde_json::json!(self.server);
        spec["identityRef"] = Value::Null;
        let mut text = format!("{:?}\n", self.name);
        write_leaves(&spec, "", &mut text);
        let digest = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
        hex::encode(&digest.as_ref()[..8])
    }

    pub(super) fn port_name(&self, index: usize, port: &PortOpts) -> String {
        format!("{}-{}", self.name, given(&port.name_suffix).map_or_else(|| index.to_string(), Into::into))
    }

    /// The root volume, if there is one, and then the extra devices that are volumes.
    pub(super) fn volumes(&self, image_id: Option<&str>) -> Vec<volume::Spec> {
        let root = self.server.root_volume.iter().map(|root| volume::Spec {
            description: format!("Root volume for {}", self.name),
            image_id: image_id.map(Into::into),
            ..self.volume("root", root.size_gib, Some(&root.volume))
        });
        let devices = self.server.additional_block_devices.iter();
        let extra = devices
            .filter(|device| device.storage.r#type == BlockDeviceType::Volume)
            .map(|device| self.volume(&device.name, device.size_gib, device.storage.volume.as_ref()));
        root.chain(extra).collect()
    }

    fn volume(&self, suffix: &str, size_gib: i64, options: Option<&BlockDeviceVolume>) -> volume::Spec {
        let zone = options.and_then(|options| options.availability_zone.as_ref()).and_then(|zone| match zone.from {
            Some(VolumeAzSource::Machine) => given(&self.server.availability_zone),
            Some(VolumeAzSource::Name) | None => given(&zone.name),
        });
        volume::Spec {
            name: format!("{}-{suffix}", self.name),
            description: format!("Additional block device for {}", self.name),
            size_gib,
            image_id: None,
            volume_type: options.and_then(|options| given(&options.r#type)).map(Into::into),
            zone: zone.map(Into::into),
        }
    }
}

impl fmt::Debug for InstanceSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("InstanceSpec");
        fields.field("namespace", &self.namespace).field("name", &self.name).field("server", &self.server);
        fields.finish_non_exhaustive()
    }
}

/// One line for each value, by its path, so that neither the order of fields nor a new field changes the text.
fn write_leaves(value: &Value, path: &str, text: &mut String) {
    match value {
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_by_key(|(name, _)| *name);
            fields.into_iter().for_each(|(name, field)| write_leaves(field, &format!("{path}.{name}"), text));
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                text.push_str(&format!("{path}[{index}]\n"));
                write_leaves(item, &format!("{path}[{index}]"), text);
            }
        }
        leaf if leaf.is_null() || leaf == "" => {}
        // Go writes these two out when they are false, and leaves them unset for a machine that does not name them.
        Value::Bool(false) if matches!(path, ".trunk" | ".configDrive") => {}
        leaf => text.push_str(&format!("{path}={leaf}\n")),
    }
}

pub(super) fn scope(cloud: &Cloud, spec: &InstanceSpec) -> Scope {
    let owner = spec.owner.clone().unwrap_or_else(|| names::owner("server", &spec.namespace, &spec.name));
    Scope { cloud: cloud.clone(), owner }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn hash(change: Value) -> String {
        let identity = json!({"name": "a", "cloudName": "c"});
        let mut spec =
            json!({"identityRef": identity, "image": {"id": "i"}, "flavor": "f", "sshKeyName": "", "ports": [{}]});
        json_patch::merge(&mut spec, &change);
        InstanceSpec::new("n", "s", serde_json::from_value(spec).unwrap()).hash()
    }

    /// Bastions carry it, and another value would replace them all.
    #[test]
    fn the_hash_is_that_of_a_fixed_text() {
        // printf '"s"\n.flavor="f"\n.image.id="i"\n.ports[0]\n' | sha256sum
        assert_eq!(hash(json!({})), "9bd4997b7b51edf2");
    }

    #[test]
    fn the_hash_follows_the_server_and_not_its_spelling_or_credentials() {
        let same = [json!({"identityRef": {"name": "b"}}), json!({"availabilityZone": "", "trunk": false, "tags": []})];
        let other = [json!({"flavor": "g"}), json!({"ports": [{}, {}]}), json!({"ports": [{"adminStateUp": false}]})];
        assert_eq!(same.map(|change| hash(change) == hash(json!({}))), [true; 2]);
        assert_eq!(other.map(|change| hash(change) == hash(json!({}))), [false; 3]);
    }
}
