//! Whose credentials a server uses, and whom they trust.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::case::{CLUSTER_LABEL, Case, SERVER};
use crate::cluster_api::project::Project;
use crate::support::apiserver::{PATIENCE, wait_until};
use crate::support::cloud::text;
use crate::support::management::{CLOUD, SECRET, Stage, merged};
use crate::support::servers::{Authority, address_of, listen};

const REFUSED: &str = "OpenStackAuthenticationFailed";

/// A `clouds.yaml` that leads to the project's Keystone through TLS, with a certificate from `authority`.
pub async fn behind_tls(project: &Project, authority: &Authority) -> Value {
    let (listener, address) = listen().await;
    authority.terminate(listener, address_of(&project.auth_url));
    merged(project.clouds(), json!({"clouds": {CLOUD: {"auth": {"auth_url": format!("https://{address}/v3")}}}}))
}

/// Adds a server with a Secret of its own name.
pub async fn add_with_secret(case: &Case<'_>, name: &str, clouds: &Value, cacert: Option<String>) {
    let data = merged(json!({"clouds.yaml": clouds.to_string()}), json!({"cacert": cacert}));
    case.apply("Secret", name, json!({"stringData": data})).await;
    case.add_server(name, json!({"identityRef": {"name": name}})).await;
}

/// Secrets that differ only in their CA share no session.
pub async fn each_secret_trusts_its_own_ca(stage: Stage<'_>) {
    let (case, authority) = (Case::new(stage).await, Authority::named("the cloud's"));
    let clouds = behind_tls(&case.project, &authority).await;
    add_with_secret(&case, "right", &clouds, Some(authority.pem())).await;
    case.ready("right").await;
    for (name, cacert) in [("wrong", Some(Authority::named("another").pem())), ("empty", Some(String::new()))] {
        add_with_secret(&case, name, &clouds, cacert).await;
        case.not_ready(name, "OpenStackError", "certificate").await;
    }
    add_with_secret(&case, "unchecked", &merged(clouds, json!({"clouds": {CLOUD: {"verify": false}}})), None).await;
    case.ready("unchecked").await;
}

/// Nor do references that differ only in their region share endpoints.
pub async fn the_references_region_wins(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.project.sim().ensure_external_network("RegionTwo", "public").unwrap();
    let far = case.project.in_region("RegionTwo").await;
    let (network, _) = far.make_network("nodes", "10.7.0.0/24").await;
    let ports = json!([{"network": {"filter": {"name": "nodes"}}}]);
    let near_id = case.boot("near", json!({"ports": ports})).await;
    let far_id = case.boot("far", json!({"ports": ports, "identityRef": {"region": "RegionTwo"}})).await;
    assert_eq!(case.project.only("servers").await["id"], near_id);
    let there = far.snapshot().await;
    assert_eq!(there["servers"][0]["id"], far_id);
    assert_eq!(case.get(SERVER, "far").await["status"]["resolved"]["ports"][0]["networkID"], network);
}

/// The next retry is further off than a test waits.
pub async fn a_mended_secret_is_noticed(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let wrong = merged(case.project.clouds(), json!({"clouds": {CLOUD: {"auth": {"password": "a-wrong-one"}}}}));
    add_with_secret(&case, "web", &wrong, None).await;
    case.not_ready("web", REFUSED, &format!("tried user {:?}", case.project.username)).await;
    let is_far_off = |line: &Value| humantime::parse_duration(text(&line["again_in"])).unwrap() > PATIENCE;
    wait_until("the next try is minutes away", async || {
        stage.operator.logged_for(&case.name, "failed").iter().any(is_far_off)
    })
    .await;
    case.apply("Secret", "web", json!({"stringData": {"clouds.yaml": case.project.clouds().to_string()}})).await;
    case.ready("web").await;
}

