//! Security group rules.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::{Value, json};

use super::addresses::version;
use super::attributes::{computed, number, open, optional, text};
use super::errors::{invalid_attribute, invalid_input};
use super::revisions::{bump, new_record};
use super::security_groups::{DEFAULT, RULE_NAME, SECURITY_GROUP};
use super::{Kind, Neutron, quotas, validation};
use crate::call::Caller;
use crate::record::{Record, list, new_id, plain};
use crate::reply::{Outcome, Refusal, Reply};

const PROTOCOLS: [(&str, u8); 16] = [
    ("icmp", 1),
    ("igmp", 2),
    ("ipip", 4),
    ("tcp", 6),
    ("egp", 8),
    ("udp", 17),
    ("dccp", 33),
    ("gre", 47),
    ("esp", 50),
    ("ah", 51),
    ("ipv6-icmp", 58),
    ("icmpv6", 58),
    ("ospf", 89),
    ("vrrp", 112),
    ("sctp", 132),
    ("udplite", 136),
];
const WITH_PORTS: [u8; 5] = [6, 17, 33, 132, 136];

pub static RULE: Kind = Kind {
    name: RULE_NAME,
    path: "security-group-rules",
    missing: ("SecurityGroupRuleNotFound", "Security group rule {id} does not exist"),
    attributes: &[
        text("security_group_id").required(),
        text("direction").required(),
        optional("ethertype").fixed(),
        open("protocol").fixed(),
        number("port_range_min").fixed(),
        number("port_range_max").fixed(),
        optional("remote_ip_prefix").fixed(),
        optional("remote_group_id").fixed(),
        computed("normalized_cidr"),
        computed("belongs_to_default_sg"),
    ],
    table: |neutron| &neutron.rules,
    is_shared: |neutron, caller, rule| neutron.find(&SECURITY_GROUP, caller, rule.text("security_group_id")).is_ok(),
    view: |_, rule| rule,
    create: |neutron, caller, rule| add(neutron, caller, vec![rule]).map(drop),
    update: |_, _, _, _| Err(Refusal::new(400, "A security group rule cannot be updated.")),
    delete: |neutron, _, rule| {
        neutron.rules.remove(rule.id());
        bump(&mut neutron.security_groups, rule.text("security_group_id"));
        Ok(())
    },
};

/// Creates all of the rules, or none.
pub fn create_in_bulk(neutron: &mut Neutron, caller: &Caller, items: &Value) -> Outcome {
    let accept = |item: &Value| {
        let fields = Record::of(item.get(RULE.name).unwrap_or(item).clone());
        let fields = validation::accept_create(&RULE, caller, fields)?;
        Ok(new_record(&new_id(), fields.project()).with(fields))
    };
    let rules = list(items).iter().map(accept).collect::<Outcome<Vec<_>>>()?;
    let first = rules.first().ok_or_else(|| Refusal::new(400, "Resources required"))?;
    if rules.iter().any(|rule| rule.get("security_group_id") != first.get("security_group_id")) {
        let message = "Only allowed to update rules for one security profile at a time";
        return Err(Refusal::typed(400, "SecurityGroupNotSingleGroupRules", message));
    }
    quotas::check(neutron, &RULE, first.project(), rules.len())?;
    Ok(Reply::json(201, json!({"security_group_rules": add(neutron, caller, rules)?})))
}

/// Stores rules of one group, as one revision of that group.
fn add(neutron: &mut Neutron, caller: &Caller, rules: Vec<Record>) -> Outcome<Vec<Record>> {
    let mut accepted: Vec<Record> = Vec::new();
    for rule in rules {
        let rule = normalise(neutron, caller, rule)?;
        let wanted = meaning(&rule);
        if accepted.iter().any(|other| meaning(other) == wanted) {
            let message = "Duplicate Security Group Rule in POST.";
            return Err(Refusal::typed(409, "DuplicateSecurityGroupRuleInPost", message));
        }
        let existing = neutron.rules.having("security_group_id", rule.text("security_group_id"));
        if let Some(twin) = existing.iter().find(|other| meaning(other) == wanted) {
            let message = format!("Security group rule already exists. Rule id is {}.", twin.id());
            return Err(Refusal::typed(409, "SecurityGroupRuleExists", message));
        }
        accepted.push(rule);
    }
    accepted.iter().for_each(|rule| neutron.rules.insert(rule.clone()));
    if let Some(rule) = accepted.first() {
        bump(&mut neutron.security_groups, rule.text("security_group_id"));
    }
    Ok(accepted)
}

