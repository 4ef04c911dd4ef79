//! A state that an earlier provider wrote opens with the shipped one, and nothing is replaced.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::cloud::TestCloud;
use crate::support::shoot::Shoot;
use crate::support::upstream::envelope;

#[tokio::test]
#[ignore = "needs earlier releases of the provider; run by make test-neighbours"]
async fn the_states_of_earlier_providers_open_with_no_write() {
    let (cloud, mirrors) = (TestCloud::start().await, std::env::var_os("ROOTSTOCK_TEST_EARLIER_MIRRORS").unwrap());
    let upgrades = std::env::split_paths(&mirrors).map(|mirror| upgrade_from(&cloud, mirror));
    assert_eq!(futures::future::join_all(upgrades).await.len(), 3);
}

async fn upgrade_from(cloud: &TestCloud, mirror: PathBuf) {
    let tenant = cloud.project(&[]).await;
    let (mut shoot, empty) = (Shoot::new(&tenant), tenant.snapshot().await);
    shoot.profile["dnsServers"] = json!(["192.0.2.9", "192.0.2.1"]);
    shoot.config["networks"]["shareNetwork"] = json!({"enabled": true});
    shoot.use_terraform("tofu");
    let with_earlier = format!("--terraform-plugin-dir={}", mirror.display());
    shoot.run(&["reconcile", &with_earlier]).await.succeeded();
    let (built, ours, tfstate) = (tenant.snapshot().await, shoot.status.clone(), shoot.tfstate());

    // Terraformer's state has no output of ours.
    let mut upstreams = tfstate.clone();
    upstreams["outputs"].as_object_mut().unwrap().remove("rootstock").unwrap();
    for status in [json!({"state": envelope(&upstreams)}), ours.clone()] {
        shoot.status = status;
        assert_eq!(shoot.planned(&[]).await, [""; 0], "{with_earlier}");
        shoot.reconcile().await.wrote_nothing();
        assert_eq!(shoot.status["providerStatus"], ours["providerStatus"]);
    }

    // An apply makes the shipped provider write the state, which the earlier one must open after a hand-back.
    shoot.profile["dnsServers"] = json!(["192.0.2.1"]);
    shoot.reconcile().await;
    assert_ne!(attributes(&shoot.tfstate()), attributes(&tfstate));
    shoot.run(&["reconcile", &with_earlier]).await.succeeded().wrote_nothing();
    let changed = json_patch::diff(&built, &tenant.snapshot().await);
    assert!(changed.iter().all(|change| change.path().as_str().starts_with("/subnets/0/")), "{changed}");

    assert!(!shoot.delete().await.messages().contains("without Terraform"));
    assert_eq!(tenant.snapshot().await, empty);
}

fn attributes(tfstate: &Value) -> Vec<&Value> {
    tfstate["resources"].as_array().unwrap().iter().map(|resource| &resource["instances"][0]["attributes"]).collect()
}
