//! Watching a management cluster: `plan -A`, drift and `orphans`.

use serde_json::{Value, json};

use crate::provider::core::Core;
use crate::provider::template::{self, CLUSTER};
use crate::support::apiserver::wait_until;
use crate::support::cloud::Service::{Neutron, Nova};
use crate::support::cloud::{TestCloud, text};
use crate::support::management::Management;
use crate::support::operator::Operator;
use crate::support::program::{Run, rootstock};

const RESOURCES: [&str; 3] = ["openstackclusters", "openstackmachines", "openstackservers"];

async fn run(management: &Management, line: &str) -> Run {
    Run::of(rootstock().args(line.split(' ')).arg("--kubeconfig").arg(management.server.admin_kubeconfig())).await
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn a_management_cluster_is_previewed_watched_and_searched_for_orphans() {
    let (management, cloud) = tokio::join!(
        Management::start(&["openstackcluster", "openstackmachine", "openstackserver"]),
        TestCloud::embedded(Default::default())
    );
    let core = Core::apply(&management, &cloud, &template::ours()).await;
    let plan = run(&management, &format!("plan -n {}", core.space.name)).await.succeeded();
    assert!(plan.changes().iter().any(|it| it.starts_with("+ load balancer")), "{}", plan.stdout);
    assert_eq!(core.tenant.snapshot().await, core.given);

    let mut operator = management.operator(&["--drift-interval=1s"]).await;
    core.add_machine("cp-0", "az1").await;
    core.add_machine("worker-0", "az1").await;
    let is_empty = async || run(&management, "plan -A --exit-code").await.code == Some(0);
    wait_until("nothing is left to plan", is_empty).await;
    drift_is_told_and_left(&core, &operator).await;
    operator.stop().await;
    a_take_over_shows_its_marks(&management, &core).await;
    what_a_lost_object_leaves_is_listed(&management, &core).await;
}

async fn drift_is_told_and_left(core: &Core, operator: &Operator) {
    let count = async |controller: &str, verdict: &str| {
        operator.metric("drift_objects", &[&format!("=\"{controller}\""), &format!("=\"{verdict}\"")]).await
    };
    wait_until("all is in sync", async || count("openstackserver", "in_sync").await == 2.0).await;
    let (cloud, writes) = (core.tenant.snapshot().await, operator.writes());
    let group = core.space.get("OpenStackCluster", CLUSTER).await["status"]["workerSecurityGroup"]["id"].take();
    let rule = json!({"security_group_id": group, "direction": "ingress", "protocol": "tcp", "port_range_min": 23, "port_range_max": 23});
    let rule = core.tenant.create(Neutron, "/security-group-rules", "security_group_rule", rule).await;
    let worker = cloud["servers"].as_array().unwrap().iter().find(|it| it["name"] == "worker-0").unwrap();
    core.tenant.delete(Nova, &format!("/servers/{}", text(&worker["id"]))).await;
    for controller in ["openstackcluster", "openstackserver"] {
        wait_until("the drift is counted", async || count(controller, "drifted").await == 1.0).await;
    }
    let events = core.space.list("Event").await;
    let told = |reason: &str| {
        events.iter().filter(|it| it["reason"] == reason).map(|it| it["note"].to_string()).collect::<Vec<_>>()
    };
    assert!(matches!(&told("OpenStackClusterDrift")[..], [note] if note.contains("secgroup-worker")), "{events:#?}");
    assert!(!told("OpenStackServerDrift").is_empty() && operator.writes() == writes, "{events:#?}");
    core.tenant.delete(Neutron, &format!("/security-group-rules/{}", text(&rule["id"]))).await;
    core.remove_machine("worker-0").await;
}

async fn a_take_over_shows_its_marks(management: &Management, core: &Core) {
    core.space.patch("OpenStackCluster", CLUSTER, json!({"metadata": {"annotations": null}})).await;
    let network = core.tenant.snapshot().await["networks"][0].take();
    let path = format!("/networks/{}", text(&network["id"]));
    core.tenant.put(Neutron, &path, json!({"network": {"description": "Upstream's"}})).await;
    let before = (core.tenant.snapshot().await, management.writes_to(&RESOURCES).await);

    let report = run(management, "plan -A -o json").await.succeeded().json();
    let (cluster, objects) = (&report["objects"][0], report["objects"].as_array().unwrap());
    let changes: Vec<_> = objects.iter().flat_map(|it| it["changes"].as_array().unwrap()).collect();
    assert!(matches!(changes[..], [only] if only["id"] == network["id"] && only["action"] == "update"), "{report:#}");
    assert!(
        objects.len() == 3 && cluster["statusChanges"].to_string().contains("cluster.x-k8s.io/owner"),
        "{report:#}"
    );
    assert!(run(management, "plan -A").await.succeeded().stdout.contains("OpenStackMachine team-"));
    assert_eq!((core.tenant.snapshot().await, management.writes_to(&RESOURCES).await), before);
}

async fn what_a_lost_object_leaves_is_listed(management: &Management, core: &Core) {
    let clouds = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&clouds, core.tenant.clouds().to_string()).unwrap();
    let orphans = async || {
        let mut command = rootstock();
        command.env("OS_CLIENT_CONFIG_FILE", clouds.path()).args(["orphans", "--os-cloud=openstack", "-o=json"]);
        let found = Run::of(command.arg("--kubeconfig").arg(management.server.admin_kubeconfig())).await;
        let kind = |row: &Value| format!("{} {}", text(&row["shoot"]).split('/').next().unwrap(), text(&row["kind"]));
        found.succeeded().json().as_array().unwrap().iter().map(kind).collect::<Vec<_>>()
    };
    let lose = async |kind, name| {
        core.space.patch(kind, name, json!({"metadata": {"finalizers": null}})).await;
        core.space.remove(kind, name).await;
    };
    assert_eq!(orphans().await, [""; 0]);
    lose("OpenStackServer", "cp-0").await;
    assert_eq!(orphans().await, ["server port", "server server"]);
    lose("OpenStackCluster", CLUSTER).await;
    let kinds = ["floating IP", "load balancer", "router", "security group", "security group", "subnet"];
    assert_eq!(orphans().await[..6], kinds.map(|kind| format!("cluster {kind}")));
}
