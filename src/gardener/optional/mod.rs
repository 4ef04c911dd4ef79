//! The resources that a config switches on, and that stand on the nodes' subnet.
//!
//! An entry in [`ALL`] gives a kind its config field, plan, tasks, state keys, status, deletion and orphans, on both backends.

mod kind;
mod share_network;

pub use self::kind::{Candidates, Found, Kind};

pub const ALL: &[&Kind] = &[&share_network::KIND];
