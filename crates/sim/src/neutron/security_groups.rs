//! Security groups.

use serde_json::json;

use super::attributes::{computed, flag, text};
use super::revisions::{new_record, revise};
use super::{Kind, Neutron, quotas};
use crate::call::Caller;
use crate::record::{Record, new_id};
use crate::reply::{Outcome, Refusal};

pub const DEFAULT: &str = "default";
/// A new group's rules count against the quota of this name.
pub const RULE_NAME: &str = "security_group_rule";

pub static SECURITY_GROUP: Kind = Kind {
    name: "security_group",
    path: "security-groups",
    missing: ("SecurityGroupNotFound", "Security group {id} does not exist"),
    attributes: &[text("name"), flag("stateful", true), computed("shared")],
    table: |neutron| &neutron.security_groups,
    is_shared: |_, _, _| false,
    view: |neutron, group| {
        let rules = neutron.rules.having("security_group_id", group.id());
        group.with(json!({"security_group_rules": rules}))
    },
    create,
    update,
    delete,
};

/// The ID of the project's `default` group, which is made when it is first needed.
pub fn ensure_default(neutron: &mut Neutron, project: &str) -> String {
    let mut groups = neutron.security_groups.having("project_id", project).into_iter();
    if let Some(group) = groups.find(|group| group.text("name") == DEFAULT) {
        return group.id().into();
    }
    let id = new_id();
    let fields = json!({"name": DEFAULT, "description": "Default security group", "stateful": true});
    insert(neutron, new_record(&id, project).with(fields));
    id
}

fn insert(neutron: &mut Neutron, group: Record) {
    for rule in initial_rules(&group) {
        neutron.rules.insert(rule);
    }
    neutron.security_groups.insert(group.with(json!({"shared": false, "revision_number": 1})));
}

fn create(neutron: &mut Neutron, _: &Caller, group: Record) -> Outcome<()> {
    check_name(&group)?;
    quotas::check_table(neutron, RULE_NAME, &neutron.rules, group.project(), initial_rules(&group).len())?;
    ensure_default(neutron, group.project());
    insert(neutron, group);
    Ok(())
}

fn check_name(fields: &Record) -> Outcome<()> {
    if fields.text("name").eq_ignore_ascii_case(DEFAULT) {
        let message = "Default security group already exists.";
        return Err(Refusal::typed(409, "SecurityGroupDefaultAlreadyExists", message));
    }
    Ok(())
}

fn update(neutron: &mut Neutron, _: &Caller, group: &Record, changes: Record) -> Outcome<()> {
    check_name(&changes)?;
    if group.text("name") == DEFAULT && changes.has("name") {
        let message = "Updating default security group not allowed.";
        return Err(Refusal::typed(409, "SecurityGroupCannotUpdateDefault", message));
    }
    revise(&mut neutron.security_groups, group.id(), changes);
    Ok(())
}

fn delete(neutron: &mut Neutron, caller: &Caller, group: &Record) -> Outcome<()> {
    let id = group.id();
    if neutron.ports.all().any(|port| port.list("security_groups").iter().any(|it| it == id)) {
        return Err(Refusal::typed(409, "SecurityGroupInUse", format!("Security Group {id} in use.")));
    }
    if group.text("name") == DEFAULT && !caller.is_admin() {
        let message = "Insufficient rights for removing default security group.";
        return Err(Refusal::typed(409, "SecurityGroupCannotRemoveDefault", message));
    }
    neutron.rules.remove_having("security_group_id", id);
    neutron.rules.remove_having("remote_group_id", id);
    neutron.security_groups.remove(id);
    Ok(())
}

/// The rules with which a group starts.
fn initial_rules(group: &Record) -> Vec<Record> {
    let is_default = group.text("name") == DEFAULT;
    let rule = |direction, ethertype, remote: Option<&str>| {
        new_record(&new_id(), group.project()).with(json!({
            "security_group_id": group.id(), "direction": direction, "ethertype": ethertype,
            "protocol": null, "port_range_min": null, "port_range_max": null, "description": null,
            "remote_group_id": remote, "remote_ip_prefix": null, "normalized_cidr": null,
            "remote_address_group_id": null, "belongs_to_default_sg": is_default,
        }))
    };
    let mut rules = Vec::new();
    for ethertype in ["IPv4", "IPv6"] {
        rules.push(rule("egress", ethertype, None));
        rules.extend(is_default.then(|| rule("ingress", ethertype, Some(group.id()))));
    }
    rules
}
