//! What needs an operator of its own: its flags, and what it costs.

use std::time::Duration;

use futures::StreamExt;
use rootstock::sim::Service;
use serde_json::{Value, json};

use super::case::{CLAIM, Case, POOL, POOL_READY, SERVER, pool_ref};
use super::identity::{add_with_secret, behind_tls};
use crate::cluster_api::leftovers::upstream_spec;
use crate::cluster_api::project::Project;
use crate::support::apiserver::wait_until;
use crate::support::management::{Stage, merged};
use crate::support::servers::Authority;

const FILTER: &str = "cluster.x-k8s.io/watch-filter";

/// capo#1647: one token for all, and one renewal for all.
pub async fn a_hundred_servers_cause_one_login(stage: Stage<'_>) {
    let case = Case::new(stage).await;
    let sim = case.project.sim();
    let logins = || sim.take_requests().iter().filter(|request| request.service == Service::Keystone).count();
    let names: Vec<_> = (0..100).map(|index| format!("web-{index}")).collect();
    logins();
    futures::stream::iter(&names).for_each_concurrent(10, |name| case.add_server(name, json!({}))).await;
    for name in &names {
        case.ready(name).await;
    }
    assert_eq!(logins(), 1);
    sim.revoke_tokens();
    futures::future::join_all(names[..10].iter().map(|name| case.run_again(SERVER, name))).await;
    assert_eq!(logins(), 1);
    assert_eq!(case.project.holdings().await, "ports=100 servers=100");
}

/// linkerd/linkerd2#12215. Also with a pool at its limit, a server that waits, one in `ERROR` and one with a warning.
pub async fn resyncs_write_nothing(Stage { management, name, .. }: Stage<'_>) {
    let project = Project::embedded(|_| ()).await;
    let space = management.space("idle", &project).await;
    let mut operator = management.operator(&["--namespace=idle", "--sync-period=1s"]).await;
    let case = Case { stage: Stage { management, operator: &operator, name }, space, project };
    case.project.route_out(&case.project.subnet).await;
    case.add_pool(json!({"maxIPs": 1})).await;
    let with_address = json!({"floatingIPPoolRef": pool_ref()});
    case.boot("whole", merged(upstream_spec(), with_address.clone())).await;
    case.add_server("waiting", with_address).await;
    let (broken, _) = tokio::join!(case.boot("broken", json!({})), case.boot("portless", json!({})));
    case.project.sim().set_server_status(&broken, "ERROR", Some("on fire")).unwrap();
    let port = case.project.id_of("port", "portless-0").await;
    case.project.cloud.admin().await.remove("port", &port).await;
    case.not_ready("broken", "InstanceStateError", "on fire").await;
    case.not_ready("waiting", "WaitingForDependency", "maxIPs").await;

    let objects = [(SERVER, "whole"), (SERVER, "waiting"), (SERVER, "broken"), (SERVER, "portless"), (POOL, "pool")];
    let two_more_runs = async || {
        let runs = || objects.map(|(kind, name)| case.runs(&operator, kind, name));
        let before = runs();
        wait_until("each has had two resyncs", async || runs().iter().zip(before).all(|(now, then)| *now >= then + 2))
            .await;
    };
    let resources =
        ["openstackservers", "openstackfloatingippools", "ipaddressclaims", "ipaddresses", "events", "secrets"];
    two_more_runs().await;
    let before = management.writes_to(&resources).await;
    assert!(before > 0 && !case.project.take_writes().is_empty());
    two_more_runs().await;
    assert_eq!((management.writes_to(&resources).await, case.project.take_writes()), (before, vec![]));
    assert_eq!(case.event_reasons().await.iter().filter(|reason| *reason == "Warning").count(), 1);
    operator.stop().await;
}

/// W17: the one worker is not held by a volume that never comes.
pub async fn only_the_chosen_namespace_and_label_are_served(Stage { management, .. }: Stage<'_>) {
    let project = Project::embedded(|_| ()).await;
    let slow = Project::embedded(|options| options.transition = Duration::from_secs(3600)).await;
    let (space, outside) = (management.space("chosen", &project).await, management.space("outside", &project).await);
    let labelled = |value: &str, spec: Value| json!({"metadata": {"labels": {FILTER: value}}, "spec": spec});
    outside.apply(SERVER, "outside", labelled("ours", project.spec(json!({})))).await;
    space.apply(SERVER, "theirs", labelled("theirs", project.spec(json!({})))).await;
    space.apply(POOL, "unlabelled", json!({"spec": Case::pool_spec(json!({}))})).await;
    space.give_credentials("slow", &slow).await;
    let spec = slow.spec(json!({"identityRef": {"name": "slow"}, "rootVolume": {"sizeGiB": 1}}));
    space.apply(SERVER, "slow", labelled("ours", spec)).await;
    let flags = ["--namespace=chosen", "--watch-filter=ours", "--openstackserver-concurrency=1"];
    let mut operator = management.operator(&flags).await;
    space.wait_for_reason(SERVER, "slow", "Ready", "WaitingForOpenStack", "slow-root").await;

    space.apply(POOL, "pool", labelled("ours", Case::pool_spec(json!({})))).await;
    space.apply(SERVER, "ours", labelled("ours", project.spec(json!({"floatingIPPoolRef": pool_ref()})))).await;
    space.wait_until_true(SERVER, "ours", "Ready").await;
    space.wait_until_true(POOL, "pool", POOL_READY).await;
    assert_eq!(space.get(CLAIM, "ours-floating-ip-address").await["metadata"]["labels"], json!({FILTER: "ours"}));
    for (space, kind, name) in [(&outside, SERVER, "outside"), (&space, SERVER, "theirs"), (&space, POOL, "unlabelled")]
    {
        assert_eq!((space.get(kind, name).await["status"].take(), space.runs(&operator, kind, name)), (Value::Null, 0));
    }
    space.patch(SERVER, "theirs", json!({"metadata": {"labels": {FILTER: "ours"}}})).await;
    space.wait_until_true(SERVER, "theirs", "Ready").await;
    operator.stop().await;
}

pub async fn ca_certs_serve_a_secret_that_brings_none(Stage { management, name, .. }: Stage<'_>) {
    let (authority, file) = (Authority::named("the company's"), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&file, authority.pem()).unwrap();
    let flag = format!("--ca-certs={}", file.path().display());
    let mut operator = management.operator(&["--namespace=trusting", &flag]).await;
    let project = Project::embedded(|_| ()).await;
    let (clouds, space) = (behind_tls(&project, &authority).await, management.space("trusting", &project).await);
    let case = Case { stage: Stage { management, operator: &operator, name }, space, project };
    for (name, cacert) in [("none", None), ("empty", Some("\n".into()))] {
        add_with_secret(&case, name, &clouds, cacert).await;
        case.ready(name).await;
    }
    add_with_secret(&case, "own", &clouds, Some(Authority::named("another").pem())).await;
    case.not_ready("own", "OpenStackError", "certificate").await;
    operator.stop().await;
}
