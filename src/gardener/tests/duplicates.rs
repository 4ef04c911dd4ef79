//! Which of two resources with our mark stays. The sweep shows how they come about.

use serde_json::json;

use super::world::{Layout, NAME, World};
use crate::engine::Action;
use crate::gardener::Backend;
use crate::gardener::status::Operation::{Create, Reconcile};
use crate::resources::Owner;
use crate::testing::witness::text;

const KINDS: [&str; 3] = ["router", "network", "security_group"];

async fn running() -> World {
    let mut world = World::new(Layout::Plain, Backend::Flow).await;
    world.succeed(Create).await;
    world
}

async fn make_duplicate(world: &World, kind: &str) -> String {
    world.witness.make(kind, json!({"name": NAME, "description": Owner::new("gardener", NAME).description()})).await
}

#[tokio::test]
async fn unused_duplicates_are_planned_and_deleted_with_or_without_a_status() {
    for loses_status in [false, true] {
        let mut world = running().await;
        let (before, mut doomed) = (world.provider_status.clone(), Vec::new());
        for kind in KINDS {
            doomed.push((Action::Delete, Some(make_duplicate(&world, kind).await)));
        }
        if loses_status {
            world.lose_status();
        }
        let planned: Vec<_> =
            world.planned(Reconcile).await.into_iter().map(|change| (change.action, change.id)).collect();
        assert_eq!(planned, doomed);
        world.succeed(Reconcile).await;
        world.assert_whole().await;
        assert_eq!(world.provider_status, before);
    }
}

#[tokio::test]
async fn a_duplicate_in_use_and_an_unmarked_namesake_stay() {
    let mut world = running().await;
    let (network, group) = (make_duplicate(&world, "network").await, make_duplicate(&world, "security_group").await);
    let port = world.witness.make("port", json!({"network_id": network, "security_groups": [group]})).await;
    world.witness.make("router", json!({"name": NAME})).await;
    let before = world.witness.contents().await;
    assert!(before["ports"].as_array().unwrap().iter().any(|found| text(&found["id"]) == port));
    world.succeed(Reconcile).await;
    assert_eq!(world.witness.contents().await, before);
}

#[tokio::test]
async fn looking_for_duplicates_costs_no_request() {
    let points = running().await.succeed(Reconcile).await;
    assert_eq!(points.iter().filter(|point| !point.is_login()).count(), 7, "{points:#?}");
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn with_terraform_duplicates_outlast_a_switch_and_go_in_the_reconcile_after_it() {
    let mut world = running().await;
    make_duplicate(&world, "network").await;
    world.backend = Backend::Terraform;
    world.succeed(Reconcile).await;
    assert_eq!(world.witness.contents().await["networks"].as_array().unwrap().len(), 2);
    world.succeed(Reconcile).await;
    world.assert_whole().await;
}
