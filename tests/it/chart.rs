//! The chart as gardenlet renders it, and the registrations that carry it.

mod cluster_api;
mod clusterctl;
mod starlingx;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::helm::{CHART, NAMESPACE, container, documents, only, pod, render, try_render};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().unwrap()).collect()
}

fn render_with(settings: &[&str]) -> Vec<Value> {
    render(&["--set", &settings.join(",")])
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_default_flags() {
    let objects = render(&[]);
    assert_eq!(container(&objects)["image"], format!("registry.example.com/rootstock:{VERSION}"));
    assert_eq!(
        strings(&container(&objects)["args"]),
        [
            "run",
            "--controllers=infrastructure,heartbeat",
            "--default-backend=flow",
            "--provider-status-version=auto",
            "--infrastructure-max-concurrent-reconciles=5",
            "--ignore-operation-annotation=false",
            "--extension-classes=shoot",
            "--terraform-max-concurrent-runs=2",
            "--terraformer-take-over=true",
            "--cloud-qps=100",
            "--cloud-burst=200",
            &format!("--heartbeat-namespace={NAMESPACE}"),
            "--heartbeat-renew-interval-seconds=30",
            "--leader-election=true",
            "--leader-election-id=rootstock-leader-election",
            "--metrics-bind-address=:8080",
            "--health-bind-address=:8081",
            "--log-level=info",
            "--log-format=json",
            "--gardener-version=v1.149.3",
        ]
    );
}

#[test]
#[ignore = "needs helm; run by make test"]
fn each_flag_follows_its_value() {
    let cases = [
        ("controllers={infrastructure}", "--controllers=infrastructure"),
        ("disableControllers={heartbeat}", "--disable-controllers=heartbeat"),
        ("infrastructure.defaultBackend=terraform", "--default-backend=terraform"),
        ("infrastructure.providerStatusVersion=v1.55", "--provider-status-version=v1.55"),
        ("infrastructure.maxConcurrentReconciles=9", "--infrastructure-max-concurrent-reconciles=9"),
        ("ignoreOperationAnnotation=true", "--ignore-operation-annotation=true"),
        ("extensionClasses={shoot,seed}", "--extension-classes=shoot,seed"),
        ("terraform.maxConcurrentRuns=4", "--terraform-max-concurrent-runs=4"),
        ("terraformer.takeOver=false", "--terraformer-take-over=false"),
        ("infrastructure.driftInterval=1h", "--drift-interval=1h"),
        ("cloud.qps=0", "--cloud-qps=0"),
        ("cloud.burst=3", "--cloud-burst=3"),
        ("heartbeat.namespace=other", "--heartbeat-namespace=other"),
        ("heartbeat.renewIntervalSeconds=7", "--heartbeat-renew-interval-seconds=7"),
        ("leaderElection.enabled=false,replicaCount=1", "--leader-election=false"),
        ("leaderElection.id=mine", "--leader-election-id=mine"),
        ("metrics.port=9000", "--metrics-bind-address=:9000"),
        ("health.port=9001", "--health-bind-address=:9001"),
        ("log.level=debug", "--log-level=debug"),
        ("log.format=text", "--log-format=text"),
        ("gardener.version=v1.150.0", "--gardener-version=v1.150.0"),
    ];
    let objects = render_with(&cases.map(|(setting, _)| setting));
    assert_eq!(strings(&container(&objects)["args"])[1..], cases.map(|(_, flag)| flag));

    let outside_gardener = render_with(&["gardener.version=null"]);
    assert!(!container(&outside_gardener)["args"].to_string().contains("--gardener-version"));
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_pod_is_locked_down() {
    let objects = render(&[]);
    let (spec, container) = (&pod(&objects)["spec"], container(&objects));
    assert_eq!(
        spec["securityContext"],
        json!({"runAsNonRoot": true, "runAsUser": 65532, "runAsGroup": 65532, "seccompProfile": {"type": "RuntimeDefault"}})
    );
    assert_eq!(
        container["securityContext"],
        json!({"allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": {"drop": ["ALL"]}})
    );
    assert_eq!(spec["volumes"], json!([{"name": "tmp", "emptyDir": {}}]));
    assert_eq!(container["volumeMounts"], json!([{"name": "tmp", "mountPath": "/tmp"}]));
}

#[test]
#[ignore = "needs helm; run by make test"]
fn it_stays_available() {
    let objects = render(&[]);
    let (deployment, budget) = (only(&objects, "Deployment"), only(&objects, "PodDisruptionBudget"));
    assert_eq!(deployment["spec"]["replicas"], 2);
    assert_eq!(
        deployment["metadata"]["labels"]["high-availability-config.resources.gardener.cloud/type"],
        "controller"
    );
    assert_eq!(
        deployment["metadata"]["annotations"]["high-availability-config.resources.gardener.cloud/replicas"],
        "2"
    );
    assert_eq!(budget["spec"]["maxUnavailable"], 1);
    assert_eq!(budget["spec"]["selector"], deployment["spec"]["selector"]);
    assert_eq!(pod(&objects)["spec"]["priorityClassName"], "gardener-system-900");
    assert_eq!(pod(&objects)["spec"]["terminationGracePeriodSeconds"], 120);
    assert_eq!(container(&objects)["livenessProbe"]["httpGet"], json!({"path": "/healthz", "port": "health"}));
    assert_eq!(container(&objects)["readinessProbe"]["httpGet"], json!({"path": "/readyz", "port": "health"}));
}

#[test]
#[ignore = "needs helm; run by make test"]
fn without_leader_election_two_pods_never_run_at_once() {
    let complaint = try_render(&["--set", "leaderElection.enabled=false"]).unwrap_err();
    assert!(complaint.contains("needs replicaCount=1"), "{complaint}");

    let objects = render_with(&["leaderElection.enabled=false", "replicaCount=1"]);
    assert_eq!(only(&objects, "Deployment")["spec"]["strategy"]["type"], "Recreate");
}

#[test]
#[ignore = "needs helm; run by make test"]
fn network_policies_let_it_out_and_prometheus_in() {
    let self_hosted = ["gardener.selfHostedShootCluster=true", "gardener.shoot.name=root", "usablePorts={10101,10102}"];
    for (objects, metrics, health) in [(render(&[]), 8080, 8081), (render_with(&self_hosted), 10101, 10102)] {
        let (metadata, service) = (&pod(&objects)["metadata"], only(&objects, "Service"));
        for target in ["dns", "runtime-apiserver", "private-networks", "public-networks"] {
            assert_eq!(metadata["labels"][format!("networking.gardener.cloud/to-{target}")], "allowed");
        }
        assert_eq!(
            container(&objects)["ports"],
            json!([{"name": "metrics", "containerPort": metrics}, {"name": "health", "containerPort": health}])
        );
        assert_eq!(
            metadata["annotations"],
            json!({"prometheus.io/scrape": "true", "prometheus.io/name": "rootstock", "prometheus.io/port": metrics.to_string()})
        );
        assert_eq!(service["spec"]["selector"], only(&objects, "Deployment")["spec"]["selector"]["matchLabels"]);
        assert_eq!(service["spec"]["ports"][0]["targetPort"], metrics);
        let key = "networking.resources.gardener.cloud/from-all-seed-scrape-targets-allowed-ports";
        let opened: Value = serde_json::from_str(service["metadata"]["annotations"][key].as_str().unwrap()).unwrap();
        assert_eq!(opened, json!([{"protocol": "TCP", "port": metrics}]));
    }
}

#[test]
#[ignore = "needs helm; run by make test"]
fn memory_grows_with_the_terraform_runs_unless_set() {
    let resources = |objects: Vec<Value>| container(&objects)["resources"].clone();
    assert_eq!(resources(render(&[])), json!({"requests": {"cpu": "50m", "memory": "464Mi"}}));
    assert_eq!(resources(render_with(&["terraform.maxConcurrentRuns=5"]))["requests"]["memory"], "1064Mi");
    assert_eq!(
        resources(render_with(&["resources.requests.memory=80Mi", "resources.limits.memory=1Gi"])),
        json!({"requests": {"cpu": "50m", "memory": "80Mi"}, "limits": {"memory": "1Gi"}})
    );
}

#[test]
#[ignore = "needs helm; run by make test"]
fn a_digest_a_pull_secret_and_a_proxy_reach_the_pod() {
    let objects = render_with(&[
        "image.tag=sha256:abc",
        "image.pullSecrets={mine}",
        "extraEnv[0].name=HTTPS_PROXY",
        "extraEnv[0].value=http://proxy.example.com",
    ]);
    assert_eq!(container(&objects)["image"], "registry.example.com/rootstock@sha256:abc");
    assert_eq!(pod(&objects)["spec"]["imagePullSecrets"], json!([{"name": "mine"}]));
    assert_eq!(container(&objects)["env"][2], json!({"name": "HTTPS_PROXY", "value": "http://proxy.example.com"}));
}

/// Each rule of each role, as `scope: group/resource[name] verbs`.
fn grants(objects: &[Value]) -> BTreeSet<String> {
    let mut grants = BTreeSet::new();
    for role in objects {
        let scope = role["metadata"]["namespace"].as_str().unwrap_or("cluster");
        for rule in role["rules"].as_array().into_iter().flatten() {
            let [groups, resources, names, verbs] =
                ["apiGroups", "resources", "resourceNames", "verbs"].map(|key| strings(&rule[key]).join(","));
            grants.insert(format!("{scope}: {groups}/{resources}[{names}] {verbs}"));
        }
    }
    grants
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_roles_grant_exactly_what_the_program_calls() {
    let classes = ["shoot", "seed", "garden"].map(|class| format!("rootstock-infrastructure-{class}"));
    let mut expected = BTreeSet::from([
        "cluster: extensions.gardener.cloud/infrastructures[] get,list,watch,patch".to_owned(),
        "cluster: extensions.gardener.cloud/infrastructures/status[] patch".to_owned(),
        "cluster: extensions.gardener.cloud/clusters[] get".to_owned(),
        "cluster: /secrets[] get".to_owned(),
        "cluster: /pods[] list".to_owned(),
        "kube-system: coordination.k8s.io/leases[] create".to_owned(),
        format!("kube-system: coordination.k8s.io/leases[{}] get,update,patch", classes.join(",")),
        "cluster: events.k8s.io/events[] get,create,patch".to_owned(),
        format!("{NAMESPACE}: coordination.k8s.io/leases[] create"),
        format!("{NAMESPACE}: coordination.k8s.io/leases[rootstock-leader-election] get,update,patch"),
        format!("{NAMESPACE}: coordination.k8s.io/leases[gardener-extension-heartbeat] get,update,patch"),
    ]);
    assert_eq!(grants(&render_with(&["terraformer.takeOver=false"])), expected);

    let take_over = ["/configmaps[] get,create,patch,delete", "/secrets[] patch,delete", "/pods[] delete"];
    expected.extend(take_over.map(|grant| format!("cluster: {grant}")));
    assert_eq!(grants(&render(&[])), expected);
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_roles_follow_the_leases() {
    let grants = grants(&render_with(&["leaderElection.id=mine", "heartbeat.namespace=other"]));
    assert!(grants.contains(&format!("{NAMESPACE}: coordination.k8s.io/leases[mine] get,update,patch")));
    assert!(grants.contains("other: coordination.k8s.io/leases[gardener-extension-heartbeat] get,update,patch"));
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_schema_refuses_our_values_misspelt_but_takes_whatever_gardenlet_adds() {
    for (setting, named) in [
        ("replicas=3", "replicas"),
        ("terraformer.takeover=false", "takeover"),
        ("infrastructure.defaultBackend=flwo", "defaultBackend"),
        ("infrastructure.providerStatusVersion=v1.50", "providerStatusVersion"),
        ("disableControllers={infra}", "disableControllers"),
        ("resources.request.memory=1Gi", "request"),
        ("terminationGracePeriodSeconds=30", "terminationGracePeriodSeconds"),
    ] {
        let complaint = try_render(&["--set", setting]).expect_err(setting);
        assert!(complaint.contains("schema") && complaint.contains(named), "{setting}: {complaint}");
    }
    assert_eq!(render_with(&["gardener.future=1", "gardener.seed.future=1"]), render(&[]));
}

fn example(name: &str) -> Vec<Value> {
    documents(&fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("example").join(name)).unwrap())
}

/// Every file below `folder`, by its path from there.
fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            found.extend(files(&entry.path()).into_iter().map(|(path, text)| (name.join(path), text)));
        } else {
            found.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
    found
}

fn unpack(raw_chart: &str) -> BTreeMap<PathBuf, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("chart.tgz"), BASE64_STANDARD.decode(raw_chart).unwrap()).unwrap();
    assert!(Command::new("tar").args(["-xzf", "chart.tgz"]).current_dir(&folder).status().unwrap().success());
    files(&folder.path().join("rootstock"))
}

#[test]
fn the_registrations_carry_the_current_chart() {
    let mut chart = files(Path::new(CHART));
    for crds in [cluster_api::CRDS, starlingx::CRDS] {
        chart.remove(Path::new(crds)).expect("a file that a seed has no use for");
    }
    for name in ["controller-registration.yaml", "trial-registration.yaml", "bastion-registration.yaml"] {
        let objects = example(name);
        let (deployment, registration) =
            (only(&objects, "ControllerDeployment"), only(&objects, "ControllerRegistration"));
        let carried = unpack(deployment["helm"]["rawChart"].as_str().unwrap());
        assert!(carried == chart, "example/{name} is stale: run `make generate`");
        assert_eq!(registration["spec"]["deployment"]["deploymentRefs"][0]["name"], deployment["metadata"]["name"]);
    }
}

#[test]
fn the_chart_and_the_extension_have_the_crates_version() {
    let chart = &documents(&fs::read_to_string(Path::new(CHART).join("Chart.yaml")).unwrap())[0];
    assert_eq!([&chart["version"], &chart["appVersion"]], [VERSION; 2]);
    assert_eq!(
        example("extension.yaml")[0]["spec"]["deployment"]["extension"]["helm"]["ociRepository"]["ref"],
        format!("registry.example.com/charts/rootstock:{VERSION}")
    );
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_chart_accepts_the_registrations_values() {
    for (name, values) in [
        ("controller-registration.yaml", "/helm/values"),
        ("trial-registration.yaml", "/helm/values"),
        ("bastion-registration.yaml", "/helm/values"),
        ("bastion-extension.yaml", "/spec/deployment/extension/values"),
        ("extension.yaml", "/spec/deployment/extension/values"),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, example(name)[0].pointer(values).unwrap().to_string()).unwrap();
        render(&["--values", file.path().to_str().unwrap()]);
    }
}

#[test]
#[ignore = "needs helm; run by make test"]
fn bastions_are_served_only_if_asked_for_and_with_no_right_to_change_a_shoot() {
    for values in
        ["controllers={infrastructure,heartbeat}", "controllers={infrastructure,bastion},disableControllers={bastion}"]
    {
        let roles = render_with(&[values]).into_iter().filter(|object| object["rules"].is_array());
        assert!(!roles.collect::<Value>().to_string().contains("bastion"), "{values}");
    }
    assert!(!Value::from(render(&[])).to_string().contains("--bastion"));
    let objects = render_with(&["controllers={bastion,heartbeat}"]);
    let rules = only(&objects, "ClusterRole")["rules"].as_array().unwrap().iter();
    let writes =
        rules.filter(|rule| rule["verbs"].as_array().unwrap().iter().any(|verb| verb != "get" && verb != "list"));
    let written: Vec<_> = writes.map(|rule| rule["resources"][0].as_str().unwrap()).collect();
    assert_eq!(written, ["bastions", "bastions/status", "events"]);
}

#[test]
#[ignore = "needs helm; run by make test"]
fn alerts_are_off_unless_asked_for() {
    assert!(render(&[]).iter().all(|object| object["kind"] != "PrometheusRule"));
    let objects = render_with(&["alerts.enabled=true"]);
    let rules = documents(&fs::read_to_string(Path::new(CHART).join("alerts.yaml")).unwrap());
    assert_eq!(only(&objects, "PrometheusRule")["spec"], rules[0]);
}

#[test]
#[ignore = "needs helm; run by make test"]
fn the_dashboard_is_where_the_seeds_plutono_looks() {
    let objects = render(&[]);
    let (map, file) =
        (only(&objects, "ConfigMap"), fs::read_to_string(Path::new(CHART).join("dashboard.json")).unwrap());
    assert_eq!(map["metadata"]["namespace"], "garden");
    assert_eq!(map["metadata"]["labels"]["dashboard.monitoring.gardener.cloud/seed"], "true");
    let carried: Value = serde_json::from_str(map["data"]["rootstock-rootstock.json"].as_str().unwrap()).unwrap();
    assert_eq!(carried, serde_json::from_str::<Value>(&file).unwrap());
    for setting in ["dashboard.enabled=false", "metrics.scrape=false", "gardener.seed=null"] {
        assert!(render_with(&[setting]).iter().all(|object| object["kind"] != "ConfigMap"), "{setting}");
    }
}

#[test]
#[ignore = "needs helm; run by make test"]
fn alerts_and_logs_reach_gardeners_own_stacks() {
    let objects = render_with(&["alerts.enabled=true"]);
    for kind in ["PrometheusRule", "ScrapeConfig"] {
        assert_eq!(only(&objects, kind)["metadata"]["labels"]["prometheus"], "aggregate");
    }
    for rule in only(&objects, "PrometheusRule")["spec"]["groups"][0]["rules"].as_array().unwrap() {
        assert!(["service", "visibility"].iter().all(|label| rule["labels"][label].is_string()), "{rule}");
    }
    assert!(pod(&objects)["spec"]["containers"][0]["name"].as_str().unwrap().starts_with("gardener-extension"));
}
