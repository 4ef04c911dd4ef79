//! The files and the state that the program is given.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::gardener::backend::Files;
use crate::gardener::backend::survey::{SubnetSurvey, Survey, subnet_description};
use crate::gardener::error::Error;
use crate::gardener::state::terraform::address;
use crate::gardener::wanted::{GROUP_DESCRIPTION, Purpose};
use crate::resources::security_group::{Remote, Rule};
use crate::resources::subnet::Range;
use crate::resources::{Named, Owner};
use crate::terraform::{self, Instance, State};

const PROVIDER: &str = "terraform-provider-openstack/openstack";

const PROVIDER_FILES: [(&str, &str); 2] = [
    ("versions.tf", include_str!("../../../../terraform/versions.tf")),
    ("provider.tf", include_str!("../../../../terraform/provider.tf")),
];
const OUTPUTS: &str = include_str!("../../../../terraform/outputs.tf");
const TEMPLATES: [(&str, &str); 2] = [
    ("network.tf", include_str!("../../../../templates/network.tf.tera")),
    ("access.tf", include_str!("../../../../templates/access.tf.tera")),
];
const IMPORTS: &str = include_str!("../../../../templates/imports.tf.tera");

pub struct Configuration {
    pub files: Files,
    pub state: State,
    pub destroys: bool,
}

