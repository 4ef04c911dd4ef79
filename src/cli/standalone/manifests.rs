//! Picks the Infrastructures, Clusters and Secrets out of the documents.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, anyhow, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::documents::Document;
use crate::gardener::api::{Cluster, EXTENSIONS_GROUP, Infrastructure, PROVIDER_TYPE};
use crate::gardener::terraformer;
use crate::gardener::validation::shoot::GARDEN_GROUP;
use crate::gardener::validation::{Fields, Problems, decode_base64};
use crate::{cluster_api, starlingx};

pub const TOP: &[&str] = &["apiVersion", "kind", "metadata", "spec", "status"];
const SPEC: &[&str] = &["type", "class", "region", "secretRef", "sshPublicKey", "providerConfig"];
pub const METADATA: &[&str] = &[
    "name",
    "namespace",
    "annotations",
    "labels",
    "generateName",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "finalizers",
    "ownerReferences",
    "managedFields",
    "selfLink",
    "clusterName",
];
const MAX_LISTED: usize = 10;

/// The kinds of one product.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Infrastructures,
    Bastions,
    ClusterApi,
    Hosts,
}

pub type SecretData = BTreeMap<String, Vec<u8>>;

/// Where an object is defined twice, the later one wins, as with `kubectl apply`.
pub struct Manifests {
    documents: Vec<Document>,
}

impl Manifests {
    pub fn new(mut documents: Vec<Document>, namespace: Option<&str>) -> Self {
        for metadata in documents.iter_mut().filter_map(|document| document.value.get_mut("metadata")?.as_object_mut())
        {
            // Templates leave it empty.
            metadata.retain(|key, value| key != "namespace" || !(value.is_null() || value == ""));
            if let Some(namespace) = namespace {
                metadata.entry("namespace").or_insert(namespace.into());
            }
        }
        documents.iter_mut().for_each(|document| quote_annotations(&mut document.value));
        Self { documents }
    }

    /// Each as it was given, so that it can be printed with nothing lost, and decoded.
    pub fn infrastructures(&self) -> anyhow::Result<Vec<(Value, Infrastructure)>> {
        let mut found: Vec<(Value, Infrastructure)> = Vec::new();
        let is_another_providers =
            |document: &&Document| document.value["spec"]["type"].as_str().is_some_and(|kind| kind != PROVIDER_TYPE);
        for document in self.extensions("Infrastructure").filter(|document| !is_another_providers(document)) {
            let infra = infrastructure(&document.value).with_context(|| document.title())?;
            found.retain(|(_, earlier)| {
                (earlier.shoot(), &earlier.metadata.name) != (infra.shoot(), &infra.metadata.name)
            });
            ensure!(
                !found.iter().any(|(_, earlier)| earlier.shoot() == infra.shoot()),
                "namespace {} has two Infrastructures, which would share all their cloud resources",
                infra.shoot()
            );
            found.push((document.value.clone(), infra));
        }
        ensure!(
            !found.is_empty() || !self.has_shoots(),
            "only `plan` takes a Shoot, since its SSH key and its state are gardenlet's; give its Infrastructure"
        );
        ensure!(
            !found.is_empty(),
            "the input holds no Infrastructure ({EXTENSIONS_GROUP}/v1alpha1) of type {PROVIDER_TYPE}, \
             no OpenStackCluster, OpenStackMachine, OpenStackServer, OpenStackFloatingIPPool, Image or Host; \
             it holds {}",
            listed(self.documents.iter().map(|document| format!("{} in {}", document.kind(), document.source)))
        );
        Ok(found)
    }

    pub fn cluster(&self, name: &str) -> anyhow::Result<Option<Cluster>> {
        let found = self.extensions("Cluster").rfind(|document| document.name() == name);
        found.map(|document| decode(&document.value).with_context(|| document.title())).transpose()
    }

    /// The tfstate in Terraformer's ConfigMap.
    pub fn terraformer_state(&self, infra: &Infrastructure) -> Option<String> {
        let name = terraformer::state_config_map(infra.metadata.name.as_deref()?);
        let found = self.namespaced("ConfigMap", infra.shoot(), &name)?;
        Some(found.value["data"][terraformer::STATE_KEY].as_str().unwrap_or_default().into())
    }

