//! `rootstock reconcile` and `rootstock delete`, which differ only in their goal.

use std::process::ExitCode;
use std::time::Duration;

use super::flags::Given;
use super::output::Format;
use super::standalone::{self, Goal, Results, Verb};

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(true)))]
pub struct Args {
    #[command(flatten)]
    common: standalone::Args,
    /// Print the object with its status
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
    /// How long to keep coming back while the cloud is still at work [default: 10m, or 6h for Hosts]
    #[arg(long, value_parser = humantime::parse_duration, value_name = "DURATION")]
    timeout: Option<Duration>,
}

#[derive(clap::Args)]
pub struct DeleteArgs {
    #[command(flatten)]
    args: Args,
    /// Do not ask before deleting what only its name shows to be the object's
    #[arg(short, long)]
    yes: bool,
}

impl From<DeleteArgs> for Args {
    fn from(DeleteArgs { mut args, yes }: DeleteArgs) -> Self {
        args.common.is_confirmed = yes;
        args
    }
}

pub async fn run(args: Args, goal: Goal, given: &Given) -> anyhow::Result<ExitCode> {
    let mut results = Results::new(args.output);
    let ran =
        standalone::run(&args.common, args.common.manifests()?, given, goal, Verb::Apply(args.timeout), &mut results)
            .await;
    results.print_data()?;
    ran.map(|()| if results.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
