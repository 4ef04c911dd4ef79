//! `rootstock reconcile` and `rootstock delete`, which differ only in their goal.

use std::process::ExitCode;
use std::time::Duration;

use super::flags::Given;
use super::output::{self, Format};
use super::standalone::{self, Access, Bench, Family, Goal, hosts, servers};

const TIMEOUT: Duration = Duration::from_secs(600);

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
    let (manifests, timeout) = (args.common.manifests()?, args.timeout.unwrap_or(TIMEOUT));
    match args.common.family(&manifests, given)? {
        Family::Hosts => {
            return Box::pin(hosts::apply(&args.common, &manifests, goal, args.output, args.timeout)).await;
        }
        Family::Servers => return Box::pin(servers::apply(&args.common, &manifests, goal, args.output, timeout)).await,
        Family::Infrastructures => {}
    }
    let (bench, subjects) = Bench::open(&args.common, &manifests, goal, Access::Write).await?;
    let (mut objects, mut code) = (Vec::new(), ExitCode::SUCCESS);
    for mut subject in subjects {
        match bench.apply(&mut subject, timeout).await {
            Ok(changes) if args.output.is_none() => output::print(&standalone::summary(&subject, &changes))?,
            Ok(_) => {}
            Err(error) => {
                standalone::report(&subject, &error);
                code = ExitCode::FAILURE;
            }
        }
        objects.push(subject.document);
    }
    if let Some(format) = args.output {
        format.print(&standalone::one_or_list(objects))?;
    }
    Ok(code)
}
