//! The command line. Results go to standard output; progress and logs go to standard error.

mod apply;
mod backend_args;
mod check_credentials;
mod cluster_args;
mod completions;
mod controllers;
mod crds;
mod demo;
mod flags;
#[cfg(test)]
mod flags_page;
mod graph;
mod logging;
mod orphans;
mod output;
mod plan;
mod plan_all;
mod render;
mod run;
mod signals;
mod sim;
mod standalone;
mod state;
mod status;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tokio::runtime::Builder;

use self::flags::QUICK_WAITS;
use self::standalone::Goal;

#[cfg(test)]
pub(crate) use self::standalone::embedded::credentials as embedded_credentials;
#[cfg(test)]
pub(crate) use self::standalone::{documents::from_text as documents, hosts::sim_fixtures::blueprints};

/// Reconciles what Kubernetes clusters stand on in OpenStack.
///
/// New here? Try `rootstock demo`.
#[derive(Parser)]
#[command(name = "rootstock", version, after_long_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
}

const EXIT_CODES: &str =
    "Exit codes: 0 success, 1 failure, 2 wrong usage, 3 `--exit-code` found changes or broken shoots.";

#[derive(Subcommand)]
enum Verb {
    /// Create, restore and delete a shoot's infrastructure on the embedded cloud
    Demo(demo::Args),
    /// Run the controllers in a cluster
    Run(Box<run::Args>),
    /// Show what `reconcile` or `delete` would change, and change nothing
    Plan(plan::Args),
    /// Bring the cloud to what the files describe, with no cluster
    Reconcile(apply::Args),
    /// Delete what the files describe from the cloud, with no cluster
    Delete(apply::DeleteArgs),
    /// List what the cloud holds for shoots and Cluster API objects that are gone, and remove the shoots'
    Orphans(orphans::Args),
    /// Show which shoots of a seed are broken, since when and why, with no request to the cloud
    Status(status::Args),
    /// Try a new Secret against live shoots before it is rotated in, and change nothing
    CheckCredentials(check_credentials::Args),
    /// Show an Infrastructure's stored state in readable form
    State(state::Args),
    /// Print the files that the Terraform backend would run on
    Render(render::Args),
    /// Print the flow backend's task graph
    Graph(graph::Args),
    /// Print the CRDs and admission policies that the controllers need
    Crds(crds::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Serve the embedded cloud on loopback and print its OS_* exports
    Sim(sim::Args),
}

/// Runs the `rootstock` program with the process's arguments.
pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let verb = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).verb;
    crate::openstack::choose_tls_provider();
    // The work is all waiting. More threads would only cost memory on a large node.
    let runtime = match verb {
        // The controllers are one task. With their connections on the same thread, what one frees serves the other.
        Verb::Run(_) => Builder::new_current_thread().enable_all().build(),
        _ => Builder::new_multi_thread().worker_threads(2).enable_all().build(),
    };
    let result = runtime.map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(verb.run(&flags::Given::of(&matches)));
        runtime.shutdown_timeout(std::time::Duration::from_secs(1));
        result
    });
    result.unwrap_or_else(|error| {
        output::note(&format!("error: {error:#}"));
        if error.is::<flags::Usage>() { 2.into() } else { ExitCode::FAILURE }
    })
}

impl Verb {
    async fn run(self, given: &flags::Given) -> anyhow::Result<ExitCode> {
        match self {
            Self::Run(args) => return Ok(run::run(*args).await),
            Self::Plan(args) => return plan::run(args, given).await,
            Self::Reconcile(args) => return apply::run(args, Goal::Exists, given).await,
            Self::Delete(args) => return apply::run(args.into(), Goal::Gone, given).await,
            Self::Demo(args) => demo::run(&args).await?,
            Self::Orphans(args) => return orphans::run(args, given).await,
            Self::Status(args) => return status::run(args).await,
            Self::CheckCredentials(args) => check_credentials::run(args).await?,
            Self::State(args) => state::run(args, given).await?,
            Self::Render(args) => render::run(args, given).await?,
            Self::Graph(args) => graph::run(&args)?,
            Self::Crds(args) => crds::run(&args)?,
            Self::Completions(args) => completions::run(&args, Cli::command())?,
            Self::Sim(args) => sim::run(args).await?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_flags_are_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
