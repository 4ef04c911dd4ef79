//! How the embedded cloud is started.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use super::Service;

/// The `N` of the newest microversion `2.N` that Nova knows.
pub const MAX_COMPUTE_MICROVERSION: u32 = 104;

/// Settings for [`Sim::start`](super::Sim::start). Take the default and change its fields.
#[derive(Clone, Debug)]
pub struct Options {
    /// A loopback address. The default is a free port on 127.0.0.1.
    pub listen: SocketAddr,
    /// How long each request waits before it is handled. The default is not at all.
    pub latency: Duration,
    /// How long a slow change takes, such as a server's `BUILD`. The default is 50 ms.
    pub transition: Duration,
    /// The most items on one page of a list that has paging links. The default is no limit.
    pub page_size: Option<usize>,
    /// How long a token is valid. The default is an hour.
    pub token_lifetime: Duration,
    /// Where the contents are loaded from at the start, and saved before a write is answered.
    pub data_file: Option<PathBuf>,
    /// Load `data_file`, but never write it.
    pub discard_changes: bool,
    /// Services to leave out of the catalog.
    pub without_services: Vec<Service>,
    /// The base URL for the catalog and for links, where a proxy stands in front of the cloud.
    pub public_url: Option<String>,
    /// Neutron extensions to leave out. Without `trunk` or `standard-attr-tag`, their paths are 404.
    pub without_extensions: Vec<String>,
    /// Let a port have `propagate_uplink_status`, which a stock Neutron refuses.
    pub uplink_status_propagation: bool,
    /// The `N` of Nova's highest microversion `2.N`. The default, and the most, is 104.
    pub compute_microversion: u32,
    /// Keep a deleted server as `SOFT_DELETED`, with its ports and volumes, until `forceDelete`.
    pub soft_delete: bool,
    /// Offer Glance's `web-download`. It fetches plain HTTP from loopback only.
    pub web_download: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            latency: Duration::ZERO,
            transition: Duration::from_millis(50),
            page_size: None,
            token_lifetime: Duration::from_secs(3600),
            data_file: None,
            discard_changes: false,
            without_services: Vec::new(),
            public_url: None,
            without_extensions: Vec::new(),
            uplink_status_propagation: false,
            compute_microversion: MAX_COMPUTE_MICROVERSION,
            soft_delete: false,
            web_download: false,
        }
    }
}
