//! A candidate credential is tried against a live shoot, which is then rotated to it.

use std::path::Path;

use rootstock::sim::{Effect, Fault};
use serde_json::{Value, json};

use crate::seed::case::Case;
use crate::support::cloud::Service::{Keystone, Neutron, Octavia};
use crate::support::cloud::{Tenant, TestCloud, text, unique_name};
use crate::support::how_to::HowTo;
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;
use crate::support::shoot::{Shoot, assert_no_secrets, secret_of};

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn a_candidate_is_judged_by_reads_and_one_that_passes_works() {
    let (seed, cloud) = (&Seed::start().await, TestCloud::start().await);
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::named(&tenant, "shoot--dev--web");
    let (gardenlet, mut operator) = (seed.gardenlet(&shoot), seed.operator(&[]).await);
    gardenlet.reconcile(&shoot).await;
    let before = (tenant.snapshot().await, gardenlet.object().await);

    let elsewhere = secret_of(&cloud.project(&[]).await);
    assert_failed(&check(seed, &shoot, &elsewhere, &[]).await, "project", &tenant.project_id);
    let reader = user_with(&cloud, &tenant, &["reader"]).await;
    assert_failed(&check(seed, &shoot, &reader, &[]).await, "roles", "only reader");
    let mut mistyped = secret_of(&tenant);
    mistyped["username"] = "nobody".into();
    assert_failed(&check(seed, &shoot, &mistyped, &[]).await, "login", r#"tried user "nobody""#);
    mistyped.as_object_mut().unwrap().remove("password");
    assert_failed(&check(seed, &shoot, &mistyped, &[]).await, "login", "data.password: is required");
    let rules = json!([{"service": "network", "method": "GET", "path": "/**"}]);
    let limited = application_credential(&tenant, json!({"name": "limited", "access_rules": rules})).await;
    assert_failed(&check(seed, &shoot, &limited, &[]).await, "access rules", "no POST to neutron");
    let same_user = application_credential(&tenant, json!({"name": "whole"})).await;
    let checks = check(seed, &shoot, &same_user, &[]).await;
    assert!(checks.iter().all(|check| check["result"] == "ok"), "{checks:#?}");
    assert!(text(&checks[3]["message"]).contains("changes nothing"), "{checks:#?}");

    let successor = user_with(&cloud, &tenant, &["member", "gateway"]).await;
    let mut page = HowTo::open("gardener/rotate-credentials.md");
    page.kubeconfig(".kube/config", &[("seed-1", &seed.server)]);
    for (file, secret) in [("new-secret.yaml", &successor), ("other-project.yaml", &elsewhere)] {
        write_secret(&page.path(file), secret);
        page.next(file).await;
    }
    assert_eq!((tenant.snapshot().await, gardenlet.object().await), before);
    shoot.secret = successor;
    gardenlet.reconcile(&shoot).await;
    page.next("status").await;
    page.assert_finished();

    assert_failed(&check(seed, &shoot, &same_user, &[]).await, "roles", "it lacks gateway");
    let checks = check(seed, &shoot, &same_user, &["--without-role=gateway"]).await;
    assert!(checks.iter().all(|check| check["result"] == "ok"), "{checks:#?}");
    gardenlet.delete().await;

    a_refused_read_fails(seed).await;
    a_state_that_names_no_project_still_rules_another_out(seed).await;
    a_refused_password_is_not_tried_again(seed).await;
    operator.stop().await;
}

/// Only a deletion asks Octavia, so a refusal there would show on the shoot's last day.
async fn a_refused_read_fails(seed: &Seed) {
    let case = Case::created(seed, "octavia").await;
    let refusal = || Fault::new(Effect::status(403));
    // The candidate's two reads come before the present credential's.
    case.sim().inject(refusal().service(Octavia).times(2));
    assert_failed(&check(seed, &case.shoot, &case.shoot.secret, &[]).await, "octavia", "403");
    case.sim().inject(refusal().service(Octavia));
    assert_eq!(check(seed, &case.shoot, &case.shoot.secret, &[]).await[5]["result"], "warning");
    case.sim().inject(refusal().path_contains("os-keypairs"));
    assert_failed(&check(seed, &case.shoot, &case.shoot.secret, &[]).await, "reconcile", "403");
}

async fn a_state_that_names_no_project_still_rules_another_out(seed: &Seed) {
    let case = Case::created(seed, "stateless").await;
    case.gardenlet.patch_status(json!({"state": null})).await;
    for other in [case.cloud.project(&[]).await, case.cloud.admin().await] {
        assert_failed(&check(seed, &case.shoot, &secret_of(&other), &[]).await, "project", &other.project_id);
    }
}

async fn a_refused_password_is_not_tried_again(seed: &Seed) {
    let mut case = Case::created(seed, "expired").await;
    case.shoot.secret["password"] = "the-expired-one".into();
    case.gardenlet.prepare(&case.shoot).await;
    let checks = check(seed, &case.shoot, &secret_of(&case.tenant), &[]).await;
    assert_eq!(checks[2]["result"], "warning", "{checks:#?}");
    assert_eq!(case.sim().requests().iter().filter(|request| request.path.ends_with("/tokens")).count(), 1);

    // With nothing to compare with, what it cannot see counts against it.
    let group = case.tenant.id_of("security_group", &case.shoot.name).await;
    case.tenant.delete(Neutron, &format!("/security-groups/{group}")).await;
    assert_failed(&check(seed, &case.shoot, &secret_of(&case.tenant), &[]).await, "reconcile", "+ security group");
}

fn write_secret(file: &Path, data: &Value) {
    let manifest = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "new"}, "stringData": data});
    std::fs::write(file, manifest.to_string()).unwrap();
}

