//! The chart on a real API server: what it admits, and what it lets the ServiceAccount do.

use k8s_openapi::api::authorization::v1::ResourceAttributes;
use k8s_openapi::api::coordination::v1::Lease;
use k8s_openapi::api::core::v1::{Pod, Secret};
use kube::api::{ListParams, PostParams};
use kube::{Api, Client};
use serde_json::json;

use crate::support::apiserver::{ApiServer, Installed, client_for, is_allowed, wait_until};
use crate::support::helm;

const SHOOT: &str = "shoot--demo--garden";
const VERBS: [&str; 8] = ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"];
const GARDENER: &str = "extensions.gardener.cloud";

/// Every verb that the server allows on `resource`, which may name a subresource after a slash.
async fn verbs(client: &Client, namespace: &str, group: &str, resource: &str, name: &str) -> Vec<&'static str> {
    let (resource, subresource) = resource.split_once('/').unwrap_or((resource, ""));
    let mut allowed = Vec::new();
    for verb in VERBS {
        let action = ResourceAttributes {
            namespace: Some(namespace.into()),
            group: Some(group.into()),
            resource: Some(resource.into()),
            subresource: Some(subresource.into()),
            name: Some(name.into()),
            verb: Some(verb.into()),
            ..Default::default()
        };
        if is_allowed(client, action).await {
            allowed.push(verb);
        }
    }
    allowed
}

async fn assert_verbs(client: &Client, namespace: &str, expected: &[(&str, &str, &[&str])]) {
    for (group, resource, allowed) in expected {
        assert_eq!(verbs(client, namespace, group, resource, "").await, *allowed, "{resource} in group {group:?}");
    }
}

fn assert_forbidden<T: std::fmt::Debug>(result: kube::Result<T>) {
    assert!(matches!(&result, Err(kube::Error::Api(status)) if status.code == 403), "{result:?}");
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn the_service_account_may_do_its_job_and_no_more() {
    let server = ApiServer::start().await;
    let Installed { namespace, kubeconfig, .. } = server.install_chart(&[]).await;
    let client = client_for(&kubeconfig).await;

    let everywhere: &[(&str, &str, &[&str])] = &[
        (GARDENER, "infrastructures", &["get", "list", "watch", "patch"]),
        (GARDENER, "infrastructures/status", &["patch"]),
        (GARDENER, "clusters", &["get"]),
        (GARDENER, "workers", &[]),
        ("events.k8s.io", "events", &["get", "create", "patch"]),
        ("", "secrets", &["get", "patch", "delete"]),
        ("", "configmaps", &["get", "create", "patch", "delete"]),
        ("", "pods", &["list", "delete"]),
        ("", "pods/exec", &[]),
        ("", "serviceaccounts/token", &[]),
        ("rbac.authorization.k8s.io", "rolebindings", &[]),
    ];
    for namespace in ["", SHOOT, &namespace] {
        assert_verbs(&client, namespace, everywhere).await;
    }

    let lease_verbs = async |namespace, name| verbs(&client, namespace, "coordination.k8s.io", "leases", name).await;
    for lease in ["rootstock-leader-election", "gardener-extension-heartbeat"] {
        assert_eq!(lease_verbs(&namespace, lease).await, ["get", "create", "update", "patch"]);
        assert_eq!(lease_verbs("kube-system", lease).await, ["create"]);
    }
    assert_eq!(
        lease_verbs("kube-system", "rootstock-infrastructure-shoot").await,
        ["get", "create", "update", "patch"]
    );
    assert_eq!(lease_verbs(&namespace, "another").await, ["create"]);

    // The same once more with real requests, which shows that the token is the account's.
    let leases = Api::<Lease>::namespaced(client.clone(), &namespace);
    assert_eq!(leases.get_opt("rootstock-leader-election").await.unwrap(), None);
    assert_forbidden(leases.get("another").await);
    assert_forbidden(Api::<Secret>::all(client.clone()).list(&ListParams::default()).await);
    assert_forbidden(Api::<Pod>::namespaced(client, &namespace).create(&PostParams::default(), &Pod::default()).await);
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn without_the_take_over_it_writes_to_no_core_kind() {
    let server = ApiServer::start().await;
    let installed = server.install_chart(&["--set", "terraformer.takeOver=false"]).await;

    assert!(installed.args.contains(&"--terraformer-take-over=false".to_owned()));
    let expected: &[(&str, &str, &[&str])] =
        &[("", "secrets", &["get"]), ("", "configmaps", &[]), ("", "pods", &["list"])];
    assert_verbs(&client_for(&installed.kubeconfig).await, SHOOT, expected).await;
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn the_pod_meets_the_restricted_security_standard_and_knows_where_it_is() {
    let server = ApiServer::start().await;
    let Installed { namespace, env, .. } = server.install_chart(&[]).await;
    let seed = format!(
        "
apiVersion: v1
kind: Namespace
metadata:
  name: {namespace}
  labels: {{pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {{name: gardener-system-900}}
value: 999998900
"
    );
    server.apply_yaml(&seed).await;

    let template = helm::pod(&helm::render(&[])).clone();
    let pod = json!({"metadata": {"name": "rootstock-0"}, "spec": template["spec"]});
    let pod: Pod = serde_json::from_value(pod).unwrap();
    let mut as_root = pod.clone();
    as_root.spec.as_mut().unwrap().security_context = None;
    let pods = Api::<Pod>::namespaced(server.client(), &namespace);
    let dry_run = PostParams { dry_run: true, ..Default::default() };
    wait_until("the standard is enforced", async || {
        pods.create(&dry_run, &as_root).await.is_err_and(|error| error.to_string().contains("violates PodSecurity"))
    })
    .await;
    pods.create(&dry_run, &pod).await.unwrap();

    assert_eq!(env, [("LEADER_ELECTION_NAMESPACE".into(), namespace), ("POD_NAME".into(), "rootstock-0".into())]);
}
