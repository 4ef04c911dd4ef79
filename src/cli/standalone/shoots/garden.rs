//! What a Shoot refers to in the garden, looked up in the files.

use anyhow::{Context, bail, ensure};
use serde_json::{Value, json};

use crate::cli::output::note;
use crate::cli::standalone::documents::Document;
use crate::cli::standalone::manifests::{Manifests, SecretData, secret_data};
use crate::gardener::api::Cluster;
use crate::gardener::validation::shoot::{GARDEN_GROUP, Shoot, is_project_namespace};

const PROJECT_LABEL: &str = "project.gardener.cloud/name";

pub struct Garden<'a>(pub &'a Manifests);

pub struct Secret {
    pub namespace: String,
    pub name: String,
    pub data: SecretData,
}

fn namespace(document: &Document) -> Option<&str> {
    document.value["metadata"]["namespace"].as_str().filter(|namespace| is_project_namespace(namespace))
}

impl<'a> Garden<'a> {
    /// Those that get an Infrastructure of ours.
    pub fn shoots(&self) -> anyhow::Result<Vec<(&'a Document, Shoot)>> {
        let (mut found, mut left_out) = (Vec::<(_, Shoot)>::new(), Vec::new());
        for document in self.0.of_kind(GARDEN_GROUP, "Shoot") {
            let shoot = Shoot(document.value.clone());
            let unknown = shoot.check().with_context(|| document.title())?;
            found.retain(|(_, earlier)| earlier.title() != shoot.title());
            match shoot.why_no_infrastructure() {
                Some(reason) => left_out.push(format!("Shoot {}: {reason}", shoot.title())),
                None => {
                    unknown.into_iter().for_each(|field| note(&format!("warning: Shoot {}: {field}", shoot.title())));
                    found.push((document, shoot));
                }
            }
        }
        ensure!(!found.is_empty(), "there is nothing to plan for {}", left_out.join("; "));
        left_out.iter().for_each(|shoot| note(&format!("Leaving out {shoot}.")));
        Ok(found)
    }

    fn find(&self, group: &'a str, kind: &str, within: Option<&str>, name: &str) -> Option<&'a Document> {
        let is_within = |document: &Document| namespace(document).zip(within).is_none_or(|(own, asked)| own == asked);
        self.0.of_group(group).rfind(|it| it.value["kind"] == kind && it.name() == name && is_within(it))
    }

    pub fn technical_id(&self, shoot: &Shoot) -> anyhow::Result<String> {
        if let Some(known) = shoot.technical_id(shoot.namespace().and_then(|namespace| self.project(namespace))) {
            return Ok(known);
        }
        let assumed = shoot.namespace().map(|namespace| namespace.strip_prefix("garden-").unwrap_or(namespace));
        let id = shoot.technical_id(assumed).context(
            "metadata.namespace must be a project's, such as garden-dev, since the project names the cloud resources",
        )?;
        note(&format!(
            "Taking {id} as the technical ID. If the project is not called as its namespace, add the Project."
        ));
        Ok(id)
    }

    fn project(&self, namespace: &str) -> Option<&'a str> {
        let project = self.0.of_kind(GARDEN_GROUP, "Project").rfind(|it| it.value["spec"]["namespace"] == namespace);
        let label = || self.find("", "Namespace", None, namespace)?.value["metadata"]["labels"][PROJECT_LABEL].as_str();
        project.map(Document::name).or_else(label)
    }

