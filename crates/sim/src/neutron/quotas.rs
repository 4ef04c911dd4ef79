//! Quotas. There is no limit until the administrator sets one.

use serde_json::{Value, json};

use super::errors::{forbidden, invalid_input};
use super::{Kind, Neutron};
use crate::call::{Call, Caller};
use crate::record::{Record, plain};
use crate::reply::{Outcome, Refusal, Reply};
use crate::table::Table;

const UNLIMITED: i64 = -1;

pub fn answer(
    neutron: &mut Neutron,
    kinds: &[&Kind],
    call: &Call,
    caller: &Caller,
    project: &str,
    path: &[&str],
) -> Outcome {
    let detailed = match (call.method, path) {
        ("GET", _) if project != caller.project && !caller.is_admin() => {
            let message = "User does not have admin privileges: \
                           Only admin is authorized to access quotas for another project.";
            return Err(Refusal::typed(403, "AdminRequired", message));
        }
        ("GET", []) => false,
        ("GET", ["details" | "details.json"]) => true,
        ("PUT", []) if !caller.is_admin() => return Err(forbidden("rule:update_quota")),
        ("PUT", []) => update(neutron, kinds, call, project).map(|()| false)?,
        _ => return Err(Refusal::no_such_path()),
    };
    let entry = |kind: &Kind| match (limit(neutron, kind.name, project), detailed) {
        (limit, true) => {
            json!({"limit": limit, "used": used((kind.table)(neutron), project), "reserved": 0})
        }
        (limit, false) => json!(limit),
    };
    let quota: Value = kinds.iter().map(|kind| (kind.name, entry(kind))).collect();
    Ok(Reply::json(200, json!({"quota": quota})))
}

/// Refuses unless the project may have `more` further resources of this kind.
pub fn check(neutron: &Neutron, kind: &Kind, project: &str, more: usize) -> Outcome<()> {
    check_table(neutron, kind.name, (kind.table)(neutron), project, more)
}

/// The same, by the kind's name and table.
pub fn check_table(neutron: &Neutron, name: &str, table: &Table, project: &str, more: usize) -> Outcome<()> {
    match usize::try_from(limit(neutron, name, project)) {
        Ok(limit) if used(table, project) + more > limit => {
            let message = format!("Quota exceeded for resources: ['{name}'].");
            Err(Refusal::typed(409, "OverQuota", message))
        }
        _ => Ok(()),
    }
}

fn update(neutron: &mut Neutron, kinds: &[&Kind], call: &Call, project: &str) -> Outcome<()> {
    let fields = call.envelope("quota");
    let mut fields: Record = fields.ok_or_else(|| Refusal::new(400, "Body contains invalid data"))?;
    let force = fields.take("force").is_some_and(|force| force == true);
    let mut limits = Vec::new();
    for (name, value) in fields.fields() {
        let kind = kinds.iter().find(|kind| kind.name == name);
        let kind = kind.ok_or_else(|| Refusal::new(400, format!("Unrecognized attribute(s) '{name}'")))?;
        let limit = plain(value).parse().ok().filter(|limit| *limit >= UNLIMITED);
        let limit: i64 = limit.ok_or_else(|| invalid_input(&format!("'{value}' is not a limit")))?;
        let used = used((kind.table)(neutron), project);
        if !force && usize::try_from(limit).is_ok_and(|limit| limit < used) {
            let message = format!(
                "Quota limit {limit} for {name} must be greater than or equal \
                 to already used {used}"
            );
            return Err(Refusal::new(400, message));
        }
        limits.push((name.to_owned(), limit));
    }
    neutron.quotas.entry(project.into()).or_default().extend(limits);
    Ok(())
}

fn limit(neutron: &Neutron, name: &str, project: &str) -> i64 {
    neutron.quotas.get(project).and_then(|it| it.get(name)).copied().unwrap_or(UNLIMITED)
}

fn used(table: &Table, project: &str) -> usize {
    table.having("project_id", project).len()
}
