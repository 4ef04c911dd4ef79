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
    let theirs: Vec<_> = theirs.into_iter().map(without_first_boot_mac).map(with_members_spelled_out).collect();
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

    join_all(theirs.iter().map(|system| apply_hosts(&management, &rack, system))).await;
    join_all(all.iter().map(|system| apply(&management, system_object(system)))).await;
    let platform = Space::new(&management, "deployment");
    platform.apply("Namespace", "deployment", json!({})).await;
    // Both programs read the platform's CA, though neither needs it over HTTP.
    let ca = rcgen::generate_simple_self_signed(["platform".to_owned()]).unwrap().cert.pem();
    platform.apply("Secret", "system-restapi-gui-certificate", json!({"stringData": {"ca.crt": ca}})).await;
    let upstream = deployment_manager(&management.server, &folder);
    wait_for_hosts(&management, &theirs, |host| is_up(host) && host["status"]["reconciled"] == true).await;

    // Upstream looks at a host only if it has not seen its generation, and keeps a verdict that it finds.
    // It stores the verdict "in sync" only when it has a delta to clear, and loses it if another write comes
    // between. So it is asked only now, when its start has stopped touching the Hosts.
    let unjudged = json!({"observedGeneration": 0, "inSync": false, "delta": "not judged yet"});
    for system in &ours {
        let space = Space::new(&management, &system.name);
        join_all(system.hosts().iter().map(|host| space.patch_status(HOST, host, unjudged.clone()))).await;
    }
    wait_for_hosts(&management, &ours, is_up).await;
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

/// Until its first unlock, controller-0's MAC address is zero. Upstream tries to patch a profile's `bootMAC` over
/// that, which sysinv refuses, so it gets the address in `match`, as in its own examples.
fn without_first_boot_mac(system: System) -> System {
    let first = system.objects.iter().find(|it| it["kind"] == HOST && it["metadata"]["name"] == "controller-0");
    let Some(mac) = first.and_then(|host| host["spec"]["overrides"].get("bootMAC")).cloned() else { return system };
    let spec = json!({"match": {"bootMAC": mac}, "overrides": {"bootMAC": null, "provisioningMode": "dynamic"}});
    system.with(HOST, "controller-0", json!({"spec": spec}))
}

/// Upstream holds a bond's members to their defaults where the profile is silent: the boot port keeps `pxeboot`, and
/// each its old MTU. sysinv refuses both beside the bond's.
fn with_members_spelled_out(mut system: System) -> System {
    for interfaces in system.objects.iter_mut().filter_map(|object| object.pointer_mut("/spec/interfaces")) {
        for bond in interfaces["bond"].as_array().cloned().unwrap_or_default() {
            let ports = interfaces["ethernet"].as_array_mut().unwrap().iter_mut();
            for port in ports.filter(|port| bond["members"].as_array().unwrap().contains(&port["name"])) {
                json_patch::merge(port, &json!({"platformNetworks": [], "mtu": bond["mtu"]}));
            }
        }
    }
    system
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
