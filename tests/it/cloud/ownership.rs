//! Whose a resource is: adopting upstream's, finding our own again, and leaving others' alone.

use serde_json::{Value, json};

use super::changes::running;
use crate::support::cloud::Service::Nova;
use crate::support::cloud::TestCloud;
use crate::support::shoot::{Shoot, secret_of};
use crate::support::upstream::Legacy;

const ACCEPT_PROJECT: &str = "rootstock.extensions.gardener.cloud/accept-project";

#[tokio::test]
async fn a_lost_state_is_rebuilt_from_the_cloud() {
    let (_cloud, _tenant, mut shoot) = running(&[]).await;
    let before = std::mem::take(&mut shoot.status);
    shoot.reconcile().await.wrote_nothing();
    assert_eq!(
        (&shoot.status["state"], &shoot.status["providerStatus"]),
        (&before["state"], &before["providerStatus"])
    );
}

#[tokio::test]
async fn upstreams_shoot_is_taken_over_with_marks_alone_and_can_be_handed_back() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    let mut state = Legacy::made_by_flow(&tenant, &shoot).await.flow_state("InfrastructureState");
    state["data"]["Future/Key"] = "kept".into();
    shoot.status = json!({"state": state});
    let plan = shoot.run(&["plan"]).await.succeeded().wrote_nothing().json();
    let fields: Vec<_> =
        plan["changes"].as_array().unwrap().iter().flat_map(|it| it["fields"].as_array().unwrap()).collect();
    assert_eq!(fields.iter().map(|field| &field["name"]).collect::<Vec<_>>(), ["description"; 4], "{plan}");
    let requests = shoot.reconcile().await.requests();
    assert_eq!(requests.iter().filter(|it| !it.starts_with("GET ")).map(|it| &it[..3]).collect::<Vec<_>>(), ["PUT"; 4]);
    shoot.reconcile().await.wrote_nothing();

    let mut ours = shoot.status["state"].clone();
    ours["data"].as_object_mut().unwrap().retain(|key, _| !key.starts_with("Rootstock/") && key != "resource_exist");
    assert_eq!(ours, state);
    shoot.delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn namesakes_of_other_owners_are_left_alone() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    // Every project sees a shared network, so its name must be this test's alone.
    let (admin, name) = (cloud.admin().await, format!("shoot-{}", tenant.project_id));
    let mut shoot = Shoot::named(&tenant, &name);
    let foreign = tenant.make("network", json!({"name": name, "description": "[rootstock:cluster-api/x]"})).await;
    let shared = admin.make("network", json!({"name": name, "shared": true})).await;
    shoot.reconcile().await;
    assert!(![&foreign, &shared].contains(&&shoot.network_id()));
    shoot.status = Value::Null;
    shoot.delete().await;
    assert_eq!(tenant.census().await, "networks=1");
    admin.remove("network", &shared).await;
}

#[tokio::test]
async fn several_namesakes_are_an_error_that_lists_them() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    let (one, two) = (tenant.make_router(&shoot.name).await, tenant.make_router(&shoot.name).await);
    for verb in ["reconcile", "delete"] {
        shoot.run(&[verb]).await.failed(&["several routers", &one, &two]).wrote_nothing();
    }
}

#[tokio::test]
async fn a_later_pass_of_deletion_takes_no_namesake() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    let namesake = tenant.make("security_group", json!({"name": shoot.name})).await;
    let port = tenant.make("port", json!({"network_id": shoot.network_id(), "security_groups": []})).await;
    shoot.run(&["delete"]).await.failed(&[&port]);
    tenant.remove("port", &port).await;
    shoot.delete().await;
    assert_eq!(
        (tenant.census().await, tenant.id_of("security_group", &shoot.name).await),
        ("security_groups=1".into(), namesake)
    );
}

#[tokio::test]
async fn an_unmarked_router_is_kept_and_named_when_the_config_cannot_tell() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    let legacy = Legacy::made_by_flow(&tenant, &shoot).await;
    shoot.status = json!({"state": legacy.flow_state("InfrastructureState")});
    shoot.config = Value::Null;
    shoot.run(&["delete"]).await.failed(&["bears no mark of ours", &legacy.router, &legacy.network]);
    assert_eq!(tenant.census().await, "networks=1 routers=1");
    // Misspelt, but it shows that the router was given and the network was not.
    shoot.config = json!({"networks": {"ruoter": {"id": legacy.router}}});
    shoot.delete().await;
    assert_eq!(tenant.census().await, "routers=1");
}

#[tokio::test]
async fn another_projects_credentials_are_refused_until_accepted() {
    let (cloud, home, mut shoot) = running(&[]).await;
    let elsewhere = cloud.project(&[]).await;
    shoot.secret = secret_of(&elsewhere);
    for verb in ["reconcile", "delete"] {
        shoot.run(&[verb]).await.failed(&["another project's credentials", &home.project_id, ACCEPT_PROJECT]);
    }
    // As upstream would have left it, with no word of the project.
    shoot.status["state"]["data"].as_object_mut().unwrap().retain(|key, _| !key.starts_with("Rootstock/"));
    let upstreams = shoot.status["state"].take();
    // With the state lost, providerStatus still shows that there is something.
    for state in [upstreams, Value::Null] {
        shoot.status["state"] = state.clone();
        for verb in ["reconcile", "delete"] {
            shoot.run(&[verb]).await.failed(&["none of the resources that the status records"]).wrote_nothing();
            assert_eq!(shoot.status["state"], state);
        }
    }
    assert_eq!(elsewhere.census().await, "");
    shoot.annotations[ACCEPT_PROJECT] = elsewhere.project_id.clone().into();
    shoot.reconcile().await;
    assert_eq!(elsewhere.census().await, home.census().await);
}

#[tokio::test]
async fn the_users_key_pair_does_not_vouch_for_a_wrong_project() {
    let cloud = TestCloud::start().await;
    let (home, elsewhere) = (cloud.project(&[]).await, cloud.project(&[]).await);
    let mut shoot = Shoot::new(&elsewhere);
    let legacy = Legacy::made_by_flow(&home, &shoot).await;
    // As if one user worked in both projects.
    elsewhere
        .create(Nova, "/os-keypairs", "keypair", json!({"name": shoot.name, "public_key": shoot.public_key}))
        .await;
    shoot.status = json!({"state": legacy.flow_state("InfrastructureState")});
    shoot.run(&["delete"]).await.failed(&["another project's credentials"]).wrote_nothing();
}

/// The IPv6 subnet of `a` has the name of the IPv4 subnet of `a-ipv6`.
#[tokio::test]
async fn an_ipv6_subnet_is_not_mistaken_for_a_neighbours_namesake() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let neighbour = Legacy::made_by_flow(&tenant, &Shoot::named(&tenant, "a-ipv6")).await;
    let (mut shoot, before) = (Shoot::named(&tenant, "a"), tenant.census().await);
    let ipv6 = json!({"subnetPoolID": tenant.id_of("subnetpool", "shared-v6").await});
    shoot.config["networks"] = json!({"id": neighbour.network, "workers": "10.250.32.0/24", "ipv6": ipv6});
    shoot.networking["ipFamilies"] = json!(["IPv4", "IPv6"]);
    shoot.reconcile().await;
    assert!(!shoot.status.to_string().contains(&neighbour.subnet));
    shoot.delete().await;
    assert_eq!(tenant.census().await, before);
}
