//! Each way to log in that a Secret allows, and the refusals.

use serde_json::{Value, json};

use crate::support::cloud::{Tenant, TestCloud, text};
use crate::support::shoot::Shoot;

const UNAUTHENTICATED: &str = "ERR_INFRA_UNAUTHENTICATED";

fn with_secret(tenant: &Tenant, changes: &Value) -> Shoot {
    let mut shoot = Shoot::new(tenant);
    json_patch::merge(&mut shoot.secret, changes);
    shoot
}

fn by_id(id: &str, secret: &str) -> Value {
    json!({"username": null, "password": null, "applicationCredentialID": id, "applicationCredentialSecret": secret})
}

fn by_name(name: &str, secret: &str) -> Value {
    json!({"password": null, "applicationCredentialName": name, "applicationCredentialSecret": secret})
}

#[tokio::test]
async fn each_kind_of_credential_reaches_the_same_project() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let (id, secret) = tenant.application_credential("gardener").await;
    let mut first = with_secret(&tenant, &by_id(&id, &secret));
    first.reconcile().await;

    for changes in [json!({}), by_id(&id, &secret), by_name("gardener", &secret)] {
        for line_end in ["", "\n", "\r\n"] {
            let mut shoot = with_secret(&tenant, &changes);
            for value in shoot.secret.as_object_mut().unwrap().values_mut() {
                *value = format!("{}{line_end}", text(value)).into();
            }
            shoot.status = first.status.clone();
            assert_eq!(shoot.planned(&[]).await, [""; 0], "{}", shoot.secret);
        }
    }

    with_secret(&tenant, &by_name("gardener", &secret)).delete().await;
    assert_eq!(tenant.census().await, "");
}

#[tokio::test]
async fn a_refused_login_is_unauthenticated_and_tried_once() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let (id, secret) = tenant.application_credential("gardener").await;
    let (user, project) = (&*tenant.username, &*tenant.project);
    let names =
        |user, project, domain| format!("user {user:?} in domain {domain:?}, project {project:?} in domain {domain:?}");
    for (changes, tried) in [
        (json!({"password": "not-the-password"}), names(user, project, "Default")),
        (json!({"username": "nobody"}), names("nobody", project, "Default")),
        (json!({"tenantName": "no-such-project"}), names(user, "no-such-project", "Default")),
        (json!({"domainName": "elsewhere"}), names(user, project, "elsewhere")),
        (by_id(&"0".repeat(32), &secret), format!("application credential with ID {:?}", "0".repeat(32))),
        (by_id(&id, "not-the-secret"), format!("application credential with ID {id:?}")),
        (by_id("a-secret-in-the-wrong-field", &id), "an application credential whose ID is not 32".into()),
        (
            by_name("unknown", &secret),
            format!(r#"application credential "unknown" of user {user:?} in domain "Default""#),
        ),
    ] {
        let mut shoot = with_secret(&tenant, &changes);
        let run =
            shoot.run(&["reconcile"]).await.failed(&["/v3/auth/tokens", UNAUTHENTICATED, &format!("; tried {tried}")]);
        assert!(!run.messages().contains("a-secret-in-the-wrong-field"), "{}", run.stderr);
        assert_eq!(shoot.error_codes(), [UNAUTHENTICATED], "{changes}");
        assert_eq!(run.stderr.matches("cloud request").count(), 1, "{}", run.stderr);
    }
}

#[tokio::test]
async fn a_wrong_region_lists_the_right_ones() {
    let cloud = TestCloud::start().await;
    let mut shoot = Shoot::new(&cloud.project(&[]).await);
    shoot.region = "Atlantis".into();
    shoot.run(&["reconcile"]).await.failed(&["no endpoint in region \"Atlantis\"", &cloud.region]);
    assert_eq!(shoot.error_codes(), ["ERR_CONFIGURATION_PROBLEM"]);
}
