//! Files that an API server would refuse, and systems that cannot come up.

use serde_json::json;

use crate::cli::{Desk, edited};
use crate::support::starlingx::System;

const EXAMPLE: &str = include_str!("../../../../example/starlingx/aio-duplex.yaml");

#[tokio::test]
async fn all_that_the_schema_forbids_is_named_at_once_and_nothing_is_begun() {
    let cases = [
        (
            r#""52:54:00:02:00:10""#,
            "CONTROLLER0MAC",
            r#"Host "controller-0" in in.yaml: spec.match.bootMAC: "CONTROLLER0MAC" is not a MAC"#,
        ),
        (
            "type: redfish",
            "type: idrac",
            r#"HostProfile "hardware" in in.yaml: spec.boardManagement.type: "idrac" must be one of none,"#,
        ),
        ("mtu: 9000, data", "mtu: 90000, data", "spec.interfaces.ethernet[2].mtu: 90000 must be from 576 to 9216"),
        ("size: 50", "size: 50Gi", "spec.storage.filesystems[0].size: must be a whole number"),
        ("installOutput: text", "hwSettle: 10", "spec.hwSettle: must be a string; put it in quotes"),
        ("console: ttyS0", "console: com1", "spec.console: \"com1,115200\" must match"),
        ("name: oam0, class: platform,", "name: oam0,", "spec.interfaces.ethernet[1].class is required"),
        ("[controller, worker]", "controller,worker", "spec.subfunctions: must be a list"),
        ("{secret: bmc}", "in-the-open", "spec.boardManagement.credentials.password: must be a map"),
        ("name: controller-1", "name: Controller-1", "metadata.name: \"Controller-1\" must be"),
    ];
    let desk = Desk::new();
    desk.write("in.yaml", cases.iter().fold(EXAMPLE.into(), |text: String, (from, to, _)| edited(&text, from, to)));
    let run = desk.run("reconcile --sim --state state.json -f in.yaml").await.failed(&cases.map(|(.., words)| words));
    assert!(run.stderr.contains("have 10 mistakes") && !run.stderr.contains("in-the-open"), "{}", run.stderr);
    assert_eq!(desk.files(), ["in.yaml"]);
}

#[tokio::test]
async fn an_unknown_field_is_an_error_an_unknown_kind_a_warning_and_a_null_is_nothing() {
    let desk = Desk::new();
    let text = edited(
        &edited(EXAMPLE, "installOutput: text", "instalOutput: text\n  location:"),
        "kind: System",
        "kind: Sytem",
    );
    let text = edited(&text, "mtu: 9000, data", "mtu: 9000.0, data");
    desk.write("in.yaml", &text);
    desk.run("plan --sim -f in.yaml")
        .await
        .failed(&["spec.instalOutput: Rootstock knows no such field; is installOutput meant?"]);
    desk.write("in.yaml", edited(&text, "instalOutput", "installOutput"));
    desk.run("plan --sim -f in.yaml").await.succeeded().said(&[r#"warning: Sytem "branch" in in.yaml is left out"#]);
}

#[tokio::test]
async fn hosts_that_wait_for_a_stuck_one_end_the_run() {
    let system = System::example("vxlan").with("Host", "controller-0", json!({"spec": {"profile": "lost"}}));
    let run = Desk::once(&system, "reconcile -o json").await.failed(&[
        r#"error: vxlan/controller-0: spec.profile: there is no HostProfile "lost""#,
        "error: vxlan/controller-1: waiting for a controller to be enabled",
        "no host can get further",
    ]);
    assert!(
        run.json()["items"].as_array().unwrap().iter().all(|host| host["status"]["inSync"] == false),
        "{}",
        run.stdout
    );
    Desk::once(&system, "plan").await.failed(&["error: vxlan/controller-0: spec.profile"]);
}

#[tokio::test]
async fn on_the_embedded_system_nobody_is_waited_for_who_is_not_in_the_files() {
    let mut system = System::example("vxlan");
    system.objects.retain(|object| object["metadata"]["name"] != "controller-0");
    let run = Desk::once(&system, "reconcile").await.failed(&["waiting for a controller", "no host can get further"]);
    assert!(run.stdout.ends_with("Reconcile is unfinished for 1 of 1 hosts, after no changes.\n"), "{}", run.stdout);
}

#[tokio::test]
async fn a_file_with_the_scope_principal_has_no_host_unlocked() {
    let system = System::example("aio-simplex").with(
        "Host",
        "controller-0",
        json!({"status": {"deploymentScope": "principal"}}),
    );
    let run = Desk::once(&system, "reconcile").await.failed(&["its scope is principal"]);
    assert!(run.stdout.contains(" locked, disabled"), "{}", run.stdout);
}

#[tokio::test]
async fn a_misspelt_name_is_not_made_up_where_the_files_have_the_kind() {
    let system = System::example("sriov").with("DataNetwork", "midhaul", json!({"metadata": {"name": "mid-haul"}}));
    let plan = Desk::once(&system, "plan").await.failed(&[]).stdout;
    assert!(plan.lines().any(|line| line.contains("Blocked") && line.contains("midhaul")), "{plan}");
}

#[tokio::test]
async fn the_switches_count_and_their_file_must_be_valid() {
    let (desk, system) = (Desk::new(), System::example("aio-simplex"));
    let plan = async || desk.on(&system, "plan --host-config switches.yaml").await;
    plan().await.failed(&["--host-config switches.yaml", "No such file"]);
    desk.write("switches.yaml", "reconcilers: {host: {memory: {enabled: never}}}");
    plan().await.failed(&["reconcilers.host.memory.enabled must be true or false"]);
    for is_on in [true, false] {
        desk.write("switches.yaml", format!("reconcilers.host.memory.enabled: {is_on}"));
        assert_eq!(plan().await.succeeded().stdout.contains("~ memory"), is_on);
    }
}
