//! What the cloud refuses, and deletions that cannot take the usual way.

use serde_json::json;

use super::{ONE_SHOOT, new_shoot, running};
use crate::support::cloud::Service::Neutron;
use crate::support::upstream::{Legacy, envelope};

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_failed_apply_has_gardeners_codes_and_is_restored_with_terraform() {
    let (cloud, tenant, mut shoot) = new_shoot("tofu").await;
    let (admin, quota) = (cloud.admin().await, format!("/quotas/{}", tenant.project_id));
    admin.put(Neutron, &quota, json!({"quota": {"subnet": 0}})).await;
    shoot.profile["useSNAT"] = false.into();
    shoot.run(&["reconcile"]).await.failed(&["OverQuota", "PolicyNotAuthorized"]);
    assert_eq!(shoot.error_codes(), ["ERR_INFRA_QUOTA_EXCEEDED", "ERR_INFRA_UNAUTHORIZED"]);

    // Only the state can lead to it now.
    let network = tenant.id_of("network", &shoot.name).await;
    tenant.change("network", &network, json!({"name": "renamed", "description": ""})).await;
    admin.put(Neutron, &quota, json!({"quota": {"subnet": 1}})).await;
    cloud.sim().grant_gateway_role().unwrap();
    shoot.restore().await;
    assert_eq!((tenant.census().await, shoot.network_id(), shoot.backend()), (ONE_SHOOT.into(), network, "terraform"));
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_deletion_names_its_blockers_and_needs_no_valid_config_with_terraform() {
    let (_cloud, tenant, mut shoot) = running("terraform").await;
    let server = json!({"network_id": shoot.network_id(), "device_owner": "compute:az1"});
    let port = tenant.make("port", server).await;
    shoot.config = json!({"networks": {"workers": 7}, "junk": true});
    let blocked = shoot.run(&["delete"]).await.failed(&["still in use", &port]).messages();
    assert!(!blocked.contains("terraform init"), "{blocked}");
    assert_eq!(shoot.error_codes(), ["ERR_RETRYABLE_INFRA_DEPENDENCIES"]);
    tenant.put(Neutron, &format!("/ports/{port}"), json!({"port": {"device_owner": ""}})).await;
    tenant.remove("port", &port).await;
    let deleted = shoot.delete().await.said(&[r#"- network "shoot--test--one""#]);
    let (_, by_terraform) = deleted.stderr.split_once(r#"command="apply""#).expect("Terraform has run");
    assert!(by_terraform.lines().any(|line| line.contains("DELETE") && line.contains("/networks/")), "{by_terraform}");
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn without_a_program_only_deletion_works() {
    let (_cloud, tenant, mut shoot) = new_shoot("not-installed").await;
    let legacy = Legacy::made_by_flow(&tenant, &shoot).await;
    shoot.status = json!({"state": envelope(&legacy.tfstate(&tenant, &shoot).await)});
    shoot.run(&["reconcile"]).await.failed(&["no program \"not-installed\"", "install OpenTofu", "use-flow=true"]);
    shoot.delete().await.said(&["deleting without Terraform"]);
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_missing_provider_is_explained_with_terraform() {
    for (program, folder) in [("tofu", "."), ("terraform", "."), ("tofu", "absent"), ("terraform", "absent")] {
        let (_cloud, tenant, mut shoot) = new_shoot(program).await;
        let words = ["It needs terraform-provider-openstack/openstack", "providers mirror", "use-flow=true"];
        shoot.run(&["reconcile", "--terraform-plugin-dir", folder]).await.failed(&words);
        assert_eq!((shoot.error_codes(), tenant.census().await), (vec![], String::new()));
    }
}
