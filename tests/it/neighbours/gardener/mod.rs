//! Gardener's own client, validation and renderer, and upstream's controller and decoders.

mod bastion;
mod client;
mod decoders;
mod hand_over;
mod registration;
mod upstream;

use serde_json::{Value, json};

use super::{program, run_with_input};
use crate::support::program::Run;
use crate::support::seed::Seed;
use crate::support::shoot::Shoot;

/// Runs a verb of `tests/neighbours/gardener/gardenlet`.
async fn gardenlet(seed: &Seed, verb: &str, input: &Value) -> Run {
    let mut command = program("gardenlet");
    run_with_input(command.arg(verb).env("KUBECONFIG", seed.server.admin_kubeconfig()), &input.to_string()).await
}

/// Has Gardener's client run an operation, and returns its verdict.
async fn try_operation(seed: &Seed, verb: &str, shoot: &Shoot) -> Value {
    seed.gardenlet(shoot).prepare(shoot).await;
    // Gardener compares whole seconds, so the last result could pass for the answer to this request.
    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    gardenlet(seed, verb, &shoot.infrastructure_manifest()).await.succeeded().json()
}

/// As `try_operation`, for one that must succeed. The shoot takes over the status.
async fn operation(seed: &Seed, verb: &str, shoot: &mut Shoot) -> Value {
    let verdict = try_operation(seed, verb, shoot).await;
    assert_eq!(verdict["error"], Value::Null, "{verb} of {}", shoot.name);
    shoot.status = seed.gardenlet(shoot).status().await;
    verdict
}

fn make_dual_stack_with_shares(shoot: &mut Shoot) {
    shoot.networking["ipFamilies"] = json!(["IPv4", "IPv6"]);
    shoot.config["networks"]["shareNetwork"] = json!({"enabled": true});
    shoot.config["networks"]["ipv6"] =
        json!({"nodeCIDR": "fd00:1::/64", "podCIDR": "fd00:2::/64", "serviceCIDR": "fd00:3::/64"});
}
