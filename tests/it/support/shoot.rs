//! One shoot's manifests, and standalone runs on them. The status carries over from run to run, as in a cluster.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

use super::cloud::{Tenant, text};
use super::program::{Run, rootstock};

pub const PROVIDER_API: &str = "openstack.provider.extensions.gardener.cloud/v1alpha1";
pub const USE_FLOW: &str = "openstack.provider.extensions.gardener.cloud/use-flow";
pub const RETURN: &str = "rootstock.extensions.gardener.cloud/return-to-terraform";
pub const WORKERS: &str = "10.250.0.0/19";

/// How every token of the embedded cloud and of a real Keystone starts.
const TOKEN_PREFIXES: [&str; 2] = ["sim-token-", "gAAAAA"];

pub struct Shoot {
    /// The namespace, and so the name of the cloud resources.
    pub name: String,
    pub region: String,
    /// The InfrastructureConfig.
    pub config: Value,
    /// The CloudProfileConfig.
    pub profile: Value,
    /// The Shoot's `spec.networking`.
    pub networking: Value,
    /// The Secret's `stringData`.
    pub secret: Value,
    /// The Infrastructure's.
    pub annotations: Value,
    pub public_key: Option<String>,
    pub status: Value,
    /// Added to each run.
    pub args: Vec<String>,
    /// Without it, the status is all that carries over.
    pub keeps_state_file: bool,
    /// The Shoot's.
    pub shoot_status: Value,
    pub folder: TempDir,
}

/// A well-formed Ed25519 key line; each `seed` gives another.
pub fn public_key(seed: u8) -> String {
    let body = [b"\0\0\0\x0bssh-ed25519\0\0\0\x20".as_slice(), &[seed; 32]].concat();
    format!("ssh-ed25519 {} key-{seed}", STANDARD.encode(body))
}

pub fn secret_of(tenant: &Tenant) -> Value {
    json!({
        "authURL": tenant.auth_url,
        "domainName": tenant.domain,
        "tenantName": tenant.project,
        "username": tenant.username,
        "password": tenant.password,
    })
}

/// Fails if `output` holds a token, or the password or application secret of `secret`.
#[track_caller]
pub fn assert_no_secrets(output: &str, secret: &Value) {
    let own = ["password", "applicationCredentialSecret"].into_iter().filter_map(|key| secret[key].as_str());
    for secret in own.map(str::trim).chain(TOKEN_PREFIXES) {
        assert!(!output.contains(secret), "{secret:?} shows in:\n{output}");
    }
}

