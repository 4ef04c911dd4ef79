//! `rootstock sim`.

use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::standalone::documents;
use super::standalone::hosts::sim_fixtures::{self, Blueprints};
use super::{output, signals};
use crate::sim::{Effect, Fault, Options, Sim};

/// Left over from a real cloud, these would win over the exports.
const UNSET: &str = "unset OS_CLOUD OS_AUTH_TYPE OS_USER_ID OS_USER_DOMAIN_ID OS_PROJECT_DOMAIN_ID OS_INTERFACE \
                     OS_ENDPOINT_TYPE OS_APPLICATION_CREDENTIAL_ID OS_APPLICATION_CREDENTIAL_NAME \
                     OS_APPLICATION_CREDENTIAL_SECRET";

#[derive(clap::Args)]
pub struct Args {
    /// Also serve the StarlingX systems that these Hosts describe, each with its namespace as the region
    #[arg(short = 'f', long = "filename", num_args = 1.., value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A loopback address; port 0 takes a free one
    #[arg(long, default_value = "127.0.0.1:0", value_name = "ADDRESS")]
    listen: SocketAddr,
    /// Added to each request, such as 200ms
    #[arg(long, default_value = "0s", value_parser = humantime::parse_duration, value_name = "DURATION")]
    latency: Duration,
    /// How long a port, load balancer or host stays pending
    #[arg(long, default_value = "50ms", value_parser = humantime::parse_duration, value_name = "DURATION")]
    transition: Duration,
    /// The most items in one page of a list
    #[arg(long, value_name = "COUNT")]
    page_size: Option<NonZeroUsize>,
    /// The share of requests, from 0 to 1, to answer with 429 or an HTML 503
    #[arg(long, default_value_t = 0.0, value_parser = share, value_name = "SHARE")]
    fault_rate: f64,
    /// Decides which requests fail
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Keep the cloud's contents in this file
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("must be a number from 0 to 1")
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let stop = CancellationToken::new();
    signals::cancel_on_signal(&stop)?;
    let Args { files, listen, latency, transition, page_size, fault_rate, seed, data } = args;
    let systems =
        if files.is_empty() { Blueprints::new() } else { sim_fixtures::blueprints(documents::read(&files)?).await? };
    let page_size = page_size.map(NonZeroUsize::get);
    let sim =
        Sim::start(Options { listen, latency, transition, page_size, data_file: data, ..Options::default() }).await?;
    sim_fixtures::bootstrap(&sim, &systems)?;
    if fault_rate > 0.0 {
        // The second fault sees only what the first let through.
        let half = fault_rate / 2.0;
        sim.inject(Fault::new(Effect::status(429)).rate(half, seed));
        sim.inject(Fault::new(Effect::html(503)).rate(half / (1.0 - half), seed.wrapping_add(1)));
    }
    let region = systems.keys().next().map(|region| format!("export OS_REGION_NAME={region}\n"));
    output::print(&format!("{UNSET}\n{}{}", sim.exports(), region.unwrap_or_default()))?;
    output::note(&format!("Serving the embedded cloud at {}; Ctrl-C stops it.", sim.auth_url()));
    stop.cancelled().await;
    Ok(())
}
