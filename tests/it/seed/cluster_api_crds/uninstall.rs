//! A real Helm release that adopts the CRDs, and goes again.

use serde_json::json;
use tokio::process::Command;

use super::bench::{ALLOWED, Bench, CLUSTER, Side, object};
use super::{ALL_CONTROLLERS, our_crds};
use crate::support::cloud::text;
use crate::support::helm::CHART;

pub async fn check(bench: &mut Bench) {
    let cluster = bench.subject(Side::Ours, CLUSTER);
    cluster.create(&object(CLUSTER, "")).await.unwrap();

    let controllers = format!("controllers={{{ALL_CONTROLLERS}}}");
    helm(bench, &["install", "rootstock", CHART, "--take-ownership", "--force-conflicts", "--set", &controllers]).await;
    let report = helm(bench, &["uninstall", "rootstock"]).await;

    for crd in our_crds().await {
        assert!(report.contains(text(&crd["metadata"]["name"])), "not among the kept: {report}");
    }
    bench.judge("after helm uninstall", &cluster.patch(&json!({"metadata": {"labels": {"a": "a"}}})).await, ALLOWED);
}

async fn helm(bench: &Bench, arguments: &[&str]) -> String {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new("helm");
    // With none of the caller's proxies or Helm settings.
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("HOME", home.path());
    let output =
        command.args(arguments).arg("--kubeconfig").arg(bench.server.admin_kubeconfig()).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
