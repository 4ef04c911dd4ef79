//! `rootstock plan`.

use std::process::ExitCode;

use std::sync::Arc;

use anyhow::ensure;

use super::cluster_args::{self, ClusterArgs};
use super::flags::Given;
use super::output::Format;
use super::standalone::infrastructures::{self, Runner, sources};
use super::standalone::{self, Environment, Goal, Results};
use crate::gardener::api::Infrastructure;
use crate::operator::runner::kind;

const HAS_CHANGES: u8 = 3;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("input").args(["files", "namespace", "all_namespaces"]).required(true).multiple(true))]
#[command(mut_arg("namespace", |arg| arg.help("Without -f, preview the live objects of this namespace; with a Shoot, its namespace in the seed; with other files, that of objects that name none")))]
pub struct Args {
    #[command(flatten)]
    common: standalone::Args,
    /// Preview a whole seed or management cluster, and list what would block a take-over or a hand-back
    #[arg(short = 'A', long, conflicts_with_all = ["files", "namespace", "delete"])]
    all_namespaces: bool,
    /// Preview the deletion
    #[arg(long)]
    delete: bool,
    /// Exit with 3 if there are changes
    #[arg(long)]
    exit_code: bool,
    /// Print the plan as data
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

pub async fn run(args: Args, given: &Given) -> anyhow::Result<ExitCode> {
    let (goal, mut results) = (if args.delete { Goal::Gone } else { Goal::Exists }, Results::new(args.output));
    if given.has("files") {
        standalone::plan(&args.common, &args.cluster, given, goal, &mut results).await?;
    } else {
        given.refuse(&["os_cloud"], "on live objects, which are planned with their own Secrets")?;
        args.common.start_log();
        let (cluster, environment) = (args.cluster.connect().await?, Arc::new(Environment::without_state(None)?));
        let client = cluster.client.clone();
        let runner = Runner::of(&args.common, &environment);
        let is_seed = cluster_args::serves(&client, &kind::<Infrastructure>()).await?;
        let Some(namespace) = args.common.namespace.as_deref() else {
            let objects = standalone::plan_live(&client, &environment, "", goal).await?;
            ensure!(
                is_seed || !objects.is_empty(),
                "the cluster is no seed, and has no object of a kind that Rootstock serves"
            );
            let report = super::plan_all::run(is_seed.then_some(&runner), cluster, objects).await?;
            report.print(args.output)?;
            return Ok(exit_code(report.is_blocked(), report.has_changes() && args.exit_code));
        };
        ensure!(!namespace.is_empty(), "-n is empty; give a namespace, or -A for all");
        let shoots = if is_seed { sources::from_seed(&client, namespace, goal).await? } else { Vec::new() };
        let mut plans = infrastructures::plan(&runner, &shoots).await;
        plans.extend(standalone::plan_live(&client, &environment, namespace, goal).await?);
        ensure!(
            !plans.is_empty(),
            "no shoots found: namespace {namespace} has no Infrastructure of type openstack, and no other object that Rootstock serves"
        );
        results.add_plans(plans)?;
    }
    results.print_data()?;
    Ok(exit_code(results.has_failed, results.has_changes && args.exit_code))
}

fn exit_code(failed: bool, reports_changes: bool) -> ExitCode {
    match (failed, reports_changes) {
        (true, _) => ExitCode::FAILURE,
        (false, true) => HAS_CHANGES.into(),
        (false, false) => ExitCode::SUCCESS,
    }
}
