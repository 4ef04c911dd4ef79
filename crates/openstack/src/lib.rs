//! A typed OpenStack client.
//!
//! ```text
//! Connector --one per credential--> Session (token, catalog)
//!                                      |
//!                        Cloud (a session in one region) --> transport (retries)
//!                                      |
//!                        neutron, nova, cinder, glance, manila, octavia, sysinv
//! ```

mod catalog;
mod cloud;
mod connector;
mod credentials;
mod dry_run;
mod error;
mod forward;
mod gate;
mod intents;
mod keystone;
mod limits;
mod redact;
mod request;
mod session;
mod tls;
mod transport;
pub mod user_config;

pub mod cinder;
pub mod glance;
pub mod manila;
pub mod neutron;
pub mod nova;
pub mod octavia;
pub mod sysinv;

pub use catalog::Service;
pub use cloud::{Cloud, Resource};
pub use connector::{Connector, Settings};
pub use credentials::{Auth, Credentials, Reference, Tls, User};
pub use dry_run::DryRun;
pub use error::{Error, Kind};
pub use forward::Forwarded;
pub use gate::Budget;
pub use intents::Intents;
pub use keystone::{AccessRule, Rights};
pub use tls::choose_tls_provider;
pub use transport::{Exchange, RetryPolicy};

use serde::{Deserialize, Deserializer};

/// Services send `null` where they mean an empty text or list.
fn null_as_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
