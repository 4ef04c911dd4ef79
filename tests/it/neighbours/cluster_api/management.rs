//! A management cluster as `clusterctl init` leaves it. No pod runs here, so each manager is a process.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::provider::Provider;
use crate::neighbours::{Controller, program, write_certificate};
use crate::support::apiserver::ApiServer;
use crate::support::helm::documents;
use crate::support::management::Management;
use crate::support::program::Run;

/// The label of each, and its name and type in clusterctl's config.
const PROVIDERS: [[&str; 3]; 3] = [
    ["cluster-api", "cluster-api", "CoreProvider"],
    ["bootstrap-kubeadm", "kubeadm", "BootstrapProvider"],
    ["control-plane-kubeadm", "kubeadm", "ControlPlaneProvider"],
];

pub struct Initialised {
    _managers: Vec<Controller>,
    pub management: Management,
    /// Of the infrastructure provider.
    pub version: String,
    folder: TempDir,
}

/// A folder for clusterctl's providers and config. It also holds the certificate of all webhooks.
pub fn repository() -> TempDir {
    let folder = TempDir::new().unwrap();
    write_certificate(folder.path());
    folder
}

impl Initialised {
    pub async fn with_rootstock(version: &str) -> Self {
        let (folder, mut script) =
            (repository(), Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/hack/clusterctl.sh")));
        let ours =
            Run::of(script.arg("registry.example.com/mine").arg(folder.path()).arg(version)).await.succeeded().stdout;
        Self::start(folder, Path::new(ours.trim())).await
    }

    /// `components` are those of the infrastructure provider, whose manager is left for the caller to start.
    pub async fn start(folder: TempDir, components: &Path) -> Self {
        let server = ApiServer::start().await;
        let providers = PROVIDERS.map(|names| Provider::publish(names[0], names, folder.path()));
        let mut entries = Vec::from(providers.each_ref().map(|provider| provider.config.clone()));
        entries.push(json!({"name": "openstack", "type": "InfrastructureProvider", "url": components}));
        // With its own URL, clusterctl would download cert-manager if it did not find it.
        let config = json!({"providers": entries, "cert-manager": {"url": folder.path().join("missing")}});
        fs::write(folder.path().join("clusterctl.yaml"), config.to_string()).unwrap();
        for kind in ["Issuer", "Certificate"] {
            server.apply(&cert_manager_crd(kind)).await;
        }
        let version = components.parent().unwrap().file_name().unwrap().display().to_string();
        let init = ["init", &format!("--infrastructure=openstack:{version}")];
        Run::of(clusterctl(&server, folder.path()).args(init)).await.succeeded();

        let mut managers = vec![garbage_collector(&server)];
        for provider in &providers {
            managers.push(provider.start(&server, folder.path()).await);
        }
        let chart = server.pod_of(&documents(&fs::read_to_string(components).unwrap()), "capo-system").await;
        Self {
            _managers: managers,
            management: Management { server, chart, secrets: Default::default() },
            version,
            folder,
        }
    }

    pub async fn start_manager(&self, provider: &Provider) -> Controller {
        provider.start(&self.management.server, self.folder.path()).await
    }

    /// For kubectl and Helm.
    pub fn client(&self, name: &str) -> Command {
        let mut command = program(name);
        command.env("KUBECONFIG", self.kubeconfig()).env("HOME", self.folder.path());
        command
    }

    pub fn clusterctl(&self) -> Command {
        clusterctl(&self.management.server, self.folder.path())
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.management.server.admin_kubeconfig()
    }
}

fn clusterctl(server: &ApiServer, folder: &Path) -> Command {
    let mut command = program("clusterctl");
    command.env("KUBECONFIG", server.admin_kubeconfig()).env("HOME", folder);
    command.envs(
        ["CLUSTERCTL_DISABLE_VERSIONCHECK", "CLUSTER_TOPOLOGY", "EXP_KUBEADM_BOOTSTRAP_FORMAT_IGNITION"]
            .map(|name| (name, "true")),
    );
    command.arg("--config").arg(folder.join("clusterctl.yaml"));
    command
}

fn garbage_collector(server: &ApiServer) -> Controller {
    let mut command = program("kube-controller-manager");
    command.args(["--controllers=garbage-collector-controller", "--leader-elect=false", "--secure-port=0"]);
    Controller::start(command.arg("--kubeconfig").arg(server.admin_kubeconfig()))
}

/// Enough for clusterctl, which only checks that such objects can be made.
fn cert_manager_crd(kind: &str) -> Value {
    let (plural, schema) =
        (format!("{}s", kind.to_lowercase()), json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}));
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.cert-manager.io")},
        "spec": {
            "group": "cert-manager.io", "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
        },
    })
}
