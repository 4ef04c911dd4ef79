//! The release files for clusterctl, against what its provider contract asks of them.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::cluster_api::{definitions, printed_for};
use super::{VERSION, strings};
use crate::support::helm::{container, documents, only};

#[tokio::test]
#[ignore = "needs helm; run by make test"]
async fn the_local_repository_meets_the_contract() {
    let folder = tempfile::tempdir().unwrap();
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/hack/clusterctl.sh"));
    let output = script.args(["registry.example.com/mine", "out"]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let release = folder.path().join("out/infrastructure-openstack/v0.15.0");
    let read = |name| fs::read_to_string(release.join(name)).unwrap();

    let series = [(1, "v1beta1"), (14, "v1beta1"), (15, "v1beta2")]
        .map(|(minor, contract)| json!({"major": 0, "minor": minor, "contract": contract}));
    assert_eq!(
        documents(&read("metadata.yaml")),
        [json!({"apiVersion": "clusterctl.cluster.x-k8s.io/v1alpha3", "kind": "Metadata", "releaseSeries": series})]
    );
    assert_eq!(read("cluster-template.yaml"), include_str!("../../../example/cluster-template.yaml"));

    let text = read("infrastructure-components.yaml");
    assert!(!text.contains("${") && !text.contains("$$"), "clusterctl would substitute these");
    let objects = documents(&text);
    assert_eq!(only(&objects, "Namespace")["metadata"]["name"], "capo-system");
    for metadata in objects.iter().map(|object| &object["metadata"]) {
        assert_eq!(metadata["labels"]["cluster.x-k8s.io/provider"], "infrastructure-openstack", "{metadata}");
        assert!(metadata.get("namespace").is_none_or(|namespace| namespace == "capo-system"), "{metadata}");
    }
    let certificate = only(&objects, "Certificate");
    assert_eq!(certificate["spec"]["issuerRef"]["name"], only(&objects, "Issuer")["metadata"]["name"]);
    let source = format!("capo-system/{}", certificate["metadata"]["name"].as_str().unwrap());
    let is_injected = |object: &&_| {
        Value::pointer(object, "/metadata/annotations/cert-manager.io~1inject-ca-from") == Some(&json!(source))
    };
    assert_eq!(objects.iter().filter(is_injected).count(), 4);
    let controllers = "openstackcluster,openstackmachine,openstackserver,openstackfloatingippool";
    assert_eq!(container(&objects)["name"], "manager");
    assert_eq!(container(&objects)["image"], format!("registry.example.com/mine:{VERSION}"));
    assert_eq!(strings(&container(&objects)["args"])[1], format!("--controllers={controllers}"));
    assert!(definitions(&objects) == definitions(&documents(&printed_for(controllers, "capo-system").await)));
}
