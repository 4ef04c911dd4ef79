//! Shared file systems: share networks.

use serde::Deserialize;

use super::neutron::Header;
use super::{Resource, Service};

/// As the base microversion shows it, which every Manila serves. From 2.51 the
/// network IDs move into `share_network_subnets`.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct ShareNetwork {
    #[serde(flatten)]
    pub header: Header,
    pub neutron_subnet_id: Option<String>,
}

impl Resource for ShareNetwork {
    const SERVICE: Service = Service::Manila;
    const PATH: &'static [&'static str] = &["share-networks"];
    const LIST_PATH: &'static [&'static str] = &["share-networks", "detail"];
    const ONE: &'static str = "share_network";
    const MANY: &'static str = "share_networks";
    const LABEL: &'static str = "share network";
}
