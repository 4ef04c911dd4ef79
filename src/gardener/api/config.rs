//! `InfrastructureConfig`, as decoded and before its rules are checked.

#[derive(Debug, Clone, Default)]
pub struct Config {
    pub floating_pool: String,
    pub floating_pool_subnet: Option<String>,
    pub workers: Option<String>,
    /// The deprecated spelling of `workers`.
    pub worker: Option<String>,
    pub subnet_pool: Option<SubnetPool>,
    pub network_id: Option<String>,
    pub router_id: Option<String>,
    /// The fields of the optional resources that are switched on.
    pub enabled: Vec<&'static str>,
    pub ipv6: Option<Ipv6Config>,
}

#[derive(Debug, Clone)]
pub struct SubnetPool {
    pub id: String,
    pub prefix_length: i64,
}

#[derive(Debug, Clone, Default)]
pub struct Ipv6Config {
    pub subnet_pool_id: Option<String>,
    /// In the order of `Ipv6Config::CIDR_FIELDS`.
    pub cidrs: [Option<String>; 3],
}

impl Ipv6Config {
    pub const CIDR_FIELDS: [&str; 3] = ["nodeCIDR", "podCIDR", "serviceCIDR"];
}
