//! Stands in for the API server. What a pass writes on its Host is in the state file before the pass goes on.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use k8s_openapi::jiff::Timestamp;
use parking_lot::Mutex;
use ring::pbkdf2;
use serde_json::{Value, json};

use super::input::Subject;
use crate::cli::output::note;
use crate::cli::standalone::state_file::{Section, StateFile};
use crate::operator::objects::{InMemory, ObjectKey, Objects, Store, Write};
use crate::operator::requests::Error;
use crate::starlingx::bmc_login::SENT;
use crate::starlingx::host::{AS_APPLIED, FINALIZER};

/// How the version of a Secret from a file starts. The salt, a dot and the digest follow.
const DIGESTED: &str = "pbkdf2.";
const ITERATIONS: NonZeroU32 = NonZeroU32::new(100_000).unwrap();

pub struct Files {
    objects: Arc<InMemory>,
    state_file: Option<Arc<StateFile>>,
    /// Why the state file could not be written.
    failure: OnceLock<String>,
    /// For the Hosts that have none yet.
    salt: String,
    /// By Secret and salt, since each takes a while.
    versions: Mutex<HashMap<(ObjectKey, String), String>>,
}

impl Files {
    pub fn new(objects: Arc<InMemory>, state_file: Option<Arc<StateFile>>) -> Self {
        let salt = URL_SAFE_NO_PAD.encode(uuid::Uuid::new_v4());
        Self { objects, state_file, failure: OnceLock::new(), salt, versions: Mutex::default() }
    }

    /// Gives a Host what is known of it. The state file outranks the manifest, and so does the verb.
    pub fn admit(&self, subject: &Subject, is_deleting: bool, is_embedded: bool) {
        let Some(mut host) = self.objects.read(&subject.key()) else { return };
        // In a cluster, `kubectl apply` would record the manifest's scope there.
        if let Some(scope) = host["status"].get("deploymentScope") {
            host["metadata"]["annotations"][AS_APPLIED] =
                json!({"status": {"deploymentScope": scope}}).to_string().into();
        }
        let file = self.state_file.as_ref().filter(|file| !file.is_fallback || host["status"]["id"].is_null());
        match file.and_then(|file| file.get(Section::Hosts, &subject.title())) {
            Some(record) => restore(&mut host, &record),
            None if is_embedded => {
                if !host["status"]["id"].is_null() {
                    note(&format!(
                        "warning: the status of {} is from another system, and is ignored under --sim",
                        subject.title()
                    ));
                }
                restore(&mut host, &Value::Null);
            }
            None => {}
        }
        host["metadata"]["finalizers"] = json!([FINALIZER]);
        host["metadata"]["deletionTimestamp"] = json!(is_deleting.then(|| format!("{:.0}", Timestamp::now())));
        self.objects.put(&subject.key(), host);
    }

    pub fn seen_by(self: &Arc<Self>, subject: &Subject) -> Objects {
        Objects::new(Arc::new(View { files: self.clone(), host: subject.key(), title: subject.title() }))
    }

    pub fn failure(&self) -> Option<&String> {
        self.failure.get()
    }

    /// The status and our annotation. It is null once the Host is gone.
    pub fn record(&self, host: &ObjectKey) -> Value {
        let Some(host) = self.objects.read(host) else { return Value::Null };
        let annotations: Value =
            host["metadata"]["annotations"].get(SENT).map(|sent| (SENT, sent.clone())).into_iter().collect();
        json!({"status": host["status"], "annotations": annotations})
    }

    /// The Host as it was given, with its record. A password's digest would let a reader test guesses,
    /// so that stays in the state file, which only its owner can read.
    pub fn printed(&self, subject: &Subject) -> Value {
        let (mut host, mut record) = (subject.document.clone(), self.record(&subject.key()));
        if record["annotations"][SENT].as_str().is_some_and(|sent| sent.contains(DIGESTED)) {
            record["annotations"] = Value::Null;
        }
        restore(&mut host, &record);
        host
    }
}

