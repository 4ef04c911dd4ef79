//! Objects that upstream has stored as v1beta2 can be listed only through our own webhook.

use serde_json::{Value, json};

use crate::support::apiserver::{ApiServer, wait_until};
use crate::support::helm::{self, NAMESPACE};
use crate::support::management::{Management, Space, identity_ref};

const KIND: &str = "OpenStackCluster";

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn the_operator_outlives_the_time_in_which_its_webhook_cannot_be_reached() {
    let (server, objects) = (ApiServer::start().await, helm::render(&["--set", "controllers={openstackcluster}"]));
    let mut upstreams = objects.iter().find(|object| object["spec"]["names"]["kind"] == KIND).unwrap().clone();
    upstreams["spec"]["conversion"] = json!({"strategy": "None"});
    upstreams["spec"]["versions"] = json!([upstreams["spec"]["versions"][1]]);
    upstreams["spec"]["versions"][0]["storage"] = true.into();
    server.apply(&upstreams).await;
    let (metadata, spec) =
        (json!({"name": "blue"}), json!({"identityRef": identity_ref(), "managedNetwork": {"mtu": 1400}}));
    let version = "infrastructure.cluster.x-k8s.io/v1beta2";
    server.apply(&json!({"apiVersion": version, "kind": KIND, "metadata": metadata, "spec": spec})).await;

    server.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}})).await;
    for object in &objects {
        server.apply(object).await;
    }
    let management =
        Management { chart: server.pod_of(&objects, NAMESPACE).await, server, secrets: Default::default() };
    let mut unreachable = management.operator(&["--webhook-bind-address=0"]).await;
    unreachable.wait_for_log("the watch failed; retrying").await;
    assert_eq!(unreachable.logged("stopped"), [Value::Null; 0]);

    let (mut reachable, space) = (management.operator(&[]).await, Space::new(&management, "default"));
    wait_until("the object has had a run", async || space.runs(&unreachable, KIND, "blue") > 0).await;
    assert_eq!(space.get(KIND, "blue").await["spec"]["networkMTU"], 1400);
    tokio::join!(unreachable.stop(), reachable.stop());
}
