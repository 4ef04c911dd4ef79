//! Security groups and their rules. Others' rules survive `add_missing`, and not `synchronise`.

use ipnet::IpNet;
use serde::Serialize;
use serde_json::{Value, json};

use super::decision::create_once;
use super::{CloudResource, Decision, Error, Owner};
use crate::engine::{Action, Change, Field, Journal};
use crate::openstack::neutron::{SecurityGroup, SecurityGroupRule};
use crate::openstack::{Cloud, Resource};

const PROTOCOL_NUMBERS: [(&str, &str); 12] = [
    ("igmp", "2"),
    ("ipip", "4"),
    ("gre", "47"),
    ("esp", "50"),
    ("ah", "51"),
    ("vrrp", "112"),
    ("icmp", "1"),
    ("tcp", "6"),
    ("udp", "17"),
    ("icmpv6", "58"),
    ("ipv6-icmp", "58"),
    ("sctp", "132"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remote {
    /// Members of the group itself.
    Group,
    /// Members of the group with this ID.
    GroupId(String),
    Prefix(IpNet),
    Anywhere,
}

/// For ICMP, the type and the code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Ports {
    pub start: u16,
    pub end: Option<u16>,
}

impl Ports {
    pub fn between(start: u16, end: u16) -> Option<Self> {
        Some(Self { start, end: Some(end) })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    pub direction: &'static str,
    pub ethertype: &'static str,
    pub protocol: Option<String>,
    pub ports: Option<Ports>,
    pub remote: Remote,
    pub description: String,
}

pub fn decide(name: &str, about: &str, owner: &Owner, observed: Option<&SecurityGroup>) -> Decision<SecurityGroup> {
    match observed {
        Some(group) => Decision::Keep(group.clone()),
        None => Decision::create(name, owner.describe(about), None),
    }
}

pub fn missing<'a>(rules: &'a [Rule], group: Option<&SecurityGroup>) -> Vec<&'a Rule> {
    rules.iter().filter(|rule| group.and_then(|group| rule.find_in(group)).is_none()).collect()
}

/// The group's rules that none of `rules` stands for.
pub fn unknown<'a>(rules: &[Rule], group: &'a SecurityGroup) -> Vec<&'a SecurityGroupRule> {
    let is_wanted =
        |present: &SecurityGroupRule| rules.iter().any(|rule| Some(rule.meaning(group.id())) == Meaning::of(present));
    group.rules.iter().filter(|present| !is_wanted(present)).collect()
}

/// Such as `tcp port 22 from 0.0.0.0/0`.
pub fn describe(rule: &SecurityGroupRule) -> String {
    let protocol = match &rule.protocol {
        Value::Null => "all traffic".into(),
        Value::String(name) => name.clone(),
        number => format!("protocol {number}"),
    };
    let ports = match (rule.port_range_min, rule.port_range_max) {
        (Some(start), Some(end)) if start != end => format!(" ports {start}-{end}"),
        (Some(port), _) => format!(" port {port}"),
        _ => String::new(),
    };
    let group = rule.remote_group_id.as_ref().or(rule.remote_address_group_id.as_ref()).map(|id| format!("group {id}"));
    let way = if rule.direction == "ingress" { "from" } else { "to" };
    format!("{protocol}{ports} {way} {}", group.or(rule.remote_ip_prefix.clone()).as_deref().unwrap_or("anywhere"))
}

/// Adds the missing rules in one request.
pub async fn add_missing(cloud: &Cloud, rules: &[Rule], group: &SecurityGroup) -> Result<(), Error> {
    let bodies: Vec<_> = missing(rules, Some(group)).iter().map(|rule| rule.body(group.id())).collect();
    if bodies.is_empty() {
        return Ok(());
    }
    let find = || async {
        let group = cloud.get::<SecurityGroup>(group.id()).await?;
        Ok(missing(rules, group.as_ref()).is_empty().then_some(()))
    };
    create_once(cloud, || cloud.create_rules(&bodies), find).await
}

/// Makes the group have these rules and no others. It adds first, so that no wanted traffic is cut meanwhile.
pub async fn synchronise(
    cloud: &Cloud,
    rules: &[Rule],
    group: &SecurityGroup,
    peers: &[&SecurityGroup],
    journal: &Journal,
) -> Result<(), Error> {
    add_shown(cloud, rules, group, peers, journal).await?;
    remove_unknown(cloud, rules, group, journal).await
}