/// No run may write, or show a secret.
async fn check(seed: &Seed, shoot: &Shoot, candidate: &Value, args: &[&str]) -> Vec<Value> {
    write_secret(&shoot.folder.path().join("candidate.json"), candidate);
    let mut command = rootstock();
    command.current_dir(&shoot.folder).env("KUBECONFIG", seed.server.admin_kubeconfig());
    command.args(["check-credentials", "-f", "candidate.json", "-n", &shoot.name, "-o", "json", "--log-level=debug"]);
    let run = Run::of(command.args(args)).await;
    assert!(run.requests().iter().all(|request| request.starts_with("GET ")), "{}", run.stderr);
    for secret in [candidate, &shoot.secret] {
        assert_no_secrets(&format!("{}{}", run.stdout, run.stderr), secret);
    }
    let checks = run.json()["items"][0]["checks"].as_array().unwrap().clone();
    let passes = checks.iter().all(|check| check["result"] != "failed");
    assert_eq!((run.code, &run.json()["passed"]), (Some((!passes).into()), &passes.into()));
    if passes {
        run.wrote_nothing();
    }
    checks
}

#[track_caller]
fn assert_failed(checks: &[Value], name: &str, words: &str) {
    let first = checks.iter().find(|check| check["result"] == "failed");
    assert!(first.is_some_and(|check| check["name"] == name && text(&check["message"]).contains(words)), "{checks:#?}");
}

async fn user_with(cloud: &TestCloud, tenant: &Tenant, roles: &[&str]) -> Value {
    let (admin, mut secret) = (cloud.admin().await, secret_of(tenant));
    (secret["username"], secret["password"]) = (unique_name().into(), uuid::Uuid::new_v4().to_string().into());
    let fields = json!({"name": secret["username"], "domain_id": "default", "password": secret["password"]});
    let user = admin.create(Keystone, "/users", "user", fields).await;
    for role in roles {
        let role = admin.get(Keystone, &format!("/roles?name={role}")).await["roles"][0].take();
        let path = format!("/projects/{}/users/{}/roles/{}", tenant.project_id, text(&user["id"]), text(&role["id"]));
        admin.succeed(Keystone, "PUT", &path, None).await;
    }
    secret
}

async fn application_credential(tenant: &Tenant, fields: Value) -> Value {
    let path = format!("/users/{}/application_credentials", tenant.user_id);
    let (made, mut secret) =
        (tenant.create(Keystone, &path, "application_credential", fields).await, secret_of(tenant));
    let login =
        json!({"password": null, "applicationCredentialID": made["id"], "applicationCredentialSecret": made["secret"]});
    json_patch::merge(&mut secret, &login);
    secret
}
