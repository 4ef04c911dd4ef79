//! The flags of the Host controller.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::shared;
use crate::cli::QUICK_WAITS;
use crate::starlingx::Options;
use crate::starlingx::switches::Switches;

const HEADING: &str = "StarlingX";
const DEFAULT_CONFIG: &str = "/etc/manager/config.yaml";

#[derive(clap::Args)]
#[group(id = "starlingx")]
pub struct Args {
    /// How many Hosts are worked on at once
    #[arg(long, help_heading = HEADING, default_value_t = Options::default().concurrency, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    host_concurrency: u16,
    /// Switches in upstream's format; a change needs no restart [default: /etc/manager/config.yaml, if it exists]
    #[arg(long, help_heading = HEADING, value_name = "FILE")]
    host_config: Option<PathBuf>,
    /// Shrink the waits to suit the embedded sysinv
    #[arg(long, hide = true)]
    host_quick_waits: bool,
}

impl Args {
    pub fn options(&self, shared: &shared::Args) -> anyhow::Result<Options> {
        Ok(Options {
            namespace: shared.namespace(),
            ca_certs: shared.ca_certs()?,
            sync_period: shared.sync_period,
            drift_interval: shared.drift_interval(),
            concurrency: self.host_concurrency,
            config_file: Some(self.config_file().into()),
            speed: if self.host_quick_waits { QUICK_WAITS } else { 1 },
        })
    }

    pub fn check(&self) -> anyhow::Result<()> {
        let path = self.config_file();
        if self.host_config.is_some() {
            std::fs::File::open(path).with_context(|| format!("reading --host-config {}", path.display()))?;
        }
        Switches::read(path).map(drop)
    }

    fn config_file(&self) -> &Path {
        self.host_config.as_deref().unwrap_or(Path::new(DEFAULT_CONFIG))
    }
}
