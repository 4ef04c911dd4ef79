//! The API server or the Lease goes away in mid-run.

use std::time::Duration;

use k8s_openapi::api::coordination::v1::Lease;
use kube::Api;
use kube::api::Patch;
use kube::config::Kubeconfig;
use rootstock::sim::{Effect, Fault, Options, Request};
use serde_json::{Value, json};

use super::case::{Case, ONE_OF_EACH};
use super::election::ELECTION;
use crate::support::apiserver::wait_until;
use crate::support::cloud::{TestCloud, text};
use crate::support::gardenlet::last_operation;
use crate::support::operator::Operator;
use crate::support::relay::Relay;
use crate::support::seed::Seed;
use crate::support::servers::address_of;
use crate::support::shoot::Shoot;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn a_creation_outlives_its_leader_and_its_api_server() {
    let mut seed = Seed::start().await;
    Box::pin(an_unseated_leader_stops_at_once(&seed)).await;
    Box::pin(a_leader_that_is_cut_off_ends(&seed)).await;
    Box::pin(the_api_server_restarts(&mut seed)).await;
}

async fn an_unseated_leader_stops_at_once(seed: &Seed) {
    let leader = seed.operator(&[]).await;
    let case = stuck_at_its_router(seed, "unseated").await;
    let other = Patch::Merge(json!({"spec": {"holderIdentity": "other", "leaseDurationSeconds": 3600}}));
    let leases = Api::<Lease>::namespaced(seed.server.client(), &seed.chart.namespace);
    leases.patch(ELECTION, &Default::default(), &other).await.unwrap();
    assert_abandons(leader, &case, "to another process").await;
    leases.delete(ELECTION, &Default::default()).await.unwrap();
}

async fn a_leader_that_is_cut_off_ends(seed: &Seed) {
    let cluster = Kubeconfig::read_from(&seed.chart.kubeconfig).unwrap().clusters.remove(0).cluster.unwrap();
    let relay = Relay::to(address_of(&cluster.server.unwrap().replace("https:", "http:"))).await;
    let leader = seed.operator(&[&format!("--master=https://{}", relay.address)]).await;
    let case = stuck_at_its_router(seed, "cut-off").await;
    relay.cut();
    assert_abandons(leader, &case, "not renewed").await;
}

/// A run that was left to finish its task would try again, and get its router.
async fn stuck_at_its_router<'a>(seed: &'a Seed, name: &str) -> Case<'a> {
    let case = Case::new(seed, name).await;
    case.sim().inject(Fault::new(Effect::Hang).method("POST").path_contains("/routers").times(1));
    case.deploy().await;
    wait_until("the router is asked for", async || router_writes(&case) == 1).await;
    case
}

async fn assert_abandons(mut leader: Operator, case: &Case<'_>, reason: &str) {
    assert_eq!(leader.exit_code().await, Some(1));
    let last = leader.log().pop().unwrap();
    assert!(last["msg"] == "stopped" && text(&last["error"]).contains(reason), "{last}");
    assert_eq!((router_writes(case), &case.tenant.snapshot().await["routers"]), (1, &json!([])));
    let status = case.gardenlet.status().await;
    assert_eq!((last_operation(&status).as_str(), &status["lastError"]), ("Create/Processing", &Value::Null));

    let mut successor = case.seed.operator(&["--leader-election=false"]).await;
    case.gardenlet.ready().await;
    assert_eq!(case.tenant.census().await, ONE_OF_EACH);
    successor.stop().await;
}

fn router_writes(case: &Case<'_>) -> usize {
    case.writes().iter().filter(|write| write.path.contains("/routers")).count()
}

/// Without an election, since a restart can take longer than a leader may go without its Lease.
async fn the_api_server_restarts(seed: &mut Seed) {
    let mut operator = seed.operator(&["--leader-election=false"]).await;
    let cloud = TestCloud::embedded(Options::default()).await;
    let tenant = cloud.project(&[]).await;
    let (shoot, sim) = (Shoot::named(&tenant, "shoot--test--restart"), cloud.sim());
    sim.take_requests();
    sim.set_latency(Duration::from_secs(2));
    seed.gardenlet(&shoot).prepare(&shoot).await;
    seed.gardenlet(&shoot).put(shoot.infrastructure_manifest(), None).await;
    wait_until("the first write", async || sim.requests().iter().any(Request::is_write)).await;
    assert_eq!(last_operation(&seed.gardenlet(&shoot).status().await), "Create/Processing");
    seed.server.restart().await;
    sim.set_latency(Duration::ZERO);

    let gardenlet = seed.gardenlet(&shoot);
    assert_eq!(last_operation(&gardenlet.ready().await), "Create/Succeeded");
    assert_eq!(tenant.census().await, ONE_OF_EACH);
    // Only a watch that has come back can hear of this.
    gardenlet.delete().await;
    assert_eq!(tenant.census().await, "");
    operator.stop().await;
}
