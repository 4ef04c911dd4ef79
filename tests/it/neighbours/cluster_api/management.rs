//! A management cluster as `clusterctl init` leaves it. No pod runs here, so each manager is a process.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::provider::Provider;
use crate::neighbours::{Controller, program, write_certificate};
use crate::support::apiserver::{ApiServer, Installed};
use crate::support::helm::documents;
use crate::support::management::Management;
use crate::support::program::Run;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const CONTROLLERS: &str = "controllers={openstackcluster,openstackmachine,openstackserver,openstackfloatingippool}";
/// The label of each, and its name and type in clusterctl's config.
const PROVIDERS: [[&str; 3]; 3] = [
    ["cluster-api", "cluster-api", "CoreProvider"],
    ["bootstrap-kubeadm", "kubeadm", "BootstrapProvider"],
    ["control-plane-kubeadm", "kubeadm", "ControlPlaneProvider"],
];

pub struct Initialised {
    managers: Managers,
    pub management: Management,
    /// Of the infrastructure provider.
    pub version: String,
    folder: TempDir,
}

struct Managers {
    core: Provider,
    /// Core's is the first.
    running: Vec<Controller>,
}

/// A folder for clusterctl's providers and config. It also holds the certificate of all webhooks.
pub fn repository() -> TempDir {
    let folder = TempDir::new().unwrap();
    write_certificate(folder.path());
    folder
}

impl Initialised {
    pub async fn with_rootstock(version: &str) -> Self {
        let folder = repository();
        let components = publish_rootstock(Path::new(ROOT), folder.path(), &[version]).await;
        Self::start(folder, &components).await
    }

    /// `components` are those of the infrastructure provider, whose manager is left for the caller to start.
    pub async fn start(folder: TempDir, components: &Path) -> Self {
        let (server, managers) = init(folder.path(), Some(components)).await;
        let chart = pod_of_release(&server, components).await;
        let management = Management { server, chart, secrets: Default::default() };
        Self { managers, management, version: version_of(components), folder }
    }

    /// With a Helm release in place of clusterctl's infrastructure provider.
    pub async fn with_chart(chart: &Path) -> Self {
        let folder = repository();
        let (server, managers) = init(folder.path(), None).await;
        let chart = helm(&server, folder.path(), "install", chart, &[]).await;
        let management = Management { server, chart, secrets: Default::default() };
        Self { managers, management, version: String::new(), folder }
    }

    /// `verb` is `install` or `upgrade`.
    pub async fn helm(&mut self, verb: &str, chart: &Path, flags: &[&str]) {
        self.management.chart = helm(&self.management.server, self.folder.path(), verb, chart, flags).await;
    }

    /// Publishes today's Rootstock in place of the `earlier` components, and has clusterctl upgrade to it.
    pub async fn upgrade(&mut self, earlier: &Path, version: &str) {
        let components = publish_rootstock(Path::new(ROOT), self.folder.path(), &[version]).await;
        let path = self.folder.path().join("clusterctl.yaml");
        let config = fs::read_to_string(&path).unwrap();
        fs::write(path, config.replace(earlier.to_str().unwrap(), components.to_str().unwrap())).unwrap();
        let upgrade = ["upgrade", "apply", "--infrastructure", &format!("openstack:{version}")];
        Run::of(self.clusterctl().args(upgrade)).await.succeeded();
        self.management.chart = pod_of_release(&self.management.server, &components).await;
        self.version = version.into();
    }

    /// It goes on watching a kind in the version that it first saw, while it reads it in the newest.
    pub async fn restart_core(&mut self) {
        drop(self.managers.running.remove(0));
        let manager = self.start_manager(&self.managers.core).await;
        self.managers.running.insert(0, manager);
    }

    pub async fn start_manager(&self, provider: &Provider) -> Controller {
        provider.start(&self.management.server, self.folder.path()).await
    }

    /// For kubectl and Helm.
    pub fn client(&self, name: &str) -> Command {
        client(name, &self.management.server, self.folder.path())
    }

    pub fn clusterctl(&self) -> Command {
        clusterctl(&self.management.server, self.folder.path())
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.management.server.admin_kubeconfig()
    }
}

/// Writes the release of the checkout at `root`, and returns its components.
pub async fn publish_rootstock(root: &Path, repository: &Path, version: &[&str]) -> PathBuf {
    let mut script = Command::new(root.join("hack/clusterctl.sh"));
    Run::of(script.arg("registry.example.com/mine").arg(repository).args(version))
        .await
        .succeeded()
        .stdout
        .trim()
        .into()
}

fn version_of(components: &Path) -> String {
    components.parent().unwrap().file_name().unwrap().display().to_string()
}

async fn pod_of_release(server: &ApiServer, components: &Path) -> Installed {
    server.pod_of(&documents(&fs::read_to_string(components).unwrap()), "capo-system").await
}

async fn init(folder: &Path, infrastructure: Option<&Path>) -> (ApiServer, Managers) {
    let server = ApiServer::start().await;
    let providers = PROVIDERS.map(|names| Provider::publish(names[0], names, folder));
    let mut entries = Vec::from(providers.each_ref().map(|provider| provider.config.clone()));
    entries
        .extend(infrastructure.map(|url| json!({"name": "openstack", "type": "InfrastructureProvider", "url": url})));
    // With its own URL, clusterctl would download cert-manager if it did not find it.
    let config = json!({"providers": entries, "cert-manager": {"url": folder.join("missing")}});
    fs::write(folder.join("clusterctl.yaml"), config.to_string()).unwrap();
    for kind in ["Issuer", "Certificate"] {
        server.apply(&cert_manager_crd(kind)).await;
    }
    let flag = infrastructure.map(|components| format!("--infrastructure=openstack:{}", version_of(components)));
    Run::of(clusterctl(&server, folder).arg("init").args(flag)).await.succeeded();

    let mut running = Vec::new();
    for provider in &providers {
        running.push(provider.start(&server, folder).await);
    }
    running.push(garbage_collector(&server));
    let [core, ..] = providers;
    (server, Managers { core, running })
}

async fn helm(server: &ApiServer, folder: &Path, verb: &str, chart: &Path, flags: &[&str]) -> Installed {
    let release = ["rootstock", "-n=rootstock"];
    let values = ["--create-namespace", "--set", CONTROLLERS];
    Run::of(client("helm", server, folder).arg(verb).args(release).arg(chart).args(values).args(flags))
        .await
        .succeeded();
    let manifest = Run::of(client("helm", server, folder).args(["get", "manifest"]).args(release)).await.succeeded();
    server.pod_of(&documents(&manifest.stdout), "rootstock").await
}

fn client(name: &str, server: &ApiServer, folder: &Path) -> Command {
    let mut command = program(name);
    command.env("KUBECONFIG", server.admin_kubeconfig()).env("HOME", folder);
    command
}

fn clusterctl(server: &ApiServer, folder: &Path) -> Command {
    let mut command = client("clusterctl", server, folder);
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
