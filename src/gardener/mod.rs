//! The Gardener extension for objects of type `openstack`: `Infrastructure`, and in [`bastion`] `Bastion`.
//!
//! ```text
//! controller or standalone run
//!        |
//!     actuator -- validation (what is wanted) -- selector (which backend)
//!        |
//!     backend -- observed (what is there) --> inventory --> providerStatus
//! ```

pub mod bastion;
pub mod controller;
pub mod heartbeat;

pub(crate) mod actuator;
pub(crate) mod api;
pub(crate) mod backend;
pub(crate) mod candidate;
pub(crate) mod error;
pub(crate) mod health;
pub(crate) mod orphans;
pub(crate) mod seed;
pub(crate) mod selector;
pub(crate) mod state;
pub(crate) mod status;
pub(crate) mod terraformer;
pub(crate) mod upstream_guard;
pub(crate) mod validation;

mod backend_name;
mod desired;
mod identity;
pub(crate) mod input;
mod inventory;
mod optional;
#[cfg(test)]
mod tests;
pub(crate) mod upstream_version;

pub use backend_name::Backend;
pub use upstream_version::ProviderStatusVersion;
