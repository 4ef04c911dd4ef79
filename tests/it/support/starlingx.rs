//! StarlingX systems as manifests, and `rootstock sim -f` to serve them.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::Child;

use super::helm::documents;
use super::program::rootstock;
use super::seed::upstream_dir;

/// What the examples give their BMCs.
pub const BMC_PASSWORD: &str = "my-bmc-password";

/// The objects of one namespace.
#[derive(Clone)]
pub struct System {
    pub name: String,
    pub objects: Vec<Value>,
}

fn our_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("example/starlingx")
}

fn read_all(folder: &Path) -> Vec<System> {
    let systems: Vec<_> = folder.read_dir().unwrap().map(|entry| System::read(&entry.unwrap().path())).collect();
    assert!(!systems.is_empty(), "{} is empty", folder.display());
    systems
}

pub fn our_examples() -> Vec<System> {
    read_all(&our_folder())
}

pub fn upstreams_examples() -> Vec<System> {
    let folder = upstream_dir("upstream's StarlingX examples are NOT tested");
    folder.map_or_else(Vec::new, |folder| read_all(&folder.join("starlingx/examples")))
}

impl System {
    pub fn example(name: &str) -> Self {
        Self::read(&our_folder().join(format!("{name}.yaml")))
    }

    /// In a namespace that is named like the file, with placeholders filled in, and without an endpoint.
    fn read(file: &Path) -> Self {
        let (text, mut count) = (std::fs::read_to_string(file).unwrap(), 0);
        let text = regex::Regex::new(r"\b[A-Z]+\dMAC\b").unwrap().replace_all(&text, |_: &regex::Captures| {
            count += 1;
            format!("'52:54:00:ff:00:{count:02x}'")
        });
        let mut objects = documents(&text);
        objects.retain(|object| object["kind"] != "Namespace" && object["metadata"]["name"] != "system-endpoint");
        Self { name: String::new(), objects }.named(file.file_stem().unwrap().to_str().unwrap())
    }

    pub fn named(mut self, name: &str) -> Self {
        self.objects.iter_mut().for_each(|object| object["metadata"]["namespace"] = name.into());
        Self { name: name.into(), ..self }
    }

    /// After a merge patch of one object.
    pub fn with(mut self, kind: &str, name: &str, patch: Value) -> Self {
        let object =
            self.objects.iter_mut().find(|object| object["kind"] == kind && object["metadata"]["name"] == name);
        json_patch::merge(object.unwrap_or_else(|| panic!("there is no {kind} {name}")), &patch);
        self
    }

    pub fn hosts(&self) -> Vec<&str> {
        let hosts = self.objects.iter().filter(|object| object["kind"] == "Host");
        hosts.map(|host| host["metadata"]["name"].as_str().unwrap()).collect()
    }

    pub fn text(&self) -> String {
        json!(self.objects).to_string()
    }
}

/// Dropping it ends the process.
pub struct Rack {
    _child: Child,
    /// What it has printed, for the first system by name.
    pub variables: Vec<(String, String)>,
}

impl Rack {
    pub async fn serve(systems: &[System]) -> Self {
        let mut command = rootstock();
        command.args(["sim", "-f", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let objects: Vec<_> = systems.iter().flat_map(|system| &system.objects).collect();
        child.stdin.take().unwrap().write_all(json!(objects).to_string().as_bytes()).await.unwrap();
        let said = BufReader::new(child.stderr.take().unwrap()).lines().next_line().await.unwrap().unwrap();
        assert!(said.starts_with("Serving"), "{said}");
        let (mut lines, mut variables) = (BufReader::new(child.stdout.take().unwrap()).lines(), Vec::new());
        while !variables.last().is_some_and(|(_, value)| systems.iter().any(|system| system.name == *value)) {
            let line = lines.next_line().await.unwrap().expect("the exports end with a system's region");
            let export = line.strip_prefix("export ").and_then(|rest| rest.split_once('='));
            variables.extend(export.map(|(name, value)| (name.to_owned(), value.to_owned())));
        }
        Self { _child: child, variables }
    }

    /// The Secret that leads to one of its systems.
    pub fn endpoint(&self, system: &str) -> Value {
        let mut data: Value = self.variables.iter().cloned().collect();
        data["OS_REGION_NAME"] = system.into();
        let metadata = json!({"name": "system-endpoint", "namespace": system});
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data})
    }
}

/// Unlocked, available and in sync.
pub fn is_up(host: &Value) -> bool {
    let status = &host["status"];
    status["administrativeState"] == "unlocked"
        && status["availabilityStatus"] == "available"
        && status["inSync"] == true
}
