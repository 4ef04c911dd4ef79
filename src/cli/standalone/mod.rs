//! The standalone run: the controller's actuator on files, with no cluster.

mod bench;
pub mod credentials;
pub mod documents;
pub mod embedded;
pub mod hosts;
mod manifests;
mod progress;
mod results;
pub mod servers;
pub mod sources;
mod state_file;
mod subject;

use std::path::PathBuf;

pub use self::bench::Bench;
use self::manifests::Manifests;
pub use self::results::{one_or_list, report, summary};
pub use self::state_file::{Access, KIND as STATE_FILE_KIND, check_version as check_state_file_version};
pub use self::subject::{Goal, Subject, title};
use super::backend_args::BackendArgs;
use super::logging::{self, LogFormat, LogLevel};
use crate::gardener::Backend;

/// The flags that `plan`, `reconcile` and `delete` share.
#[derive(clap::Args)]
#[group(id = "standalone")]
pub struct Args {
    /// YAML or JSON with an Infrastructure, OpenStackServers or Hosts, and maybe what they refer to; a folder of such; or - for standard input
    #[arg(short = 'f', long = "filename", num_args = 1.., value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long)]
    namespace: Option<String>,
    /// Keep the state in this file between runs
    #[arg(long, requires = "files", value_name = "FILE")]
    state: Option<PathBuf>,
    /// Use the embedded cloud, whatever the files say; no real one is contacted
    #[arg(long, requires = "files")]
    sim: bool,
    /// The entry of clouds.yaml to use if the files hold no Secret
    #[arg(long, env = "OS_CLOUD", value_name = "NAME")]
    os_cloud: Option<String>,
    /// Use this backend whatever the annotations say, switching a shoot that has the other's state
    #[arg(long)]
    backend: Option<Backend>,
    /// Switches for Hosts, in the format of the controller's config file
    #[arg(long, requires = "files", value_name = "FILE")]
    host_config: Option<PathBuf>,
    /// Shrink the waits of Hosts to suit `rootstock sim`
    #[arg(long, hide = true)]
    host_quick_waits: bool,
    /// debug shows each request to the cloud
    #[arg(long, default_value = "error", value_name = "LEVEL")]
    log_level: LogLevel,
    #[command(flatten)]
    backends: BackendArgs,
}

impl Args {
    /// Starts the log and reads the files. Standard input can be read only once.
    pub fn manifests(&self) -> anyhow::Result<Manifests> {
        logging::start(self.log_level, LogFormat::Text);
        Ok(Manifests::new(documents::read(&self.files)?, self.namespace.as_deref()))
    }

    /// Whether a flag is given that makes sense only if the cloud is read.
    pub fn implies_cloud(&self) -> bool {
        self.sim || self.state.is_some()
    }

    /// The namespace whose live objects are meant, if no files are given.
    pub fn live_namespace(&self) -> Option<&str> {
        self.namespace.as_deref().filter(|_| self.files.is_empty())
    }
}
