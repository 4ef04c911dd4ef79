//! The standalone run: the controller's actuator on files, with no cluster.

mod bench;
mod confirm;
pub mod credentials;
pub mod documents;
pub mod embedded;
pub mod hosts;
mod manifests;
mod objects;
mod progress;
mod results;
pub mod servers;
pub mod sources;
mod state_file;
mod subject;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

pub use self::bench::Bench;
use self::manifests::Manifests;
pub use self::results::{one_or_list, report, summary};
use self::state_file::StateFile;
pub use self::state_file::{Access, KIND as STATE_FILE_KIND, check_version as check_state_file_version};
pub use self::subject::{Goal, Subject, title};
use super::backend_args::BackendArgs;
use super::flags::Given;
use super::logging::{self, LogFormat, LogLevel};
use super::output::note;
use crate::gardener::Backend;

pub const BACKEND_FLAGS: &[&str] = &[
    "backend",
    "default_backend",
    "provider_status_version",
    "terraform_bin",
    "terraform_plugin_dir",
    "terraform_timeout",
];

/// What a run is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Infrastructures,
    Servers,
    Hosts,
}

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
    /// Keep the state in this file between runs [default: FILE.state beside the input; none with --sim]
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
    /// `delete --yes`.
    #[arg(skip)]
    pub is_confirmed: bool,
}

impl Args {
    /// Starts the log and reads the files. Standard input can be read only once.
    pub fn manifests(&self) -> anyhow::Result<Manifests> {
        logging::start(self.log_level, LogFormat::Text);
        Ok(Manifests::new(documents::read(&self.files)?, self.namespace.as_deref()))
    }

    /// A run serves one family, so it refuses files that would have it skip something.
    pub fn family(&self, manifests: &Manifests, given: &Given) -> anyhow::Result<Family> {
        let subjects = manifests.subjects();
        let family = subjects.iter().find_map(|(family, _)| *family).unwrap_or(Family::Infrastructures);
        let skipped = subjects.iter().filter(|(its, _)| *its != Some(family));
        let skipped: Vec<_> = skipped.map(|(_, document)| document.title()).collect();
        ensure!(
            skipped.is_empty(),
            "a run is for Infrastructures, for OpenStackServers or for Hosts, and this one would skip {}",
            crate::resources::blockers::summarise(&skipped)
        );
        if family != Family::Hosts {
            given.refuse(&["host_config"], "without a Host")?;
        }
        if family != Family::Infrastructures {
            given.refuse(BACKEND_FLAGS, "without an Infrastructure")?;
        }
        if self.sim {
            given.refuse(&["os_cloud"], "with --sim, which contacts no real cloud")?;
        }
        Ok(family)
    }

    /// Nothing on the embedded cloud is at stake.
    fn asks_before_deleting(&self) -> bool {
        !self.is_confirmed && !self.sim
    }

    fn state_file(&self, manifests: &Manifests, access: Access) -> anyhow::Result<Option<StateFile>> {
        if let Some(path) = &self.state {
            return StateFile::open(path, access, self.sim).map(Some);
        }
        let Some(path) = self.default_state_path(manifests).filter(|_| !self.sim) else { return Ok(None) };
        let file =
            StateFile::open(&path, access, false).context("there is no place for the state; give one with --state")?;
        if access == Access::Write {
            note(&format!("Keeping the state in {}.", path.display()));
        }
        Ok(Some(file.as_fallback()))
    }

    /// Beside the input that has the objects, so that it depends on no working folder and other inputs have their own.
    fn default_state_path(&self, manifests: &Manifests) -> Option<PathBuf> {
        const NAME: &str = "rootstock.state";
        let source = Path::new(&manifests.subjects().first()?.1.source).to_owned();
        Some(match self.files.iter().find(|input| source.starts_with(input)) {
            Some(folder) if folder.is_dir() => folder.join(NAME),
            Some(file) if file.is_file() && !file.starts_with("/dev") => state_file::beside(file, "state"),
            _ => NAME.into(),
        })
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
