//! StarlingX's bare-metal hosts, brought to the state that `Host` and `HostProfile` describe.
//!
//! ```text
//! profile: chain + captured defaults --+
//!                                      +--> plan: steps, pure --> host: finds, applies, waits, reports
//! sysinv: the inventory ---------------+
//! ```

#[allow(dead_code, reason = "the macro gives each kind a constructor, and we make none")]
pub(crate) mod api;
pub(crate) mod bmc_login;
pub(crate) mod context;
pub(crate) mod crds;
pub(crate) mod host;
pub(crate) mod peers;
pub(crate) mod profile;
pub(crate) mod report;
pub(crate) mod switches;

mod controller;
mod monitor;
mod plan;
mod sysinv;
#[cfg(test)]
mod tests;
mod wait;

pub use self::controller::{Options, start};
