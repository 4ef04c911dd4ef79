//! Without `--sim`, as on a real system: against `rootstock sim -f`.

use std::process::Stdio;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::cli::{Desk, interrupt};
use crate::support::program::Run;
use crate::support::servers::{Authority, address_of, listen};
use crate::support::starlingx::{Rack, System, is_up};

#[tokio::test]
async fn the_variables_lead_to_the_system_and_the_printed_hosts_carry_on() {
    let (desk, system) = (Desk::new(), System::example("sriov"));
    let rack = Rack::serve(std::slice::from_ref(&system)).await;
    let run = async |line: &str| Run::of(desk.command(line).envs(rack.variables.clone())).await;
    desk.write("in.json", system.text());
    let first = run("reconcile --host-quick-waits -f in.json -o json").await.succeeded();
    let printed = first.said(&["the OS_* variables", "Keeping the state in in.json.state"]).json();
    assert!(is_up(&printed["items"][0]), "{printed}");
    desk.write("out.json", printed.to_string());
    assert_eq!(run("reconcile -f in.json out.json -o json").await.succeeded().json(), printed);

    // The variables are not taken where they may be another system's.
    desk.write("other.json", system.named("other").text());
    run("delete -f in.json other.json").await.failed(&["no Secret other/system-endpoint", "several systems"]);
    desk.write("secret.json", rack.endpoint("other").to_string());
    run("delete -f in.json secret.json").await.failed(&["is in another namespace"]);
    run("delete -f in.json --os-cloud mine").await.failed(&["--os-cloud and OS_CLOUD are not for Hosts"]);
    desk.run("delete -f in.json").await.failed(&["OS_AUTH_URL is not set", "add --sim"]);
}

#[tokio::test]
async fn a_host_waits_for_one_outside_the_files_and_not_for_a_stuck_one_in_them() {
    let (desk, mut system) = (Desk::new(), System::example("vxlan"));
    let rack = Rack::serve(std::slice::from_ref(&system)).await;
    system.objects.push(rack.endpoint("vxlan"));
    let mut system = system.with("Host", "controller-0", json!({"spec": {"profile": "lost"}}));
    desk.write("in.json", system.text());
    let run = desk.run("reconcile -f in.json --state state.json --timeout 2m").await;
    run.failed(&["Secret vxlan/system-endpoint", "no host can get further"]);
    desk.run("plan --sim -f in.json --state state.json").await.failed(&["it is of a real cloud"]);

    system.objects.retain(|object| object["metadata"]["name"] != "controller-0");
    desk.write("in.json", system.text());
    let mut command = desk.command("reconcile -f in.json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    while !lines.next_line().await.unwrap().expect("it waits").contains("waiting for a controller") {}
    interrupt(&child).await;
    while !lines.next_line().await.unwrap().expect("it says why it ends").starts_with("error: stopped") {}
    assert_eq!(child.wait().await.unwrap().code(), Some(1));
}

#[tokio::test]
async fn a_host_that_only_its_name_shows_is_deleted_only_with_consent() {
    let (desk, mut system) = (Desk::new(), System::example("aio-duplex"));
    let rack = Rack::serve(std::slice::from_ref(&system)).await;
    system.objects.push(rack.endpoint("aio-duplex"));
    desk.write("in.json", system.text());
    desk.write("config.yaml", "reconcilers: {host: {bmc: {httpsRequired: false}}}");
    desk.run("reconcile --host-quick-waits --host-config config.yaml -f in.json --state other.json").await.succeeded();
    desk.run("delete --host-quick-waits -f in.json").await.failed(&["deletes the real host", "add --yes"]);
    assert!(desk.run("plan --delete -f in.json").await.succeeded().stdout.contains("deletes the real host"));
    desk.run("delete --host-quick-waits -f in.json --yes").await.succeeded();
    assert!(!desk.run("plan --delete -f in.json").await.succeeded().stdout.contains("deletes the real host"));
}

#[tokio::test]
async fn the_platforms_own_ca_is_trusted() {
    let (desk, mut system) = (Desk::new(), System::example("sriov"));
    let (rack, authority) = (Rack::serve(std::slice::from_ref(&system)).await, Authority::named("the platform's"));
    let (mut endpoint, (listener, address)) = (rack.endpoint("sriov"), listen().await);
    authority.terminate(listener, address_of(endpoint["stringData"]["OS_AUTH_URL"].as_str().unwrap()));
    endpoint["stringData"]["OS_AUTH_URL"] = format!("https://{address}/v3").into();
    system.objects.push(endpoint);
    desk.write("in.json", system.text());
    desk.run("plan -f in.json").await.failed(&["certificate"]);
    let metadata = json!({"name": "system-restapi-gui-certificate", "namespace": "deployment"});
    system.objects.push(
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": {"ca.crt": authority.pem()}}),
    );
    desk.write("in.json", system.text());
    desk.run("plan -f in.json").await.succeeded();
}
