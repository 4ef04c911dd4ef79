//! `plan`, `reconcile` and `delete` on a cluster's files, with no management cluster.

use serde_json::{Value, json};

use crate::support::program::{Run, rootstock};

pub async fn run(folder: &tempfile::TempDir, objects: &[Value], line: &str) -> Run {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    std::fs::write(folder.path().join("in.json"), list.to_string()).unwrap();
    let mut command = rootstock();
    Run::of(command.current_dir(folder.path()).args(line.split(' ')).args(["-f", "in.json", "--log-level=debug"])).await
}

mod on_any_cloud {
    use serde_json::json;

    use super::run;
    use crate::provider::template::{self, KEY};
    use crate::support::cloud::Service::Nova;
    use crate::support::cloud::{Tenant, TestCloud};
    use crate::support::shoot::public_key;

    async fn tenant(cloud: &TestCloud) -> Tenant {
        let tenant = cloud.project(&[]).await;
        tenant.create(Nova, "/os-keypairs", "keypair", json!({"name": KEY, "public_key": public_key(1)})).await;
        tenant
    }

    #[tokio::test]
    async fn a_filled_template_is_planned_as_it_is_and_its_machines_are_not_made() {
        let (cloud, folder) = (TestCloud::start().await, tempfile::tempdir().unwrap());
        let tenant = tenant(&cloud).await;
        let given = tenant.snapshot().await;
        for text in template::stock().into_iter().chain(template::flavors()) {
            let objects = template::fill(&text, &tenant).await;
            let plan = run(&folder, &objects, "plan").await.succeeded().wrote_nothing();
            let count = |kind: &str| plan.changes().iter().filter(|it| it.starts_with(&format!("+ {kind} \""))).count();
            let balancers = usize::from(text.contains("LoadBalancer"));
            let kinds =
                ["network", "subnet", "router", "security group", "server", "port", "load balancer", "pool member"];
            assert_eq!(kinds.map(count), [1, 1, 1, 2, 2, 2, balancers, balancers], "{}", plan.stdout);
            run(&folder, &objects, "reconcile").await.failed(&["need Cluster API's own controllers"]);
        }
        assert_eq!(tenant.snapshot().await, given);
    }

    #[tokio::test]
    async fn a_cluster_with_a_machine_does_what_its_plans_say() {
        let (cloud, folder) = (TestCloud::start().await, tempfile::tempdir().unwrap());
        let tenant = tenant(&cloud).await;
        let (given, mut objects) = (tenant.snapshot().await, template::fill(&template::ours(), &tenant).await);
        let template = objects.iter().find(|it| it["kind"] == "OpenStackMachineTemplate").unwrap().clone();
        objects.retain(|it| ["Cluster", "Secret", "OpenStackCluster"].iter().any(|kind| it["kind"] == *kind));
        let metadata = json!({"name": "cp-0", "labels": {"cluster.x-k8s.io/control-plane": ""}});
        let spec = &template["spec"]["template"]["spec"];
        objects.push(json!({"apiVersion": template["apiVersion"], "kind": "OpenStackMachine", "metadata": metadata, "spec": spec}));
        run(&folder, &objects, "reconcile").await.failed(&["no bootstrap provider"]);

        let spec = json!({"bootstrap": {"dataSecretName": "join"}, "infrastructureRef": {"kind": "OpenStackMachine", "name": "cp-0"}});
        objects.push(
            json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Machine", "metadata": metadata, "spec": spec}),
        );
        objects.push(json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "join"}, "stringData": {"value": "token-123"}}));
        for (plan, verb) in [("plan", "reconcile"), ("plan --delete", "delete")] {
            let planned = run(&folder, &objects, plan).await.succeeded().wrote_nothing();
            let done = run(&folder, &objects, verb).await.succeeded();
            assert!(
                planned.changes() == done.changes() && done.changes().len() > 8,
                "{}\n{}",
                planned.stdout,
                done.stdout
            );
            run(&folder, &objects, &format!("{plan} --exit-code")).await.succeeded();
            let state = std::fs::read_to_string(folder.path().join("in.json.state")).unwrap();
            let said = [planned.stdout, planned.stderr, done.stdout, done.stderr, state].concat();
            assert!(!said.contains("token-123") && !said.contains("dG9rZW4tMTIz") && !said.contains(&tenant.password));
        }
        assert_eq!(tenant.snapshot().await, given);
    }
}
