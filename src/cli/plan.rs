//! `rootstock plan`.

use std::process::ExitCode;

use serde_json::json;

use super::cluster_args::ClusterArgs;
use super::flags::Given;
use super::output::{self, Format};
use super::standalone::{self, Access, Bench, Family, Goal, hosts, servers};
use crate::gardener::actuator::Preview;

const HAS_CHANGES: u8 = 3;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("input").args(["files", "namespace", "all_namespaces"]).required(true).multiple(true))]
#[command(mut_arg("namespace", |arg| arg.help("Without -f, preview the live objects of this namespace; with it, the namespace of objects that name none")))]
pub struct Args {
    #[command(flatten)]
    common: standalone::Args,
    /// Preview a whole seed, and list what would block a take-over or a hand-back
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
    match given.has("files") {
        true => given.refuse(&["kubeconfig", "master"], "with -f, which reads no cluster")?,
        false => given.refuse(&["os_cloud"], "on live objects, which are planned with their own Secrets")?,
    }
    if args.all_namespaces {
        let report = super::plan_seed::run(&args.common, &args.cluster.client().await?).await?;
        report.print(args.output)?;
        return Ok(exit_code(report.is_blocked(), report.has_changes() && args.exit_code));
    }
    let goal = if args.delete { Goal::Gone } else { Goal::Exists };
    let (bench, subjects) = match args.common.live_namespace() {
        Some(namespace) => Bench::open_live(&args.common, &args.cluster.client().await?, namespace, goal).await?,
        None => {
            let manifests = args.common.manifests()?;
            let others = match args.common.family(&manifests, given)? {
                Family::Hosts => Some(Box::pin(hosts::plan(&args.common, &manifests, goal, args.output)).await?),
                Family::Servers => Some(Box::pin(servers::plan(&args.common, &manifests, goal, args.output)).await?),
                Family::Infrastructures => None,
            };
            if let Some((failed, has_changes)) = others {
                return Ok(exit_code(failed, has_changes && args.exit_code));
            }
            Bench::open(&args.common, &manifests, goal, Access::Read).await?
        }
    };
    let (mut plans, mut failed, mut has_changes) = (Vec::new(), false, false);
    for subject in &subjects {
        let Ok(Preview { backend, switches_from, plan }) =
            bench.preview(subject).await.inspect_err(|error| standalone::report(subject, error))
        else {
            failed = true;
            continue;
        };
        failed |= !plan.blockers.is_empty();
        has_changes |= plan.has_changes() || switches_from.is_some();
        let switches_from = switches_from.map(|old| old.to_string());
        if args.output.is_none() {
            let switch = switches_from.as_ref().map(|old| format!(", switching from {old}")).unwrap_or_default();
            output::print(&format!("Infrastructure {} on the {backend} backend{switch}:\n\n{plan}", subject.title()))?;
        }
        let mut data = json!({"infrastructure": subject.title(), "backend": backend.to_string()});
        json_patch::merge(&mut data, &json!({"switchesFrom": switches_from}));
        json_patch::merge(&mut data, &serde_json::to_value(plan)?);
        plans.push(data);
    }
    if let Some(format) = args.output.filter(|_| !plans.is_empty()) {
        format.print(&standalone::one_or_list(plans))?;
    }
    Ok(exit_code(failed, has_changes && args.exit_code))
}

fn exit_code(failed: bool, reports_changes: bool) -> ExitCode {
    match (failed, reports_changes) {
        (true, _) => ExitCode::FAILURE,
        (false, true) => HAS_CHANGES.into(),
        (false, false) => ExitCode::SUCCESS,
    }
}
