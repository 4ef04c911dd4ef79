//! Wind River's deployment manager and Rootstock each find the other's hosts in sync, on the embedded sysinv.

use std::path::PathBuf;

use futures::future::join_all;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Controller, program, write_certificate};
use crate::support::apiserver::{ApiServer, wait_until};
use crate::support::management::{Management, Space};
use crate::support::program::{Run, rootstock};
use crate::support::starlingx::{Rack, System, is_up, our_examples, upstreams_examples};

const HOST: &str = "Host";

fn release() -> PathBuf {
    std::env::var_os("ROOTSTOCK_TEST_DEPLOYMENT_MANAGER").unwrap().into()
}

/// Only one can run at a time, since its webhooks have a fixed port.
fn deployment_manager(server: &ApiServer, folder: &TempDir) -> Controller {
    let certificates = folder.path().join("k8s-webhook-server/serving-certs");
    std::fs::create_dir_all(&certificates).unwrap();
    write_certificate(&certificates);
    // It writes the platform's CA among the machine's own.
    let mut command = program("bwrap");
    command.args(["--dev-bind", "/", "/", "--tmpfs", "/etc/ssl/certs", "--die-with-parent"]);
    command.arg(release().join("manager"));
    command.env("KUBECONFIG", server.admin_kubeconfig()).env("TMPDIR", folder.path());
    Controller::start(command.args(["--metrics-bind-address=0", "--health-probe-bind-address=0"]))
}

#[tokio::test]
#[ignore = "needs ROOTSTOCK_TEST_DEPLOYMENT_MANAGER, a release of upstream; run by make test-neighbours"]
async fn each_finds_the_others_hosts_in_sync() {
    // Upstream sends a BMC's password only over HTTPS, which the embedded sysinv lacks.
    let examples = [our_examples(), upstreams_examples()].concat();
    let examples = examples.iter().filter(|system| !system.text().contains("boardManagement"));
    let [ours, theirs] = ["ours", "theirs"].map(|maker| {
        examples.clone().map(|system| system.clone().named(&format!("{maker}-{}", system.name))).collect::<Vec<_>>()
    });
    let all = [&ours[..], &theirs].concat();
    let (server, rack, folder) = (ApiServer::start().await, Rack::serve(&all).await, TempDir::new().unwrap());
    server.apply_yaml(&std::fs::read_to_string(release().join("crds.yaml")).unwrap()).await;
    let chart = server.install_chart(&["--set", "controllers={host}", "--set", "starlingx.installCRDs=false"]).await;
    let management = Management { server, chart, secrets: Default::default() };
    let config = tempfile::NamedTempFile::new().unwrap();
    let flags = ["--host-quick-waits", "--host-config", config.path().to_str().unwrap()];

    let mut operator = management.operator(&flags).await;
    join_all(ours.iter().map(|system| apply_hosts(&management, &rack, system))).await;
    wait_for_hosts(&management, &ours, is_up).await;
    operator.stop().await;

    // Upstream looks at a host only if it has not seen its generation, and keeps a verdict that it finds.
    for system in &ours {
        let (space, unjudged) =
            (Space::new(&management, &system.name), json!({"observedGeneration": 0, "inSync": false}));
        join_all(system.hosts().iter().map(|host| space.patch_status(HOST, host, unjudged.clone()))).await;
    }
    join_all(theirs.iter().map(|system| apply_hosts(&management, &rack, system))).await;
    join_all(all.iter().map(|system| apply(&management, system_object(system)))).await;
    let platform = Space::new(&management, "deployment");
    platform.apply("Namespace", "deployment", json!({})).await;
    platform.apply("Secret", "system-restapi-gui-certificate", json!({"stringData": {"ca.crt": "unused"}})).await;
    let upstream = deployment_manager(&management.server, &folder);
    wait_for_hosts(&management, &all, |host| is_up(host) && host["status"]["reconciled"] == true).await;
    drop(upstream);

    let mut plan = rootstock();
    plan.args(["plan", "-A", "--exit-code", "--kubeconfig"]).arg(management.server.admin_kubeconfig());
    Run::of(&mut plan).await.succeeded();
    let mut operator = management.operator(&flags).await;
    for system in &all {
        let space = Space::new(&management, &system.name);
        let has_had_two = |name: &&str| space.runs(&operator, HOST, name) >= 2;
        wait_until("each host has had two passes", async || system.hosts().iter().all(has_had_two)).await;
    }
    wait_for_hosts(&management, &all, is_up).await;
    assert_eq!(operator.writes(), [""; 0]);
    operator.stop().await;
}

/// The other kinds have gone into the embedded system.
async fn apply_hosts(management: &Management, rack: &Rack, system: &System) {
    Space::new(management, &system.name).apply("Namespace", &system.name, json!({})).await;
    management.server.apply(&rack.endpoint(&system.name)).await;
    for kind in ["HostProfile", HOST] {
        for object in system.objects.iter().filter(|object| object["kind"] == kind) {
            apply(management, object.clone()).await;
        }
    }
}

/// With kubectl's annotation, since upstream panics on an object that has none.
async fn apply(management: &Management, mut object: Value) {
    object["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"] = object.to_string().into();
    management.server.apply(&object).await;
}

/// Upstream serves no host without one. It asks for nothing, since the embedded sysinv's settings cannot change.
fn system_object(system: &System) -> Value {
    let own = system.objects.iter().find(|object| object["kind"] == "System");
    let name = own.map_or(json!(system.name), |object| object["metadata"]["name"].clone());
    let metadata = json!({"name": name, "namespace": system.name});
    json!({"apiVersion": "starlingx.windriver.com/v1", "kind": "System", "metadata": metadata, "spec": {}})
}

async fn wait_for_hosts(management: &Management, systems: &[System], is_done: fn(&Value) -> bool) {
    for system in systems {
        for name in system.hosts() {
            Space::new(management, &system.name).wait(HOST, name, "is up and in sync", is_done).await;
        }
    }
}
