//! The chart with the controllers for Cluster API.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{example, grants, render_with, strings, unpack};
use crate::support::helm::{CHART, NAMESPACE, container, documents, only, pod, render};
use crate::support::program::{Run, rootstock};

pub const CRDS: &str = "cluster-api-crds.yaml";
const CONTROLLERS: [&str; 5] =
    ["openstackcluster", "openstackmachine", "openstackserver", "openstackfloatingippool", "image"];

/// On a cluster with no gardenlet.
pub fn render_for(controllers: &str, settings: &[&str]) -> Vec<Value> {
    render_with(&[&[&format!("controllers={{{controllers}}}"), "gardener.version=null"], settings].concat())
}

pub async fn printed_for(controllers: &str, namespace: &str) -> String {
    let webhook = format!("--webhook-service={namespace}/rootstock-webhook");
    Run::of(rootstock().args(["crds", "--controllers", controllers, &webhook])).await.succeeded().stdout
}

/// The CRDs, policies and bindings, without their metadata and CA, and in no order.
pub fn definitions(objects: &[Value]) -> BTreeSet<String> {
    let is_definition = |object: &&Value| {
        object["kind"].as_str().is_some_and(|kind| kind == "CustomResourceDefinition" || kind.starts_with("Validating"))
    };
    let describe = |object: &Value| {
        let mut spec = object["spec"].clone();
        spec.pointer_mut("/conversion/webhook/clientConfig")
            .and_then(Value::as_object_mut)
            .map(|it| it.remove("caBundle"));
        format!("{} {} {spec}", object["kind"], object["metadata"]["name"])
    };
    objects.iter().filter(is_definition).map(describe).collect()
}

#[tokio::test]
async fn the_chart_carries_the_current_crds() {
    let file = fs::read_to_string(Path::new(CHART).join(CRDS)).unwrap();
    let (_header, manifests) = file.split_once('\n').unwrap();
    assert!(manifests == printed_for(&CONTROLLERS.join(","), "rootstock").await, "{CRDS} is stale: run `make crds`");
}

#[tokio::test]
#[ignore = "needs helm; run by make test"]
async fn each_controller_gets_the_definitions_that_the_program_prints_for_it() {
    for controller in CONTROLLERS {
        let (objects, printed) = (render_for(controller, &[]), documents(&printed_for(controller, NAMESPACE).await));
        assert!(!printed.is_empty() && definitions(&objects) == definitions(&printed), "{controller}");
        for crd in objects.iter().filter(|object| object["kind"] == "CustomResourceDefinition") {
            assert_eq!(crd["metadata"]["annotations"]["helm.sh/resource-policy"], "keep");
            for version in ["v1beta1", "v1beta2"] {
                let contract = crd["metadata"]["labels"][format!("cluster.x-k8s.io/{version}")].as_str();
                assert_eq!(contract, (controller != "image").then_some(version));
            }
        }
    }
    assert!(definitions(&render_for("openstackserver", &["clusterAPI.installCRDs=false"])).is_empty());
}

#[test]
#[ignore = "needs helm; run by make test"]
fn a_seed_gets_nothing_of_cluster_api_unless_a_controller_runs() {
    let disabled = render_for("infrastructure,heartbeat,image", &["disableControllers={image}"]);
    for objects in [render(&[]), disabled] {
        assert!(definitions(&objects).is_empty());
        assert_eq!(only(&objects, "ClusterRole")["metadata"]["name"], "rootstock:rootstock");
    }
    assert_eq!(render_with(&["clusterAPI.namespace=a", "clusterAPI.caCertsSecret=a"]), render(&[]));
}

#[test]
#[ignore = "needs helm; run by make test"]
fn a_management_cluster_gets_nothing_of_gardener() {
    let objects = render_for(&CONTROLLERS.join(","), &[]);
    let text = json!(objects).to_string().to_lowercase();
    for word in ["gardener", "heartbeat", "terraform"] {
        assert!(!text.contains(word), "{word}");
    }
    assert_eq!(container(&objects)["resources"]["requests"]["memory"], "64Mi");
    assert_eq!(pod(&render_for("image", &["priorityClassName=mine"]))["spec"]["priorityClassName"], "mine");
}

#[test]
#[ignore = "needs helm; run by make test"]
fn one_release_can_serve_both() {
    let both = grants(&render_for("infrastructure,heartbeat,image", &[]));
    assert_eq!(both, &grants(&render(&[])) | &grants(&render_for("image", &[])));
}

