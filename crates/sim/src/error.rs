//! Why the embedded cloud could not be started or seeded.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

/// A failure to start, seed or save the embedded cloud.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address to listen on could be reached from other machines.
    #[error("the embedded cloud listens on loopback only, and {0} is not a loopback address")]
    NotLoopback(SocketAddr),
    /// The address could not be bound.
    #[error("cannot listen on {address}")]
    #[non_exhaustive]
    Listen {
        /// The address that was asked for.
        address: SocketAddr,
        /// What the system said.
        source: io::Error,
    },
    /// The data file is unreadable, corrupt or of a newer format. It is left as it is.
    #[error("cannot load the embedded cloud from {}: {reason}", path.display())]
    #[non_exhaustive]
    Load {
        /// The data file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The data file could not be written.
    #[error("cannot save the embedded cloud to {}", path.display())]
    #[non_exhaustive]
    Save {
        /// The data file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The cloud refused something that it was asked to provide.
    #[error("cannot provide {what} in the embedded cloud: {reason}")]
    #[non_exhaustive]
    Seed {
        /// What was asked for.
        what: String,
        /// The refusal.
        reason: String,
    },
}
