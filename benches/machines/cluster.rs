//! Plays Cluster API's core for one cluster with a load balancer and three control plane machines.

use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::copies::Original;
use crate::relay::Relay;
use crate::support::cloud::Service::{Neutron, Nova};
use crate::support::cloud::{Tenant, TestCloud};
use crate::support::management::{Management, SECRET, Space, identity_ref};

const NAME: &str = "blue";
pub const CONTROL_PLANE: usize = 3;
const AT_ONCE: usize = 10;

pub struct Cluster {
    space: Space,
    tenant: Tenant,
    given: Value,
    machines: Vec<String>,
}

fn machine_name(index: usize) -> String {
    format!("machine-{index:05}")
}

fn reference(kind: &str, name: &str) -> Value {
    json!({"apiGroup": "infrastructure.cluster.x-k8s.io", "kind": kind, "name": name})
}

fn owned_by(owner: &Value) -> Value {
    let (name, uid) = (&owner["metadata"]["name"], &owner["metadata"]["uid"]);
    let reference = json!({"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": name, "uid": uid});
    json!({"ownerReferences": [reference], "labels": owner["metadata"]["labels"]})
}

fn is_provisioned(object: &Value) -> bool {
    object["status"]["initialization"]["provisioned"] == true
}

impl Cluster {
    pub async fn new(management: &Management, cloud: &TestCloud, relay: &Relay, machines: usize) -> Self {
        let (tenant, admin) = (cloud.project(&[]).await, cloud.admin().await);
        let limits = json!({"quota_set": {"instances": -1, "cores": -1, "ram": -1}});
        admin.succeed(Nova, "PUT", &format!("/os-quota-sets/{}", tenant.project_id), Some(limits)).await;
        admin
            .succeed(Neutron, "PUT", &format!("/quotas/{}", tenant.project_id), Some(json!({"quota": {"port": -1}})))
            .await;
        let space = management.space("bench", &tenant).await;
        let clouds = relay.rewrite(&tenant.clouds().to_string());
        space.apply("Secret", SECRET, json!({"stringData": {"clouds.yaml": clouds}})).await;
        space.apply("Secret", "bootstrap", json!({"stringData": {"value": "#cloud-config"}})).await;
        let machines = (0..machines).map(machine_name).collect();
        Self { given: tenant.snapshot().await, space, tenant, machines }
    }

    pub async fn create(&self) {
        let (space, labels) = (&self.space, json!({"cluster.x-k8s.io/cluster-name": NAME}));
        let spec = json!({"infrastructureRef": reference("OpenStackCluster", NAME)});
        let cluster = space.apply("Cluster", NAME, json!({"metadata": {"labels": labels}, "spec": spec})).await;
        let spec = json!({
            "identityRef": identity_ref(), "externalNetwork": {"id": self.tenant.id_of("network", "public").await},
            "managedSubnets": [{"cidr": "10.6.0.0/18"}], "managedSecurityGroups": {}, "apiServerLoadBalancer": {},
        });
        space.apply("OpenStackCluster", NAME, json!({"metadata": owned_by(&cluster), "spec": spec})).await;
        space.wait("OpenStackCluster", NAME, "is provisioned", is_provisioned).await;
        space.patch_status("Cluster", NAME, json!({"initialization": {"infrastructureProvisioned": true}})).await;

        let add = async |(index, name): (usize, &String)| {
            let mut labels = labels.clone();
            if index < CONTROL_PLANE {
                labels["cluster.x-k8s.io/control-plane"] = "".into();
            }
            let (bootstrap, reference) = (json!({"dataSecretName": "bootstrap"}), reference("OpenStackMachine", name));
            let spec = json!({"clusterName": NAME, "bootstrap": bootstrap, "infrastructureRef": reference});
            let machine = space.apply("Machine", name, json!({"metadata": {"labels": labels}, "spec": spec})).await;
            let spec = json!({"image": {"filter": {"name": "lab-image"}}, "flavor": "m1.tiny"});
            space.apply("OpenStackMachine", name, json!({"metadata": owned_by(&machine), "spec": spec})).await;
        };
        stream::iter(self.machines.iter().enumerate()).for_each_concurrent(AT_ONCE, add).await;
        for name in &self.machines {
            space.wait("OpenStackMachine", name, "is provisioned", is_provisioned).await;
        }
    }

    /// With copies of its last machine. No controller may run meanwhile.
    pub async fn grow(&mut self, machines: usize) {
        let original = Original::read(&self.space, &self.tenant, self.machines.last().unwrap()).await;
        let names = Vec::from_iter((self.machines.len()..machines).map(machine_name));
        stream::iter(&names).for_each_concurrent(AT_ONCE, |name| original.copy(&self.space, &self.tenant, name)).await;
        self.machines.extend(names);
    }

    pub async fn delete(&self) {
        let names = || stream::iter(&self.machines);
        names().for_each_concurrent(AT_ONCE, |name| self.space.delete("OpenStackMachine", name)).await;
        for name in &self.machines {
            self.space.wait_until_gone("OpenStackMachine", name).await;
        }
        names().for_each_concurrent(AT_ONCE, |name| self.space.delete("Machine", name)).await;
        self.space.remove("OpenStackCluster", NAME).await;
    }

    pub async fn assert_nothing_left(&self) {
        assert_eq!(self.tenant.snapshot().await, self.given);
    }
}
