//! Installs the chart, and works out what its pod would be started with.

use std::path::PathBuf;

use k8s_openapi::api::authentication::v1::TokenRequest;
use k8s_openapi::api::authorization::v1::{ResourceAttributes, SelfSubjectAccessReview};
use k8s_openapi::api::core::v1::{Container, EnvVar, ServiceAccount};
use kube::api::PostParams;
use kube::{Api, Client};
use serde_json::{Value, json};
use tokio::process::Command;

use super::{ApiServer, client_for, free_port, wait_until, write_kubeconfig};
use crate::support::helm::{self, NAMESPACE};
use crate::support::program::{PROGRAM, rootstock_at};

const POD_NAME: &str = "rootstock-0";

/// What it takes to run the program as the chart's pod would.
pub struct Installed {
    pub program: PathBuf,
    pub namespace: String,
    /// Holds a token of the chart's ServiceAccount, and nothing else.
    pub kubeconfig: PathBuf,
    /// The container's arguments, starting with `run`. Their bind addresses are the pod's, not loopback.
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    /// The flags for where the API server looks for the webhook, if there is one.
    webhook: Vec<String>,
}

impl Installed {
    /// What the chart's pod runs, but on loopback and with the debug log. A later flag overrides an earlier one.
    pub fn command(&self) -> Command {
        let args = self.args.clone();
        let on_loopback = |arg: String| match arg.split_once("-bind-address=") {
            Some((endpoint, _)) => format!("{endpoint}-bind-address=127.0.0.1:0"),
            None => arg,
        };
        let mut command = rootstock_at(&self.program);
        command.args(args.into_iter().map(on_loopback)).args(&self.webhook).arg("--log-level=debug");
        command.envs(self.env.clone()).env("KUBECONFIG", &self.kubeconfig);
        command
    }
}

impl ApiServer {
    /// Renders the chart with gardenlet's values and further `helm template` arguments, and applies all of it.
    pub async fn install_chart(&self, helm_arguments: &[&str]) -> Installed {
        let objects = helm::render(helm_arguments);
        for name in [NAMESPACE, "garden"] {
            self.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})).await;
        }
        for object in &objects {
            self.apply(object).await;
        }

        self.pod_of(&objects, NAMESPACE).await
    }

    /// For the chart's objects, once something has applied them.
    pub async fn pod_of(&self, objects: &[Value], namespace: &str) -> Installed {
        let account = helm::pod(objects)["spec"]["serviceAccountName"].as_str().unwrap();
        let token = self.token(namespace, account).await;
        let kubeconfig = write_kubeconfig(self.folder.path(), account, self.port, namespace, &token);
        wait_for_roles(&client_for(&kubeconfig).await, objects).await;

        let container: Container = serde_json::from_value(helm::container(objects).clone()).unwrap();
        let mut webhook = Vec::new();
        if container.args.iter().flatten().any(|arg| arg.starts_with("--webhook-bind-address")) {
            let (port, folder) = (free_port(), self.folder.path().join("webhook"));
            self.route_conversions(objects, port, super::webhook::mount_certificate(objects, &folder)).await;
            webhook.push(format!("--webhook-bind-address=127.0.0.1:{port}"));
            webhook.push(format!("--webhook-cert-dir={}", folder.display()));
        }
        Installed {
            webhook,
            program: PROGRAM.into(),
            namespace: namespace.to_owned(),
            kubeconfig,
            args: container.args.unwrap_or_default(),
            env: container.env.into_iter().flatten().map(|variable| resolve(variable, namespace)).collect(),
        }
    }

    async fn token(&self, namespace: &str, account: &str) -> String {
        let accounts = Api::<ServiceAccount>::namespaced(self.client(), namespace);
        let issued = accounts.create_token_request(account, &PostParams::default(), &TokenRequest::default()).await;
        issued.unwrap().status.unwrap().token
    }
}

/// Whether the server lets `client` do something.
pub async fn is_allowed(client: &Client, action: ResourceAttributes) -> bool {
    let mut review = SelfSubjectAccessReview::default();
    review.spec.resource_attributes = Some(action);
    let reviews = Api::<SelfSubjectAccessReview>::all(client.clone());
    reviews.create(&PostParams::default(), &review).await.unwrap().status.unwrap().allowed
}

/// The authorizer learns of new roles a moment after they are stored.
async fn wait_for_roles(client: &Client, objects: &[Value]) {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    for role in objects {
        let Some(rule) = role["rules"].as_array().and_then(|rules| rules.last()) else { continue };
        let action = ResourceAttributes {
            namespace: text(&role["metadata"]["namespace"]),
            group: text(&rule["apiGroups"][0]),
            resource: text(&rule["resources"][0]),
            name: text(&rule["resourceNames"][0]),
            verb: text(&rule["verbs"][0]),
            ..Default::default()
        };
        wait_until(&format!("{action:?} is allowed"), async || is_allowed(client, action.clone()).await).await;
    }
}

/// Does the kubelet's part for one variable.
fn resolve(variable: EnvVar, namespace: &str) -> (String, String) {
    let Some(source) = variable.value_from else {
        return (variable.name, variable.value.unwrap_or_default());
    };
    let value = match source.field_ref.as_ref().map(|field| field.field_path.as_str()) {
        Some("metadata.namespace") => namespace,
        Some("metadata.name") => POD_NAME,
        _ => panic!("cannot resolve {}: {source:?}", variable.name),
    };
    (variable.name, value.to_owned())
}
