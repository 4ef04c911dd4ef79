//! The Hosts in the files, and the objects that they refer to.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use k8s_openapi::api::core::v1::Secret;
use serde_json::{Value, json};

use crate::cli::output::note;
use crate::cli::standalone::documents::Document;
use crate::cli::standalone::manifests::{METADATA, Manifests, check_names, decode, namespace, stored_secret};
use crate::cli::standalone::schema::Findings;
use crate::operator::crds;
use crate::operator::objects::{InMemory, Object, ObjectKey};
use crate::starlingx::api::{GROUP, Host, HostProfile, KINDS, System};
use crate::starlingx::peers::Role;

const MAX_PROBLEMS: usize = 30;

pub struct Subject {
    pub namespace: String,
    pub name: String,
    /// The Host as it was given.
    pub document: Value,
}

impl Subject {
    pub fn title(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    pub fn key(&self) -> ObjectKey {
        ObjectKey::new::<Host>(&self.namespace, &self.name)
    }

    pub fn role(&self) -> Role {
        Role::of(&self.name)
    }
}

/// The objects as an API server would hold them, and the Hosts among them. Of two with one name, the later wins.
pub fn read(manifests: &Manifests) -> anyhow::Result<(Arc<InMemory>, Vec<Subject>)> {
    let (store, mut problems) = (InMemory::default(), Vec::new());
    for document in
        manifests.of_group(GROUP).filter(|document| KINDS.iter().all(|kind| document.value["kind"] != *kind))
    {
        note(&format!("warning: {} is left out: {GROUP} has no such kind", document.title()));
    }
    put_checked::<HostProfile>(manifests, &store, &mut problems);
    put_checked::<Host>(manifests, &store, &mut problems);
    refuse(&problems)?;
    for document in manifests.of_kind(GROUP, "System") {
        // It has been applied, or else is for the user to apply: no controller for it runs here.
        let system = decode::<System>(
            &json!({"metadata": {"name": document.name()}, "spec": document.value["spec"].as_object().cloned().unwrap_or_default(), "status": {"reconciled": true}}),
        );
        let system = system.with_context(|| document.title())?;
        store.put(&ObjectKey::new::<System>(&namespace(&document.value), document.name()), json!(system));
    }
    for document in manifests.of_kind("", "Secret") {
        let mut secret = stored_secret(document)?;
        secret["metadata"]["resourceVersion"] = json!(document.value["metadata"]["resourceVersion"].as_str());
        store.put(&ObjectKey::new::<Secret>(&namespace(&document.value), document.name()), secret);
    }
    let mut subjects = BTreeMap::new();
    for document in manifests.of_kind(GROUP, "Host") {
        let (namespace, name) = (namespace(&document.value), document.name().to_owned());
        let subject = Subject { namespace, name, document: document.value.clone() };
        // By length first, so that worker-10 follows worker-9.
        subjects.insert((subject.namespace.clone(), subject.role(), subject.name.len(), subject.name.clone()), subject);
    }
    Ok((store.into(), subjects.into_values().collect()))
}

fn put_checked<K: Object + schemars::JsonSchema>(manifests: &Manifests, store: &InMemory, problems: &mut Vec<String>) {
    let mut schema = crds::schema::<K>();
    schema["required"] = json!(["spec"]);
    schema["properties"]["metadata"]["properties"] = METADATA.iter().map(|field| (*field, json!({}))).collect();
    let (kind, mut findings) = (K::kind(&()), Findings::default());
    for document in manifests.of_kind(GROUP, &kind) {
        let mut object = document.value.clone();
        findings.check(&schema, &mut object, "");
        for (path, hint) in findings.unknown.drain(..) {
            // The host would count as in sync without it.
            match path.starts_with("spec.") {
                true => findings.problems.push(format!("{path}: Rootstock knows no such field{hint}")),
                false => note(&format!(
                    "warning: {}: {path}: there is no such field, so it is ignored{hint}",
                    document.title()
                )),
            }
        }
        if findings.problems.is_empty() {
            match stored::<K>(document, object) {
                Ok((key, object)) => store.put(&key, object),
                Err(error) => findings.problems.push(error.to_string()),
            }
        }
        problems.extend(findings.problems.drain(..).map(|text| format!("{}: {text}", document.title())));
    }
}

fn stored<K: Object>(document: &Document, mut object: Value) -> anyhow::Result<(ObjectKey, Value)> {
    ensure!(object["apiVersion"] == *K::api_version(&()), "apiVersion must be {}", K::api_version(&()));
    decode::<K>(&object)?;
    check_names(document.name(), &namespace(&object))?;
    object["metadata"]["namespace"] = namespace(&object).into();
    Ok((ObjectKey::new::<K>(&namespace(&object), document.name()), object))
}

fn refuse(problems: &[String]) -> anyhow::Result<()> {
    match problems {
        [] => Ok(()),
        [only] => bail!("{only}"),
        _ => {
            let shown = &problems[..problems.len().min(MAX_PROBLEMS)];
            let more = if shown.len() < problems.len() { "\n  ..." } else { "" };
            bail!("the files have {} mistakes:\n  {}{more}", problems.len(), shown.join("\n  "))
        }
    }
}