#[test]
#[ignore = "needs helm; run by make test"]
fn each_flag_follows_its_value() {
    let cases = [
        ("clusterAPI.namespace=a", "--namespace=a"),
        ("clusterAPI.watchFilter=b", "--watch-filter=b"),
        ("clusterAPI.syncPeriod=3m", "--sync-period=3m"),
        ("clusterAPI.caCertsSecret=roots", "--ca-certs=/etc/rootstock/ca/ca.crt"),
    ];
    let objects = render_for("image", &cases.map(|(setting, _)| setting));
    assert_eq!(strings(&container(&objects)["args"])[2..6], cases.map(|(_, flag)| flag));
    assert_eq!(
        container(&objects)["volumeMounts"][1],
        json!({"name": "ca", "mountPath": "/etc/rootstock/ca", "readOnly": true})
    );
    assert_eq!(
        pod(&objects)["spec"]["volumes"][1],
        json!({"name": "ca", "secret": {"secretName": "roots", "items": [{"key": "ca.crt", "path": "ca.crt"}]}})
    );
}

/// What the ClusterRole grants a controller of the infrastructure group for its own kind, and for credentials.
fn own_grants(controller: &str) -> Vec<String> {
    vec![
        format!("infrastructure.cluster.x-k8s.io/{controller}s[] get,list,watch,patch,update"),
        format!("infrastructure.cluster.x-k8s.io/{controller}s/status[] patch,update"),
        format!("infrastructure.cluster.x-k8s.io/{controller}s/finalizers[] update"),
        "infrastructure.cluster.x-k8s.io/openstackclusteridentities[] get".into(),
        "/namespaces[] get".into(),
        "cluster.x-k8s.io/clusters[] get,list,watch".into(),
    ]
}

#[test]
#[ignore = "needs helm; run by make test"]
fn each_controller_gets_its_own_rights_and_no_others() {
    let machines = "cluster.x-k8s.io/machines[] get,list,watch";
    let servers = "infrastructure.cluster.x-k8s.io/openstackservers[] get,list,watch,create,patch,delete";
    let further: [&[&str]; 5] = [
        &[machines, servers],
        &[
            machines,
            servers,
            "infrastructure.cluster.x-k8s.io/openstackclusters[] get,list,watch",
            "infrastructure.cluster.x-k8s.io/openstackmachinetemplates[] get,list,watch",
            "infrastructure.cluster.x-k8s.io/openstackmachinetemplates/status[] patch",
            "openstack.k-orc.cloud/images[] get,list,watch",
        ],
        &[
            "openstack.k-orc.cloud/images[] get,list,watch",
            "ipam.cluster.x-k8s.io/ipaddressclaims[] get,list,watch,create,patch,delete",
            "ipam.cluster.x-k8s.io/ipaddresses[] get,list,watch",
        ],
        &[
            "ipam.cluster.x-k8s.io/ipaddressclaims[] get,list,watch,patch",
            "ipam.cluster.x-k8s.io/ipaddressclaims/status[] patch",
            "ipam.cluster.x-k8s.io/ipaddressclaims/finalizers[] update",
            "ipam.cluster.x-k8s.io/ipaddresses[] get,list,watch,create,patch,delete",
        ],
        &[
            "openstack.k-orc.cloud/images[] get,list,watch,patch,update",
            "openstack.k-orc.cloud/images/status[] patch,update",
            "/secrets[] patch",
        ],
    ];
    for (controller, further) in CONTROLLERS.into_iter().zip(further) {
        let mut everywhere = if controller == "image" { Vec::new() } else { own_grants(controller) };
        everywhere.extend(
            further
                .iter()
                .chain(&["/secrets[] get", "events.k8s.io/events[] get,create,patch"])
                .map(|it| it.to_string()),
        );
        let mut expected = BTreeSet::from_iter(everywhere.iter().map(|grant| format!("cluster: {grant}")));
        expected.insert(format!("{NAMESPACE}: coordination.k8s.io/leases[] create"));
        expected.insert(format!("{NAMESPACE}: coordination.k8s.io/leases[rootstock-leader-election] get,update,patch"));
        assert_eq!(grants(&render_for(controller, &["clusterAPI.installCRDs=false"])), expected, "{controller}");
    }
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_chart_in_a_registration_renders_and_says_that_it_lacks_the_crds() {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in unpack(example("controller-registration.yaml")[0]["helm"]["rawChart"].as_str().unwrap()) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let helm = |setting| Command::new("helm").args(["template", "--set", setting]).arg(folder.path()).output().unwrap();
    assert!(helm("log.level=info").status.success());
    for (setting, family) in [("controllers={image}", "Cluster API"), ("controllers={host}", "StarlingX")] {
        let complaint = String::from_utf8(helm(setting).stderr).unwrap();
        assert!(complaint.contains(&format!("has no {family} CRDs")), "{complaint}");
    }
}
