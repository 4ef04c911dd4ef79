//! What a shoot in a seed needs to have a Bastion.

use serde_json::{Value, json};

use super::cloud::Service::Glance;
use super::cloud::Tenant;
use super::gardenlet::Gardenlet;
use super::helm::documents;
use super::seed::Seed;
use super::shoot::Shoot;

const EXAMPLE: &str = include_str!("../../../example/bastion.yaml");

pub fn example() -> Value {
    documents(EXAMPLE).remove(1)
}

/// A patch for a Cluster's spec, with the example's machine type and image, the latter by its ID.
pub async fn machines(shoot: &Shoot, tenant: &Tenant) -> Value {
    let mut spec = documents(EXAMPLE)[0]["spec"].take();
    let image = tenant.get(Glance, "/images?name=lab-image").await["images"][0]["id"].take();
    let config = &mut spec["cloudProfile"]["spec"]["providerConfig"];
    config["keystoneURL"] = Value::Null;
    config["machineImages"][0]["versions"][0]["regions"] = json!([{"name": shoot.region, "id": image}]);
    spec["shoot"]["spec"] = json!({"region": shoot.region});
    spec
}

pub async fn offer_machines(seed: &Seed, shoot: &Shoot, tenant: &Tenant) {
    seed.gardenlet(shoot).patch_cluster(machines(shoot, tenant).await).await;
}

/// Asks for the example's Bastion under this name, without waiting.
pub async fn request<'a>(seed: &'a Seed, shoot: &Shoot, name: &str) -> Gardenlet<'a> {
    let gardenlet = Gardenlet::of_kind(seed, "Bastion", &shoot.name, name);
    gardenlet.put(example(), Some("reconcile")).await;
    gardenlet
}
