//! Gardener's `Bastion`: the server behind `gardenctl ssh`.
//!
//! ```text
//! controller or standalone run -- lifecycle (finalizer, status)      preview (a dry run)
//!                                     |                                  |
//!                                   input --> build or teardown <--------+
//! ```

pub mod controller;

pub(crate) mod input;
pub(crate) mod lifecycle;
pub(crate) mod orphans;
pub(crate) mod preview;

mod build;
mod ingress;
mod lookup;
pub(crate) mod machine;
mod names;
mod network;
mod rules;
mod teardown;
#[cfg(test)]
mod tests;
