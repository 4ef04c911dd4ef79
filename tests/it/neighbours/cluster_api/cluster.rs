//! One cluster from our templates, and what its user does to it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use tokio::process::Command;

use super::management::Initialised;
use super::workload::Workload;
use crate::neighbours::run_with_input;
use crate::support::apiserver::wait_until;
use crate::support::cloud::Service::Nova;
use crate::support::cloud::{Tenant, text};
use crate::support::helm::documents;
use crate::support::management::{SECRET, Space, condition, in_v1beta1};
use crate::support::program::{Run, rootstock};
use crate::support::shoot::public_key;

const NAME: &str = "blue";
const DEPLOYMENT_LABEL: &str = "cluster.x-k8s.io/deployment-name";

pub struct Cluster<'a> {
    pub space: Space,
    tenant: &'a Tenant,
    /// What the project held before the cluster.
    given: Value,
    has_topology: bool,
    workers: (usize, &'static str),
}

impl<'a> Cluster<'a> {
    /// `flavor` is clusterctl's, or the path of a template.
    pub async fn create(home: &Initialised, tenant: &'a Tenant, workload: &Workload, flavor: &str) -> Self {
        let space = Self::prepare(home, tenant).await;
        Self::create_in(home, tenant, workload, space, flavor).await
    }

    /// A namespace with credentials, and a key pair.
    pub async fn prepare(home: &Initialised, tenant: &Tenant) -> Space {
        Self::add_key_pair(tenant).await;
        home.management.space(&format!("team-{:08x}", fastrand::u32(..)), tenant).await
    }

    /// `clusterctl generate`, with the variables of all templates.
    pub async fn generate(home: &Initialised, tenant: &Tenant) -> Command {
        let mut generate = home.clusterctl();
        generate.arg("generate").envs([
            ("OPENSTACK_CLOUD_YAML_B64", &*STANDARD.encode(tenant.clouds().to_string())),
            ("OPENSTACK_EXTERNAL_NETWORK_ID", &tenant.id_of("network", "public").await),
            ("OPENSTACK_DNS_NAMESERVERS", "192.0.2.53"),
            ("OPENSTACK_IMAGE_NAME", "lab-image"),
            ("OPENSTACK_FLATCAR_IMAGE_NAME", "lab-image"),
            ("FLATCAR_IMAGE_NAME", "lab-image"),
            ("OPENSTACK_IMAGE_NAME_UPGRADE_FROM", "lab-image"),
            ("OPENSTACK_CLOUD", "openstack"),
            ("OPENSTACK_CLOUD_CACERT_B64", "Cg=="),
            ("OPENSTACK_FAILURE_DOMAIN", "az1"),
            ("OPENSTACK_SSH_KEY_NAME", "admin"),
            ("OPENSTACK_CONTROL_PLANE_MACHINE_FLAVOR", "m1.tiny"),
            ("OPENSTACK_NODE_MACHINE_FLAVOR", "m1.tiny"),
            ("CLOUD_CONFIG_SECRET", SECRET),
        ]);
        generate
    }

    pub async fn create_in(
        home: &Initialised,
        tenant: &'a Tenant,
        workload: &Workload,
        space: Space,
        flavor: &str,
    ) -> Self {
        let mut generate = Self::generate(home, tenant).await;
        generate.args(["cluster", NAME, "--kubernetes-version=v1.34.0", "--worker-machine-count=1"]);
        generate.args([if flavor.starts_with('/') { "--from" } else { "--flavor" }, flavor]);
        generate.args(["--control-plane-machine-count=1", "--target-namespace", &space.name]);
        let (mut manifests, has_topology) =
            (Run::of(&mut generate).await.succeeded().stdout, flavor.contains("topology"));
        if home.version.starts_with("v0.14") {
            manifests = documents(&manifests).into_iter().map(|it| format!("---\n{}\n", in_v1beta1(it))).collect();
        }
        if !has_topology {
            let plan = run_with_input(rootstock().args(["plan", "-f", "-"]), &manifests).await.succeeded();
            assert_eq!(plan.changes().iter().filter(|change| change.starts_with("+ server")).count(), 2);
        }
        Self::apply(home, tenant, workload, space, &manifests).await
    }

    pub async fn add_key_pair(tenant: &Tenant) {
        tenant.create(Nova, "/os-keypairs", "keypair", json!({"name": "admin", "public_key": public_key(1)})).await;
    }

    /// The manifests ask for one worker.
    pub async fn apply(
        home: &Initialised,
        tenant: &'a Tenant,
        workload: &Workload,
        space: Space,
        manifests: &str,
    ) -> Self {
        space.apply("Secret", &format!("{NAME}-kubeconfig"), workload.kubeconfig_secret(NAME)).await;
        let given = tenant.snapshot().await;
        run_with_input(home.client("kubectl").args(["apply", "-f", "-"]), manifests).await.succeeded();
        let has_topology = space.get("Cluster", NAME).await["spec"]["topology"].is_object();
        let cluster = Self { space, tenant, given, has_topology, workers: (1, "m1.tiny") };
        cluster.settle().await;
        cluster
    }

