//! `rootstock run`: the controllers, with leader election, probes and metrics.

mod args;
mod cluster_api;
mod shared;
mod starlingx;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, anyhow};
use futures::future::{FutureExt, try_join_all};

pub use self::args::Args;
use super::controllers::Name;
use super::{logging, signals};
use crate::gardener::{bastion, controller, heartbeat};
use crate::operator::Error;
use crate::operator::election::Election;
use crate::operator::requests::with_retry;
use crate::operator::{Runtime, endpoints};
use futures::future::BoxFuture;

/// Every cluster has it.
const SEED_LEASE_NAMESPACE: &str = "kube-system";
/// Longer than any one task may take, and shorter than the chart's termination grace.
const MAX_SHUTDOWN: Duration = Duration::from_secs(100);

pub async fn run(args: Args) -> ExitCode {
    logging::start(args.log_level, args.log_format);
    match serve(&args).await {
        Ok(()) => {
            tracing::info!("stopped");
            ExitCode::SUCCESS
        }
        Err(error) => {
            tracing::error!(error = format!("{error:#}"), "stopped");
            ExitCode::FAILURE
        }
    }
}

/// The end of any essential task ends the process, so that Kubernetes restarts it.
async fn serve(args: &Args) -> anyhow::Result<()> {
    args.check()?;
    let cluster = args.cluster.connect_quietly().await?;
    let runtime = Runtime::new(cluster.client).with_request_budget(args.cloud_qps, args.cloud_burst);
    signals::cancel_on_signal(&runtime.stop)?;
    let server = with_retry(|| runtime.client.apiserver_version()).await?.git_version;
    let (version, cluster) = (env!("CARGO_PKG_VERSION"), cluster.name.to_string());
    tracing::info!(version, cluster, server, gardener = args.gardener_version, "starting");
    let overdue = async {
        runtime.stop.cancelled().await;
        tracing::info!("shutting down");
        tokio::time::sleep(MAX_SHUTDOWN).await;
    };
    tokio::select! {
        error = endpoints::serve("probes", &args.health_bind_address, None, endpoints::probes(&runtime)) => Err(error.into()),
        error = endpoints::serve("metrics", &args.metrics_bind_address, None, endpoints::metrics(&runtime)) => Err(error.into()),
        error = args.cluster_api.serve_webhook() => Err(error.into()),
        () = overdue => Err(anyhow!("the controllers did not stop within {MAX_SHUTDOWN:?}")),
        result = lead(args, &runtime) => result,
    }
}

async fn lead(args: &Args, runtime: &Runtime) -> anyhow::Result<()> {
    let namespace = args.leader_election_namespace.as_deref().filter(|namespace| !namespace.is_empty());
    let namespace = namespace.unwrap_or(runtime.client.default_namespace());
    if !args.leader_election {
        return controllers(args, runtime, namespace, Default::default()).await;
    }
    let mut election = Election::new(runtime, namespace, args.lease_name());
    if runtime.stop.run_until_cancelled(election.win()).await.is_none() {
        election.resign().await;
        return Ok(());
    }
    let of_seed = ["infrastructure", "bastion"].map(|controller| {
        args.seed_lease_names(controller)
            .map(|name| election.followed_by(runtime, SEED_LEASE_NAMESPACE, &name))
            .collect()
    });
    election.lead(controllers(args, runtime, namespace, of_seed)).await
}

type Running<'a> = BoxFuture<'a, Result<(), Error>>;

/// Each registration has its own namespace and its own leader, and only one of those may serve a class of objects.
fn alone_in_seed<'a>(runtime: &'a Runtime, mut elections: Vec<Election>, controller: Running<'a>) -> Running<'a> {
    Box::pin(async move {
        let Some(mut election) = elections.pop() else { return controller.await };
        match runtime.stop.run_until_cancelled(election.win()).await {
            Some(()) => election.lead(alone_in_seed(runtime, elections, controller)).await,
            None => Ok(()),
        }
    })
}

/// `of_seed` has the elections that a controller must win beside the process's own.
async fn controllers(
    args: &Args,
    runtime: &Runtime,
    namespace: &str,
    mut of_seed: [Vec<Election>; 2],
) -> anyhow::Result<()> {
    let [of_infrastructure, of_bastion] = &mut of_seed;
    runtime.metrics.leader.set(1);
    let (mut running, mut of_cluster_api) = (Vec::new(), Vec::new());
    for name in args.enabled() {
        match name {
            Name::Infrastructure => {
                let controller = controller::start(runtime, args.infrastructure_options()).boxed();
                running.push(alone_in_seed(runtime, std::mem::take(of_infrastructure), controller));
            }
            Name::Bastion => {
                let controller = bastion::controller::start(runtime, args.bastion_options()).boxed();
                running.push(alone_in_seed(runtime, std::mem::take(of_bastion), controller));
            }
            Name::Heartbeat => running.push(heartbeat::start(runtime, args.heartbeat_options(namespace)).boxed()),
            Name::Host => running.push(crate::starlingx::start(runtime, args.starlingx.options(&args.shared)?).boxed()),
            Name::ClusterApi(controller) => of_cluster_api.push(controller),
        }
    }
    if !of_cluster_api.is_empty() {
        running
            .push(crate::cluster_api::start(runtime, args.cluster_api.options(&args.shared, of_cluster_api)?).boxed());
    }
    try_join_all(running).await.map(drop).context("a controller failed")
}
