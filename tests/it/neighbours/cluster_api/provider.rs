//! A provider's release in a local repository, and its manager as a process.

use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use k8s_openapi::api::apps::v1::Deployment;
use kube::Api;
use serde_json::{Value, json};

use crate::neighbours::{Controller, program};
use crate::support::apiserver::{ApiServer, free_port, wait_until};
use crate::support::cloud::text;
use crate::support::helm::{documents, only};

pub struct Provider {
    manager: PathBuf,
    webhook_port: u16,
    deployment: Value,
    pub components: PathBuf,
    /// Its entry in clusterctl's config.
    pub config: Value,
}

/// The folder of a release, which is named after its version.
pub fn built(name: &str) -> PathBuf {
    let releases = Path::new(&std::env::var_os("ROOTSTOCK_TEST_PROVIDERS").unwrap()).join(name);
    releases.read_dir().unwrap().next().unwrap().unwrap().path()
}

impl Provider {
    /// Copies a release that `make test-neighbours` has built into the repository, with its webhooks on loopback.
    pub fn publish(release: &str, [label, name, kind]: [&str; 3], repository: &Path) -> Self {
        let release = built(release);
        let (copy, webhook_port) = (repository.join(label).join(release.file_name().unwrap()), free_port());
        fs::create_dir_all(&copy).unwrap();
        fs::copy(release.join("metadata.yaml"), copy.join("metadata.yaml")).unwrap();

        let mut objects = documents(&fs::read_to_string(release.join("components.yaml")).unwrap());
        let authority = STANDARD.encode(fs::read(repository.join("tls.crt")).unwrap());
        let redirect = |config: &mut Value| {
            let url = format!("https://127.0.0.1:{webhook_port}{}", text(&config["service"]["path"]));
            *config = json!({"url": url, "caBundle": authority});
        };
        for object in &mut objects {
            // Upstream's CRDs keep their Service, as a take-over finds them.
            let conversion =
                object.pointer_mut("/spec/conversion/webhook/clientConfig").filter(|_| name != "openstack");
            conversion.into_iter().for_each(redirect);
            let webhooks = object.get_mut("webhooks").and_then(Value::as_array_mut).into_iter().flatten();
            webhooks.for_each(|webhook| redirect(&mut webhook["clientConfig"]));
        }
        let components = copy.join("components.yaml");
        fs::write(&components, objects.iter().map(|object| format!("---\n{object}\n")).collect::<String>()).unwrap();
        Self {
            manager: release.join("manager"),
            webhook_port,
            deployment: only(&objects, "Deployment")["metadata"].clone(),
            config: json!({"name": name, "type": kind, "url": components}),
            components,
        }
    }

    /// With the arguments that clusterctl has given its Deployment.
    pub async fn start(&self, server: &ApiServer, certificates: &Path) -> Controller {
        let objects = documents(&fs::read_to_string(&self.components).unwrap());
        let authority = fs::read_to_string(certificates.join("tls.crt")).unwrap();
        server.route_conversions(&objects, self.webhook_port, Some(authority)).await;
        let deployments = Api::<Deployment>::namespaced(server.client(), text(&self.deployment["namespace"]));
        let pod = deployments.get(text(&self.deployment["name"])).await.unwrap().spec.unwrap().template.spec.unwrap();
        let mut command = program(self.manager.to_str().unwrap());
        command.env("KUBECONFIG", server.admin_kubeconfig()).args(pod.containers[0].args.iter().flatten());
        command.args(["--leader-elect=false", "--diagnostics-address=0", "--health-addr=0"]);
        command.arg(format!("--webhook-port={}", self.webhook_port)).arg("--webhook-cert-dir").arg(certificates);
        let manager = Controller::start(&mut command);
        let answers = async || tokio::net::TcpStream::connect(("127.0.0.1", self.webhook_port)).await.is_ok();
        wait_until(&format!("the webhooks of {} answer", self.manager.display()), answers).await;
        manager
    }
}
