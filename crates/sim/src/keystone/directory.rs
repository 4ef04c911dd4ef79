//! Projects, users, roles and grants, as the administrator manages them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Keystone;
use super::errors::{duplicate, expecting, forbidden};
use super::state::DOMAIN_ID;
use crate::call::{Call, Caller};
use crate::record::{Record, new_hex_id, stable_id};
use crate::reply::{Outcome, Refusal, Reply};
use crate::table::Table;

const ROLES: [&str; 6] = ["admin", "manager", "member", "reader", "service", "gateway"];
/// Each of these implies those after it.
const RANKS: [&str; 4] = ["admin", "manager", "member", "reader"];

impl Keystone {
    pub fn add_project(&mut self, id: &str, name: &str) {
        let more = json!({"description": "", "parent_id": DOMAIN_ID, "is_domain": false});
        self.projects.insert(entry(id, name).with(more));
    }

    pub fn add_user(&mut self, id: &str, name: &str, password: &str) {
        self.users.insert(entry(id, name).with(json!({"password": password})));
    }

    pub fn grant(&mut self, project: &str, user: &str, role: &str) {
        let roles = self.grants.entry(project.into()).or_default().entry(user.into()).or_default();
        roles.insert(role.into());
        roles.extend(RANKS.into_iter().skip_while(|rank| *rank != role).map(String::from));
    }

    pub(super) fn roles(&self, project: &str, user: &str) -> BTreeSet<String> {
        self.grants.get(project).and_then(|users| users.get(user)).cloned().unwrap_or_default()
    }

    pub(super) fn administer(&mut self, call: &Call, caller: &Caller, path: &[&str]) -> Outcome {
        let allow = |action| caller.is_admin().then_some(()).ok_or_else(|| forbidden(action));
        match (call.method, path) {
            ("GET", ["roles"]) => allow("list_roles").map(|()| list(call, "roles", &role_table())),
            ("GET", ["users"]) => allow("list_users").map(|()| list(call, "users", &self.users)),
            ("GET", ["projects"]) => allow("list_projects").map(|()| list(call, "projects", &self.projects)),
            ("GET", ["projects", id]) => {
                if caller.project != *id {
                    allow("get_project")?;
                }
                show(200, &self.projects, "project", id)
            }
            ("POST", ["projects"]) => {
                allow("create_project")?;
                let (id, fields) = (new_hex_id(), new_entry(call, &self.projects, "project")?);
                self.add_project(&id, fields.text("name"));
                show(201, &self.projects, "project", &id)
            }
            ("POST", ["users"]) => {
                allow("create_user")?;
                let (id, fields) = (new_hex_id(), new_entry(call, &self.users, "user")?);
                self.add_user(&id, fields.text("name"), fields.text("password"));
                show(201, &self.users, "user", &id)
            }
            ("PUT", ["projects", project, "users", user, "roles", role]) => {
                allow("create_grant")?;
                find(&self.projects, "project", project)?;
                find(&self.users, "user", user)?;
                self.grant(project, user, find(&role_table(), "role", role)?.text("name"));
                Ok(Reply::empty(204))
            }
            _ => Err(Refusal::no_such_path()),
        }
    }
}

fn entry(id: &str, name: &str) -> Record {
    Record::of(json!({"id": id, "name": name, "domain_id": DOMAIN_ID, "enabled": true}))
}

fn role_table() -> Table {
    let mut table = Table::default();
    for name in ROLES {
        table.insert(Record::of(json!({"id": stable_id(name), "name": name, "domain_id": null})));
    }
    table
}

fn new_entry(call: &Call, table: &Table, kind: &str) -> Outcome<Record> {
    let fields = call.envelope(kind).ok_or_else(|| expecting(kind, "the request"))?;
    let name = fields.given("name").ok_or_else(|| expecting("name", kind))?;
    if let Some(domain) = fields.given("domain_id").filter(|id| *id != DOMAIN_ID) {
        return Err(Refusal::new(404, format!("Could not find domain: {domain}.")));
    }
    if table.having("name", name).is_empty() { Ok(fields) } else { Err(duplicate(kind, name)) }
}

fn find<'a>(table: &'a Table, kind: &str, id: &str) -> Outcome<&'a Record> {
    table.get(id).ok_or_else(|| Refusal::new(404, format!("Could not find {kind}: {id}.")))
}

fn show(status: u16, table: &Table, kind: &str, id: &str) -> Outcome {
    Ok(Reply::json(status, json!({kind: view(find(table, kind, id)?)})))
}

fn list(call: &Call, plural: &str, table: &Table) -> Reply {
    let named = |it: &&Record| call.parameter("name").is_none_or(|name| it.text("name") == name);
    let items: Value = table.all().filter(named).map(view).collect();
    Reply::json(200, json!({plural: items, "links": {"next": null, "previous": null}}))
}

fn view(record: &Record) -> Record {
    record.clone().keeping(|key| key != "password")
}
