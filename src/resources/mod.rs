//! Cloud resources, each reconciled by one piece of code, whoever asks for it.
//!
//! Every resource goes through the same three steps. Observing reads the cloud
//! and asks `ownership` whose it is. Deciding is a pure function from what is wanted and what was
//! observed to a `Decision`. Applying sends exactly what the decision shows.

mod cloud_resource;
mod decision;
mod error;
mod lookup;
mod owner;
mod wait;

pub mod blockers;
pub mod duplicates;
pub mod floating_ip;
pub mod image;
pub mod interface;
pub mod key_pair;
pub mod listener;
pub mod listing;
pub mod load_balancer;
pub mod member;
pub mod network;
pub mod orphans;
pub mod ownership;
pub mod pattern;
pub mod port;
pub mod quota;
pub mod router;
pub mod security_group;
pub mod server;
pub mod subnet;
pub mod tags;
pub mod trunk;
pub mod volume;
pub mod writes;

pub use cloud_resource::CloudResource;
pub use decision::Decision;
pub use error::Error;
pub use lookup::{Scope, only};
pub use owner::{Claim, Owner};
pub use ownership::{Choice, Evidence, Owned, Resolution};
pub use wait::COME_BACK_IN;
pub use writes::Write;
