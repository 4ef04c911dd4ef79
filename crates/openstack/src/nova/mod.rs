//! Compute.

mod key_pairs;
mod servers;

pub use key_pairs::KeyPair;
pub use servers::{Address, Flavor, Microversion, Server, ServerGroup};

const MICROVERSION: &str = "x-openstack-nova-api-version";