/// What two rules must share to be duplicates, however each is spelt.
fn meaning(rule: &Record) -> (Option<u8>, Option<&str>, [&Value; 5]) {
    let prefix = rule.given("remote_ip_prefix").filter(|it| !matches!(*it, "0.0.0.0/0" | "::/0"));
    let rest = ["direction", "ethertype", "port_range_min", "port_range_max", "remote_group_id"];
    (protocol_number(rule.text("protocol")), prefix, rest.map(|key| rule.get(key)))
}

fn protocol_number(protocol: &str) -> Option<u8> {
    let named = PROTOCOLS.iter().find(|(name, _)| *name == protocol);
    named.map(|(_, number)| *number).or(protocol.parse().ok())
}

fn normalise(neutron: &Neutron, caller: &Caller, mut rule: Record) -> Outcome<Record> {
    let direction = rule.text("direction");
    if !matches!(direction, "ingress" | "egress") {
        return Err(invalid_attribute("direction", &format!("{direction} is not in valid_values")));
    }
    let ethertype = rule.given("ethertype").unwrap_or("IPv4");
    let known = ["IPv4", "IPv6"].into_iter().find(|it| it.eq_ignore_ascii_case(ethertype));
    let ethertype = known.ok_or_else(|| invalid_attribute("ethertype", "it is not in valid_values"))?;
    rule.set("protocol", protocol(&rule)?);
    let (min, max) = port_range(&rule)?;
    let prefix = remote_prefix(&rule, ethertype)?;
    let group = neutron.find(&SECURITY_GROUP, caller, rule.text("security_group_id"))?;
    if let Some(remote) = rule.given("remote_group_id") {
        neutron.find(&SECURITY_GROUP, caller, remote)?;
    }
    Ok(rule.with(json!({
        "ethertype": ethertype, "port_range_min": min, "port_range_max": max,
        "remote_ip_prefix": prefix, "normalized_cidr": prefix.as_ref().map(IpNet::trunc),
        "remote_address_group_id": null, "belongs_to_default_sg": group.text("name") == DEFAULT,
    })))
}

fn protocol(rule: &Record) -> Outcome<Option<String>> {
    let protocol = plain(rule.get("protocol")).to_ascii_lowercase();
    if matches!(protocol.as_str(), "" | "any") {
        return Ok(None);
    }
    if protocol_number(&protocol).is_none() {
        let message = format!("Security group rule protocol {protocol} not supported.");
        return Err(Refusal::typed(400, "SecurityGroupRuleInvalidProtocol", message));
    }
    Ok(Some(match (rule.text("ethertype"), protocol.as_str()) {
        ("IPv6", "icmp" | "icmpv6") => "ipv6-icmp".into(),
        ("IPv6", "1") => "58".into(),
        _ => protocol,
    }))
}

fn port_range(rule: &Record) -> Outcome<(Option<i64>, Option<i64>)> {
    let refuse = |kind, message: &str| Err(Refusal::typed(400, kind, message));
    let range = (rule.number("port_range_min"), rule.number("port_range_max"));
    if let Some(port) = range.0.into_iter().chain(range.1).find(|it| !(0..=65535).contains(it)) {
        return refuse("SecurityGroupInvalidPortValue", &format!("Invalid value for port {port}"));
    }
    match (protocol_number(rule.text("protocol")), range) {
        (_, (None, None)) => Ok(range),
        (None, _) => {
            refuse("SecurityGroupProtocolRequiredWithPorts", "Must also specify protocol if port range is given.")
        }
        // ICMP keeps its type and code in these fields.
        (Some(protocol), _) if !WITH_PORTS.contains(&protocol) => Ok(range),
        (_, (Some(1), Some(65535))) => Ok((None, None)),
        (_, (Some(0), _)) => refuse("SecurityGroupInvalidPortValue", "Invalid value for port 0"),
        (_, (Some(min), Some(max))) if min <= max => Ok(range),
        _ => refuse("SecurityGroupInvalidPortRange", "For TCP/UDP protocols, port_range_min must be <= port_range_max"),
    }
}

fn remote_prefix(rule: &Record, ethertype: &str) -> Outcome<Option<IpNet>> {
    let Some(text) = rule.given("remote_ip_prefix") else { return Ok(None) };
    let prefix = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    let prefix = prefix.map_err(|_| invalid_input(&format!("{text} is not in a CIDR format")))?;
    if rule.given("remote_group_id").is_some() {
        let message = "Only one of remote_ip_prefix or remote_group_id or \
                       remote_address_group_id may be provided.";
        return Err(Refusal::typed(400, "SecurityGroupMultipleRemoteEntites", message));
    }
    if ethertype != format!("IPv{}", version(prefix.addr())) {
        let message = format!("Conflicting value ethertype {ethertype} for CIDR {text}");
        return Err(Refusal::typed(400, "SecurityGroupRuleParameterConflict", message));
    }
    Ok(Some(prefix))
}
