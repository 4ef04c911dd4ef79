//! Gardener's objects, as far as we read and write them.

mod bastion;
mod cluster;
mod config;
mod infrastructure;

pub use bastion::{Bastion, IpBlock};
pub use cluster::{Cluster, FloatingPool, ProfileConfig, ShootNetworking};
pub use config::{Config, Ipv6Config, SubnetPool};
pub use infrastructure::{Condition, Infrastructure};

use schemars::{Schema, SchemaGenerator, json_schema};

pub const EXTENSIONS_GROUP: &str = "extensions.gardener.cloud";
pub const PROVIDER_API_VERSION: &str = "openstack.provider.extensions.gardener.cloud/v1alpha1";
pub const PROVIDER_TYPE: &str = "openstack";
pub const FINALIZER: &str = "extensions.gardener.cloud/infrastructure";

pub mod annotation {
    pub const OPERATION: &str = "gardener.cloud/operation";
    pub const TIMESTAMP: &str = "gardener.cloud/timestamp";
    pub const FORCE_DELETION: &str = "confirmation.gardener.cloud/force-deletion";
    pub const USE_FLOW: &str = "openstack.provider.extensions.gardener.cloud/use-flow";
    pub const USE_FLOW_ANY_PROVIDER: &str = "provider.extensions.gardener.cloud/use-flow";
    pub const RETURN_TO_TERRAFORM: &str = "rootstock.extensions.gardener.cloud/return-to-terraform";
    /// Takes the place of the Shoot's UID in the ownership mark.
    pub const OWNER_UID: &str = "rootstock.extensions.gardener.cloud/owner-uid";
    /// Names a project in which to go on although the state was made in another.
    pub const ACCEPT_PROJECT: &str = "rootstock.extensions.gardener.cloud/accept-project";
}

/// An object without a class is of class `shoot`.
pub fn is_served(provider: &str, class: Option<&str>, classes: &[String]) -> bool {
    let class = class.filter(|class| !class.is_empty()).unwrap_or("shoot");
    provider == PROVIDER_TYPE && classes.iter().any(|served| served == class)
}

/// A boolean as Go parses it. Anything else counts as false.
pub fn is_true(text: &str) -> bool {
    matches!(text, "1" | "t" | "T" | "true" | "True" | "TRUE")
}

fn free_form(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}
