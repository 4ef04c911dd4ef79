//! A real etcd and kube-apiserver on loopback, private to one test.
//!
//! No controller manager or kubelet runs: pods never start, owned objects are not collected, and a deleted
//! namespace never goes away.

mod apply;
mod daemon;
mod etcd;
mod install;
mod webhook;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use hyper_util::rt::TokioExecutor;
use kube::client::ConfigExt;
use kube::client::retry::RetryPolicy;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use serde_json::json;
use tempfile::TempDir;
use tower::{BoxError, ServiceBuilder};
use uuid::Uuid;

pub use daemon::free_port;
use daemon::{Daemon, PortTaken, retry_port_clashes};
use etcd::Etcd;
pub use install::{Installed, is_allowed};

/// Generous, since several servers may be starting on two busy cores.
pub const PATIENCE: Duration = Duration::from_secs(180);
/// kube's own client keeps an idle connection for 90 s, which is just when the API server closes it.
/// A request that is sent at that moment is lost, and a test, unlike the operator, does not send it again.
const MAX_IDLE: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(100);

/// Dropping it kills both servers and removes their data. In a failing test it prints their logs first.
pub struct ApiServer {
    // Fields are dropped in this order: the processes before the folder that they write to.
    process: Daemon,
    etcd: Etcd,
    folder: TempDir,
    port: u16,
    client: Client,
}

impl ApiServer {
    /// Starts both servers from PATH, with RBAC on, and waits until they are ready.
    pub async fn start() -> Self {
        let folder = tempfile::Builder::new().prefix("rootstock-apiserver-").tempdir().unwrap();
        let token = write_credentials(folder.path());
        let etcd = Etcd::start(folder.path()).await;
        let (process, port, client) = retry_port_clashes(async || {
            let port = free_port();
            let client = client_for(&write_kubeconfig(folder.path(), "admin", port, "default", &token)).await;
            Ok((launch(folder.path(), port, &etcd, &client).await?, port, client))
        })
        .await;
        Self { process, etcd, folder, port, client }
    }

    /// A client that may do anything.
    pub fn client(&self) -> Client {
        self.client.clone()
    }

    /// A kubeconfig that may do anything.
    pub fn admin_kubeconfig(&self) -> PathBuf {
        self.folder.path().join("admin.kubeconfig")
    }

    /// Kills kube-apiserver, which breaks every watch, and starts it again on the same port and data.
    pub async fn restart(&mut self) {
        self.process.kill();
        self.process =
            retry_port_clashes(async || launch(self.folder.path(), self.port, &self.etcd, &self.client).await).await;
    }
}

/// A client for a kubeconfig of this harness.
pub async fn client_for(kubeconfig: &Path) -> Client {
    let kubeconfig = Kubeconfig::read_from(kubeconfig).unwrap();
    let config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await.unwrap();
    let pool = hyper_util::client::legacy::Client::builder(TokioExecutor::new())
        .pool_idle_timeout(MAX_IDLE)
        .build(config.rustls_https_connector().unwrap());
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .retry(RetryPolicy::server_retry())
        .option_layer(config.auth_layer().unwrap())
        .map_err(BoxError::from)
        .service(pool);
    Client::new(service, config.default_namespace)
}

async fn launch(folder: &Path, port: u16, etcd: &Etcd, admin: &Client) -> Result<Daemon, PortTaken> {
    let mut command = Command::new("kube-apiserver");
    command.arg(format!("--secure-port={port}")).arg(format!("--etcd-servers={}", etcd.url)).args([
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        // The `kubernetes` Service may not have a loopback endpoint, so it gets none.
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=192.0.2.0/24",
        "--authorization-mode=RBAC",
        "--token-auth-file=tokens.csv",
        "--tls-cert-file=serving.crt",
        "--tls-private-key-file=serving.key",
        "--service-account-issuer=https://127.0.0.1",
        "--service-account-key-file=accounts.pub",
        "--service-account-signing-key-file=accounts.key",
    ]);
    // The certificate is this server's alone, so another test's server on the port cannot pass for it.
    Daemon::start(command, folder, async || {
        succeeds(admin, "/readyz").await && succeeds(admin, "/api/v1/namespaces/default").await
    })
    .await
}

async fn succeeds(client: &Client, path: &str) -> bool {
    client.request_text(axum::http::Request::get(path).body(Vec::new()).unwrap()).await.is_ok()
}

/// Writes the server's keys, and returns the admin's token.
fn write_credentials(folder: &Path) -> String {
    let serving = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let accounts = rcgen::KeyPair::generate().unwrap();
    let token = Uuid::new_v4().to_string();
    for (name, content) in [
        ("serving.crt", serving.cert.pem()),
        ("serving.key", serving.signing_key.serialize_pem()),
        ("accounts.pub", accounts.public_key_pem()),
        ("accounts.key", accounts.serialize_pem()),
        ("tokens.csv", format!("{token},admin,admin,system:masters\n")),
    ] {
        fs::write(folder.join(name), content).unwrap();
    }
    token
}

fn write_kubeconfig(folder: &Path, user: &str, port: u16, namespace: &str, token: &str) -> PathBuf {
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": user, "namespace": namespace}}],
        "clusters": [{"name": "test", "cluster": {
            "server": format!("https://127.0.0.1:{port}"),
            "certificate-authority": folder.join("serving.crt"),
        }}],
        "users": [{"name": user, "user": {"token": token}}],
    });
    let path = folder.join(format!("{user}.kubeconfig"));
    fs::write(&path, kubeconfig.to_string()).unwrap();
    path
}

/// Polls until `done`, or fails the test.
pub async fn wait_until(what: &str, mut done: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !done().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(POLL).await;
    }
}
