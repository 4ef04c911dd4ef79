//! The flags that the products' controllers share, spelt as Cluster API's upstream has them.

use std::time::Duration;

use anyhow::Context;

use crate::cli::standalone::documents::read_ca;

const HEADING: &str = "Cluster API and StarlingX";

#[derive(clap::Args)]
#[group(id = "shared")]
pub struct Args {
    /// Serve only this namespace
    #[arg(long, help_heading = HEADING, value_name = "NAMESPACE")]
    namespace: Option<String>,
    /// PEM certificates to trust in place of the system's, where a Secret brings none
    #[arg(long, help_heading = HEADING, value_name = "FILE")]
    ca_certs: Option<String>,
    /// How often an object with nothing to do is compared with the cloud
    #[arg(long, help_heading = HEADING, default_value = "10m", value_parser = period, value_name = "DURATION")]
    pub sync_period: Duration,
    /// Compare each idle object with the cloud and report what differs, with this pause between rounds, such as 1h
    /// [default: never]
    #[arg(long, value_parser = humantime::parse_duration, value_name = "DURATION")]
    drift_interval: Option<Duration>,
}

fn period(text: &str) -> Result<Duration, String> {
    let period = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    let is_sane = (Duration::from_secs(1)..=Duration::from_secs(30 * 86400)).contains(&period);
    is_sane.then_some(period).ok_or_else(|| "must be from 1s to 30d".into())
}

impl Args {
    pub fn drift_interval(&self) -> Option<Duration> {
        self.drift_interval.filter(|interval| !interval.is_zero())
    }

    pub fn namespace(&self) -> Option<String> {
        given(&self.namespace)
    }

    pub fn ca_certs(&self) -> anyhow::Result<Option<String>> {
        let read = |path: String| read_ca(path.as_ref()).with_context(|| format!("reading --ca-certs {path}"));
        given(&self.ca_certs).map(read).transpose()
    }
}

/// An empty value counts as none.
pub fn given(text: &Option<String>) -> Option<String> {
    text.clone().filter(|text| !text.is_empty())
}
