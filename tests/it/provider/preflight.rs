//! What `plan` says beforehand of quotas and refusals, and that the cloud then agrees.

mod on_any_cloud {
    use serde_json::{Value, json};

    use crate::cluster_api::project::Project;
    use crate::provider::on_files::run;
    use crate::support::cloud::Service::{Cinder, Nova};
    use crate::support::management::{SECRET, merged};

    fn files(project: &Project, servers: &[Value]) -> Vec<Value> {
        let secret = json!({"clouds.yaml": project.clouds().to_string()});
        let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": SECRET}, "stringData": secret});
        let server = |(index, more): (usize, &Value)| {
            let spec = merged(project.spec(json!({"flavor": "m1.tiny"})), more.clone());
            let (version, metadata) =
                ("infrastructure.cluster.x-k8s.io/v1alpha1", json!({"name": format!("s{index}")}));
            json!({"apiVersion": version, "kind": "OpenStackServer", "metadata": metadata, "spec": spec})
        };
        servers.iter().enumerate().map(server).chain([secret]).collect()
    }

    #[tokio::test]
    async fn what_a_plan_calls_refused_is_refused() {
        let project = Project::on_any_cloud().await;
        let address = json!([{"subnet": {"id": project.subnet}, "ipAddress": "192.0.2.9"}]);
        let cases = [
            (json!({"flavorID": "nine"}), r#"Nova will refuse server "s0": there is no flavor "nine""#),
            (json!({"sshKeyName": "lost"}), r#"there is no key pair "lost""#),
            (json!({"availabilityZone": "moon"}), r#"there is no zone "moon""#),
            (json!({"image": {"filter": null, "id": "aaaaaaaa-0000-4000-8000-000000000001"}}), "there is no image"),
            (json!({"rootVolume": {"sizeGiB": 1, "type": "gold"}}), r#"volume "s0-root": there is no volume type"#),
            (json!({"ports": [{"network": {"id": project.network}, "fixedIPs": address}]}), "is no address in"),
        ];
        for (spec, words) in cases {
            let (objects, folder) = (files(&project, &[spec]), tempfile::tempdir().unwrap());
            let plan = run(&folder, &objects, "plan").await.wrote_nothing();
            assert!(plan.code == Some(1) && plan.stdout.contains(words), "{words}: {}{}", plan.stdout, plan.stderr);
            run(&folder, &objects, "reconcile").await.failed(&["POST"]);
            run(&folder, &objects, "delete").await.succeeded();
        }
    }

    #[tokio::test]
    async fn needs_are_summed_over_the_project_and_held_against_its_quotas() {
        let (project, folder) = (Project::on_any_cloud().await, tempfile::tempdir().unwrap());
        let (admin, path) = (project.cloud.admin().await, format!("/os-quota-sets/{}", project.project_id));
        for (service, limits) in [(Nova, json!({"cores": 2})), (Cinder, json!({"gigabytes": 10}))] {
            assert_eq!(admin.call(service, "PUT", &path, Some(json!({"quota_set": limits}))).await.0, 200);
        }
        let servers = [json!({"rootVolume": {"sizeGiB": 3}}), json!({"rootVolume": {"sizeGiB": 4}}), json!({})];
        run(&folder, &files(&project, &servers[..1]), "reconcile").await.succeeded();

        let plan = run(&folder, &files(&project, &servers), "plan").await;
        assert_eq!(plan.code, Some(1), "{}", plan.stderr);
        for words in ["cores 2 of 1 free", "gigabytes 4 of 7 free", "port 2", "cores quota has room for 1 more"] {
            assert!(plan.stdout.contains(words), "{words}: {}", plan.stdout);
        }
        run(&folder, &files(&project, &servers), "reconcile").await.failed(&["Quota exceeded for cores"]);
        run(&folder, &files(&project, &servers), "delete").await.succeeded();
    }
}
