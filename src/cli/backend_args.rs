//! The flags that choose and tune the backends, in a cluster and standalone alike.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::OsStringValueParser;
use clap::builder::TypedValueParser;

use crate::gardener::{Backend, ProviderStatusVersion, controller};

const TERRAFORM: &str = "Terraform";

#[derive(Clone, clap::Args)]
pub struct BackendArgs {
    /// The backend for an object with no state and no use-flow annotation
    #[arg(long, default_value = "flow", value_name = "BACKEND")]
    default_backend: Backend,
    /// The oldest release of upstream's extension that has to read providerStatus
    #[arg(long, default_value = "auto", value_name = "VERSION")]
    provider_status_version: ProviderStatusVersion,
    /// The Terraform or OpenTofu program [default: terraform, else tofu, on PATH]
    #[arg(long, help_heading = TERRAFORM, value_name = "PROGRAM")]
    terraform_bin: Option<PathBuf>,
    /// A provider mirror [default: fetch the provider from Terraform's registry]
    #[arg(long, help_heading = TERRAFORM, env = PLUGIN_DIR, value_name = "FOLDER")]
    #[arg(value_parser = OsStringValueParser::new().map(PathBuf::from))]
    terraform_plugin_dir: Option<PathBuf>,
    /// How long one command of Terraform may take
    #[arg(long, help_heading = TERRAFORM, default_value = "15m", value_parser = humantime::parse_duration, value_name = "DURATION")]
    terraform_timeout: Duration,
}

const PLUGIN_DIR: &str = "ROOTSTOCK_TERRAFORM_PLUGIN_DIR";

impl BackendArgs {
    pub fn options(&self) -> controller::Options {
        controller::Options {
            default_backend: self.default_backend,
            provider_status_version: self.provider_status_version,
            terraform_bin: self.terraform_bin.clone(),
            // An empty variable unsets the one that the image sets.
            terraform_plugin_dir: self.terraform_plugin_dir.clone().filter(|folder| !folder.as_os_str().is_empty()),
            terraform_timeout: self.terraform_timeout,
            ..controller::Options::default()
        }
    }
}
