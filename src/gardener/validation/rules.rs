//! The rules that Gardener's admission applies to a Shoot's InfrastructureConfig.

use ipnet::IpNet;

use super::Problems;
use crate::gardener::api::{Config, Ipv6Config, ShootNetworking};
use crate::resources::pattern::Pattern;

const MAX_NAME: usize = 255;

pub fn check(config: &Config, shoot: &ShootNetworking, dual_stack: bool) -> Problems {
    let mut problems = Problems::default();
    floating_pool(config, &mut problems);
    workers(config, shoot, &mut problems);
    for (field, id) in [("networks.id", &config.network_id), ("networks.router.id", &config.router_id)] {
        if let Some(id) = id.as_ref().filter(|id| uuid::Uuid::try_parse(id).is_err()) {
            problems.in_config(field, format!("{id:?} is not a UUID"));
        }
    }
    match &config.ipv6 {
        Some(config) => ipv6(config, &mut problems),
        None if dual_stack => problems.in_config("networks.ipv6", "is required, since the Shoot is dual-stack"),
        None => {}
    }
    if shoot.has_family("IPv6") && !shoot.has_family("IPv4") {
        problems.add("shoot.spec.networking.ipFamilies", "IPv6 alone is not supported; add IPv4");
    }
    problems
}

fn floating_pool(config: &Config, problems: &mut Problems) {
    const SUBNET: &str = "floatingPoolSubnetName";
    if let Some(problem) = name_problem(&config.floating_pool) {
        problems.in_config("floatingPoolName", problem);
    }
    let Some(pattern) = &config.floating_pool_subnet else { return };
    if let Some(problem) = name_problem(pattern).or_else(|| Pattern::parse(pattern).err()) {
        problems.in_config(SUBNET, problem);
    }
    if config.router_id.is_some() {
        problems.in_config(SUBNET, "cannot be set with networks.router, whose gateway exists already");
    }
}

fn name_problem(name: &str) -> Option<String> {
    if name.chars().count() > MAX_NAME {
        return Some(format!("is longer than {MAX_NAME} characters"));
    }
    name.contains(['{', '}', '[', ']', '\n']).then(|| "must not hold braces, square brackets or a newline".into())
}

fn workers(config: &Config, shoot: &ShootNetworking, problems: &mut Problems) {
    let nodes = shoot.nodes.as_ref().and_then(|nodes| nodes.parse::<IpNet>().ok());
    let effective = if config.workers.is_some() { "networks.workers" } else { "networks.worker" };
    for (field, text) in [("networks.worker", &config.worker), ("networks.workers", &config.workers)] {
        let Some(range) = text.as_ref().and_then(|text| cidr(field, text, 4, problems)) else { continue };
        if let Some(nodes) = nodes.filter(|nodes| field == effective && !nodes.contains(&range)) {
            problems.in_config(field, format!("{range} is not inside the Shoot's networking.nodes, {nodes}"));
        }
    }
    let has_cidr = config.workers.is_some() || config.worker.is_some();
    let Some(pool) = &config.subnet_pool else {
        if !has_cidr {
            problems.in_config("networks.workers", "is required unless networks.subnetPool is set");
        }
        return;
    };
    if has_cidr {
        problems.in_config("networks.subnetPool", format!("cannot be set together with {effective}"));
    }
    if pool.id.is_empty() {
        problems.in_config("networks.subnetPool.id", "is required");
    }
    if !(1..=32).contains(&pool.prefix_length) {
        problems.in_config("networks.subnetPool.prefixLength", "must be from 1 to 32");
    }
}

fn ipv6(config: &Ipv6Config, problems: &mut Problems) {
    if config.cidrs.iter().all(Option::is_none) {
        if config.subnet_pool_id.is_none() {
            problems.in_config("networks.ipv6", "needs subnetPoolID, or nodeCIDR, podCIDR and serviceCIDR");
        }
        return;
    }
    let mut earlier: Vec<(&str, IpNet)> = Vec::new();
    for (key, text) in Ipv6Config::CIDR_FIELDS.into_iter().zip(&config.cidrs) {
        let field = format!("networks.ipv6.{key}");
        let Some(text) = text else {
            problems.in_config(&field, "is required, since another IPv6 CIDR is set");
            continue;
        };
        let Some(range) = cidr(&field, text, 6, problems) else { continue };
        for (other, _) in earlier.iter().filter(|(_, other)| other.contains(&range) || range.contains(other)) {
            problems.in_config(&field, format!("{range} overlaps {other}"));
        }
        earlier.push((key, range));
    }
}

fn cidr(field: &str, text: &str, version: u8, problems: &mut Problems) -> Option<IpNet> {
    let Some(range) = super::parse_cidr(text, version) else {
        problems.in_config(field, format!("{text:?} is not an IPv{version} CIDR"));
        return None;
    };
    if range != range.trunc() {
        problems.in_config(field, format!("{text} has host bits set; did you mean {}?", range.trunc()));
    }
    Some(range.trunc())
}

pub(super) fn parse_cidr(text: &str, version: u8) -> Option<IpNet> {
    text.parse().ok().filter(|cidr: &IpNet| cidr.addr().is_ipv4() == (version == 4))
}