    /// The objects that ask for something in a cloud.
    pub fn subjects(&self) -> Vec<(Family, &Document)> {
        let family = |document: &Document| match (document.group()?, document.value["kind"].as_str()?) {
            (EXTENSIONS_GROUP, kind @ ("Infrastructure" | "Bastion")) => {
                let family = if kind == "Bastion" { Family::Bastions } else { Family::Infrastructures };
                let provider = document.value["spec"]["type"].as_str();
                provider.is_none_or(|provider| provider == PROVIDER_TYPE).then_some(family)
            }
            (starlingx::api::GROUP, "Host") => Some(Family::Hosts),
            found => {
                let mut kinds = cluster_api::Controller::ALL.into_iter().map(cluster_api::Controller::kind);
                kinds.any(|kind| (&*kind.group, &*kind.kind) == found).then_some(Family::ClusterApi)
            }
        };
        let mut subjects: Vec<_> = self.documents.iter().filter_map(|it| Some((family(it)?, it))).collect();
        subjects.sort_by_key(|(family, _)| *family);
        subjects
    }

    /// The documents of a kind, in whatever version.
    pub fn of_kind<'a>(&'a self, group: &'a str, kind: &'a str) -> impl DoubleEndedIterator<Item = &'a Document> {
        self.of_group(group).filter(move |document| document.value["kind"] == kind)
    }

    pub fn of_group<'a>(&'a self, group: &'a str) -> impl DoubleEndedIterator<Item = &'a Document> {
        self.documents.iter().filter(move |document| document.group() == Some(group))
    }

    pub fn has_shoots(&self) -> bool {
        self.of_kind(GARDEN_GROUP, "Shoot").next().is_some()
    }

    pub fn has_clusters(&self) -> bool {
        self.extensions("Cluster").next().is_some()
    }

    pub fn secret(&self, namespace: &str, name: &str) -> anyhow::Result<Option<SecretData>> {
        let found = self.namespaced("Secret", namespace, name);
        found.map(|document| secret_data(&document.value).with_context(|| document.title())).transpose()
    }

    /// For messages: the Secrets that there are, if any.
    pub fn secret_titles(&self) -> Option<String> {
        let mut secrets = self.documents.iter().filter(|document| document.value["kind"] == "Secret").peekable();
        secrets.peek().is_some().then(|| listed(secrets.map(|secret| title(&secret.value))))
    }

    pub fn only_secret(&self) -> anyhow::Result<SecretData> {
        let secrets: Vec<_> = self.documents.iter().filter(|document| document.value["kind"] == "Secret").collect();
        let [secret] = secrets[..] else { bail!("it must hold one Secret, and holds {}", secrets.len()) };
        secret_data(&secret.value).with_context(|| secret.title())
    }

    fn namespaced(&self, kind: &str, namespace: &str, name: &str) -> Option<&Document> {
        self.documents.iter().rfind(|document| {
            document.value["kind"] == kind
                && document.name() == name
                && document.value["metadata"]["namespace"].as_str().is_none_or(|own| own == namespace)
        })
    }

    fn extensions<'a>(&'a self, kind: &'a str) -> impl DoubleEndedIterator<Item = &'a Document> {
        self.of_kind(EXTENSIONS_GROUP, kind)
    }
}

impl Document {
    pub fn name(&self) -> &str {
        self.value["metadata"]["name"].as_str().unwrap_or_default()
    }

    fn group(&self) -> Option<&str> {
        self.value["apiVersion"].as_str().map(|version| version.split_once('/').map_or("", |(group, _)| group))
    }

    fn kind(&self) -> String {
        let provider = self.value["spec"]["type"].as_str().filter(|_| self.value["kind"] == "Infrastructure");
        match (self.value["kind"].as_str(), provider) {
            (Some(kind), Some(provider)) => format!("{kind} ({}) of type {provider:?}", self.value["apiVersion"]),
            (Some(kind), None) => format!("{kind:?}"),
            (None, _) => "an object with no kind".into(),
        }
    }

    pub fn title(&self) -> String {
        format!("{} {:?} in {}", self.value["kind"].as_str().unwrap_or_default(), self.name(), self.source)
    }
}

fn listed(names: impl Iterator<Item = String>) -> String {
    let names: Vec<_> = names.collect::<BTreeSet<_>>().into_iter().collect();
    match names.len() {
        0 => "nothing".into(),
        1..=MAX_LISTED => names.join(", "),
        count => format!("{} and {} more", names[..MAX_LISTED].join(", "), count - MAX_LISTED),
    }
}

