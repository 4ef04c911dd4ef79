//! The two backends, by name.

use std::fmt;

/// A way to reconcile infrastructure.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Backend {
    /// Calls OpenStack directly.
    #[default]
    Flow,
    /// Renders templates and runs Terraform or OpenTofu.
    Terraform,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flow => "flow",
            Self::Terraform => "terraform",
        })
    }
}
