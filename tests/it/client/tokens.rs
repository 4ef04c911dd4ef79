//! One login for all who share a credential.

use std::collections::BTreeSet;
use std::time::Duration;

use rootstock::sim::{Effect, Fault, Service};
use serde_json::json;

use super::{ONE_SHOOT, logins, start};
use crate::support::apiserver::wait_until;
use crate::support::program::Run;
use crate::support::shoot::Shoot;

#[tokio::test]
async fn a_revoked_token_is_replaced_once_for_all_waiting_requests() {
    let (cloud, tenant, mut shoot) = start(|options| options.latency = Duration::from_millis(20)).await;
    let sim = cloud.sim();
    // The first reads are kept waiting, each with the first token in hand.
    sim.inject(Fault::new(Effect::retry_after(429, 1)).method("GET"));
    let paths = |status| -> BTreeSet<_> {
        sim.requests().into_iter().filter(|it| it.status == status).map(|it| it.path).collect()
    };
    let revoke = async {
        wait_until("several reads wait", async || paths(429).len() >= 4).await;
        sim.revoke_tokens();
        sim.clear_faults();
    };
    tokio::join!(shoot.reconcile(), revoke);

    assert!(paths(401).len() >= 4, "{:?}", paths(401));
    assert_eq!(logins(&cloud), 2);
    assert_eq!(tenant.census().await, ONE_SHOOT);
}

#[tokio::test]
async fn a_service_that_refuses_every_token_causes_only_one_new_login() {
    let (cloud, _, mut shoot) = start(|_| {}).await;
    cloud.sim().inject(Fault::new(Effect::status(401)).service(Service::Nova));
    shoot.run(&["reconcile"]).await.failed(&["os-keypairs", "401"]);
    assert_eq!(logins(&cloud), 2);
    assert_eq!(shoot.error_codes(), ["ERR_RETRYABLE_INFRA_DEPENDENCIES"], "Keystone took the password");
}

async fn plan_both(first: &Shoot, second: &Shoot) -> Run {
    let file = second.folder.path().join("second.json");
    std::fs::write(&file, json!([second.secret_manifest(), second.infrastructure_manifest()]).to_string()).unwrap();
    Run::of(first.command(&["plan"]).arg(file)).await
}

#[tokio::test]
async fn two_infrastructures_on_one_credential_log_in_once() {
    let (cloud, tenant, first) = start(|_| {}).await;
    let run = plan_both(&first, &Shoot::named(&tenant, "shoot--test--two")).await.succeeded();
    assert_eq!(run.json()["items"].as_array().unwrap().len(), 2);
    assert_eq!(logins(&cloud), 1);
}

#[tokio::test]
async fn a_wrong_password_does_not_ride_on_anothers_login() {
    let (_cloud, tenant, first) = start(|_| {}).await;
    let mut second = Shoot::named(&tenant, "shoot--test--two");
    second.secret["password"] = "wrong".into();
    let run = plan_both(&first, &second).await.failed(&["shoot--test--two/infra", "ERR_INFRA_UNAUTHENTICATED"]);
    assert_eq!(run.json()["infrastructure"], "shoot--test--one/infra");
}

#[tokio::test]
async fn a_refused_login_is_not_repeated_for_the_next_shoot() {
    for is_a_proxys in [false, true] {
        let (cloud, tenant, mut first) = start(|_| {}).await;
        let mut second = Shoot::named(&tenant, "shoot--test--two");
        match is_a_proxys {
            true => cloud.sim().inject(Fault::new(Effect::html(401)).service(Service::Keystone)),
            false => [&mut first, &mut second].into_iter().for_each(|it| it.secret["password"] = "not-the-one".into()),
        }
        let file = second.folder.path().join("second.json");
        std::fs::write(&file, json!([second.secret_manifest(), second.infrastructure_manifest()]).to_string()).unwrap();
        Run::of(first.command(&["reconcile"]).arg(file)).await.failed(&["401", "shoot--test--two"]);
        assert_eq!(logins(&cloud), 1);
    }
}
