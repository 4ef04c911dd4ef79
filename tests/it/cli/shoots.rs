//! `plan -f` on a Shoot and the garden's other objects.

use rootstock::sim::Options;
use serde_json::{Value, json};

use super::Desk;
use crate::support::cloud::TestCloud;
use crate::support::helm::documents;
use crate::support::program::Run;
use crate::support::shoot::{Shoot, USE_FLOW, assert_no_secrets, secret_of};

const GARDEN_API: &str = "core.gardener.cloud/v1beta1";

/// The example's objects by their kinds, with `patch` merged in.
fn example(patch: Value) -> Value {
    let all = documents(include_str!("../../../example/shoot.yaml")).into_iter();
    let mut all: Value = all.map(|object| (object["kind"].as_str().unwrap().to_owned(), object)).collect();
    json_patch::merge(&mut all, &patch);
    all
}

async fn run(line: &str, objects: &Value) -> Run {
    let desk = Desk::new();
    desk.write("in.json", json!(objects.as_object().unwrap().values().collect::<Vec<_>>()).to_string());
    let run = desk.run(&format!("{line} -f in.json")).await;
    assert_eq!(desk.files(), ["in.json"]);
    run
}

fn object(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": GARDEN_API, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

#[tokio::test]
async fn each_field_reaches_the_plan_as_through_gardenlet() {
    let namespaced = json!({"spec": {"cloudProfile": {"kind": "NamespacedCloudProfile", "name": "own"}}});
    let own = object("NamespacedCloudProfile", "own", json!({"parent": {"name": "openstack"}}));
    let mut merged = own.clone();
    merged["status"] = json!({"cloudProfileSpec": {"providerConfig": {"dnsServers": ["192.0.2.7"]}}});
    let labels = json!({"name": "garden-demo", "labels": {"project.gardener.cloud/name": "labelled"}});
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": labels});
    let ipv6 = json!({"nodeCIDR": "fd00:1::/64", "podCIDR": "fd00:2::/64", "serviceCIDR": "fd00:3::/64"});
    let provider = |provider: Value| json!({"Shoot": {"spec": {"provider": provider}}});
    let mut dual_stack = provider(json!({"infrastructureConfig": {"networks": {"ipv6": ipv6}}}));
    let single_stack = dual_stack.clone();
    dual_stack["Shoot"]["spec"]["networking"] = json!({"ipFamilies": ["IPv4", "IPv6"]});
    for (patch, shown) in [
        (json!({"Project": {"metadata": {"name": "named"}}}), "shoot--named--web/web"),
        (json!({"Project": null, "Namespace": namespace}), "shoot--labelled--web/web"),
        (json!({"Project": null}), "Taking shoot--demo--web as the technical ID"),
        (json!({"Shoot": {"status": {"technicalID": "shoot-demo-web"}}}), r#"+ router "shoot-demo-web""#),
        (json!({"Shoot": {"metadata": {"uid": "u-1"}}}), "[uid:u-1]"),
        (json!({"Shoot": {"spec": {"cloudProfile": null, "cloudProfileName": "openstack"}}}), "192.0.2.53"),
        (json!({"Shoot": namespaced, "Own": own}), "192.0.2.53"),
        (json!({"Shoot": namespaced, "Own": merged, "CloudProfile": null}), "192.0.2.7"),
        (json!({"CloudProfile": null}), "no CloudProfile is given"),
        (dual_stack, r#"+ subnet "shoot--demo--web-ipv6-pod""#),
        (single_stack, "spec.provider.infrastructureConfig.networks.ipv6: has no effect"),
        (provider(json!({"workersSettings": {"sshAccess": {"enabled": false}}})), "private half nobody has"),
        (
            json!({"Shoot": {"spec": {"zonalAffinity": {}}}}),
            "warning: Shoot garden-demo/web: spec.zonalAffinity: unknown",
        ),
        (provider(json!({"workers": [{"controlPlane": {}}]})), "Infrastructure kube-system/web"),
    ] {
        let run = run("plan --sim", &example(patch.clone())).await.succeeded();
        assert!(format!("{}{}", run.stdout, run.stderr).contains(shown), "{patch}:\n{}{}", run.stdout, run.stderr);
    }
}

#[tokio::test]
async fn a_manifest_may_be_mostly_comments_as_gardeners_example_is() {
    let (desk, comments) = (Desk::new(), "  # unused: true\n".repeat(100));
    let example = include_str!("../../../example/shoot.yaml");
    desk.write("in.yaml", super::edited(example, "    workers:\n", &format!("    workers:\n{comments}")));
    assert!(desk.run("plan --sim -f in.yaml").await.succeeded().stdout.contains("11 to create"));
}

#[tokio::test]
async fn the_annotations_of_the_shoot_and_its_seed_choose_the_backend() {
    let annotated = json!({"metadata": {"annotations": {USE_FLOW: true}}});
    let mut seed = object("Seed", "one", json!({}));
    json_patch::merge(&mut seed, &annotated);
    let line = "plan --sim -o json --default-backend terraform --terraform-bin absent";
    run(line, &example(json!({"Seed": seed}))).await.failed(&["absent"]);
    for patch in [json!({"Shoot": annotated}), json!({"Seed": seed, "Shoot": {"spec": {"seedName": "one"}}})] {
        let plan = run(line, &example(patch)).await.succeeded().json();
        assert_eq!([&plan["backend"], &plan["shoot"]], ["flow", "garden-demo/web"]);
    }
}

#[tokio::test]
async fn a_mistake_is_named_in_the_shoots_terms() {
    let shoot = |spec: Value| json!({"Shoot": {"spec": spec}});
    let config = json!({"infrastructureConfig": {"networks": {"workers": "10.9.0.0/24"}}});
    for (line, patch, words) in [
        ("plan --sim", shoot(json!({"provider": config})), "spec.provider.infrastructureConfig.networks.workers"),
        (
            "plan --sim",
            shoot(json!({"provider": {"infrastructureConfig": null}})),
            "spec.provider.infrastructureConfig",
        ),
        ("plan --sim", shoot(json!({"region": null})), "spec.region: is required"),
        ("plan --sim", shoot(json!({"provider": {"workerSettings": {}}})), r#"did you mean "workersSettings"?"#),
        ("plan --sim", shoot(json!({"networking": null, "networkng": {}})), r#"did you mean "networking"?"#),
        ("plan --sim", shoot(json!({"networking": "calico"})), "spec.networking: must be an object"),
        ("plan --sim", shoot(json!({"provider": {"workers": null}})), "it has no workers"),
        ("plan --sim", shoot(json!({"provider": {"type": "aws"}})), r#"its provider is "aws""#),
        ("plan --sim", shoot(json!({"cloudProfile": {"name": "other"}})), r#"it uses CloudProfile "other""#),
        ("plan --sim", json!({"Shoot": {"metadata": {"namespace": null}}}), "metadata.namespace must be a project's"),
        (
            "plan",
            json!({"CredentialsBinding": {"credentialsRef": {"name": "other"}}}),
            "names none of the given Secrets",
        ),
        (
            "plan",
            json!({"CredentialsBinding": {"credentialsRef": {"kind": "WorkloadIdentity"}}}),
            "takes only a Secret",
        ),
        ("plan", json!({"CloudProfile": {"spec": {"providerConfig": {"keystoneURL": null}}}}), "names no Keystone"),
        ("plan", json!({"Secret": null}), "no credentials"),
        ("reconcile --sim", json!({}), "only `plan` takes a Shoot"),
        ("delete --sim", json!({}), "only `plan` takes a Shoot"),
    ] {
        assert_eq!(run(line, &example(patch)).await.failed(&[words]).stdout, "");
    }
    for (line, flag) in [("plan --sim -n shoot--demo--web", "--namespace"), ("plan --sim --context a", "--context")] {
        assert_eq!(run(line, &example(json!({}))).await.said(&[flag]).code, Some(2));
    }
}

#[tokio::test]
async fn a_shoot_that_exists_is_found_with_its_bound_secret_at_the_profiles_keystone() {
    let cloud = TestCloud::embedded(Options::default()).await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::named(&tenant, "shoot--demo--web");
    (shoot.shoot_status, shoot.profile["dnsServers"]) = (json!({"uid": "u-1"}), json!(["192.0.2.53"]));
    shoot.reconcile().await;
    let mut login = secret_of(&tenant);
    login["authURL"] = "overwritten by the profile's".into();
    let status = json!({"uid": "u-1", "lastOperation": {"type": "Create", "state": "Succeeded"}});
    let mut objects = example(json!({
        "CloudProfile": {"spec": {"providerConfig": {"keystoneURL": tenant.auth_url}}},
        "Secret": {"stringData": login},
        "Shoot": {"status": status},
    }));
    // Of the same name, in the namespace of another project.
    objects["Unbound"] = example(json!({"Secret": {"metadata": {"namespace": "garden-other"}}}))["Secret"].take();
    let mut binding = object("SecretBinding", "old", Value::Null);
    binding["secretRef"] = json!({"name": "my-login"});
    for patch in [
        json!({}),
        json!({"SecretBinding": binding, "Shoot": {"spec": {"credentialsBindingName": null, "secretBindingName": "old"}}}),
        json!({"CredentialsBinding": null, "Unbound": null}),
        // With no profile, the subnet keeps its name servers.
        json!({"CloudProfile": null, "Secret": {"stringData": {"authURL": tenant.auth_url}}}),
    ] {
        let mut objects = objects.clone();
        json_patch::merge(&mut objects, &patch);
        let run = run("plan --exit-code --log-level debug", &objects).await.succeeded().wrote_nothing();
        assert!(run.stdout.contains("the key pair is not compared"), "{patch}: {}", run.stdout);
        assert_no_secrets(&run.said(&["Secret garden-demo/my-login"]).stderr, &login);
    }
    assert!(run("plan --delete", &objects).await.succeeded().stdout.contains("6 to delete"));
    objects["CredentialsBinding"] = object("Quota", "unread", Value::Null);
    run("plan", &objects).await.failed(&["nothing says which of these it uses"]);
}
