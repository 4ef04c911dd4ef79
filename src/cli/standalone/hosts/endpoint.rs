//! How a real system is reached: by the Secret in the files, else by `OS_*`, as a controller's `openrc` sets them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use k8s_openapi::ByteString;
use k8s_openapi::api::core::v1::Secret;
use serde_json::json;

use super::input::Subject;
use crate::cli::output::note;
use crate::cli::standalone::credentials::variables;
use crate::cli::standalone::documents::read_ca;
use crate::cli::standalone::manifests::Manifests;
use crate::operator::objects::{InMemory, ObjectKey};

use crate::sim::Sim;

const SECRET: &str = "system-endpoint";

/// Gives each namespace its Secret, or says why it cannot.
pub fn provide(
    store: &InMemory,
    subjects: &[Subject],
    manifests: &Manifests,
    os_cloud: Option<&str>,
) -> anyhow::Result<()> {
    let namespaces: BTreeSet<_> = subjects.iter().map(|subject| &subject.namespace).collect();
    for namespace in &namespaces {
        let key = ObjectKey::new::<Secret>(namespace, SECRET);
        if store.read(&key).is_some() {
            note(&format!("Using the credentials of Secret {namespace}/{SECRET}."));
            continue;
        }
        // In each of these cases, the variables may well be those of another system than the one that is meant.
        let lacking = format!("no credentials: the files hold no Secret {namespace}/{SECRET}");
        ensure!(namespaces.len() == 1, "{lacking}, and the OS_* variables cannot stand for one of several systems");
        if let Some(other) = manifests.of_kind("", "Secret").find(|secret| secret.name() == SECRET) {
            bail!("{lacking}; {} is in another namespace", other.title());
        }
        ensure!(os_cloud.is_none_or(str::is_empty), "{lacking}, and --os-cloud and OS_CLOUD are not for Hosts");
        let given = variables().filter(|(name, value)| name.starts_with("OS_") && !value.is_empty());
        let data: BTreeMap<_, _> = given.map(|(name, value)| (name, ByteString(value.into()))).collect();
        let advice = "to try it without a system, add --sim";
        ensure!(data.contains_key("OS_AUTH_URL"), "{lacking}, and OS_AUTH_URL is not set; {advice}");
        note("Using the credentials of the OS_* variables.");
        store.put(&key, json!({"metadata": {"name": SECRET}, "data": data}));
    }
    Ok(())
}

/// Each namespace's system is the embedded cloud's region of that name.
pub fn provide_embedded(store: &InMemory, subjects: &[Subject], sim: &Sim) {
    let account = sim.account();
    for subject in subjects {
        let data = [
            ("OS_AUTH_URL", &sim.auth_url()),
            ("OS_REGION_NAME", &subject.namespace),
            ("OS_USERNAME", &account.username),
            ("OS_PASSWORD", &account.password),
            ("OS_PROJECT_NAME", &account.project),
        ];
        let data = BTreeMap::from(data.map(|(key, value)| (key, ByteString(value.clone().into()))));
        let secret = json!({"metadata": {"name": SECRET}, "data": data});
        store.put(&ObjectKey::new::<Secret>(&subject.namespace, SECRET), secret);
    }
}

/// The Secret has no key for certificates.
pub fn ca() -> anyhow::Result<Option<String>> {
    let Some(path) = std::env::var_os("OS_CACERT").filter(|path| !path.is_empty()) else { return Ok(None) };
    read_ca(Path::new(&path)).map(Some).with_context(|| format!("reading OS_CACERT, {}", path.display()))
}
