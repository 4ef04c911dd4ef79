//! Actions on a server, and its deletion.

use serde_json::json;

use super::context::Context;
use super::lifecycle::vm_state;
use super::{Nova, Peers};
use crate::record::{Record, text};
use crate::reply::{Outcome, Refusal, Reply};

const HOST_IS_DOWN: &str = "host_is_down";

impl Nova {
    pub(super) fn act(&mut self, peers: &mut Peers, context: Context, server: &Record) -> Outcome {
        let body = context.call.body.as_object().filter(|body| body.len() == 1).and_then(|it| it.iter().next());
        let (action, details) = body.ok_or_else(|| Refusal::new(400, "Malformed request body"))?;
        match (action.as_str(), text(&details["type"]).to_ascii_uppercase().as_str()) {
            ("os-stop", _) => self.begin(server, "stop", &["active", "error"], "powering-off")?,
            ("os-start", _) => self.begin(server, "start", &["stopped"], "powering-on")?,
            ("reboot", "SOFT") => self.begin(server, "reboot", &["active"], "rebooting")?,
            ("reboot", "HARD") => {
                self.begin(server, "reboot", &["active", "stopped", "paused", "suspended", "error"], "rebooting_hard")?
            }
            ("reboot", _) => return Err(Refusal::invalid_field("type", "It must be HARD or SOFT")),
            ("restore", _) => self.begin(server, "restore", &["soft-delete"], "restoring")?,
            ("forceDelete", _) => self.delete(peers, server, false),
            ("os-resetState", _) => self.reset_state(context, server, text(&details["state"]))?,
            _ => return Err(Refusal::new(400, format!("There is no such action: {action}"))),
        }
        Ok(Reply::empty(202))
    }

    fn begin(&mut self, server: &Record, verb: &str, states: &[&str], task: &str) -> Outcome<()> {
        check_state(server, verb, states)?;
        if server.given("host").is_none() {
            return Err(Refusal::new(409, format!("Instance {} is not ready", server.id())));
        }
        self.begin_task(server.id(), task);
        Ok(())
    }

    /// It changes the record alone: the ports stay, and no fault is recorded.
    fn reset_state(&mut self, context: Context, server: &Record, state: &str) -> Outcome<()> {
        if !matches!(state, "active" | "error") {
            return Err(Refusal::invalid_field("state", "It must be active or error"));
        }
        if !context.caller.is_admin() {
            return Err(Refusal::against_policy("os_compute_api:os-admin-actions:reset_state"));
        }
        self.servers.patch(server.id(), json!({"status": state.to_ascii_uppercase(), "task_state": null}));
        Ok(())
    }

    /// Whether the server exists.
    pub fn lose_deletion(&mut self, id: &str, since: &str) -> bool {
        self.transitions.cancel(id);
        self.servers.patch(id, json!({"task_state": "deleting", "updated": since, HOST_IS_DOWN: true}));
        self.servers.get(id).is_some()
    }

    pub(super) fn delete(&mut self, peers: &mut Peers, server: &Record, softly: bool) {
        match (server.given("host"), server.text("task_state"), softly) {
            // No host has to be asked.
            (None, ..) => self.remove(peers, server),
            _ if server.flag(HOST_IS_DOWN) => self.remove(peers, server),
            (_, "deleting", _) | (_, "soft-deleting", true) => {}
            (.., true) if server.text("status") == "SOFT_DELETED" => {}
            (.., true) => self.begin_task(server.id(), "soft-deleting"),
            (.., false) => self.begin_task(server.id(), "deleting"),
        }
    }
}

/// Refuses unless the server is in one of these states, and has no task.
pub fn check_state(server: &Record, verb: &str, states: &[&str]) -> Outcome<()> {
    let state = vm_state(server);
    let obstacle = match server.given("task_state") {
        _ if !states.contains(&state.as_str()) => format!("vm_state {state}"),
        Some(task) => format!("task_state {task}"),
        None => return Ok(()),
    };
    Err(Refusal::new(409, format!("Cannot '{verb}' instance {} while it is in {obstacle}", server.id())))
}
