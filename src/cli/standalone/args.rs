//! The flags of a standalone run, and the input and the state file that they name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

use super::documents;
use super::manifests::{Family, Manifests};
use super::state_file::{self, Access, StateFile};
use crate::cli::backend_args::BackendArgs;
use crate::cli::flags::Given;
use crate::cli::logging::{self, LogFormat, LogLevel};
use crate::cli::output::note;
use crate::gardener::Backend;

pub const BACKEND_FLAGS: &[&str] = &[
    "backend",
    "default_backend",
    "provider_status_version",
    "terraform_bin",
    "terraform_plugin_dir",
    "terraform_timeout",
];

/// How long `reconcile` and `delete` keep coming back while the cloud is at work.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Exists,
    Gone,
}

/// What is to be done with the files.
#[derive(Clone, Copy)]
pub enum Verb {
    Plan,
    /// With `--timeout`.
    Apply(Option<Duration>),
}

impl Goal {
    pub fn verb(self) -> &'static str {
        if self == Self::Gone { "Delete" } else { "Reconcile" }
    }
}

/// The flags that `plan`, `reconcile` and `delete` share.
#[derive(clap::Args)]
#[group(id = "standalone")]
pub struct Args {
    /// YAML or JSON with the objects, and maybe what they refer to; a folder of such; or - for standard input
    #[arg(short = 'f', long = "filename", num_args = 1.., value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The namespace of objects that name none
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// Keep the state in this file between runs [default: FILE.state beside the input; none with --sim]
    #[arg(long, requires = "files", value_name = "FILE")]
    pub state: Option<PathBuf>,
    /// Use the embedded cloud, whatever the files say; no real one is contacted
    #[arg(long, requires = "files")]
    pub sim: bool,
    /// The entry of clouds.yaml to use if the files hold no Secret
    #[arg(long, env = "OS_CLOUD", value_name = "NAME")]
    pub os_cloud: Option<String>,
    /// Use this backend whatever the annotations say, switching a shoot that has the other's state
    #[arg(long)]
    pub backend: Option<Backend>,
    /// Switches for Hosts, in the format of the controller's config file
    #[arg(long, requires = "files", value_name = "FILE")]
    pub host_config: Option<PathBuf>,
    /// Shrink the waits of Hosts to suit `rootstock sim`
    #[arg(long, hide = true)]
    pub host_quick_waits: bool,
    /// debug shows each request to the cloud
    #[arg(long, default_value = "error", value_name = "LEVEL")]
    log_level: LogLevel,
    #[command(flatten)]
    pub backends: BackendArgs,
    /// `delete --yes`.
    #[arg(skip)]
    pub is_confirmed: bool,
}

impl Args {
    /// Starts the log and reads the files. Standard input can be read only once.
    pub fn manifests(&self) -> anyhow::Result<Manifests> {
        self.start_log();
        Ok(Manifests::new(documents::read(&self.files)?, self.namespace.as_deref()))
    }

    pub fn start_log(&self) {
        logging::start(self.log_level, LogFormat::Text);
    }

    /// Input with no object to work on counts as Gardener's, which says what it holds.
    pub fn families(&self, manifests: &Manifests, given: &Given) -> anyhow::Result<BTreeSet<Family>> {
        let mut families: BTreeSet<_> = manifests.subjects().into_iter().map(|(family, _)| family).collect();
        if families.is_empty() {
            families.insert(Family::Infrastructures);
        }
        if !families.contains(&Family::Hosts) {
            given.refuse(&["host_config"], "without a Host")?;
        }
        if !families.contains(&Family::Infrastructures) {
            given.refuse(BACKEND_FLAGS, "without an Infrastructure")?;
        }
        if self.sim {
            given.refuse(&["os_cloud"], "with --sim, which contacts no real cloud")?;
        }
        Ok(families)
    }

    pub fn state_file(&self, manifests: &Manifests, access: Access) -> anyhow::Result<Option<StateFile>> {
        if let Some(path) = &self.state {
            return StateFile::open(path, access, self.sim).map(Some);
        }
        let Some(path) = self.default_state_path(manifests).filter(|_| !self.sim) else { return Ok(None) };
        let file =
            StateFile::open(&path, access, false).context("there is no place for the state; give one with --state")?;
        if access == Access::Write {
            note(&format!("Keeping the state in {}.", path.display()));
        }
        Ok(Some(file.into_fallback()))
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
}
