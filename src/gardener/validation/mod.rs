//! Turns an Infrastructure and its Cluster into one description of what is wanted.

mod decode;
mod fields;
mod problems;
mod profile;
mod rules;
pub mod secret;
pub mod shoot;
#[cfg(test)]
mod tests;

use std::net::IpAddr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;

pub use self::fields::Fields;
pub use self::problems::{CONFIG, Problems, hint};
use self::rules::parse_cidr;
use super::api::{Cluster, Config, Infrastructure, Ipv6Config, ProfileConfig};
use super::desired::{Desired, DesiredSubnet, Purpose};
use crate::resources::subnet::{self, Range};

pub const SSH_KEY: &str = "spec.sshPublicKey";

pub struct Validated {
    /// Complete only if there are no errors.
    pub desired: Desired,
    pub errors: Problems,
    pub warnings: Problems,
}

/// For `running` infrastructure, the rules that upstream leaves to admission only warn:
/// a shoot that upstream reconciles must not fail because Rootstock took it over.
pub fn validate(
    name: &str,
    infra: &Infrastructure,
    cluster: Option<&Cluster>,
    domain: Option<&str>,
    running: bool,
) -> Validated {
    let (mut errors, mut warnings) = (Problems::default(), Problems::default());
    let config = decode::config(infra.spec.provider_config.as_ref(), &mut errors);
    if config.floating_pool.is_empty() && !errors.covers(&format!("{CONFIG}.floatingPoolName")) {
        errors.in_config("floatingPoolName", "is required");
    }
    let shoot = cluster.and_then(Cluster::networking);
    // With no Shoot to ask, as in a standalone run, the config shows what is meant.
    let dual_stack = shoot.map_or(config.ipv6.is_some(), |shoot| shoot.has_family("IPv4") && shoot.has_family("IPv6"));
    if config.ipv6.is_some() && !dual_stack {
        warnings.in_config("networks.ipv6", "has no effect, since the Shoot's ipFamilies are not IPv4 and IPv6");
    }
    let shoot = shoot.cloned().unwrap_or_default();
    let broken = rules::check(&config, &shoot, dual_stack).into_iter();
    let broken: Vec<_> = broken.filter(|problem| !errors.covers(&problem.path)).collect();
    (if running { &mut warnings } else { &mut errors }).extend(broken);

    let profile = cluster.and_then(Cluster::profile).cloned().unwrap_or_default();
    let (pools, pool, region) = (profile.floating_pools(), &config.floating_pool, &infra.spec.region);
    if !pool.is_empty() && !profile::allows(pools, pool, region, domain) {
        warnings.in_config("floatingPoolName", format!("{pool:?} is not among the CloudProfile's pools for {region}"));
    }
    let default_pattern = profile::default_subnet(pools, pool, region);
    // With no CloudProfile nothing is known of them, which is not the same as none.
    let dns = cluster.filter(|cluster| cluster.has_cloud_profile()).map(|_| dns_servers(&profile, &mut warnings));
    let desired = Desired {
        name: name.into(),
        subnets: subnets(name, &config, dual_stack, dns.as_deref()),
        public_key: public_key(infra.spec.ssh_public_key.as_deref(), &mut errors, &mut warnings),
        floating_pool: config.floating_pool.clone(),
        floating_subnet: config.floating_pool_subnet,
        default_floating_subnet: default_pattern.map(Into::into),
        snat: profile.use_snat,
        router_id: config.router_id,
        network_id: config.network_id,
        enabled: config.enabled,
        shoot,
    };
    Validated { desired, errors, warnings }
}

fn subnets(shoot: &str, config: &Config, dual_stack: bool, dns: Option<&[IpAddr]>) -> Vec<DesiredSubnet> {
    let mut ranges = vec![ipv4_range(config)];
    if dual_stack {
        ranges.extend(ipv6_ranges(&config.ipv6.clone().unwrap_or_default()));
    }
    let desired = |(purpose, range): (Purpose, Option<Range>)| {
        // Neutron refuses a name server of the other family.
        let suits = |server: &IpAddr| purpose.suits((*server).into());
        let dns_servers = dns.map(|all| all.iter().copied().filter(suits).collect());
        DesiredSubnet {
            purpose,
            range,
            spec: subnet::Spec { dns_servers, ..purpose.subnet_spec(shoot) },
            is_leftover: false,
        }
    };
    Purpose::ALL.into_iter().zip(ranges).map(desired).collect()
}

fn ipv4_range(config: &Config) -> Option<Range> {
    if let Some(pool) = &config.subnet_pool {
        let prefix_length = u8::try_from(pool.prefix_length).ok().filter(|length| *length > 0);
        return Some(Range::Pool { id: pool.id.clone(), prefix_length });
    }
    parse_cidr(config.workers.as_ref().or(config.worker.as_ref())?, 4).map(|cidr| Range::Cidr(cidr.trunc()))
}

fn ipv6_ranges(config: &Ipv6Config) -> [Option<Range>; 3] {
    let has_cidrs = config.cidrs[0].is_some();
    config.cidrs.each_ref().map(|cidr| match has_cidrs {
        true => parse_cidr(cidr.as_ref()?, 6).map(|cidr| Range::Cidr(cidr.trunc())),
        false => Some(Range::Pool { id: config.subnet_pool_id.clone()?, prefix_length: None }),
    })
}

fn dns_servers(profile: &ProfileConfig, warnings: &mut Problems) -> Vec<IpAddr> {
    let mut servers = Vec::new();
    for text in profile.dns_servers.iter().flatten() {
        match text.parse() {
            Ok(server) if !servers.contains(&server) => servers.push(server),
            Ok(_) => {}
            Err(_) => warnings.add(
                "cloudProfile.spec.providerConfig.dnsServers",
                format!("{text:?} is not an IP address and is left out"),
            ),
        }
    }
    servers
}

/// Whether the text is a key at all is checked only when Nova is to be given it.
fn public_key(encoded: Option<&str>, errors: &mut Problems, warnings: &mut Problems) -> Option<String> {
    let Some(bytes) = decode_base64(encoded?) else {
        errors.add(SSH_KEY, "is not base64; encode the key's whole line, as `base64 -w0 < key.pub` does");
        return None;
    };
    if !bytes.is_empty() && bytes.iter().all(|byte| *byte == 0) {
        warnings.add(SSH_KEY, "is a placeholder, so the key pair gives no SSH access");
        return None;
    }
    Some(String::from_utf8_lossy(&bytes).trim().to_owned()).filter(|key| !key.is_empty())
}

/// As the API server takes it, and with line breaks as `base64` leaves them.
pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    STANDARD_PAD_INDIFFERENT.decode(text.split_whitespace().collect::<String>()).ok()
}
