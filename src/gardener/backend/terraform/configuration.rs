//! The files and the state that Terraform is given.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::gardener::backend::Files;
use crate::gardener::backend::observed::{Observed, ObservedSubnet, subnet_description};
use crate::gardener::desired::{GROUP_DESCRIPTION, Purpose};
use crate::gardener::error::Error;
use crate::gardener::state::terraform::address;
use crate::resources::security_group::{Remote, Rule};
use crate::resources::subnet::Range;
use crate::resources::{CloudResource, Owner};
use crate::terraform::{self, Instance, State};

const PROVIDER: &str = "terraform-provider-openstack/openstack";

const PROVIDER_FILES: [(&str, &str); 2] = [
    ("versions.tf", include_str!("../../../../terraform/versions.tf")),
    ("provider.tf", include_str!("../../../../terraform/provider.tf")),
];
const OUTPUTS: &str = include_str!("../../../../terraform/outputs.tf");
const NETWORK: &str = include_str!("../../../../templates/network.tf.tera");
const ACCESS: &str = include_str!("../../../../templates/access.tf.tera");
const IMPORTS: &str = include_str!("../../../../templates/imports.tf.tera");

pub struct Configuration {
    pub files: Files,
    pub state: State,
    pub destroys: bool,
}

impl Configuration {
    pub fn of(observed: &Observed, owner: &Owner, stored: &State) -> Result<Self, Error> {
        let found = found_in_cloud(observed);
        let state = stored.narrowed(PROVIDER, |Instance { address, id }| match found.get(address) {
            Some(Some(confirmed)) => confirmed == id,
            // An older upstream's rule under this address is for Terraform to replace.
            Some(None) => address.starts_with(address::RULE_TYPE) && stays_in_group(observed, stored),
            None => false,
        });
        let missing = found.iter().filter(|(address, _)| state.id(address).is_none());
        let imports: Vec<_> =
            missing.filter_map(|(address, id)| Some(json!({"address": address, "id": id.as_ref()?}))).collect();
        let (mut files, values) = (provider_files(), values(observed, owner)?);
        let network = [NETWORK].into_iter().chain(observed.wanted_optional().map(|(kind, _)| kind.template));
        files.push((
            "network.tf",
            network.map(|template| terraform::render(template, &values)).collect::<Result<_, _>>()?,
        ));
        files.push(("access.tf", terraform::render(ACCESS, &values)?));
        files.push(("outputs.tf", OUTPUTS.into()));
        if !imports.is_empty() {
            files.push(("imports.tf", terraform::render(IMPORTS, &json!({"imports": imports}))?));
        }
        Ok(Self { files, state, destroys: false })
    }

    /// The state alone says what is to go, so this works whatever the config is like.
    pub fn to_destroy(stored: &State, is_ours: impl Fn(&Instance) -> bool) -> Self {
        Self { files: provider_files(), state: stored.narrowed(PROVIDER, is_ours), destroys: true }
    }
}

fn provider_files() -> Files {
    PROVIDER_FILES.iter().map(|(name, text)| (*name, (*text).into())).collect()
}

fn stays_in_group(observed: &Observed, stored: &State) -> bool {
    observed
        .security_group
        .as_ref()
        .is_some_and(|group| stored.id(address::SECURITY_GROUP).as_deref() == Some(group.id()))
}

/// Each resource that the templates manage, with its ID if it exists.
pub fn found_in_cloud(observed: &Observed) -> BTreeMap<String, Option<String>> {
    let (desired, mut found) = (&observed.desired, BTreeMap::new());
    let mut add = |address: &str, id: Option<&str>| found.insert(address.into(), id.map(Into::into));
    if desired.router_id.is_none() {
        add(address::ROUTER, observed.router.as_ref().map(CloudResource::id));
    }
    if desired.network_id.is_none() {
        add(address::NETWORK, observed.network.as_ref().map(CloudResource::id));
    }
    for subnet in &observed.subnets {
        add(&address::subnet(subnet.purpose), subnet.existing().map(CloudResource::id));
    }
    for purpose in routed(observed) {
        let port = observed.interface(purpose).map(|port| &*port.header.id);
        add(&format!("{}.{}", address::INTERFACE_TYPE, interface_label(purpose)), port);
    }
    add(address::SECURITY_GROUP, observed.security_group.as_ref().map(CloudResource::id));
    for rule in desired.rules() {
        add(&format!("{}.{}", address::RULE_TYPE, rule_label(&rule)), rule_id(observed, &rule));
    }
    add(address::KEY_PAIR, observed.key_pair.as_ref().map(|pair| &*pair.name));
    for (kind, existing) in observed.wanted_optional() {
        add(kind.address, existing.map(|existing| &*existing.id));
    }
    found
}

