//! Reading a system through sysinv.

mod cache;
mod endpoint;
mod inventory;
mod records;
mod system;

pub use self::cache::Cache;
pub use self::endpoint::connect;
pub use self::inventory::{Inventory, read_partitions};
pub use self::records::*;
pub use self::system::{System, read_clusters, read_host, read_hosts, read_monitors, read_pool_assignments};
pub use crate::openstack::sysinv::{Method, Sysinv, Write};
use crate::openstack::{Error, Kind};

/// The key around a list is the last word of its path.
async fn list<T: Record>(sysinv: &Sysinv, path: &[&str]) -> Result<Vec<T>, Error> {
    list_under(sysinv, path, path.last().copied().unwrap_or_default()).await
}

async fn list_under<T: Record>(sysinv: &Sysinv, path: &[&str], key: &str) -> Result<Vec<T>, Error> {
    Ok(sysinv.list(path, key).await?.iter().map(T::of).collect())
}

/// For a path that older releases lack. They take its last word for an ID, and answer 400 or 404.
fn if_served<T: Default>(result: Result<T, Error>) -> Result<T, Error> {
    match result {
        Err(error) if matches!(error.kind(), Kind::NotFound | Kind::Invalid) => Ok(T::default()),
        result => result,
    }
}
