//! A management cluster as `clusterctl init` leaves it. No pod runs here, so each manager is a process.

use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use k8s_openapi::api::apps::v1::Deployment;
use kube::Api;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use crate::neighbours::{Controller, program};
use crate::support::apiserver::{ApiServer, free_port, wait_until};
use crate::support::cloud::text;
use crate::support::helm::{documents, only};
use crate::support::management::Management;
use crate::support::program::Run;

/// The folder and program of each, and its name and type in clusterctl's config.
const PROVIDERS: [[&str; 3]; 3] = [
    ["cluster-api", "cluster-api", "CoreProvider"],
    ["bootstrap-kubeadm", "kubeadm", "BootstrapProvider"],
    ["control-plane-kubeadm", "kubeadm", "ControlPlaneProvider"],
];

pub struct Initialised {
    _managers: Vec<Controller>,
    pub management: Management,
    folder: TempDir,
}

struct Provider {
    program: &'static str,
    webhook_port: u16,
    deployment: Value,
    config: Value,
}

impl Initialised {
    pub async fn start() -> Self {
        let (server, folder) = (ApiServer::start().await, TempDir::new().unwrap());
        let certificate = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        fs::write(folder.path().join("tls.crt"), certificate.cert.pem()).unwrap();
        fs::write(folder.path().join("tls.key"), certificate.signing_key.serialize_pem()).unwrap();
        let providers = PROVIDERS.map(|names| Provider::publish(names, folder.path(), &certificate.cert.pem()));
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/hack/clusterctl.sh"));
        let ours = Run::of(script.arg("registry.example.com/mine").arg(folder.path())).await.succeeded().stdout;

        let mut entries = Vec::from(providers.each_ref().map(|provider| provider.config.clone()));
        entries.push(json!({"name": "openstack", "type": "InfrastructureProvider", "url": ours.trim()}));
        // With its own URL, clusterctl would download cert-manager if it did not find it.
        let config = json!({"providers": entries, "cert-manager": {"url": folder.path().join("missing")}});
        fs::write(folder.path().join("clusterctl.yaml"), config.to_string()).unwrap();
        for kind in ["Issuer", "Certificate"] {
            server.apply(&cert_manager_crd(kind)).await;
        }
        let infrastructure = concat!("--infrastructure=openstack:v", env!("CARGO_PKG_VERSION"));
        Run::of(clusterctl(&server, folder.path()).args(["init", infrastructure])).await.succeeded();

        let mut managers = vec![garbage_collector(&server)];
        for provider in &providers {
            managers.push(provider.start(&server, folder.path()).await);
        }
        let chart = server.pod_of(&documents(&fs::read_to_string(ours.trim()).unwrap()), "capo-system").await;
        Self { _managers: managers, management: Management { server, chart, secrets: Default::default() }, folder }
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
    command.envs(["CLUSTERCTL_DISABLE_VERSIONCHECK", "CLUSTER_TOPOLOGY"].map(|name| (name, "true")));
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

impl Provider {
    /// Copies its release into the local repository, with its webhooks on loopback.
    fn publish([program, name, kind]: [&'static str; 3], repository: &Path, certificate: &str) -> Self {
        let releases = Path::new(&std::env::var_os("ROOTSTOCK_TEST_PROVIDERS").unwrap()).join(program);
        let release = releases.read_dir().unwrap().next().unwrap().unwrap();
        let (copy, webhook_port) = (repository.join(program).join(release.file_name()), free_port());
        fs::create_dir_all(&copy).unwrap();
        fs::copy(release.path().join("metadata.yaml"), copy.join("metadata.yaml")).unwrap();

        let mut objects = documents(&fs::read_to_string(release.path().join("components.yaml")).unwrap());
        let redirect = |config: &mut Value| {
            let url = format!("https://127.0.0.1:{webhook_port}{}", text(&config["service"]["path"]));
            *config = json!({"url": url, "caBundle": STANDARD.encode(certificate)});
        };
        for object in &mut objects {
            object.pointer_mut("/spec/conversion/webhook/clientConfig").into_iter().for_each(redirect);
            let webhooks = object.get_mut("webhooks").and_then(Value::as_array_mut).into_iter().flatten();
            webhooks.for_each(|webhook| redirect(&mut webhook["clientConfig"]));
        }
        let components: String = objects.iter().map(|object| format!("---\n{object}\n")).collect();
        fs::write(copy.join("components.yaml"), components).unwrap();
        let config = json!({"name": name, "type": kind, "url": copy.join("components.yaml")});
        Self { program, webhook_port, deployment: only(&objects, "Deployment")["metadata"].clone(), config }
    }

    /// With the arguments that clusterctl has given its Deployment.
    async fn start(&self, server: &ApiServer, certificates: &Path) -> Controller {
        let deployments = Api::<Deployment>::namespaced(server.client(), text(&self.deployment["namespace"]));
        let pod = deployments.get(text(&self.deployment["name"])).await.unwrap().spec.unwrap().template.spec.unwrap();
        let mut command = program(self.program);
        command.env("KUBECONFIG", server.admin_kubeconfig()).args(pod.containers[0].args.iter().flatten());
        command.args(["--leader-elect=false", "--diagnostics-address=0", "--health-addr=0"]);
        command.arg(format!("--webhook-port={}", self.webhook_port)).arg("--webhook-cert-dir").arg(certificates);
        let manager = Controller::start(&mut command);
        let answers = async || tokio::net::TcpStream::connect(("127.0.0.1", self.webhook_port)).await.is_ok();
        wait_until(&format!("the webhooks of {} answer", self.program), answers).await;
        manager
    }
}
