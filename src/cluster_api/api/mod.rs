//! The objects of Cluster API provider OpenStack v0.15, and ORC's `Image`. Those that have two versions are
//! in the shape of `v1beta1`.
//!
//! The comments on the types become the CRDs' descriptions. Whatever the schemas accept decodes, so every
//! integer is an `i64`, and a set of strings that the schema leaves open has room for other values.

mod cluster;
mod cluster_status;
mod condition;
#[allow(dead_code, reason = "the macro gives each kind a constructor, and we make only some")]
pub(crate) mod core;
pub(crate) mod definitions;
mod filter;
mod identity;
mod image;
mod image_properties;
mod load_balancer;
mod machine;
mod pool;
mod port;
mod reference;
mod rules;
mod security_group;
mod server;
mod storage;
mod template;
pub mod versions;

pub use cluster::*;
pub use cluster_status::*;
pub use condition::*;
pub use filter::*;
pub use identity::*;
pub use image::*;
pub use image_properties::*;
pub use load_balancer::*;
pub use machine::*;
pub use pool::*;
pub use port::*;
pub use reference::*;
pub use security_group::*;
pub use server::*;
pub use storage::*;
pub use template::*;

/// The API group of every kind here but [`Image`].
pub const GROUP: &str = "infrastructure.cluster.x-k8s.io";
/// The API group of [`Image`].
pub const IMAGE_GROUP: &str = "openstack.k-orc.cloud";
