//! The chart with the Host controller.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;

use super::cluster_api::{definitions, printed_for, render_for};
use super::{grants, render_with, strings};
use crate::support::helm::{CHART, NAMESPACE, container, documents, only, pod, render, try_render};

pub const CRDS: &str = "starlingx-crds.yaml";

#[tokio::test]
async fn the_chart_carries_the_current_crds() {
    let file = std::fs::read_to_string(Path::new(CHART).join(CRDS)).unwrap();
    let (_header, manifests) = file.split_once('\n').unwrap();
    assert!(manifests == printed_for("host", "unused").await, "{CRDS} is stale: run `make crds`");
}

#[tokio::test]
#[ignore = "needs helm; run by make test"]
async fn the_crds_outlive_the_release_and_can_be_left_to_upstream() {
    let objects = render_for("host", &[]);
    assert!(definitions(&objects) == definitions(&documents(&printed_for("host", "unused").await)));
    let crds = objects.iter().filter(|object| object["kind"] == "CustomResourceDefinition");
    let policies: Vec<_> = crds.map(|crd| &crd["metadata"]["annotations"]["helm.sh/resource-policy"]).collect();
    assert_eq!(policies, ["keep"; 2]);
    assert!(definitions(&render_for("host", &["starlingx.installCRDs=false"])).is_empty());
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_controller_gets_its_own_rights_and_runs_on_a_controller_node() {
    let objects = render_for("host", &["starlingx.installCRDs=false"]);
    let expected = BTreeSet::from([
        "cluster: starlingx.windriver.com/hosts[] get,list,watch,patch".to_owned(),
        "cluster: starlingx.windriver.com/hosts/status,platformnetworks/status,addresspools/status[] patch".to_owned(),
        "cluster: starlingx.windriver.com/hostprofiles,systems,platformnetworks,addresspools[] get,list,watch"
            .to_owned(),
        "cluster: /secrets,namespaces[] get".to_owned(),
        "cluster: /configmaps[factory-install] get,patch".to_owned(),
        "cluster: apiextensions.k8s.io/customresourcedefinitions[hosts.starlingx.windriver.com] get".to_owned(),
        "cluster: events.k8s.io/events[] get,create,patch".to_owned(),
        format!("{NAMESPACE}: coordination.k8s.io/leases[] create"),
        format!("{NAMESPACE}: coordination.k8s.io/leases[rootstock-leader-election] get,update,patch"),
    ]);
    assert_eq!(grants(&objects), expected);
    assert!(!json!(objects).to_string().contains("gardener"));

    let (spec, role) = (&pod(&objects)["spec"], "node-role.kubernetes.io/control-plane");
    assert_eq!(spec["nodeSelector"], json!({role: ""}));
    assert_eq!(spec["tolerations"][0], json!({"key": role, "operator": "Exists", "effect": "NoSchedule"}));
    let anywhere = render_for("host", &["starlingx.nodeSelector=null", "starlingx.tolerations=null"]);
    assert!(["nodeSelector", "tolerations"].iter().all(|key| pod(&anywhere)["spec"].get(key).is_none()));
}

#[test]
#[ignore = "needs helm; run by make test"]
fn each_flag_follows_its_value_and_the_config_file_is_mounted() {
    let cases = [
        ("starlingx.namespace=a", "--namespace=a"),
        ("starlingx.syncPeriod=3m", "--sync-period=3m"),
        ("starlingx.caCertsSecret=roots", "--ca-certs=/etc/rootstock/ca/ca.crt"),
        ("starlingx.concurrency=3", "--host-concurrency=3"),
        ("starlingx.config.reconcilers.host.stopAfterInSync=false", "--host-config=/etc/manager/config.yaml"),
    ];
    let objects = render_for("host", &cases.map(|(setting, _)| setting));
    assert_eq!(strings(&container(&objects)["args"])[2..7], cases.map(|(_, flag)| flag));

    let (map, volumes) = (only(&objects, "ConfigMap"), &pod(&objects)["spec"]["volumes"]);
    let file = documents(map["data"]["config.yaml"].as_str().unwrap());
    assert_eq!(file, [json!({"reconcilers": {"host": {"stopAfterInSync": false}}})]);
    assert_eq!(volumes[1]["secret"]["secretName"], "roots");
    assert_eq!(volumes[2], json!({"name": "host-config", "configMap": {"name": map["metadata"]["name"]}}));
    let mount = json!({"name": "host-config", "mountPath": "/etc/manager", "readOnly": true});
    assert_eq!(container(&objects)["volumeMounts"][2], mount);
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_values_count_only_where_the_controller_runs_and_must_agree_with_cluster_apis() {
    assert_eq!(render_with(&["starlingx.namespace=a", "starlingx.caCertsSecret=a"]), render(&[]));
    let disabled = render_for("host,image", &["disableControllers={host}", "starlingx.namespace=a"]);
    assert!(!json!(disabled).to_string().contains("starlingx"));

    let both = render_for("host,image", &["starlingx.namespace=a", "clusterAPI.namespace=a"]);
    assert_eq!(grants(&both), &grants(&render_for("host", &[])) | &grants(&render_for("image", &[])));
    for (setting, words) in [
        ("starlingx.namespace=a", "clusterAPI.namespace and starlingx.namespace"),
        ("starlingx.concurrency=0", "concurrency"),
        ("starlingx.config.reconcilers=on", "reconcilers"),
    ] {
        let complaint = try_render(&["--set", "controllers={host,image}", "--set", setting]).unwrap_err();
        assert!(complaint.contains(words), "{complaint}");
    }
}
