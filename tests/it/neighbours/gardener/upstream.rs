//! Upstream's extension, as a process.

use serde_json::json;
use tempfile::TempDir;

use crate::neighbours::{Controller, program};
use crate::support::seed::Seed;

pub struct Upstream {
    _controller: Controller,
    _folder: TempDir,
}

impl Upstream {
    pub fn start(seed: &Seed, controllers: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let config = json!({
            "apiVersion": "openstack.provider.extensions.config.gardener.cloud/v1alpha1",
            "kind": "ControllerConfiguration",
        });
        std::fs::write(folder.path().join("config.yaml"), config.to_string()).unwrap();
        let mut command = program("gardener-extension-provider-openstack");
        command.current_dir(&folder);
        command.envs(["KUBECONFIG", "GARDEN_KUBECONFIG"].map(|name| (name, seed.server.admin_kubeconfig())));
        command.args([
            "--config-file=config.yaml",
            &format!("--controllers={controllers}"),
            "--disable-webhooks=*",
            "--leader-election=false",
            "--heartbeat-namespace=default",
            "--metrics-bind-address=0",
            "--health-bind-address=0",
            "--webhook-config-server-host=127.0.0.1",
            &format!("--webhook-config-server-port={}", crate::support::apiserver::free_port()),
            "--webhook-config-cert-dir=certificates",
            "--webhook-config-mode=url",
            "--webhook-config-url=127.0.0.1",
        ]);
        Self { _controller: Controller::start(&mut command), _folder: folder }
    }
}