/// Neither the attribute nor a key. The provider also lists the attribute's bare name among the sensitive ones.
#[track_caller]
pub fn assert_no_private_key(state: &str) {
    assert!(!state.contains(r#"private_key":"#) && !state.contains("PRIVATE KEY"), "{state}");
}

pub fn backend_of(status: &Value) -> &'static str {
    let keys: Vec<_> = status["state"].as_object().into_iter().flat_map(|state| state.keys()).collect();
    match keys.iter().map(|key| key.as_str()).collect::<Vec<_>>()[..] {
        ["apiVersion", "data", "kind"] => "flow",
        ["data", "encoding"] => "terraform",
        _ => "none",
    }
}

pub fn tfstate_of(state: &Value) -> Value {
    let text = state["data"].as_str().map(|data| STANDARD.decode(data).unwrap());
    text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
}

impl Shoot {
    /// The plainest layout, on the flow backend.
    pub fn new(tenant: &Tenant) -> Self {
        Self::named(tenant, "shoot--test--one")
    }

    pub fn named(tenant: &Tenant, name: &str) -> Self {
        Self {
            name: name.into(),
            region: tenant.region.clone(),
            config: json!({
                "apiVersion": PROVIDER_API,
                "kind": "InfrastructureConfig",
                "floatingPoolName": "public",
                "networks": {"workers": WORKERS},
            }),
            profile: json!({"apiVersion": PROVIDER_API, "kind": "CloudProfileConfig"}),
            networking: json!({"nodes": "10.250.0.0/16", "pods": "100.96.0.0/11", "services": "100.64.0.0/13"}),
            secret: secret_of(tenant),
            annotations: json!({USE_FLOW: "true"}),
            public_key: Some(public_key(1)),
            status: Value::Null,
            args: Vec::new(),
            keeps_state_file: false,
            shoot_status: json!({}),
            folder: TempDir::new().unwrap(),
        }
    }

    /// `program` is `tofu` or `terraform`. It does not move a shoot that has flow state.
    pub fn use_terraform(&mut self, program: &str) {
        self.annotations[USE_FLOW] = "false".into();
        self.args = vec![format!("--terraform-bin={program}")];
    }

    /// Whose state the status holds.
    pub fn backend(&self) -> &'static str {
        backend_of(&self.status)
    }

    /// Null unless the status holds Terraform state.
    pub fn tfstate(&self) -> Value {
        tfstate_of(&self.status["state"])
    }

    pub fn secret_manifest(&self) -> Value {
        let metadata = json!({"name": "cloudprovider", "namespace": self.name});
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": self.secret})
    }

    pub fn cluster_manifest(&self) -> Value {
        let embedded = |kind, spec| json!({"apiVersion": "core.gardener.cloud/v1beta1", "kind": kind, "spec": spec});
        let mut shoot = embedded("Shoot", json!({"networking": self.networking}));
        shoot["status"] = self.shoot_status.clone();
        json!({
            "apiVersion": "extensions.gardener.cloud/v1alpha1",
            "kind": "Cluster",
            "metadata": {"name": self.name},
            "spec": {
                "cloudProfile": embedded("CloudProfile", json!({"providerConfig": self.profile})),
                "seed": embedded("Seed", json!({})),
                "shoot": shoot,
            },
        })
    }

    pub fn infrastructure_manifest(&self) -> Value {
        let mut manifest = json!({});
        // A merge drops the nulls.
        let whole = json!({
            "apiVersion": "extensions.gardener.cloud/v1alpha1",
            "kind": "Infrastructure",
            "metadata": {"name": "infra", "namespace": self.name, "annotations": self.annotations},
            "spec": {
                "type": "openstack",
                "region": self.region,
                "secretRef": {"name": "cloudprovider", "namespace": self.name},
                "sshPublicKey": self.public_key.as_ref().map(|key| STANDARD.encode(key)),
                "providerConfig": self.config,
            },
            "status": self.status,
        });
        json_patch::merge(&mut manifest, &whole);
        manifest
    }

    /// Writes the manifests and prepares `rootstock ARGS -f FILE -o json`, with the debug log on.
    pub fn command(&self, args: &[&str]) -> Command {
        let manifests = json!([self.secret_manifest(), self.cluster_manifest(), self.infrastructure_manifest()]);
        let file = self.folder.path().join("manifests.json");
        std::fs::write(&file, manifests.to_string()).unwrap();
        if !self.keeps_state_file {
            let _ = std::fs::remove_file(file.with_added_extension("state"));
        }
        let mut command = rootstock();
        command.current_dir(self.folder.path()).args(args).args(&self.args);
        command.args(["--log-level", "debug", "-o", "json", "-f"]).arg(file);
        command
    }

    /// Takes over the status that the run prints. No run may show a secret.
    pub async fn run_command(&mut self, command: &mut Command) -> Run {
        let run = Run::of(command).await;
        if let Some(status) =
            serde_json::from_str::<Value>(&run.stdout).ok().as_mut().and_then(|it| it.get_mut("status"))
        {
            self.status = status.take();
        }
        assert_no_secrets(&format!("{}{}{}", run.stdout, run.stderr, self.tfstate()), &self.secret);
        run
    }

    pub async fn run(&mut self, args: &[&str]) -> Run {
        self.run_command(&mut self.command(args)).await
    }

    pub async fn reconcile(&mut self) -> Run {
        self.run(&["reconcile"]).await.succeeded()
    }

    pub async fn delete(&mut self) -> Run {
        self.run(&["delete"]).await.succeeded()
    }

    /// Each planned change, such as `create router`.
    pub async fn planned(&mut self, args: &[&str]) -> Vec<String> {
        let plan = self.run(&[&["plan"], args].concat()).await.succeeded().wrote_nothing().json();
        let changes = plan["changes"].as_array().unwrap();
        changes.iter().map(|change| format!("{} {}", text(&change["action"]), text(&change["kind"]))).collect()
    }

    /// As on another seed, where only the state has arrived.
    pub async fn restore(&mut self) -> Run {
        self.status = json!({"state": self.status["state"]});
        self.annotations["gardener.cloud/operation"] = "restore".into();
        let run = self.reconcile().await;
        self.annotations["gardener.cloud/operation"] = Value::Null;
        assert_eq!(self.status["lastOperation"]["type"], "Restore");
        run
    }

    pub fn networks(&self) -> &Value {
        &self.status["providerStatus"]["networks"]
    }

    pub fn router_id(&self) -> String {
        text(&self.networks()["router"]["id"]).into()
    }

    pub fn network_id(&self) -> String {
        text(&self.networks()["id"]).into()
    }

    pub fn subnet_id(&self) -> String {
        text(&self.networks()["subnets"][0]["id"]).into()
    }

    pub fn group_id(&self) -> String {
        text(&self.status["providerStatus"]["securityGroups"][0]["id"]).into()
    }

    pub fn error_codes(&self) -> Vec<&str> {
        self.status["lastError"]["codes"].as_array().into_iter().flatten().map(text).collect()
    }
}
