//! Rootstock reconciles what Kubernetes clusters stand on in OpenStack.
//!
//! Most people want the `rootstock` program. The library is for running its
//! controllers inside another program, and for testing against its embedded cloud.
//!
//! ```no_run
//! use rootstock::gardener::{Backend, controller, heartbeat};
//! use rootstock::operator::Runtime;
//!
//! # async fn example() -> Result<(), Box<dyn std::error::Error>> {
//! let runtime = Runtime::new(kube::Client::try_default().await?);
//! let mut options = controller::Options::default();
//! options.default_backend = Backend::Flow;
//! tokio::try_join!(
//!     controller::start(&runtime, options),
//!     heartbeat::start(&runtime, heartbeat::Options::new("extension-rootstock")),
//! )?;
//! # Ok(())
//! # }
//! ```

// First, so that its macros reach the others.
#[macro_use]
pub mod operator;

pub mod cli;
pub mod cluster_api;
pub mod gardener;

pub mod starlingx;

mod engine;

mod resources;
mod terraform;
#[cfg(test)]
mod testing;
mod yaml;

use rootstock_openstack as openstack;
pub use rootstock_sim as sim;