/// Adds the missing rules, and notes them as one change of the group. `peers` are the groups that a plan can name.
pub async fn add_shown(
    cloud: &Cloud,
    rules: &[Rule],
    group: &SecurityGroup,
    peers: &[&SecurityGroup],
    journal: &Journal,
) -> Result<(), Error> {
    let mut distinct: Vec<Rule> = Vec::new();
    for rule in rules {
        if distinct.iter().all(|earlier| earlier.meaning(group.id()) != rule.meaning(group.id())) {
            distinct.push(rule.clone());
        }
    }
    add_missing(cloud, &distinct, group).await?;
    if let added @ [_, ..] = &missing(&distinct, Some(group))[..] {
        let change = Change::new(Action::Update, SecurityGroup::LABEL, group.name()).with_id(group.id());
        let shown = |rule: &&Rule| Field::set("new rule", rule.summary(group, peers));
        journal.record_applied([change.with_fields(added.iter().map(shown))]);
    }
    Ok(())
}

pub async fn remove_unknown(
    cloud: &Cloud,
    rules: &[Rule],
    group: &SecurityGroup,
    journal: &Journal,
) -> Result<(), Error> {
    for unknown in unknown(rules, group) {
        remove(cloud, unknown, group, journal).await?;
    }
    Ok(())
}

pub async fn remove(
    cloud: &Cloud,
    rule: &SecurityGroupRule,
    group: &SecurityGroup,
    journal: &Journal,
) -> Result<(), Error> {
    cloud.delete::<SecurityGroupRule>(&rule.id).await?;
    let shown = Field::set("rule", format!("{} {} {}", rule.direction, rule.ethertype, describe(rule)));
    let change = Change::new(Action::Delete, SecurityGroupRule::LABEL, group.name()).with_id(&rule.id);
    journal.record_applied([change.with_fields([shown])]);
    Ok(())
}

/// What Neutron compares to call two rules duplicates. Descriptions do not count.
#[derive(PartialEq)]
struct Meaning<'a> {
    direction: &'a str,
    ethertype: &'a str,
    protocol: Option<String>,
    ports: Option<Ports>,
    prefix: Option<IpNet>,
    group_id: Option<&'a str>,
}

impl<'a> Meaning<'a> {
    /// `None` for a rule that no `Rule` can stand for.
    fn of(rule: &'a SecurityGroupRule) -> Option<Self> {
        let prefix = rule.remote_ip_prefix.as_deref().map(str::parse).transpose().ok()?;
        rule.remote_address_group_id.is_none().then(|| Self {
            direction: &rule.direction,
            ethertype: &rule.ethertype,
            protocol: protocol_number(&rule.protocol, &rule.ethertype),
            ports: some_ports(rule.port_range_min.map(|start| Ports { start, end: rule.port_range_max })),
            prefix: some_addresses(prefix),
            group_id: rule.remote_group_id.as_deref(),
        })
    }
}

impl Rule {
    pub fn change(&self, group_id: Option<&str>) -> Change {
        Change::new(Action::Create, SecurityGroupRule::LABEL, &self.description).with_fields(self.fields(group_id))
    }

    /// Such as `ingress IPv4 tcp 6443 from anywhere`.
    fn summary(&self, group: &SecurityGroup, peers: &[&SecurityGroup]) -> String {
        let remote = match &self.remote {
            Remote::Group => group.name().into(),
            Remote::GroupId(id) => peers.iter().find(|peer| peer.id() == id).map_or(&**id, |peer| peer.name()).into(),
            Remote::Prefix(prefix) => prefix.to_string(),
            Remote::Anywhere => "anywhere".into(),
        };
        let ports = match self.ports {
            Some(Ports { start, end: Some(end) }) if start != end => format!(" {start}-{end}"),
            Some(Ports { start, .. }) => format!(" {start}"),
            None => String::new(),
        };
        let (protocol, way) =
            (self.protocol.as_deref().unwrap_or("all"), if self.direction == "ingress" { "from" } else { "to" });
        format!("{} {} {protocol}{ports} {way} {remote}", self.direction, self.ethertype)
    }

