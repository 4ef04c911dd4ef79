//! The routes of servers, and their list.

use std::collections::BTreeMap;

use regex::{Regex, RegexBuilder};
use serde_json::{Value, json};

use super::context::Context;
use super::{Nova, Peers, schema, views};
use crate::paging::Page;
use crate::record::Record;
use crate::reply::{Outcome, Refusal, Reply};
use crate::tag_filters;

impl Nova {
    pub(super) fn answer_for_servers(&mut self, peers: &mut Peers, context: Context, path: &[&str]) -> Outcome {
        match (context.call.method, path) {
            ("POST", []) => self.create_server(peers, context),
            ("GET", []) => self.list_servers(context, |server| views::summary(context, server)),
            ("GET", ["detail"]) => self.list_servers(context, |server| views::detail(peers.neutron, context, server)),
            (_, [id, path @ ..]) => {
                let server = self.servers.get(id).filter(|server| context.caller.may_manage(server)).cloned();
                let server = server.ok_or_else(|| Refusal::new(404, format!("Instance {id} could not be found.")))?;
                self.answer_for_server(peers, context, &server, path)
            }
            _ => Err(Refusal::no_such_path()),
        }
    }

    fn answer_for_server(&mut self, peers: &mut Peers, context: Context, server: &Record, path: &[&str]) -> Outcome {
        let show = |key: &str, value: Value| Ok(Reply::json(200, json!({key: value})));
        match (context.call.method, path) {
            ("GET", []) => show("server", views::detail(peers.neutron, context, server)),
            ("GET", ["os-interface"]) => show("interfaceAttachments", views::interfaces(peers.neutron, server)),
            ("GET", ["os-volume_attachments"]) => show("volumeAttachments", views::volume_attachments(server)),
            ("PUT", []) => show("server", views::detail(peers.neutron, context, &self.update_server(context, server)?)),
            ("DELETE", ["os-volume_attachments", volume]) => self.detach_volume(peers, server, volume),
            ("POST", ["action"]) => self.act(peers, context, server),
            (_, ["metadata", path @ ..]) => self.answer_for_metadata(context, server, path),
            ("DELETE", []) => {
                self.delete(peers, server, context.call.options.soft_delete);
                Ok(Reply::empty(204))
            }
            _ => Err(Refusal::no_such_path()),
        }
    }

    /// Of what Nova lets a user change, only the description is served.
    fn update_server(&mut self, context: Context, server: &Record) -> Outcome<Record> {
        let fields = context.call.envelope("server").ok_or_else(|| Refusal::new(400, "Malformed request body"))?;
        let is_text = |value: &Value| value.as_str().is_some_and(|text| text.chars().count() <= 255);
        let is_served =
            |key: &str, value| key == "description" && context.version >= schema::DESCRIPTION && is_text(value);
        if let Some((key, _)) = fields.fields().find(|(key, value)| !is_served(key, value)) {
            return Err(Refusal::invalid_field(key, "It cannot be set to this"));
        }
        self.servers.patch(server.id(), fields.clone());
        Ok(server.clone().with(fields))
    }

    fn detach_volume(&mut self, peers: &mut Peers, server: &Record, id: &str) -> Outcome {
        let place = server.list("volumes").iter().position(|volume| volume["id"] == id);
        let place =
            place.ok_or_else(|| Refusal::new(404, format!("Volume {id} is not attached to {}", server.id())))?;
        if place == 0 && server.given("image").is_none() {
            return Err(Refusal::new(400, "Cannot detach a root device volume"));
        }
        let others: Vec<_> = server.list("volumes").iter().filter(|volume| volume["id"] != id).collect();
        self.servers.patch(server.id(), json!({"volumes": others}));
        peers.cinder.release(id, server.id(), false);
        Ok(Reply::empty(202))
    }

    fn list_servers(&self, context: Context, view: impl Fn(&Record) -> Value) -> Outcome {
        let Context { call, caller, version } = context;
        let (name, filters) = (name_pattern(call.parameter("name").unwrap_or_default())?, call.filters());
        let project = match caller.is_admin() && call.is_set("all_tenants") {
            true => call.parameter("project_id"),
            false => Some(caller.project.as_str()),
        };
        let mut servers = self.servers.candidates(&BTreeMap::from_iter(project.map(|it| ("project_id", vec![it]))));
        servers.retain(|server| {
            name.is_match(server.text("name"))
                && (server.text("status") != "SOFT_DELETED" || filters.contains_key("status"))
                && filters.iter().all(|(key, values)| passes(server, key, values, version))
        });
        let unknown = |id: &str| Refusal::new(400, format!("marker [{id}] not found"));
        Ok(Page::cut(&self.servers, servers, call, unknown)?.reply(call, "servers", view))
    }
}

/// The database does the matching, and ignores case.
fn name_pattern(pattern: &str) -> Outcome<Regex> {
    RegexBuilder::new(pattern).case_insensitive(true).build().map_err(|_| {
        Refusal::new(400, format!("Invalid input for query parameters name. '{pattern}' is not a 'regex'"))
    })
}

/// A filter that is not known is ignored.
fn passes(server: &Record, key: &str, values: &[&str], version: u32) -> bool {
    match key {
        "status" => values.iter().any(|it| it.eq_ignore_ascii_case(views::status(server))),
        "image" => values.contains(&server.text("image")),
        "flavor" => values.iter().any(|it| server.get("flavor")["id"] == *it),
        _ => version < views::TAGS || tag_filters::passes(server, key, values).unwrap_or(true),
    }
}
