//! A cluster's whole life on two real API servers, with the embedded cloud or a real one.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::provider::core::{Core, owned_by};
use crate::provider::moving;
use crate::provider::template::{self, CLUSTER};
use crate::support::apiserver::wait_until;
use crate::support::cloud::{TestCloud, text};
use crate::support::management::{Management, Space};
use crate::support::operator::Operator;

const CONTROLLERS: [&str; 3] = ["openstackcluster", "openstackmachine", "openstackserver"];
const MACHINES: [(&str, &str); 4] = [("cp-0", "az1"), ("cp-1", "az2"), ("cp-2", "az3"), ("worker-0", "az1")];

/// The resync is ten minutes away, so each step also shows that the controllers wake one another.
#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn clusters_from_the_stock_templates_come_up_change_move_and_go() {
    let (source, target, cloud) =
        tokio::join!(Management::start(&CONTROLLERS), Management::start(&CONTROLLERS), TestCloud::start());
    let (mut first, mut second) = tokio::join!(source.operator(&[]), target.operator(&[]));
    let templates = template::stock();
    let mut clusters = join_all(templates.iter().map(|template| Core::apply(&source, &cloud, template))).await;
    join_all(clusters.iter().map(|core| Box::pin(grow(core)))).await;

    // The clusters move together, so that the operators' logs show every write of that time.
    join_all(clusters.iter().map(|core| rest(core, &first))).await;
    let writes = first.writes();
    join_all(clusters.iter_mut().map(|core| Box::pin(move_to(&target, core, &first)))).await;
    join_all(clusters.iter().map(|core| rest(core, &second))).await;
    assert_eq!((first.writes(), second.writes()), (writes, Vec::new()));

    let kinds = ["openstackclusters", "openstackmachines", "openstackservers", "events"];
    let before = target.writes_to(&kinds).await;
    let pokes: usize = join_all(clusters.iter().map(|core| rest(core, &second))).await.into_iter().sum();
    assert_eq!(target.writes_to(&kinds).await - before, pokes as u64, "a run with nothing to do wrote");

    join_all(clusters.iter().map(|core| Box::pin(shrink(core)))).await;
    tokio::join!(first.stop(), second.stop());
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn a_cluster_from_our_own_template_comes_up_and_goes() {
    let (management, cloud) = tokio::join!(Management::start(&CONTROLLERS), TestCloud::start());
    let mut operator = management.operator(&[]).await;
    let core = Core::apply(&management, &cloud, &template::ours()).await;
    core.add_machine("cp-0", "az1").await;
    let cluster = core.space.get("OpenStackCluster", CLUSTER).await;
    assert_eq!(core.behind(text(&cluster["spec"]["controlPlaneEndpoint"]["host"])).await, ["cp-0"]);

    // Core does this for each template that a cluster uses.
    let (kind, name, owner) = ("OpenStackMachineTemplate", "blue-workers", core.space.get("Cluster", CLUSTER).await);
    core.space.patch(kind, name, json!({"metadata": {"ownerReferences": owned_by(&owner)}})).await;
    let template = core.space.wait(kind, name, "has its capacity", |it| it["status"]["nodeInfo"].is_object()).await;
    assert_eq!(template["status"]["capacity"], json!({"cpu": "1", "memory": "512Mi", "storage": "1Gi"}));
    assert_eq!(template["status"]["nodeInfo"], json!({"operatingSystem": "linux"}));
    delete(&core).await;
    operator.stop().await;
}

