//! Shoots of one project that are due together are checked by one listing.

use futures::future::join_all;
use serde_json::{Value, json};

use crate::support::cloud::{TestCloud, text};
use crate::support::program::{Run, rootstock};
use crate::support::seed::Seed;
use crate::support::shoot::Shoot;

const COUNT: usize = 6;
/// Of a shoot that reads for itself, and so of a listing.
const READS: usize = 7;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn a_window_lists_the_project_and_still_mends_what_has_changed() {
    let (seed, cloud) = tokio::join!(Seed::start(), TestCloud::start());
    let tenant = cloud.project(&[]).await;
    let shoots = Vec::from_iter((0..COUNT).map(|index| Shoot::named(&tenant, &format!("shoot--test--s{index}"))));
    let gardenlets = Vec::from_iter(shoots.iter().map(|shoot| seed.gardenlet(shoot)));
    let mut maker = seed.operator(&[]).await;
    let built = join_all(shoots.iter().zip(&gardenlets).map(|(shoot, it)| it.reconcile(shoot))).await;
    maker.stop().await;
    let network = |index: usize| text(&built[index]["providerStatus"]["networks"]["id"]);
    // All are waiting when the process starts. With one worker, none is served before the watch has seen the others.
    let window = async || {
        join_all(gardenlets.iter().map(|gardenlet| gardenlet.request("reconcile"))).await;
        let operator = seed.operator(&["--infrastructure-max-concurrent-reconciles=1"]).await;
        for (gardenlet, before) in gardenlets.iter().zip(&built) {
            let status = gardenlet.ready().await;
            assert_eq!([&status["state"], &status["providerStatus"]], [&before["state"], &before["providerStatus"]]);
        }
        operator
    };

    let mut operator = window().await;
    assert_eq!(operator.requests().len(), 1 + 2 * READS, "{:#?}", operator.requests());
    // The listing is still there, and older than the request.
    tenant.change("network", network(2), json!({"name": "renamed"})).await;
    gardenlets[2].request("reconcile").await;
    gardenlets[2].ready().await;
    assert_eq!((operator.requests().len(), operator.writes().len()), (1 + 3 * READS + 2, 1));
    operator.stop().await;

    for index in [1, 4] {
        tenant.change("network", network(index), json!({"admin_state_up": false})).await;
    }
    let mut plan = rootstock();
    plan.args(["plan", "-A", "-o", "json", "--log-level=debug", "--kubeconfig"]).arg(seed.server.admin_kubeconfig());
    let plan = Run::of(&mut plan).await.succeeded();
    let changes = plan.json()["items"].as_array().unwrap().iter().map(|it| it["changes"][0]["id"].clone()).collect();
    assert_eq!(Value::Array(changes), json!([null, network(1), null, null, network(4), null]));
    assert!(plan.stderr.matches("cloud request").count() < COUNT * READS, "{}", plan.stderr);

    let mut operator = window().await;
    assert_eq!(operator.writes().len(), 2, "{:#?}", operator.writes());
    join_all(gardenlets.iter().map(|gardenlet| gardenlet.delete())).await;
    operator.stop().await;
}
