//! Whole systems, from their bootstrap on.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::cli::Desk;
use crate::support::starlingx::{BMC_PASSWORD, System, is_up, our_examples, upstreams_examples};

async fn comes_up_and_is_then_left_alone(system: System) {
    let desk = Desk::new();
    let first = desk.on(&system, "reconcile -o json").await.succeeded();
    let hosts = first.json()["items"].take();
    let hosts = hosts.as_array().expect("a List, also of one Host");
    assert!(hosts.len() == system.hosts().len() && hosts.iter().all(is_up), "{hosts:#?}");
    assert!(!first.stderr.contains("refused") && !first.stderr.contains("warning"), "{}", first.stderr);

    let state = desk.read("state.json");
    let second = desk.on(&system, "reconcile --log-level debug").await.succeeded().wrote_nothing();
    assert!(second.stdout.ends_with("Reconcile succeeded with no changes.\n"), "{}", second.stdout);
    assert_eq!(desk.read("state.json"), state);
    assert!([first.stdout, first.stderr, second.stderr, state].iter().all(|text| !text.contains(BMC_PASSWORD)));
}

#[tokio::test]
async fn each_of_our_examples_comes_up() {
    join_all(our_examples().into_iter().map(comes_up_and_is_then_left_alone)).await;
}

#[tokio::test]
#[ignore = "needs UPSTREAM_DIR; run by make test"]
async fn each_of_upstreams_examples_comes_up_with_upstream_dir() {
    let examples = upstreams_examples();
    assert!(!examples.is_empty(), "UPSTREAM_DIR is not set");
    join_all(examples.into_iter().map(comes_up_and_is_then_left_alone)).await;
}

#[tokio::test]
async fn a_plan_shows_the_whole_system_and_writes_nothing() {
    let (desk, system) = (Desk::new(), System::example("dedicated-storage"));
    let plan = desk.on(&system, "plan --exit-code --log-level debug").await.wrote_nothing();
    assert_eq!(plan.code, Some(3), "{}{}", plan.stdout, plan.stderr);
    assert!(
        system.hosts().iter().all(|host| plan.stdout.contains(&format!("dedicated-storage/{host}"))),
        "{}",
        plan.stdout
    );
    let data = desk.on(&system, "plan -o json").await.succeeded().json();
    assert_eq!((&data["kind"], data["items"].as_array().unwrap().len()), (&json!("List"), 6));
    assert_eq!(desk.files(), ["in.json"]);
}

#[tokio::test]
async fn what_only_the_profiles_name_is_made_up() {
    let bare = |mut system: System| {
        system.objects.retain(|object| object["kind"] == "Host" || object["kind"] == "HostProfile");
        system
    };
    let pages = |function, size, count| json!({"function": function, "pageSize": size, "pageCount": count});
    let large = json!({"spec": {
        "processors": [{"node": 2, "functions": [{"function": "vswitch", "count": 2}, {"function": "platform", "count": 12}]}],
        "memory": [{"node": 2, "functions": [pages("vm", "1GB", 300), pages("platform", "4KB", 256 * 90_000)]}],
        "storage": {"filesystems": [{"name": "docker", "size": 3000}]},
    }});
    Desk::once(&bare(System::example("aio-simplex").with("HostProfile", "all-in-one", large)), "reconcile")
        .await
        .succeeded();
    Desk::once(&bare(System::example("vxlan")), "plan").await.succeeded();
}

#[tokio::test]
async fn a_deletion_takes_all_but_the_active_controller() {
    let (desk, system) = (Desk::new(), System::example("vxlan"));
    desk.on(&system, "reconcile").await.succeeded();
    assert_eq!(desk.on(&system, "plan --delete --exit-code").await.code, Some(3));
    // The names are enough.
    std::fs::remove_file(desk.path("state.json")).unwrap();
    let deleted = desk.on(&system, "delete").await.succeeded().said(&[r#"- host "controller-1""#]);
    assert!(deleted.stdout.contains("active controller"), "{}", deleted.stdout);
    desk.on(&system, "plan --delete --exit-code").await.succeeded();
    let state: Value = serde_json::from_str(&desk.read("state.json")).unwrap();
    assert_eq!(state["hosts"], json!({"vxlan/controller-0": null, "vxlan/controller-1": null}));
}

#[tokio::test]
async fn the_workers_of_a_large_system_share_their_reads_and_each_is_added_once() {
    let worker = |index: u8| {
        let overrides = json!({"bootMAC": format!("52:54:00:04:00:{index:02x}"), "ptpInstances": []});
        let metadata = json!({"name": format!("worker-{index}"), "namespace": "dedicated-storage"});
        let spec = json!({"profile": "worker", "overrides": overrides});
        format!(
            "\n---\n{}",
            json!({"apiVersion": "starlingx.windriver.com/v1", "kind": "Host", "metadata": metadata, "spec": spec})
        )
    };
    let (desk, example) = (Desk::new(), include_str!("../../../../example/starlingx/dedicated-storage.yaml"));
    desk.write("in.yaml", example.to_owned() + &(2..36).map(worker).collect::<String>());
    let run = async |verb| desk.run(&format!("{verb} --sim --state state.json -f in.yaml --log-level debug")).await;
    let count = |requests: &[String], method: &str, end: &str| {
        requests.iter().filter(|it| it.starts_with(method) && it.ends_with(end)).count()
    };
    let made = run("reconcile").await.succeeded();
    assert!(!made.stderr.contains("refused"), "{}", made.messages());
    // The first controller is installed, and one worker is claimed.
    assert_eq!(count(&made.requests(), "POST", "/ihosts"), 38);
    assert!(count(&run("plan --exit-code").await.succeeded().requests(), "GET", "/ihosts") < 40);
}