fn values(observed: &Observed, owner: &Owner) -> Result<Value, Error> {
    let (desired, gateway) = (&observed.desired, &observed.gateway);
    let interface = |purpose| {
        let exists = observed.interface(purpose).is_some();
        json!({"label": interface_label(purpose), "subnet": address::subnet_label(purpose), "exists": exists})
    };
    Ok(json!({
        "name": desired.name,
        "description": owner.description(),
        "floating_pool": {"id": observed.floating_pool.id(), "name": desired.floating_pool},
        "router": {
            "given_id": desired.router_id,
            "sets_gateway": !observed.holds_gateway,
            "snat": gateway.snat.map(|snat| snat.to_string()),
            "subnet_id": gateway.subnet_ids.first(),
        },
        "given_network_id": desired.network_id,
        "subnets": observed.subnets.iter().map(|subnet| subnet_values(observed, subnet, owner)).collect::<Value>(),
        "interfaces": routed(observed).map(interface).collect::<Value>(),

        "group_description": owner.describe(GROUP_DESCRIPTION),
        "rules": desired.rules().iter().map(|rule| rule_values(observed, rule)).collect::<Value>(),
        "public_key": observed.key_pair_decision().public_key()?,
    }))
}

fn subnet_values(observed: &Observed, subnet: &ObservedSubnet, owner: &Owner) -> Value {
    let desired = observed.desired.subnets.iter().find(|desired| desired.purpose == subnet.purpose);
    let (cidr, pool_id, prefix_length) = match (subnet.existing(), desired.and_then(|desired| desired.range.as_ref())) {
        (Some(existing), _) => (Some(existing.cidr), existing.subnetpool_id.as_ref(), None),
        (None, Some(Range::Cidr(cidr))) => (Some(*cidr), None, None),
        (None, Some(Range::Pool { id, prefix_length })) => (None, Some(id), *prefix_length),
        (None, None) => (None, None, None),
    };
    let after = match subnet.purpose {
        Purpose::Pods => Some(Purpose::NodesIpv6),
        Purpose::Services => Some(Purpose::Pods),
        Purpose::Nodes | Purpose::NodesIpv6 => None,
    };
    let after = after.filter(|purpose| observed.subnets.iter().any(|other| other.purpose == *purpose));
    let present = || subnet.existing().map(|existing| existing.dns_nameservers.clone()).unwrap_or_default();
    json!({
        "label": address::subnet_label(subnet.purpose),
        "description": subnet_description(&observed.desired, subnet.purpose, owner),
        "name": subnet.spec.name,
        "ip_version": subnet.spec.ip_version,
        "cidr": cidr,
        "pool_id": pool_id,
        "prefix_length": prefix_length,
        "slaac": subnet.spec.slaac,
        "dns_servers": subnet.spec.dns_servers.as_ref().map_or_else(|| json!(present()), |desired| json!(desired)),
        "after": after.map(address::subnet_label),
    })
}

fn rule_values(observed: &Observed, rule: &Rule) -> Value {
    json!({
        "label": rule_label(rule),
        "description": rule.description,
        "direction": rule.direction,
        "ethertype": rule.ethertype,
        "protocol": rule.protocol,
        "ports": rule.ports,
        "prefix": if let Remote::Prefix(prefix) = rule.remote { Some(prefix) } else { None },
        "from_group": rule.remote == Remote::Group,
        "exists": rule_id(observed, rule).is_some(),
    })
}

fn rule_id<'a>(observed: &'a Observed, rule: &Rule) -> Option<&'a str> {
    Some(&rule.find_in(observed.security_group.as_ref()?)?.id)
}

fn rule_label(rule: &Rule) -> String {
    let family = if rule.ethertype == "IPv6" { "_ipv6" } else { "" };
    match (&rule.protocol, &rule.remote) {
        (Some(protocol), _) => format!("cluster_{protocol}_all{family}"),
        (None, Remote::Group) => format!("cluster_self{family}"),
        (None, _) => format!("cluster_{}{family}", rule.direction),
    }
}

fn routed(observed: &Observed) -> impl Iterator<Item = Purpose> {
    observed.subnets.iter().map(|subnet| subnet.purpose).filter(|purpose| purpose.is_routed())
}

fn interface_label(purpose: Purpose) -> &'static str {
    if purpose == Purpose::Nodes { "router_nodes" } else { "router_nodes_ipv6" }
}
