//! Plays Cluster API's core for one cluster: ownership, cloned machines, bootstrap data and deletion.

use serde_json::{Value, json};

use super::template::{self, CLUSTER, KEY};
use crate::support::cloud::Service::{Nova, Octavia};
use crate::support::cloud::{Tenant, TestCloud, text};
use crate::support::management::{Management, Space, in_v1beta1, merged};
use crate::support::shoot::public_key;

const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";

pub struct Core {
    pub space: Space,
    pub tenant: Tenant,
    /// What the project held before the cluster.
    pub given: Value,
    objects: Vec<Value>,
}

pub fn owned_by(owner: &Value) -> Value {
    let (name, uid) = (&owner["metadata"]["name"], &owner["metadata"]["uid"]);
    json!([{"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": name, "uid": uid, "controller": true}])
}

impl Core {
    /// Applies the template in a new project and namespace. kubeadm's kinds have no CRDs here.
    pub async fn apply(management: &Management, cloud: &TestCloud, text_of_template: &str) -> Self {
        let tenant = cloud.project(&[]).await;
        tenant.create(Nova, "/os-keypairs", "keypair", json!({"name": KEY, "public_key": public_key(1)})).await;
        let space = management.space(&format!("team-{:08x}", fastrand::u32(..)), &tenant).await;
        let objects: Vec<_> = template::fill(text_of_template, &tenant).await.into_iter().map(in_v1beta1).collect();
        for object in &objects {
            let kind = text(&object["kind"]);
            if kind.starts_with("OpenStack") || ["Secret", "Cluster"].contains(&kind) {
                space.apply(kind, text(&object["metadata"]["name"]), object.clone()).await;
            }
        }
        let (given, cluster) = (tenant.snapshot().await, space.get("Cluster", CLUSTER).await);
        let metadata = json!({"ownerReferences": owned_by(&cluster), "labels": {CLUSTER_LABEL: CLUSTER}});
        space.patch("OpenStackCluster", CLUSTER, json!({"metadata": metadata})).await;
        Self { space, tenant, given, objects }
    }

    /// It is of the control plane if its name starts with `cp`. The bootstrap data comes once the machine waits for it.
    pub async fn add_machine(&self, name: &str, zone: &str) {
        let is_control_plane = name.starts_with("cp");
        let is_its = |object: &&Value| {
            object["kind"] == "OpenStackMachineTemplate"
                && text(&object["metadata"]["name"]).ends_with("control-plane") == is_control_plane
        };
        let spec = &self.objects.iter().find(is_its).unwrap()["spec"]["template"]["spec"];
        let labels = merged(
            json!({CLUSTER_LABEL: CLUSTER}),
            json!({"cluster.x-k8s.io/control-plane": is_control_plane.then_some("")}),
        );
        self.space.apply("OpenStackMachine", name, json!({"metadata": {"labels": labels}, "spec": spec})).await;
        let reference = |group: &str, kind: &str| json!({"apiGroup": format!("{group}.cluster.x-k8s.io"), "kind": kind, "name": name});
        let spec = json!({
            "clusterName": CLUSTER, "failureDomain": zone, "bootstrap": {"configRef": reference("bootstrap", "KubeadmConfig")},
            "infrastructureRef": reference("infrastructure", "OpenStackMachine"),
        });
        let machine = self.space.apply("Machine", name, json!({"metadata": {"labels": labels}, "spec": spec})).await;
        self.space.patch("OpenStackMachine", name, json!({"metadata": {"ownerReferences": owned_by(&machine)}})).await;

        self.space.wait_for_reason("OpenStackMachine", name, "Ready", "WaitingForBootstrapData", "").await;
        self.space.apply("Secret", name, json!({"stringData": {"value": format!("#cloud-config\n# {name}")}})).await;
        self.space.patch("Machine", name, json!({"spec": {"bootstrap": {"dataSecretName": name}}})).await;
        self.wait_for_machine(name).await;
    }

    pub async fn wait_for_machine(&self, name: &str) -> Value {
        self.space
            .wait("OpenStackMachine", name, "is provisioned", |it| {
                it["status"]["initialization"]["provisioned"] == true
            })
            .await
    }

    pub async fn remove_machine(&self, name: &str) {
        self.space.remove("OpenStackMachine", name).await;
        self.space.remove("Machine", name).await;
    }

    pub async fn wait_for_cluster(&self, what: &str, is_done: impl Fn(&Value) -> bool) -> Value {
        self.space.wait("OpenStackCluster", CLUSTER, what, |cluster| is_done(&cluster["status"])).await
    }

    /// The machines to which traffic for `host` goes, sorted: the load balancer's members, or the address's holder.
    pub async fn behind(&self, host: &str) -> Vec<String> {
        let cloud = self.tenant.snapshot().await;
        let find = |kind: &str, field: &str, value: &Value| {
            cloud[kind].as_array().unwrap().iter().find(|it| it[field] == *value)
        };
        let port_id = &find("floatingips", "floating_ip_address", &json!(host)).expect("the endpoint is a floating IP")
            ["port_id"];
        let mut addresses = Vec::new();
        if let Some(balancer) = find("loadbalancers", "vip_port_id", port_id) {
            let path = format!("/lbaas/pools/{}/members", text(&balancer["pools"][0]["id"]));
            addresses.extend(
                self.tenant.list(Octavia, &path, "members").await.iter().map(|member| member["address"].clone()),
            );
        } else {
            addresses.extend(find("ports", "id", port_id).map(|port| port["fixed_ips"][0]["ip_address"].clone()));
        }
        let name = |address: &Value| {
            let port =
                cloud["ports"].as_array().unwrap().iter().find(|port| port["fixed_ips"][0]["ip_address"] == *address);
            port.and_then(|port| find("servers", "id", &port["device_id"]))
                .map_or("nobody", |server| text(&server["name"]))
                .into()
        };
        let mut names: Vec<String> = addresses.iter().map(name).collect();
        names.sort();
        names
    }
}