    /// The group's rule that Neutron would call a duplicate of this one.
    pub fn find_in<'a>(&self, group: &'a SecurityGroup) -> Option<&'a SecurityGroupRule> {
        group.rules.iter().find(|rule| Meaning::of(rule) == Some(self.meaning(group.id())))
    }

    fn meaning<'a>(&'a self, own_group_id: &'a str) -> Meaning<'a> {
        let (group_id, prefix) = match &self.remote {
            Remote::Group => (Some(own_group_id), None),
            Remote::GroupId(id) => (Some(id.as_str()), None),
            Remote::Prefix(prefix) => (None, some_addresses(Some(*prefix))),
            Remote::Anywhere => (None, None),
        };
        let (protocol, ports) =
            (protocol_number(&self.protocol.as_deref().into(), self.ethertype), some_ports(self.ports));
        Meaning { direction: self.direction, ethertype: self.ethertype, protocol, ports, prefix, group_id }
    }

    fn fields(&self, group_id: Option<&str>) -> Vec<Field> {
        let mut fields = vec![Field::set("direction", self.direction), Field::set("ethertype", self.ethertype)];
        fields.extend(self.protocol.as_deref().map(|protocol| Field::set("protocol", protocol)));
        if let Some(ports) = &self.ports {
            fields.push(Field::set("port_range_min", ports.start));
            fields.extend(ports.end.map(|end| Field::set("port_range_max", end)));
        }
        match &self.remote {
            Remote::Group => fields.push(Field::reference("remote_group_id", group_id)),
            Remote::GroupId(id) => fields.push(Field::set("remote_group_id", id.as_str())),
            Remote::Prefix(prefix) => fields.push(Field::set("remote_ip_prefix", prefix.to_string())),
            Remote::Anywhere => {}
        }
        fields
    }

    fn body(&self, group_id: &str) -> Value {
        let mut body = json!({"security_group_id": group_id, "description": self.description});
        for field in self.fields(Some(group_id)) {
            body[field.name] = field.to.into();
        }
        body
    }
}

fn protocol_number(protocol: &Value, ethertype: &str) -> Option<String> {
    let name = match protocol {
        Value::Null => return None,
        Value::String(name) if name.eq_ignore_ascii_case("any") => return None,
        Value::String(name) => name.to_lowercase(),
        number => number.to_string(),
    };
    let number = PROTOCOL_NUMBERS.iter().find(|(known, _)| *known == name).map_or(name, |(_, number)| (*number).into());
    // Neutron stores ICMP in an IPv6 rule as ICMPv6.
    Some(if number == "1" && ethertype == "IPv6" { "58".into() } else { number })
}

/// Neutron stores every port as no range.
fn some_ports(ports: Option<Ports>) -> Option<Ports> {
    ports.filter(|ports| Some(*ports) != Ports::between(1, u16::MAX))
}

/// Every address is the same as no prefix.
fn some_addresses(prefix: Option<IpNet>) -> Option<IpNet> {
    prefix.filter(|prefix| prefix.prefix_len() > 0).map(|prefix| prefix.trunc())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_met(ports: std::ops::RangeInclusive<u16>, mut observed: Value) -> bool {
        let remote = Remote::Prefix("0.0.0.0/0".parse().unwrap());
        let (direction, ethertype, description) = ("ingress", "IPv4", "ours".into());
        let rule = Rule {
            direction,
            ethertype,
            protocol: Some("tcp".into()),
            ports: Ports::between(*ports.start(), *ports.end()),
            remote,
            description,
        };
        json_patch::merge(&mut observed, &json!({"id": "r", "direction": direction, "ethertype": ethertype}));
        let group = serde_json::from_value(json!({"id": "g", "security_group_rules": [observed]})).unwrap();
        missing(&[rule], Some(&group)).is_empty()
    }

    #[test]
    fn rules_compare_as_neutron_stores_them() {
        assert!(is_met(1..=65535, json!({"protocol": "tcp", "description": "theirs"})));
        assert!(is_met(22..=22, json!({"protocol": 6, "port_range_min": 22, "port_range_max": 22})));
        assert!(is_met(1..=65535, json!({"protocol": "6", "remote_ip_prefix": "0.0.0.0/0"})));
    }

    #[test]
    fn a_narrower_rule_does_not_count() {
        assert!(!is_met(1..=65535, json!({"protocol": "udp"})));
        assert!(!is_met(1..=65535, json!({"protocol": "tcp", "port_range_min": 22, "port_range_max": 22})));
        assert!(!is_met(1..=65535, json!({"protocol": "tcp", "remote_ip_prefix": "10.0.0.0/8"})));
        assert!(!is_met(1..=65535, json!({"protocol": "tcp", "remote_group_id": "other"})));
        assert!(!is_met(1..=65535, json!({"protocol": "tcp", "remote_address_group_id": "some"})));
    }
}