fn restore(host: &mut Value, record: &Value) {
    json_patch::merge(host, &json!({"status": null, "metadata": {"annotations": {SENT: record["annotations"][SENT]}}}));
    json_patch::merge(host, &json!({"status": record["status"]}));
    if host["metadata"]["annotations"] == json!({}) {
        json_patch::merge(host, &json!({"metadata": {"annotations": null}}));
    }
}

/// The files as one Host's passes see them.
struct View {
    files: Arc<Files>,
    host: ObjectKey,
    title: String,
}

impl View {
    /// A version that changes with the login and does not show it. It keeps the salt of the one that was last sent.
    fn version(&self, key: &ObjectKey, data: &Value) -> String {
        let record = self.files.record(&self.host);
        let last = record["annotations"][SENT].as_str().and_then(|sent| sent.split_once('/')?.1.strip_prefix(DIGESTED));
        let salt = last.and_then(|last| last.split('.').next()).unwrap_or(&self.files.salt);
        let digest = || {
            let (login, mut digest) = (json!([data["username"], data["password"]]).to_string(), [0; 12]);
            pbkdf2::derive(pbkdf2::PBKDF2_HMAC_SHA256, ITERATIONS, salt.as_bytes(), login.as_bytes(), &mut digest);
            format!("{DIGESTED}{salt}.{}", URL_SAFE_NO_PAD.encode(digest))
        };
        let mut versions = self.files.versions.lock();
        versions.entry((key.clone(), salt.into())).or_insert_with(digest).clone()
    }

    fn save(&self) -> anyhow::Result<()> {
        let (Some(file), record) = (&self.files.state_file, self.files.record(&self.host)) else { return Ok(()) };
        let is_saved = file.get(Section::Hosts, &self.title).as_ref() == Some(&record);
        if is_saved { Ok(()) } else { file.put(Section::Hosts, &self.title, Some(record)) }
    }
}

#[async_trait]
impl Store for View {
    async fn get(&self, key: &ObjectKey) -> Result<Option<Value>, Error> {
        let Some(mut object) = self.files.objects.read(key) else { return Ok(None) };
        let is_login = key.kind.kind == "Secret" && !object["data"]["password"].is_null();
        if is_login && object["metadata"]["resourceVersion"].is_null() {
            object["metadata"]["resourceVersion"] = self.version(key, &object["data"]).into();
        }
        Ok(Some(object))
    }

    async fn list(&self, key: &ObjectKey) -> Result<Vec<Value>, Error> {
        self.files.objects.list(key).await
    }

    async fn write(&self, key: &ObjectKey, write: Write<'_>) -> Result<Option<Value>, Error> {
        let written = self.files.objects.write(key, write).await?;
        self.save().map_err(|error| Error::Other(self.files.failure.get_or_init(|| format!("{error:#}")).clone()))?;
        Ok(written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::standalone::state_file::Access;
    use crate::starlingx::api::Host;

    #[tokio::test]
    async fn a_status_is_on_disk_when_its_write_returns_or_else_the_write_fails() {
        let (folder, mut host) = (tempfile::tempdir().unwrap(), Host::new("a", Default::default()));
        let (path, objects) = (folder.path().join("state.json"), Arc::new(InMemory::default()));
        let subject = Subject { namespace: "site".into(), name: "a".into(), document: Value::Null };
        host.metadata.namespace = Some("site".into());
        objects.put(&subject.key(), json!(host));
        let files = Arc::new(Files::new(objects, Some(StateFile::open(&path, Access::Write, false).unwrap().into())));

        files.seen_by(&subject).set_status(&mut host, &json!({"defaults": "first"})).await.unwrap();
        let saved = StateFile::open(&path, Access::Read, false).unwrap().get(Section::Hosts, "site/a").unwrap();
        assert_eq!(saved["status"]["defaults"], "first");

        drop(folder);
        assert!(files.seen_by(&subject).set_status(&mut host, &json!({"defaults": "second"})).await.is_err());
        assert!(files.failure().unwrap().contains("state.json"));
    }
}