    pub fn seed(&self, shoot: &Shoot) -> Option<&'a Value> {
        Some(&self.find(GARDEN_GROUP, "Seed", None, shoot.text("spec.seedName")?)?.value)
    }

    /// As gardenlet puts it into the Cluster. `None` if the files hold no profile at all.
    pub fn cloud_profile(&self, shoot: &Shoot) -> anyhow::Result<Option<Value>> {
        let given =
            ["CloudProfile", "NamespacedCloudProfile"].into_iter().flat_map(|it| self.0.of_kind(GARDEN_GROUP, it));
        let given = given.map(Document::title).collect::<Vec<_>>().join(", ");
        if given.is_empty() {
            return Ok(None);
        }
        let (kind, name) = shoot.cloud_profile().context("spec.cloudProfile.name is required")?;
        let found = self.find(GARDEN_GROUP, kind, shoot.namespace(), name);
        let found = found.with_context(|| format!("it uses {kind} {name:?}, but the files hold only {given}"))?;
        let spec = if kind == "CloudProfile" { &found.value["spec"] } else { self.merged_spec(found)? };
        Ok(Some(json!({"kind": "CloudProfile", "metadata": {"name": name}, "spec": spec})))
    }

    /// Only machine images of a NamespacedCloudProfile's own providerConfig are merged in, so the parent's will do.
    fn merged_spec(&self, namespaced: &'a Document) -> anyhow::Result<&'a Value> {
        let parent = namespaced.value["spec"]["parent"]["name"].as_str().unwrap_or_default();
        let spec = match self.find(GARDEN_GROUP, "CloudProfile", None, parent) {
            Some(parent) => &parent.value["spec"],
            None => &namespaced.value["status"]["cloudProfileSpec"],
        };
        ensure!(spec.is_object(), "{} has no status; add its parent, CloudProfile {parent:?}", namespaced.title());
        Ok(spec)
    }

    /// `None` if the files hold no credentials for OpenStack.
    pub fn secret(&self, shoot: &Shoot) -> anyhow::Result<Option<Secret>> {
        let all = self.0.of_kind("", "Secret").chain(self.0.of_kind(GARDEN_GROUP, "InternalSecret"));
        // A project's namespace also holds kubeconfigs and SSH keys.
        let is_login = |secret: &&Document| {
            let has = |key| ["data", "stringData"].iter().any(|section| !secret.value[section][key].is_null());
            ["domainName", "tenantName", "applicationCredentialSecret"].into_iter().any(has)
        };
        let logins: Vec<_> = all.filter(is_login).collect();
        let given = logins.iter().map(|secret| secret.title()).collect::<Vec<_>>().join(", ");
        let group = |kind| if kind == "SecretBinding" { GARDEN_GROUP } else { "security.gardener.cloud" };
        let binding = shoot.binding().and_then(|(kind, name)| self.find(group(kind), kind, shoot.namespace(), name));
        let found = match (binding, &logins[..]) {
            (Some(binding), _) => match self.bound(binding, shoot)? {
                None if !logins.is_empty() => bail!("{} names none of the given Secrets: {given}", binding.title()),
                found => found,
            },
            (None, []) => None,
            (None, [only]) => Some(*only),
            (None, _) => bail!("its binding is not given, so nothing says which of these it uses: {given}"),
        };
        let read = |document: &Document| {
            Ok(Secret {
                namespace: document.value["metadata"]["namespace"]
                    .as_str()
                    .or(shoot.namespace())
                    .unwrap_or("default")
                    .into(),
                name: document.name().into(),
                data: secret_data(&document.value).with_context(|| document.title())?,
            })
        };
        found.map(read).transpose()
    }

    fn bound(&self, binding: &'a Document, shoot: &Shoot) -> anyhow::Result<Option<&'a Document>> {
        let reference = binding.value.get("credentialsRef").unwrap_or(&binding.value["secretRef"]);
        let within = reference["namespace"].as_str().filter(|it| !it.is_empty()).or(shoot.namespace());
        let name = reference["name"].as_str().unwrap_or_default();
        match reference["kind"].as_str().unwrap_or("Secret") {
            "Secret" => Ok(self.find("", "Secret", within, name)),
            kind @ "InternalSecret" => Ok(self.find(GARDEN_GROUP, kind, within, name)),
            other => bail!("{} names a {other}, and OpenStack takes only a Secret", binding.title()),
        }
    }
}

impl Secret {
    /// Upstream's webhook overwrites these two with the profile's, to which the credentials fall back.
    pub fn in_seed(mut self, cluster: &Cluster, region: &str) -> anyhow::Result<Self> {
        if let Some(profile) = cluster.profile() {
            ensure!(profile.keystone(region).0.is_some(), "its CloudProfile names no Keystone for region {region:?}");
            self.data.retain(|key, _| key != "authURL" && key != "insecure");
        }
        Ok(self)
    }
}
