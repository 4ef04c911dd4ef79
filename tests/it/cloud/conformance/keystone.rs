use serde_json::{Value, json};

use crate::support::cloud::{Service, Tenant, TestCloud, http_client, send, text, unique_name};

async fn log_in(tenant: &Tenant, method: &str, proof: Value, scope: Value) -> (u16, Value) {
    let mut auth = json!({"identity": {"methods": [method], method: proof}});
    if !scope.is_null() {
        auth["scope"] = json!({"project": scope});
    }
    let url = format!("{}/auth/tokens", tenant.auth_url);
    send(http_client().post(url).json(&json!({"auth": auth}))).await
}

#[tokio::test]
async fn a_password_opens_only_the_users_own_project() {
    let cloud = TestCloud::start().await;
    let (tenant, admin) = (cloud.project(&[]).await, cloud.admin().await);
    let right = json!({"user": {"id": tenant.user_id, "password": tenant.password}});
    let wrong = json!({"user": {"id": tenant.user_id, "password": "wrong"}});
    let own = json!({"id": tenant.project_id});
    for (proof, scope, status) in [
        (&right, own.clone(), 201),
        (&wrong, own, 401),
        (&right, json!({"id": admin.project_id}), 401),
        (&right, json!({"name": tenant.project}), 400),
        (&right, json!({"name": tenant.project, "domain": {"name": "Elsewhere"}}), 401),
    ] {
        assert_eq!(log_in(&tenant, "password", proof.clone(), scope.clone()).await.0, status, "{scope}");
    }
    let (status, unscoped) = log_in(&tenant, "password", right, Value::Null).await;
    assert_eq!((status, unscoped["token"].get("catalog")), (201, None));
    let project = json!({"project": {"name": "forbidden"}});
    assert_eq!(tenant.call(Service::Keystone, "POST", "/projects", Some(project)).await.0, 403);
}

#[tokio::test]
async fn an_application_credential_brings_its_own_scope() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let (id, secret) = tenant.application_credential("ci").await;
    let user = json!({"name": tenant.username, "domain": {"name": tenant.domain}});
    for (proof, scope, expected) in [
        (json!({"id": id, "secret": secret}), Value::Null, 201),
        (json!({"name": "ci", "user": user, "secret": secret}), Value::Null, 201),
        (json!({"id": id, "secret": secret}), json!({"id": tenant.project_id}), 401),
        (json!({"id": id, "secret": "wrong"}), Value::Null, 401),
        (json!({"name": "other", "user": user, "secret": secret}), Value::Null, 401),
        (json!({"name": "ci", "secret": secret}), Value::Null, 400),
        (json!({"id": "unknown", "secret": secret}), Value::Null, 404),
    ] {
        let (status, body) = log_in(&tenant, "application_credential", proof, scope).await;
        assert_eq!(status, expected, "{body}");
        assert_eq!(body["token"]["project"]["id"] == tenant.project_id, status == 201);
    }
}

/// Keystone with several threads fails this: a request goes on with the token of another that came meanwhile.
#[tokio::test]
async fn requests_at_once_keep_their_own_roles() {
    let cloud = TestCloud::start().await;
    let (tenant, admin) = (cloud.project(&[]).await, cloud.admin().await);
    let path = format!("/users/{}/application_credentials", tenant.user_id);
    let make_credentials = async {
        for round in 0..16 {
            let body = json!({"application_credential": {"name": format!("ci-{round}")}});
            let (status, made) = tenant.call(Service::Keystone, "POST", &path, Some(body)).await;
            assert_eq!(status, 201, "{made}");
        }
    };
    // Each new project empties Keystone's caches, so that the other requests are slow enough to be overtaken.
    let make_projects = async || {
        for _ in 0..16 {
            admin.create(Service::Keystone, "/projects", "project", json!({"name": unique_name()})).await;
        }
    };
    tokio::join!(make_credentials, make_projects(), make_projects(), make_projects());
}

#[tokio::test]
async fn only_some_catalog_urls_have_a_version_and_each_service_wants_a_token() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let proof = json!({"user": {"id": tenant.user_id, "password": tenant.password}});
    let (_, body) = log_in(&tenant, "password", proof, json!({"id": tenant.project_id})).await;
    let catalog = body["token"]["catalog"].as_array().unwrap();
    for (kind, path) in [
        ("network", "/v2.0/networks"),
        ("compute", "/os-keypairs"),
        ("sharev2", "/share-networks"),
        ("load-balancer", "/v2/lbaas/loadbalancers"),
    ] {
        let entry = catalog.iter().find(|entry| entry["type"] == kind).unwrap();
        let mut endpoints = entry["endpoints"].as_array().unwrap().iter();
        let url = text(&endpoints.find(|it| it["region"] == tenant.region).unwrap()["url"]);
        assert_eq!(url.contains("/v2"), !path.starts_with("/v2"), "{url}");
        let (status, body) = send(http_client().get(format!("{url}{path}"))).await;
        assert_eq!((status, &body["error"]["title"]), (401, &json!("Unauthorized")));
    }
    let (_, version) = send(http_client().get(&cloud.auth_url)).await;
    assert_eq!(version["version"]["status"], "stable");
}
