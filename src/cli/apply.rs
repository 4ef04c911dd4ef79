//! `rootstock reconcile` and `rootstock delete`, which differ only in their goal.

use std::process::ExitCode;
use std::time::Duration;

use super::output::{self, Format};
use super::standalone::{self, Access, Bench, Goal, hosts, servers};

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

pub async fn run(args: Args, goal: Goal) -> anyhow::Result<ExitCode> {
    let manifests = args.common.manifests()?;
    if hosts::are_meant(&manifests) {
        return Box::pin(hosts::apply(&args.common, &manifests, goal, args.output, args.timeout)).await;
    }
    let timeout = args.timeout.unwrap_or(TIMEOUT);
    if servers::are_meant(&manifests) {
        return Box::pin(servers::apply(&args.common, &manifests, goal, args.output, timeout)).await;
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
