//! An API server that stands for the workload cluster. No guest boots, so this does the part of kubeadm and the kubelets.

use std::collections::BTreeSet;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use k8s_openapi::api::core::v1::Node;
use kube::Api;
use kube::api::Patch;
use serde_json::{Value, json};

use crate::support::apiserver::ApiServer;
use crate::support::cloud::Service::Nova;
use crate::support::cloud::{Tenant, text};

pub struct Workload(ApiServer);

impl Workload {
    pub async fn start() -> Self {
        Self(ApiServer::start().await)
    }

    /// Cluster API takes this in place of one for the cluster's endpoint, behind which nothing answers.
    /// It is `Opaque`, so that Cluster API does not try to renew it.
    pub fn kubeconfig_secret(&self, cluster: &str) -> Value {
        let mut config: Value = serde_json::from_slice(&std::fs::read(self.0.admin_kubeconfig()).unwrap()).unwrap();
        let entry = &mut config["clusters"][0]["cluster"];
        let authority = STANDARD.encode(std::fs::read(text(&entry["certificate-authority"])).unwrap());
        *entry = json!({"server": entry["server"], "certificate-authority-data": authority});
        let metadata = json!({"labels": {"cluster.x-k8s.io/cluster-name": cluster}});
        json!({"metadata": metadata, "type": "Opaque", "stringData": {"value": config.to_string()}})
    }

    pub async fn during(&self, tenant: &Tenant, life: impl Future<Output = ()>) {
        tokio::select! {
            () = self.run_kubelets(tenant) => unreachable!(),
            () = Box::pin(life) => {}
        }
    }

    /// Never returns. A server that has booted registers a Node, which stops being ready when the server goes.
    pub async fn run_kubelets(&self, tenant: &Tenant) {
        let (nodes, mut running) = (Api::<Node>::all(self.0.client()), BTreeSet::new());
        let ready = |status| {
            let all =
                [("Ready", status), ("MemoryPressure", "False"), ("DiskPressure", "False"), ("PIDPressure", "False")];
            let now = k8s_openapi::jiff::Timestamp::now();
            json!({"conditions": all.map(|(kind, status)| json!({"type": kind, "status": status, "lastTransitionTime": now}))})
        };
        let mut registered = BTreeSet::new();
        loop {
            let servers = tenant.list(Nova, "/servers/detail", "servers").await;
            let mut active = BTreeSet::new();
            for server in servers.iter().filter(|server| server["status"] == "ACTIVE") {
                let (name, id) = (text(&server["name"]), text(&server["id"]));
                if registered.insert(id.to_owned()) {
                    let spec = json!({"providerID": format!("openstack:///{id}")});
                    let node = json!({"metadata": {"name": name}, "spec": spec, "status": ready("True")});
                    nodes.create(&Default::default(), &serde_json::from_value(node).unwrap()).await.unwrap();
                    // This shows Cluster API that kubeadm has run.
                    let metadata = json!({"name": "kubeadm-config", "namespace": "kube-system"});
                    self.0.apply(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata})).await;
                }
                active.insert(name.to_owned());
            }
            for name in running.difference(&active) {
                let lost = Patch::Merge(json!({"status": ready("Unknown")}));
                // Cluster API may have deleted it already.
                let _ = nodes.patch_status(name, &Default::default(), &lost).await;
            }
            running = active;
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}
