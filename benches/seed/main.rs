//! What a controller costs: requests, time and memory. `make bench` runs it; docs/performance.md has the method.

mod controller;
mod one_shoot;
mod population;
mod processes;
mod relay;
mod scale;
#[path = "../../tests/it/support/mod.rs"]
#[expect(unused, reason = "the tests' harness has more than a benchmark needs")]
mod support;
mod window;

use std::path::PathBuf;

use clap::Parser;

use self::controller::Contender;

#[derive(Parser)]
struct Args {
    /// Another controller to measure, with upstream's flags and the use-flow annotation set
    #[arg(long, value_name = "PATH")]
    controller: Option<PathBuf>,
    /// An argument for that controller; repeat it for more
    #[arg(long, allow_hyphen_values = true, value_name = "ARGUMENT")]
    controller_arg: Vec<String>,
    /// Leave the Terraform backend out
    #[arg(long)]
    no_terraform: bool,
    /// Lives of one shoot for each controller; 0 leaves that part out
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// The sizes of the seeds that are brought up on the embedded cloud; 0 leaves that part out
    #[arg(long, value_delimiter = ',', default_value = "250,2500")]
    shoots: Vec<usize>,
    /// The shoots that reconcile at once in a maintenance window; 0 leaves that part out
    #[arg(long, default_value_t = 250)]
    window: usize,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[tokio::main]
async fn main() {
    let args = Args::parse();
    let mut contenders = vec![Contender::Flow];
    contenders.extend((!args.no_terraform).then_some(Contender::Terraform));
    contenders.extend(args.controller.map(|program| Contender::Other(program, args.controller_arg)));
    if args.runs > 0 {
        one_shoot::report(&contenders, args.runs).await;
    }
    let on_flow: Vec<_> = contenders.iter().filter(|it| !matches!(it, Contender::Terraform)).collect();
    if args.window > 0 {
        window::report(&on_flow, args.window).await;
    }
    let sizes: Vec<_> = args.shoots.into_iter().filter(|size| *size > 0).collect();
    if !sizes.is_empty() {
        scale::report(&on_flow, &sizes).await;
    }
}
