//! From names to IDs, and what is said when that fails.

use rootstock::cluster_api::ErrorKind;
use rootstock::cluster_api::compute::merge_tags;
use serde_json::{Value, json};

use super::{Instance, assert_fails, project};
use crate::cluster_api::project::Project;
use crate::support::cloud::Service::{Glance, Neutron};
use crate::support::neighbours::id;

async fn assert_refused(project: &Project, spec: Value, words: &[&str]) {
    project.take_writes();
    assert_fails(Instance::new(project, "web", spec).await.create().await, ErrorKind::Spec, words);
    assert_eq!(project.take_writes(), [""; 0]);
}

async fn make_image(project: &Project, name: &str, tags: &[&str]) -> String {
    id(&project.call(Glance, "POST", "/images", Some(json!({"name": name, "tags": tags}))).await.1)
}

#[tokio::test]
async fn a_name_that_matches_nothing_says_which_field() {
    let (project, nothing) = (project().await, json!({"filter": {"name": "typo"}}));
    let network = json!({"id": project.network});
    for (spec, field) in [
        (json!({"image": nothing}), "spec.image.filter: no image"),
        (json!({"flavor": "typo"}), "spec.flavor: no flavor"),
        (json!({"serverGroup": nothing}), "spec.serverGroup.filter: no server group"),
        (json!({"securityGroups": [nothing]}), "spec.securityGroups[0]: no security group"),
        (json!({"ports": [{"network": network}, {"network": nothing}]}), "spec.ports[1].network: no network"),
        (json!({"ports": [{"fixedIPs": [{"subnet": nothing}]}]}), "spec.ports[0].fixedIPs[0].subnet: no subnet"),
        (json!({"ports": [{"network": network, "securityGroups": [nothing]}]}), "spec.ports[0].securityGroups[0]: no"),
    ] {
        assert_refused(&project, spec, &[field, r#"name="typo""#]).await;
    }
}

#[tokio::test]
async fn a_name_that_matches_several_lists_them() {
    let (project, twin) = (project().await, json!({"filter": {"name": "twin"}}));
    let mut made = Vec::new();
    for cidr in ["10.1.0.0/24", "10.2.0.0/24"] {
        let (network, subnet) = project.make_network("twin", cidr).await;
        let group = project.make_server_group("twin", "affinity").await;
        made.push([make_image(&project, "twin", &[]).await, group, network, subnet]);
    }
    let cases = [
        (json!({"image": twin}), "spec.image.filter: 2 images"),
        (json!({"serverGroup": twin}), "spec.serverGroup.filter: 2 server groups"),
        (json!({"ports": [{"network": twin}]}), "spec.ports[0].network: 2 networks"),
        (json!({"ports": [{"fixedIPs": [{"subnet": twin}]}]}), "spec.ports[0].fixedIPs[0].subnet: 2 subnets"),
    ];
    for (index, (spec, field)) in cases.into_iter().enumerate() {
        assert_refused(&project, spec, &[field, &made[0][index], &made[1][index]]).await;
    }
}

/// The rest of what the schema lets through.
#[tokio::test]
async fn a_spec_that_cannot_work_is_refused_before_anything_is_made() {
    let project = Project::embedded(|options| options.without_extensions = vec!["trunk".into()]).await;
    let network = json!({"id": project.network});
    let disk =
        |name, kind| json!({"additionalBlockDevices": [{"name": name, "sizeGiB": 1, "storage": {"type": kind}}]});
    let twin = json!({"network": network, "nameSuffix": "same"});
    let moved = json!({"network": network, "valueSpecs": [{"name": "n", "key": "tenant_id", "value": "other"}]});
    for (spec, words) in [
        (json!({"ports": []}), "spec.ports: a server needs at least one port"),
        (json!({"ports": [{}]}), "spec.ports[0]: give a network"),
        (json!({"ports": [{"fixedIPs": [{"ipAddress": "10.6.0.9"}]}]}), "spec.ports[0]: give a network"),
        (json!({"ports": [twin, twin]}), "spec.ports[1].nameSuffix"),
        (json!({"ports": [moved]}), "spec.ports[0].valueSpecs"),
        (json!({"trunk": true}), "has no trunks"),
        (json!({"flavor": null}), "spec.flavor: give"),
        (json!({"image": {"filter": null}}), "spec.image: give"),
        (json!({"image": {"filter": {"name": ""}}}), "spec.image: give"),
        (json!({"serverGroup": {}}), "spec.serverGroup: give"),
        (disk("root", "Volume"), "spec.additionalBlockDevices[0].name"),
        (disk("data", "volume"), "spec.additionalBlockDevices[0].storage.type"),
    ] {
        assert_refused(&project, spec, &[words]).await;
    }
}

#[tokio::test]
async fn filters_narrow_and_what_is_resolved_stays() {
    let project = project().await;
    let image = make_image(&project, "os", &["new", "lts"]).await;
    make_image(&project, "os", &["new"]).await;
    let (network, subnet) = project.make_network("nodes", "10.7.0.0/24").await;
    project.put(Neutron, &format!("/networks/{network}/tags"), json!({"tags": ["a", "b"]})).await;
    let group = async || project.make("security_group", json!({"name": "open"})).await;
    let mut groups = [group().await, group().await];
    groups.sort_unstable();
    // The subnet's name is ambiguous in the project, and not in the network.
    let (by_name, by_id) = (json!({"subnet": {"filter": {"name": "nodes"}}}), json!({"subnet": {"id": subnet}}));
    let ports = json!([
        {"network": {"filter": {"tags": ["a", "b"]}}, "fixedIPs": [by_name]},
        {"network": {"filter": {"name": "nodes", "notTagsAny": ["b", "c"]}}},
        {"fixedIPs": [by_name, by_id]},
    ]);
    let filter = json!({"name": "os", "tags": ["new", "lts"]});
    let spec = json!({"image": {"filter": filter}, "ports": ports, "securityGroups": [{"filter": {"name": "open"}}]});
    let mut web = Instance::new(&project, "web", spec).await;
    web.resolve().await.unwrap();

    let resolved = json!(web.status.resolved);
    assert_eq!([&resolved["imageID"], &resolved["flavorID"]], [&image, &project.flavor_id("m1.tiny").await]);
    assert_eq!([0, 1, 2].map(|index| &resolved["ports"][index]["networkID"]), [&network, &project.network, &network]);
    assert_eq!(resolved["ports"][0]["fixedIPs"], json!([{"subnet": subnet}]));
    assert_eq!(resolved["ports"][0]["securityGroups"], json!(groups));
    project.sim().take_requests();
    web.resolve().await.unwrap();
    assert_eq!((project.sim().take_requests(), json!(web.status.resolved)), (vec![], resolved));
}

#[tokio::test]
async fn an_image_object_counts_once_it_is_available() {
    let project = project().await;
    let mut web = Instance::new(&project, "web", json!({"image": {"filter": null, "imageRef": {"name": "os"}}})).await;
    assert_fails(web.resolve().await, ErrorKind::Pending, &["Image \"os\", which does not exist"]);
    let mut resolve = async |kind: &str, status: &str, reason: &str, generation: i64| {
        let condition = json!({
            "type": kind, "status": status, "reason": reason, "message": "bad hash", "observedGeneration": generation,
            "lastTransitionTime": "2026-01-01T00:00:00Z",
        });
        let image = json!({
            "metadata": {"name": "os", "generation": 2}, "status": {"id": "the-id", "conditions": [condition]},
            "spec": {"cloudCredentialsRef": {"secretName": "s", "cloudName": "c"}},
        });
        web.compute.resolve(&web.spec, Some(&serde_json::from_value(image).unwrap()), &mut web.status).await
    };
    assert_fails(resolve("Available", "False", "Progressing", 2).await, ErrorKind::Pending, &["to become available"]);
    assert_fails(resolve("Progressing", "False", "UnrecoverableError", 1).await, ErrorKind::Pending, &[]);
    assert_fails(resolve("Progressing", "False", "UnrecoverableError", 2).await, ErrorKind::Dependency, &["bad hash"]);
    resolve("Available", "True", "Success", 2).await.unwrap();
    assert_eq!(json!(web.status.resolved)["imageID"], "the-id");
}

#[test]
fn merged_tags_keep_their_first_place() {
    let [machine, cluster] = [["b", "a"], ["c", "b"]].map(|tags| tags.map(String::from));
    assert_eq!(merge_tags(&[&machine, &cluster]), ["b", "a", "c"]);
}
