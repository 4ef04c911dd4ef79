//! `--state FILE`: each Infrastructure's `status.state` and each other object's status, written atomically under a lock.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub const KIND: &str = "RootstockState";
const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Needs no lock, since the file is always whole.
    Read,
    Write,
}

#[derive(Debug, Clone, Copy)]
pub enum Section {
    Infrastructures,
    Bastions,
    Servers,
    Hosts,
    Objects,
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    kind: String,
    version: u32,
    /// Whether the IDs are the embedded cloud's.
    #[serde(default)]
    sim: bool,
    /// By `namespace/name`. Null records a deletion, which overrides a state in the manifest.
    infrastructures: BTreeMap<String, Value>,
    /// The `pendingCreates` of each that has some.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    bastions: BTreeMap<String, Value>,
    /// By `namespace/name`: each one's `status`, and our `annotations` on it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    servers: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    hosts: BTreeMap<String, Value>,
    /// Cluster API's other objects, and all that its controllers have made, by `Kind namespace/name`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    objects: BTreeMap<String, Value>,
}

pub struct StateFile {
    path: PathBuf,
    contents: Mutex<Contents>,
    /// The user has not asked for it, so a status in the manifest outranks it.
    pub is_fallback: bool,
    /// On a file of its own, because each save replaces the state file. The system frees it if we die.
    _lock: Option<File>,
}

/// `path` with another ending after its own.
pub fn beside(path: &Path, ending: &str) -> PathBuf {
    path.with_added_extension(ending)
}

impl Contents {
    fn section(&mut self, section: Section) -> &mut BTreeMap<String, Value> {
        match section {
            Section::Infrastructures => &mut self.infrastructures,
            Section::Bastions => &mut self.bastions,
            Section::Servers => &mut self.servers,
            Section::Hosts => &mut self.hosts,
            Section::Objects => &mut self.objects,
        }
    }
    /// A trial under `--sim` must not replace the record of what a real cloud holds.
    fn for_cloud(self, sim: bool) -> anyhow::Result<Self> {
        let is_in_use = [&self.infrastructures, &self.bastions, &self.servers, &self.hosts, &self.objects]
            .into_iter()
            .flat_map(BTreeMap::values)
            .any(|state| !state.is_null());
        match (is_in_use, self.sim, sim) {
            (true, false, true) => bail!("it is of a real cloud; give --sim another file"),
            (true, true, false) => bail!("it is of the embedded cloud; add --sim, or give another file"),
            _ => Ok(Self { sim, ..self }),
        }
    }
}

impl StateFile {
    pub fn open(path: &Path, access: Access, sim: bool) -> anyhow::Result<Self> {
        let open = || {
            // Through a link, so that the rename replaces the file and all names share one lock.
            let path = path.canonicalize().unwrap_or_else(|_| path.into());
            // Before the lock too, so that a wrong path leaves no lock file behind.
            read(&path)?;
            let lock = (access == Access::Write).then(|| lock(&path)).transpose()?;
            anyhow::Ok(Self { contents: read(&path)?.for_cloud(sim)?.into(), path, is_fallback: false, _lock: lock })
        };
        open().with_context(|| format!("opening state file {}", path.display()))
    }

    pub fn into_fallback(self) -> Self {
        Self { is_fallback: true, ..self }
    }

    pub fn get(&self, section: Section, key: &str) -> Option<Value> {
        self.contents.lock().section(section).get(key).cloned()
    }

    pub fn all(&self, section: Section) -> Vec<Value> {
        self.contents.lock().section(section).values().cloned().collect()
    }

    /// `None` removes the entry.
    pub fn put(&self, section: Section, key: &str, entry: Option<Value>) -> anyhow::Result<()> {
        let mut contents = self.contents.lock();
        match entry {
            Some(entry) => contents.section(section).insert(key.into(), entry),
            None => contents.section(section).remove(key),
        };
        let text = serde_json::to_string_pretty(&*contents)? + "\n";
        replace(&self.path, &text).with_context(|| format!("writing {}", self.path.display()))
    }
}

fn lock(path: &Path) -> anyhow::Result<File> {
    // An old lock file can be opened in a folder where a save would fail.
    tempfile::tempfile_in(folder(path))?;
    let file = File::options().create(true).append(true).open(beside(path, "lock"))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!("another run is using it"),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

fn read(path: &Path) -> anyhow::Result<Contents> {
    let text = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
        // A save would replace a device such as /dev/null.
        Ok(found) if !found.is_file() => bail!("it is not a regular file"),
        _ => super::documents::read_text(path)?,
    };
    // `mktemp` makes an empty file.
    if text.trim().is_empty() {
        return Ok(Contents { kind: KIND.into(), version: VERSION, ..Contents::default() });
    }
    let value: Value = serde_json::from_str(&text).context("it is not JSON, and is left as it is")?;
    ensure!(value["kind"] == KIND, "it is not one of Rootstock's, and is left as it is");
    check_version(&value)?;
    super::manifests::decode(&value)
}

pub fn check_version(value: &Value) -> anyhow::Result<()> {
    let version = value["version"].as_u64().filter(|version| *version > 0);
    let version = version.context("its version must be a whole number from 1 up; it is left as it is")?;
    ensure!(version <= VERSION.into(), "its version, {version}, is from a newer Rootstock");
    Ok(())
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(folder(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    File::open(folder(path))?.sync_all()
}
