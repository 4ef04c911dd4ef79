//! Cluster API's OpenStack kinds: their types, the compute service, and the controllers.
//!
//! ```no_run
//! use rootstock::cluster_api::{self, Controller, Options};
//! use rootstock::operator::Runtime;
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let runtime = Runtime::new(kube::Client::try_default().await?);
//! cluster_api::start(&runtime, Options::new([Controller::Server, Controller::FloatingIpPool])).await?;
//! # Ok(())
//! # }
//! ```

pub mod api;
pub mod compute;

pub(crate) mod context;
pub(crate) mod names;
pub(crate) mod orphans;
pub(crate) mod preflight;
pub(crate) mod server;
pub(crate) mod webhook;

mod cluster;
pub(crate) mod conditions;
mod credentials;
mod error;
mod image;
mod ip_pool;
mod lookup;
pub(crate) mod machine;
mod machine_template;
pub(crate) mod object_scope;
mod owner;
mod pause;
mod runner;
#[cfg(test)]
mod tests;

pub use self::error::{Error, ErrorKind};
pub use self::runner::{Controller, Options, start};