/// People write `use-flow: true`. It can mean only one thing.
fn quote_annotations(object: &mut Value) {
    for holder in ["", "/spec/shoot", "/spec/seed"] {
        let annotations = object.pointer_mut(&format!("{holder}/metadata/annotations")).and_then(Value::as_object_mut);
        for value in annotations.into_iter().flat_map(|map| map.values_mut()).filter(|value| value.is_boolean()) {
            *value = value.to_string().into();
        }
    }
}

/// No API server has checked a file, and a misspelt `sshPublicKey` must not pass for "no key".
fn infrastructure(value: &Value) -> anyhow::Result<Infrastructure> {
    let mut problems = Problems::default();
    Fields::new("", value, TOP, &mut problems);
    Fields::new("metadata", &value["metadata"], METADATA, &mut problems);
    if let Some(spec) = Fields::new("spec", &value["spec"], SPEC, &mut problems) {
        spec.object("secretRef", &["name", "namespace"], &mut problems);
    }
    let infra: Infrastructure = decode(problems.or(value)?)?;
    // The state is filed under it.
    ensure!(infra.metadata.name.as_ref().is_some_and(|name| !name.is_empty()), "metadata.name is required");
    let name = infra.shoot();
    ensure!(!name.is_empty(), "metadata.namespace is required, since it names the cloud resources; set it or give -n");
    let is_label = name.len() <= 63 && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    ensure!(is_label, "metadata.namespace: {name:?} must be up to 63 lower-case letters, digits and dashes");
    Ok(infra)
}

/// `namespace/name`.
pub fn title(document: &Value) -> String {
    ["namespace", "name"].map(|key| document["metadata"][key].as_str().unwrap_or_default()).join("/")
}

/// For the kinds whose namespace names nothing in a cloud.
pub fn namespace(object: &Value) -> String {
    object["metadata"]["namespace"].as_str().unwrap_or("default").into()
}

pub fn check_names(name: &str, namespace: &str) -> anyhow::Result<()> {
    for (field, name) in [("name", name), ("namespace", namespace)] {
        let is_name = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'));
        let is_name = is_name && name.len() <= 253 && name.starts_with(|first: char| first.is_ascii_alphanumeric());
        ensure!(is_name, "metadata.{field}: {name:?} must be 1 to 253 lower-case letters, digits, dashes and dots");
    }
    Ok(())
}

/// A Secret as an API server would return it.
pub fn stored_secret(document: &Document) -> anyhow::Result<Value> {
    let data = secret_data(&document.value).with_context(|| document.title())?;
    let data: Value = data.into_iter().map(|(key, bytes)| (key, STANDARD.encode(bytes))).collect();
    Ok(json!({"metadata": {"name": document.name()}, "data": data}))
}

pub fn decode<T: DeserializeOwned>(value: &Value) -> anyhow::Result<T> {
    serde_path_to_error::deserialize(value).map_err(|error| anyhow!("{}: {}", error.path(), error.inner()))
}

/// Decoded by hand, because serde's messages quote the value.
pub fn secret_data(secret: &Value) -> anyhow::Result<SecretData> {
    ensure!(!secret["data"].is_null() || !secret["stringData"].is_null(), "it has neither data nor stringData");
    let mut data = SecretData::new();
    for section in ["data", "stringData"] {
        ensure!(secret[section].is_null() || secret[section].is_object(), "{section} must be a map of strings");
        for (key, value) in secret[section].as_object().into_iter().flatten() {
            // Not quoted, since a slip such as `{password:text}` puts the value into the key.
            let is_key = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
            ensure!(is_key, "a key in {section} has more than letters, digits and -_. in it; write `key: value`");
            let bytes = match (section, value) {
                (_, Value::Null) => Vec::new(),
                ("data", Value::String(text)) => decode_base64(text)
                    .with_context(|| format!("data.{key} is not base64; plain text goes in stringData"))?,
                (_, Value::String(text)) => text.clone().into(),
                ("stringData", Value::Bool(flag)) if key == "insecure" => flag.to_string().into(),
                _ => bail!("{section}.{key} must be a string; put it in quotes"),
            };
            data.insert(key.clone(), bytes);
        }
    }
    Ok(data)
}
