//! Upstream's strict decoders accept each status and state that Rootstock writes for their release.

use serde_json::json;

use super::make_dual_stack_with_shares;
use crate::neighbours::{program, run_with_input};
use crate::support::cloud::TestCloud;
use crate::support::shoot::{Shoot, WORKERS};

async fn assert_decodes(decoder: &str, status_version: &str, layouts: &[&str]) {
    let cloud = TestCloud::embedded(Default::default()).await;
    let decode = async |status: &serde_json::Value| run_with_input(&mut program(decoder), &status.to_string()).await;
    for layout in layouts {
        let tenant = cloud.project(&[]).await;
        let mut shoot = Shoot::new(&tenant);
        match *layout {
            "shares" => shoot.config["networks"]["shareNetwork"] = json!({"enabled": true}),
            "dual stack" => make_dual_stack_with_shares(&mut shoot),
            "pool" => {
                let pool = tenant.make("subnetpool", json!({"name": "nodes", "prefixes": [WORKERS]})).await;
                shoot.config["networks"] = json!({"subnetPool": {"id": pool, "prefixLength": 24}});
            }
            other => panic!("{other} is no layout"),
        }
        for backend in ["flow", "terraform"] {
            shoot
                .run(&["reconcile", "--backend", backend, "--provider-status-version", status_version])
                .await
                .succeeded();
            decode(&shoot.status).await.succeeded();
        }
        shoot.status["providerStatus"]["networks"]["unheardOf"] = true.into();
        decode(&shoot.status).await.failed(&["unknown field"]);
    }
}

#[tokio::test]
#[ignore = "needs upstream's Go packages; run by make test-neighbours"]
async fn current() {
    assert_decodes("decode", "v1.55", &["shares", "dual stack", "pool"]).await;
}

/// That release has neither dual stack nor pools.
#[tokio::test]
#[ignore = "needs upstream's Go packages; run by make test-neighbours"]
async fn v1_50() {
    assert_decodes("decode-v1.50", "v1.45", &["shares"]).await;
}