pub async fn a_cluster_identity_serves_the_namespaces_that_it_selects(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let vault = stage.space(&case.project).await;
    case.delete("Secret", SECRET).await;
    let reference = json!({"type": "ClusterIdentity", "name": case.name});
    case.add_server("web", json!({"identityRef": reference})).await;
    case.not_ready("web", REFUSED, "there is no OpenStackClusterIdentity").await;
    let selector = json!({"matchExpressions": [{"key": "team", "operator": "In", "values": ["blue"]}]});
    let spec = json!({"secretRef": {"namespace": vault.name, "name": SECRET}, "namespaceSelector": selector});
    case.apply("OpenStackClusterIdentity", &case.name, json!({"spec": spec})).await;
    let label = async |team| case.patch("Namespace", &case.name, json!({"metadata": {"labels": {"team": team}}})).await;
    case.poke(SERVER, "web").await;
    case.not_ready("web", REFUSED, "does not admit namespace").await;
    assert_eq!(case.project.holdings().await, "");
    label("blue").await;
    case.poke(SERVER, "web").await;
    case.ready("web").await;

    // A right that is withdrawn is withdrawn for deletion too.
    label("red").await;
    case.delete(SERVER, "web").await;
    case.not_ready("web", REFUSED, "does not admit namespace").await;
    assert_eq!(case.project.holdings().await, "ports=1 servers=1");
    case.patch("OpenStackClusterIdentity", &case.name, json!({"spec": {"namespaceSelector": null}})).await;
    case.wait_until_gone(SERVER, "web").await;
    assert_eq!(case.project.holdings().await, "");
}

/// capo#2085 and capo#1116. The reference may change, to another user of the project.
pub async fn another_projects_credentials_make_and_forget_nothing(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let (id, cloud) = (case.boot("web", json!({})).await, &case.project.cloud);
    let (stranger, colleague) = (cloud.project(&[]).await, cloud.another_user(&case.project).await);
    case.project.take_writes();
    case.give_credentials(SECRET, &stranger).await;
    case.poke(SERVER, "web").await;
    case.not_ready("web", REFUSED, &case.project.project_id).await;
    case.give_credentials("rotated", &colleague).await;
    let refer_to = async |name| case.patch(SERVER, "web", json!({"spec": {"identityRef": {"name": name}}})).await;
    refer_to("rotated").await;
    assert_eq!(case.ready("web").await, id);

    refer_to(SECRET).await;
    case.delete(SERVER, "web").await;
    case.run_again(SERVER, "web").await;
    assert_eq!(case.project.take_writes(), [""; 0]);
    refer_to("rotated").await;
    case.wait_until_gone(SERVER, "web").await;
    assert_eq!(case.project.holdings().await, "");
}

/// W11, as `kubectl delete -f` of a whole manifest has it.
pub async fn deletion_outlives_the_secret_and_the_cluster(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.apply("Cluster", "blue", json!({"spec": {"paused": false}})).await;
    let metadata = json!({"labels": {CLUSTER_LABEL: "blue"}});
    case.apply(SERVER, "web", json!({"metadata": metadata, "spec": case.project.spec(json!({}))})).await;
    case.ready("web").await;
    case.delete("Secret", SECRET).await;
    case.delete("Cluster", "blue").await;
    case.remove(SERVER, "web").await;
    assert_eq!(case.project.holdings().await, "");
}

pub async fn a_secret_is_read_in_any_encoding_and_a_bad_one_is_named(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    case.add_server("web", json!({"identityRef": {"name": "late"}})).await;
    case.not_ready("web", REFUSED, "there is no Secret \"late\"").await;
    let give = async |data: Value| {
        case.apply("Secret", "late", json!({"data": data})).await;
        case.poke(SERVER, "web").await;
    };
    // PowerShell's `>` writes UTF-16.
    let text = format!("\u{feff}{}", case.project.clouds());
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let encoded = STANDARD.encode(bytes);
    give(json!({"clouds.yml": encoded})).await;
    case.not_ready("web", REFUSED, "it has no key \"clouds.yaml\"").await;
    give(json!({"clouds.yaml": encoded})).await;
    case.ready("web").await;
}