impl Configuration {
    pub fn of(survey: &Survey, owner: &Owner, stored: &State) -> Result<Self, Error> {
        let found = found_in_cloud(survey);
        let state = stored.narrowed(PROVIDER, |Instance { address, id }| match found.get(address) {
            Some(Some(confirmed)) => confirmed == id,
            // An older upstream's rule under this address is for the program to replace.
            Some(None) => address.starts_with(address::RULE_TYPE) && stays_in_group(survey, stored),
            None => false,
        });
        let missing = found.iter().filter(|(address, _)| state.id(address).is_none());
        let imports: Vec<_> =
            missing.filter_map(|(address, id)| Some(json!({"address": address, "id": id.as_ref()?}))).collect();
        let (mut files, values) = (provider_files(), values(survey, owner)?);
        for (name, template) in TEMPLATES {
            files.push((name, terraform::render(template, &values)?));
        }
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

fn stays_in_group(survey: &Survey, stored: &State) -> bool {
    survey
        .security_group
        .as_ref()
        .is_some_and(|group| stored.id(address::SECURITY_GROUP).as_deref() == Some(group.id()))
}

/// Each resource that the templates manage, with its ID if it exists.
pub fn found_in_cloud(survey: &Survey) -> BTreeMap<String, Option<String>> {
    let (wanted, mut found) = (&survey.wanted, BTreeMap::new());
    let mut add = |address: &str, id: Option<&str>| found.insert(address.into(), id.map(Into::into));
    if wanted.router_id.is_none() {
        add(address::ROUTER, survey.router.as_ref().map(Named::id));
    }
    if wanted.network_id.is_none() {
        add(address::NETWORK, survey.network.as_ref().map(Named::id));
    }
    for subnet in &survey.subnets {
        add(&address::subnet(subnet.purpose), subnet.existing().map(Named::id));
    }
    for purpose in routed(survey) {
        let port = survey.interface(purpose).map(|port| &*port.header.id);
        add(&format!("{}.{}", address::INTERFACE_TYPE, interface_label(purpose)), port);
    }
    add(address::SECURITY_GROUP, survey.security_group.as_ref().map(Named::id));
    for rule in wanted.rules() {
        add(&format!("{}.{}", address::RULE_TYPE, rule_label(&rule)), rule_id(survey, &rule));
    }
    add(address::KEY_PAIR, survey.key_pair.as_ref().map(|pair| &*pair.name));
    if survey.has_share_network() {
        add(address::SHARE_NETWORK, survey.share_network.as_ref().map(Named::id));
    }
    found
}

fn values(survey: &Survey, owner: &Owner) -> Result<Value, Error> {
    let (wanted, gateway) = (&survey.wanted, &survey.gateway);
    let interface = |purpose| {
        let exists = survey.interface(purpose).is_some();
        json!({"label": interface_label(purpose), "subnet": address::subnet_label(purpose), "exists": exists})
    };
    Ok(json!({
        "name": wanted.name,
        "description": owner.description(),
        "floating_pool": {"id": survey.floating_pool.id(), "name": wanted.floating_pool},
        "router": {
            "given_id": wanted.router_id,
            "sets_gateway": !survey.holds_gateway,
            "snat": gateway.snat.map(|snat| snat.to_string()),
            "subnet_id": gateway.subnet_ids.first(),
        },
        "given_network_id": wanted.network_id,
        "subnets": survey.subnets.iter().map(|subnet| subnet_values(survey, subnet, owner)).collect::<Value>(),
        "interfaces": routed(survey).map(interface).collect::<Value>(),
        "share_network": survey.has_share_network(),
        "group_description": owner.describe(GROUP_DESCRIPTION),
        "rules": wanted.rules().iter().map(|rule| rule_values(survey, rule)).collect::<Value>(),
        "public_key": survey.key_pair_decision().public_key()?,
    }))
}

fn subnet_values(survey: &Survey, subnet: &SubnetSurvey, owner: &Owner) -> Value {
    let wanted = survey.wanted.subnets.iter().find(|wanted| wanted.purpose == subnet.purpose);
    let (cidr, pool_id, prefix_length) = match (subnet.existing(), wanted.and_then(|wanted| wanted.range.as_ref())) {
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
    let after = after.filter(|purpose| survey.subnets.iter().any(|other| other.purpose == *purpose));
    let present = || subnet.existing().map(|existing| existing.dns_nameservers.clone()).unwrap_or_default();
    json!({
        "label": address::subnet_label(subnet.purpose),
        "description": subnet_description(&survey.wanted, subnet.purpose, owner),
        "name": subnet.spec.name,
        "ip_version": subnet.spec.ip_version,
        "cidr": cidr,
        "pool_id": pool_id,
        "prefix_length": prefix_length,
        "slaac": subnet.spec.slaac,
        "dns_servers": subnet.spec.dns_servers.as_ref().map_or_else(|| json!(present()), |wanted| json!(wanted)),
        "after": after.map(address::subnet_label),
    })
}

fn rule_values(survey: &Survey, rule: &Rule) -> Value {
    json!({
        "label": rule_label(rule),
        "description": rule.description,
        "direction": rule.direction,
        "ethertype": rule.ethertype,
        "protocol": rule.protocol,
        "ports": rule.ports,
        "prefix": if let Remote::Prefix(prefix) = rule.remote { Some(prefix) } else { None },
        "from_group": rule.remote == Remote::Group,
        "exists": rule_id(survey, rule).is_some(),
    })
}

fn rule_id<'a>(survey: &'a Survey, rule: &Rule) -> Option<&'a str> {
    Some(&rule.find_in(survey.security_group.as_ref()?)?.id)
}

fn rule_label(rule: &Rule) -> String {
    let family = if rule.ethertype == "IPv6" { "_ipv6" } else { "" };
    match (&rule.protocol, &rule.remote) {
        (Some(protocol), _) => format!("cluster_{protocol}_all{family}"),
        (None, Remote::Group) => format!("cluster_self{family}"),
        (None, _) => format!("cluster_{}{family}", rule.direction),
    }
}

fn routed(survey: &Survey) -> impl Iterator<Item = Purpose> {
    survey.subnets.iter().map(|subnet| subnet.purpose).filter(|purpose| purpose.is_routed())
}

fn interface_label(purpose: Purpose) -> &'static str {
    if purpose == Purpose::Nodes { "router_nodes" } else { "router_nodes_ipv6" }
}
