//! Cluster API's kinds.
//!
//! `W1` and the like are upstream's weak spots, as `docs/cluster-api/servers.md` and `docs/cluster-api/floating-ip-pools.md` list them.

mod compute;
mod leftovers;
pub mod project;
mod seed;
