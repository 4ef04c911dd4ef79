//! What `rootstock run --controllers=host` refuses before it looks for a cluster.

use crate::support::program::{Run, rootstock};

#[tokio::test]
async fn a_given_config_file_must_be_there_and_valid() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("switches.yaml");
    let run = async || {
        let mut command = rootstock();
        command.args(["run", "--controllers=host", "--host-config"]).arg(&path);
        Run::of(command.arg("--kubeconfig").arg(folder.path().join("no-cluster"))).await
    };
    run().await.failed(&["--host-config", "switches.yaml", "No such file"]);
    std::fs::write(&path, "reconcilers: {host: {enabled: perhaps}}").unwrap();
    run().await.failed(&["switches.yaml", "enabled"]);
    std::fs::write(&path, "reconcilers: {host: {enabled: true}, system: {enabled: false}}").unwrap();
    run().await.failed(&["no-cluster"]);
}
