//! Why a run of Terraform failed.

use std::fmt;
use std::time::Duration;

/// An error as Terraform reports it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    pub address: Option<String>,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}; install OpenTofu or Terraform 1.5 or newer, or name one with --terraform-bin")]
    NoProgram(String),
    #[error(
        "`init` failed: {cause}. It needs terraform-provider-openstack/openstack 1.31 to 3.x {place}; `tofu providers \
         mirror FOLDER`, run on the output of `rootstock render`, fills a folder for --terraform-plugin-dir"
    )]
    NoProvider { cause: String, place: String },
    #[error("`{command}` failed: {}", diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))]
    Failed { command: &'static str, diagnostics: Vec<Diagnostic> },
    #[error("`{command}` was stopped after {}", humantime::format_duration(*limit))]
    TimedOut { command: &'static str, limit: Duration },
    #[error("Terraform was interrupted")]
    Interrupted,
    /// Trouble with files, processes or templates on our side.
    #[error("{0}")]
    Local(String),
}

impl Error {
    pub(super) fn local<E: fmt::Display>(attempt: &str) -> impl FnOnce(E) -> Self {
        move |error| Self::Local(format!("{attempt}: {error}"))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address.iter().try_for_each(|address| write!(f, "{address}: "))?;
        f.write_str(&self.text)
    }
}
