//! Each state that upstream has ever written is restored, reconciled and deleted.

use serde_json::{Value, json};

use crate::support::cloud::{Tenant, TestCloud};
use crate::support::program::Run;
use crate::support::shoot::{PROVIDER_API, Shoot, assert_no_private_key};
use crate::support::upstream::{Legacy, as_version_3, envelope};

struct Old {
    cloud: TestCloud,
    tenant: Tenant,
    shoot: Shoot,
    legacy: Legacy,
    tfstate: Value,
}

impl Old {
    async fn new(program: &str) -> Self {
        let cloud = TestCloud::start().await;
        let tenant = cloud.project(&[]).await;
        let mut shoot = Shoot::new(&tenant);
        shoot.use_terraform(program);
        let legacy = Legacy::made_by_flow(&tenant, &shoot).await;
        Self { tfstate: legacy.tfstate(&tenant, &shoot).await, cloud, tenant, shoot, legacy }
    }

    async fn rename(&self) {
        let Legacy { router, network, subnet, group, .. } = &self.legacy;
        for (kind, id) in [("router", router), ("network", network), ("subnet", subnet), ("security_group", group)] {
            self.tenant.change(kind, id, json!({"name": "renamed"})).await;
        }
    }

    async fn live_by_ids(self, state: Value, backend: &str) {
        self.live(state, backend, true).await;
    }

    async fn live(mut self, state: Value, backend: &str, has_ids: bool) {
        let census = self.tenant.census().await;
        if has_ids {
            self.rename().await;
        }
        self.shoot.status = json!({"state": state});
        self.shoot.restore().await;
        let (shoot, legacy) = (&mut self.shoot, &self.legacy);
        let ids = [shoot.router_id(), shoot.network_id(), shoot.subnet_id(), shoot.group_id()];
        assert_eq!(ids.each_ref(), [&legacy.router, &legacy.network, &legacy.subnet, &legacy.group]);
        assert_eq!((shoot.backend(), self.tenant.census().await), (backend, census));
        assert_no_private_key(&shoot.tfstate().to_string());

        let restored = self.tenant.snapshot().await;
        shoot.reconcile().await;
        assert_eq!(self.tenant.snapshot().await, restored);

        if has_ids {
            self.rename().await;
        }
        self.shoot.status = json!({"state": state});
        let deletion = self.shoot.delete().await.messages();
        assert!(!deletion.contains("without Terraform"), "{deletion}");
        assert_eq!(self.tenant.census().await, "");
    }
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn base64_with_terraform() {
    let old = Old::new("tofu").await;
    let state = envelope(&old.tfstate);
    old.live_by_ids(state, "terraform").await;
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn plain_text_of_release_0_12_with_terraform() {
    let mut old = Old::new("terraform").await;
    old.tfstate["terraform_version"] = "0.12.29".into();
    for resource in old.tfstate["resources"].as_array_mut().unwrap() {
        resource["provider"] =
            if resource["type"] == "null_resource" { "provider.null" } else { "provider.openstack" }.into();
    }
    let state = json!({"data": old.tfstate.to_string(), "encoding": "none"});
    old.live_by_ids(state, "terraform").await;
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn version_3_and_no_encoding_with_terraform() {
    let old = Old::new("tofu").await;
    let state = json!({"data": as_version_3(&old.tfstate).to_string()});
    old.live_by_ids(state, "terraform").await;
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn empty_data_goes_by_name_with_terraform() {
    Old::new("terraform").await.live(json!({"data": "", "encoding": "base64"}), "terraform", false).await;
}

#[tokio::test]
async fn both_kinds_of_flow_state() {
    for kind in ["FlowState", "InfrastructureState"] {
        let old = Old::new("not-needed").await;
        let state = old.legacy.flow_state(kind);
        old.live_by_ids(state, "flow").await;
    }
}

#[tokio::test]
async fn the_switch_marker_goes_by_name() {
    Old::new("not-needed").await.live(json!({"Data": {"resource_exist": "true"}}), "flow", false).await;
}

/// No run gets as far as the program, so any will do.
#[tokio::test]
async fn a_state_of_another_project_or_release_builds_nothing_and_is_left() {
    let Old { cloud, legacy, tfstate, .. } = Old::new("true").await;
    let other = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&other);
    shoot.use_terraform("true");
    let newer = json!({"Rootstock/Version": "2"});
    let ours_but_newer = json!({"version": 4, "outputs": {"rootstock": {"value": newer.to_string()}}});
    let (elsewhere, both) = ("probably another project's credentials", &["reconcile", "delete"][..]);
    for (state, verbs, words) in [
        (envelope(&tfstate), both, elsewhere),
        (envelope(&as_version_3(&tfstate)), both, elsewhere),
        (legacy.flow_state("FlowState"), both, elsewhere),
        (envelope(&json!({"version": 5})), both, "has version 5"),
        (envelope(&json!({"version": 4, "resources": [{"instances": {}}]})), both, "malformed"),
        (envelope(&json!({"version": 4, "resources": [{"instances": [{}]}]})), both, "malformed"),
        (envelope(&json!({"version": 3, "modules": [{"resources": []}]})), both, "malformed"),
        (envelope(&ours_but_newer), both, "newer Rootstock"),
        (json!({"apiVersion": PROVIDER_API, "kind": "InfrastructureState", "data": newer}), both, "newer Rootstock"),
        (json!({"data": "{\"version\": 4, \"resou"}), both, "not JSON"),
        (json!({"data": "!", "encoding": "base64"}), both, "not base64"),
        (json!({"data": "", "encoding": "gzip"}), both, "is unknown"),
    ] {
        for verb in verbs {
            shoot.status = json!({"state": state});
            let run = Run::of(&mut shoot.command(&[verb])).await.failed(&[words]);
            assert_eq!(run.json()["status"]["state"], state);
        }
    }
    assert_eq!(other.census().await, "");
}
