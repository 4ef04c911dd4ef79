//! Each way to log in reaches the provider. A plan is enough, since the provider reads the floating pool.

use serde_json::{Value, json};

use super::new_shoot;
use crate::client::tls::behind_tls;

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn application_credentials_with_terraform() {
    let (_cloud, tenant, mut shoot) = new_shoot("tofu").await;
    let name = "a \"name\" ${x}";
    let (id, secret) = tenant.application_credential(name).await;
    json_patch::merge(&mut shoot.secret, &json!({"password": null, "applicationCredentialSecret": secret}));
    for how in [
        json!({"applicationCredentialName": name}),
        json!({"applicationCredentialName": null, "username": null, "applicationCredentialID": id}),
    ] {
        json_patch::merge(&mut shoot.secret, &how);
        assert_eq!(shoot.planned(&[]).await.len(), 11);
    }
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_custom_ca_and_insecure_with_terraform() {
    let (_cloud, mut shoot, ca) = behind_tls().await;
    shoot.use_terraform("terraform");
    shoot.secret["caCert"] = format!("\u{feff}{}", ca.replace('\n', "\r\n")).into();
    assert_eq!(shoot.planned(&[]).await.len(), 11);
    json_patch::merge(&mut shoot.secret, &json!({"caCert": Value::Null, "insecure": "true"}));
    assert_eq!(shoot.planned(&[]).await.len(), 11);
}
