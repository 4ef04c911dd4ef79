//! Server groups.

use serde_json::{Value, json};

use super::context::Context;
use super::schema;
use crate::record::{Record, list, new_id, text};
use crate::reply::{Outcome, Refusal, Reply};
use crate::table::Table;

// The microversions that changed server groups.
const OWNER: u32 = 13;
const SOFT_POLICIES: u32 = 15;
const ONE_POLICY: u32 = 64;

pub fn answer(groups: &mut Table, context: Context, path: &[&str]) -> Outcome {
    let show = |group: &Record| Reply::json(200, json!({"server_group": view(context, group)}));
    match (context.call.method, path) {
        ("GET", []) => {
            let own = groups.having("project_id", &context.caller.project).into_iter();
            Ok(Reply::json(200, json!({"server_groups": own.map(|it| view(context, it)).collect::<Value>()})))
        }
        ("GET", [id]) => find(groups, context, id, 404).map(show),
        ("POST", []) => {
            let group = new_group(context)?;
            groups.insert(group.clone());
            Ok(show(&group))
        }
        ("DELETE", [id]) => {
            find(groups, context, id, 404)?;
            groups.remove(id);
            Ok(Reply::empty(204))
        }
        _ => Err(Refusal::no_such_path()),
    }
}

/// `status` is that of the refusal.
pub fn find<'a>(groups: &'a Table, context: Context, id: &str, status: u16) -> Outcome<&'a Record> {
    let group = groups.get(id).filter(|group| context.caller.may_manage(group));
    group.ok_or_else(|| Refusal::new(status, format!("Instance group {id} could not be found.")))
}

pub fn set_membership(groups: &mut Table, server: &Record, is_member: bool) {
    let Some(group) = groups.get(server.text("group")) else { return };
    let others = group.list("members").iter().map(text).filter(|id| *id != server.id());
    let members: Value = others.chain(is_member.then(|| server.id())).collect();
    groups.patch(server.text("group"), json!({"members": members}));
}

fn new_group(context: Context) -> Outcome<Record> {
    let fields = schema::envelope(context.call, "server_group")?;
    let is_new = context.version >= ONE_POLICY;
    schema::check_keys("server_group", &fields, |key| match key {
        "policy" | "rules" => is_new,
        "policies" => !is_new,
        _ => key == "name",
    })?;
    let policy = match list(fields.get("policies")) {
        [only] => text(only),
        _ => fields.text("policy"),
    };
    let hard = policy.strip_prefix("soft-").filter(|_| context.version >= SOFT_POLICIES).unwrap_or(policy);
    if !matches!(hard, "affinity" | "anti-affinity") {
        return Err(Refusal::invalid_field("policy", &format!("'{policy}' is not a policy")));
    }
    let rules = Record::of(fields.get("rules").clone());
    schema::check_keys("rules", &rules, |key| {
        key == "max_server_per_host" && policy == "anti-affinity" && rules.number(key) > Some(0)
    })?;
    Ok(Record::of(json!({
        "id": new_id(), "name": schema::name(&fields)?, "policy": policy, "rules": rules, "members": [],
        "project_id": context.caller.project, "user_id": context.caller.user,
    })))
}

fn view(context: Context, group: &Record) -> Record {
    let old = json!({"policies": [group.get("policy")], "metadata": {}});
    group.clone().with(old).keeping(|key| match key {
        "policy" | "rules" => context.version >= ONE_POLICY,
        "policies" | "metadata" => context.version < ONE_POLICY,
        "project_id" | "user_id" => context.version >= OWNER,
        _ => true,
    })
}
