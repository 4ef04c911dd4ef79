//! A seed: an API server with Gardener's CRDs and the chart, on which the real program runs.

use std::path::PathBuf;

use serde_json::json;
use tokio::process::Command;

use super::apiserver::{ApiServer, Installed};
use super::gardenlet::{EXTENSIONS_API, Gardenlet, Secrets};
use super::operator::Operator;
use super::program::{Run, rootstock};
use super::shoot::Shoot;

pub struct Seed {
    pub server: ApiServer,
    pub chart: Installed,
    pub secrets: Secrets,
}

impl Seed {
    pub async fn start() -> Self {
        let seed = Self::without_crds(&[]).await;
        seed.install_crds().await;
        seed
    }

    /// With further `helm template` arguments.
    pub async fn without_crds(helm_arguments: &[&str]) -> Self {
        let server = ApiServer::start().await;
        let chart = server.install_chart(helm_arguments).await;
        Self { server, chart, secrets: Secrets::default() }
    }

    pub async fn install_crds(&self) {
        let crds = match upstream_crds("Rootstock's own CRDs stand in for Gardener's") {
            Some(crds) => crds,
            None => own_crds().await,
        };
        self.server.apply_yaml(&crds).await;
    }

    /// What the chart's pod runs, but on loopback and with the debug log. A later flag overrides an earlier one.
    pub fn command(&self) -> Command {
        self.chart.command()
    }

    /// Runs [`Self::command`] with further arguments, and waits until it listens.
    pub async fn operator(&self, args: &[&str]) -> Operator {
        self.spawn(self.command().args(args)).listening().await
    }

    pub fn spawn(&self, command: &mut Command) -> Operator {
        Operator::spawn(command, self.secrets.clone())
    }

    pub fn gardenlet(&self, shoot: &Shoot) -> Gardenlet<'_> {
        Gardenlet::new(self, &shoot.name, "infra")
    }

    /// Returns once the operator has dealt with later requests, so that a test can show that an earlier one did nothing.
    ///
    /// The queue keeps no order, hence a second marker after the first. A migration needs no cloud.
    pub async fn settle(&self) {
        let marker = Gardenlet::new(self, "marker", &format!("marker-{}", uuid::Uuid::new_v4().simple()));
        let spec = json!({"cloudProfile": {}, "shoot": {}});
        let cluster =
            json!({"apiVersion": EXTENSIONS_API, "kind": "Cluster", "metadata": {"name": "marker"}, "spec": spec});
        marker.apply_namespace().await;
        self.server.apply(&cluster).await;
        let spec = json!({"type": "openstack", "region": "none", "secretRef": {}});
        marker.put(json!({"spec": spec}), Some("wait-for-state")).await;
        for _ in 0..2 {
            marker.migrate().await;
        }
        marker.delete().await;
    }
}

/// For a test that cannot do without upstream's files. It is marked as ignored, and its name ends in `with_upstream_dir`.
pub fn required<T>(from_upstream_dir: Option<T>) -> T {
    from_upstream_dir.expect("UPSTREAM_DIR is not set")
}

/// `$UPSTREAM_DIR/gardener`. Without it, says what the `consequence` is.
pub fn upstream_folder(consequence: &str) -> Option<PathBuf> {
    upstream_dir(consequence).map(|folder| folder.join("gardener"))
}

/// `$UPSTREAM_DIR`. Without it, says what the `consequence` is.
pub fn upstream_dir(consequence: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("UPSTREAM_DIR").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        // Not `eprintln!`, whose output a passing test swallows.
        let notice = format!("!!! UPSTREAM_DIR is not set: {consequence} !!!\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    }
    folder.map(PathBuf::from)
}

pub fn upstream_crds(consequence: &str) -> Option<String> {
    let folder = upstream_folder(consequence)?;
    let read = |name| std::fs::read_to_string(folder.join(name)).expect("UPSTREAM_DIR has Gardener's CRDs");
    Some(["crd-clusters.yaml", "crd-infrastructures.yaml"].map(read).join("\n---\n"))
}

pub async fn own_crds() -> String {
    Run::of(rootstock().arg("crds")).await.succeeded().stdout
}