/// Three control plane machines and a worker, then a bastion, then one of the three replaced.
async fn grow(core: &Core) {
    let cluster = core.wait_for_cluster("is ready", |status| status["ready"] == true).await;
    let (endpoint, is_balanced) =
        (&cluster["spec"]["controlPlaneEndpoint"], cluster["spec"]["apiServerLoadBalancer"].is_object());
    let host = text(&endpoint["host"]);
    assert_eq!(
        (&endpoint["port"], &cluster["status"]["failureDomains"]["az2"]),
        (&json!(6443), &json!({"controlPlane": true}))
    );
    join_all(MACHINES.map(|(name, zone)| core.add_machine(name, zone))).await;
    let servers = core.tenant.snapshot().await["servers"].take();
    for (name, zone) in MACHINES {
        let server = servers.as_array().unwrap().iter().find(|server| server["name"] == name).unwrap();
        let provider_id = core.wait_for_machine(name).await["spec"]["providerID"].take();
        assert_eq!(
            [&provider_id, &server["OS-EXT-AZ:availability_zone"]],
            [&format!("openstack:///{}", text(&server["id"])), zone]
        );
    }
    let behind = core.behind(host).await;
    assert!(
        behind.len() == if is_balanced { 3 } else { 1 } && behind.iter().all(|name| name.starts_with("cp")),
        "{behind:?}"
    );

    let bastion = json!({"enabled": true, "spec": {"image": {"filter": {"name": "lab-image"}}, "flavor": "m1.tiny"}});
    core.space.patch("OpenStackCluster", CLUSTER, json!({"spec": {"bastion": bastion}})).await;
    let (with_bastion, ()) =
        tokio::join!(core.wait_for_cluster("has a bastion", |it| it["bastion"]["floatingIP"].is_string()), async {
            core.remove_machine(&behind[0]).await;
            core.add_machine("cp-new", "az1").await;
        });
    assert_eq!(core.behind(text(&with_bastion["status"]["bastion"]["floatingIP"])).await, ["blue-bastion"]);
    wait_until("the endpoint leads to the machines that are left", async || {
        let now = core.behind(host).await;
        now.len() == behind.len() && now.iter().all(|name| name.starts_with("cp") && *name != behind[0])
    })
    .await;
    assert_eq!(core.space.get("OpenStackCluster", CLUSTER).await["spec"]["controlPlaneEndpoint"], *endpoint);
}

/// Gives each object a whole run, servers first. Returns how many writes of its own that took.
async fn rest(core: &Core, operator: &Operator) -> usize {
    let mut pokes = 0;
    for kind in ["OpenStackServer", "OpenStackMachine", "OpenStackCluster"] {
        let objects = core.space.list(kind).await;
        join_all(objects.iter().map(|object| core.space.rerun(operator, kind, text(&object["metadata"]["name"]))))
            .await;
        pokes += 2 * objects.len();
    }
    pokes
}

async fn move_to(target: &Management, core: &mut Core, source_operator: &Operator) {
    moving::pause(&core.space, true).await;
    let before = identities(&core.space).await;
    let copy = target.space(&core.space.name, &core.tenant).await;
    moving::copy(&core.space, &copy).await;
    moving::delete(&std::mem::replace(&mut core.space, copy), source_operator).await;
    moving::pause(&core.space, false).await;
    wait_until("the copies have found everything again", async || identities(&core.space).await == before).await;
}

/// The statuses, without what may differ from one look at the cloud to the next.
async fn identities(space: &Space) -> Vec<Value> {
    let objects = [space.list("OpenStackCluster").await, space.list("OpenStackMachine").await].concat();
    let lasting = |object: &Value| {
        let mut status = object["status"].as_object().cloned().unwrap_or_default();
        status.retain(|field, _| field != "conditions" && field != "addresses");
        status.into()
    };
    objects.iter().map(lasting).collect()
}

async fn shrink(core: &Core) {
    core.space.patch("OpenStackCluster", CLUSTER, json!({"spec": {"bastion": {"enabled": false}}})).await;
    core.wait_for_cluster("has no bastion", |it| it["bastion"].is_null() && it["bastionSecurityGroup"].is_null()).await;
    let cloud = core.tenant.snapshot().await;
    assert_eq!(
        ["servers", "floatingips", "security_groups"].map(|kind| cloud[kind].as_array().unwrap().len()),
        [4, 1, 2]
    );
    delete(core).await;
}

/// The cluster is asked to go first, and must wait for its machines.
async fn delete(core: &Core) {
    core.space.delete("OpenStackCluster", CLUSTER).await;
    core.space.wait_for_reason("OpenStackCluster", CLUSTER, "Ready", "WaitingForDependency", "the Machines cp-").await;
    let machines = core.space.list("Machine").await;
    join_all(machines.iter().map(|machine| core.remove_machine(text(&machine["metadata"]["name"])))).await;
    core.space.wait_until_gone("OpenStackCluster", CLUSTER).await;
    assert_eq!(
        (core.tenant.snapshot().await, core.space.list("OpenStackServer").await),
        (core.given.clone(), Vec::new())
    );
}