    /// Waits until the workers are those that were asked for, and each Machine has a Node and a server of its own.
    pub async fn settle(&self) -> Vec<Value> {
        let ((count, flavor), mut workers) = (self.workers, Vec::new());
        let mut look = async || {
            let (machines, servers) = (self.space.list("Machine").await, self.space.list("OpenStackServer").await);
            let is_up =
                |machine: &Value| machine["status"]["phase"] == "Running" && machine["status"]["nodeRef"].is_object();
            let has_flavor = |machine: &Value| {
                let name = &machine["spec"]["infrastructureRef"]["name"];
                servers.iter().any(|server| server["metadata"]["name"] == *name && server["spec"]["flavor"] == flavor)
            };
            workers =
                machines.iter().filter(|it| it["metadata"]["labels"][DEPLOYMENT_LABEL].is_string()).cloned().collect();
            let is_settled = (machines.len(), servers.len(), workers.len()) == (count + 1, count + 1, count)
                && machines.iter().all(is_up)
                && workers
                    .iter()
                    .all(|worker| has_flavor(worker) && condition(worker, "Available")["status"] == "True");
            let phase = |it: &Value| {
                json!([it["metadata"]["name"], it["status"]["phase"], condition(it, "InfrastructureReady")["message"]])
            };
            (is_settled, Value::from_iter(machines.iter().map(phase)))
        };
        // A rollout has many steps, and each gets the whole patience.
        let (mut is_settled, mut phases) = look().await;
        while !is_settled {
            let before = phases.clone();
            wait_until(&format!("{} gets from {before} to {count} workers of {flavor}", self.space.name), async || {
                (is_settled, phases) = look().await;
                is_settled || phases != before
            })
            .await;
        }
        let contents = self.tenant.snapshot().await;
        let is_machines = |port: &&Value| text(&port["name"]).starts_with(NAME);
        let ports = contents["ports"].as_array().unwrap().iter().filter(is_machines).count();
        assert_eq!((contents["servers"].as_array().unwrap().len(), ports), (count + 1, count + 1));
        self.space.wait_until_true("Cluster", NAME, "InfrastructureReady").await;
        if self.has_topology {
            self.space.wait_until_true("Cluster", NAME, "TopologyReconciled").await;
        }
        workers
    }

    pub async fn set_workers(&mut self, count: usize, flavor: &'static str) {
        self.workers = (count, flavor);
        if self.has_topology {
            let workers = json!({"machineDeployments": [{"class": "worker", "name": "workers", "replicas": count}]});
            let mut variables = self.space.get("Cluster", NAME).await["spec"]["topology"]["variables"].take();
            let mut all = variables.as_array_mut().unwrap().iter_mut();
            all.find(|variable| variable["name"] == "workerFlavor").unwrap()["value"] = flavor.into();
            let topology = json!({"workers": workers, "variables": variables});
            self.space.patch("Cluster", NAME, json!({"spec": {"topology": topology}})).await;
        } else {
            let original = format!("{NAME}-workers");
            let mut spec = self.space.get("OpenStackMachineTemplate", &original).await["spec"].take();
            let is_original = spec["template"]["spec"]["flavor"] == flavor;
            let name = if is_original { original.clone() } else { flavor.into() };
            spec["template"]["spec"]["flavor"] = flavor.into();
            self.space.apply("OpenStackMachineTemplate", &name, json!({"spec": spec})).await;
            let template = json!({"spec": {"infrastructureRef": {"name": name}}});
            self.space
                .patch("MachineDeployment", &original, json!({"spec": {"replicas": count, "template": template}}))
                .await;
        }
        self.settle().await;
    }

    /// Someone deletes a worker's server, and a MachineHealthCheck has its Machine replaced.
    pub async fn lose_a_worker(&self) {
        let selector = json!({"matchExpressions": [{"key": DEPLOYMENT_LABEL, "operator": "Exists"}]});
        let checks = json!({"unhealthyNodeConditions": [{"type": "Ready", "status": "Unknown", "timeoutSeconds": 1}]});
        let spec = json!({"clusterName": NAME, "selector": selector, "checks": checks});
        self.space.apply("MachineHealthCheck", "workers", json!({"spec": spec})).await;
        let lost = self.settle().await.remove(0);
        let id = text(&lost["spec"]["providerID"]).rsplit('/').next().unwrap();
        self.tenant.delete(Nova, &format!("/servers/{id}")).await;
        self.space.wait_until_gone("Machine", text(&lost["metadata"]["name"])).await;
        self.settle().await;
    }

    pub async fn move_between(&mut self, source: &Initialised, target: &Initialised) {
        let mut command = source.clusterctl();
        command.args(["move", "--namespace", &self.space.name, "--to-kubeconfig"]).arg(target.kubeconfig());
        Run::of(&mut command).await.succeeded();
        assert_eq!(self.space.list("OpenStackServer").await, [Value::Null; 0]);
        self.space = Space::new(&target.management, &self.space.name);
        self.settle().await;
    }

    pub async fn delete(&self) {
        self.space.delete("Cluster", NAME).await;
        self.space.wait_until_gone("Cluster", NAME).await;
        assert_eq!(self.tenant.snapshot().await, self.given);
        for kind in ["OpenStackCluster", "OpenStackMachine", "OpenStackServer"] {
            assert_eq!(self.space.list(kind).await, [Value::Null; 0]);
        }
    }
}
