//! A server's tasks, and what they do to its ports and volumes.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Nova, Peers, own_ports, server_groups};
use crate::record::{Record, now, now_without_zone, text};
use crate::zones::ZONES;

const NO_HOST: &str = "No valid host was found. There are not enough hosts available.";

pub fn vm_state(server: &Record) -> String {
    match server.text("status") {
        "BUILD" => "building".into(),
        "SHUTOFF" => "stopped".into(),
        "SOFT_DELETED" => "soft-delete".into(),
        "VERIFY_RESIZE" => "resized".into(),
        "RESCUE" => "rescued".into(),
        "MIGRATING" | "REBOOT" | "HARD_REBOOT" | "REBUILD" | "RESIZE" => "active".into(),
        other => other.to_ascii_lowercase(),
    }
}

/// The server's volumes, each with its device. An image takes the first device.
pub fn devices(server: &Record) -> impl Iterator<Item = (&str, String)> {
    let letters = ('a'..='z').cycle().skip(server.given("image").iter().count());
    server.list("volumes").iter().zip(letters).map(|(volume, letter)| (text(&volume["id"]), format!("/dev/sd{letter}")))
}

impl Nova {
    /// Replaces any task that the server has.
    pub(super) fn begin_task(&mut self, id: &str, task: &str) {
        self.servers.patch(id, json!({"task_state": task, "updated": now()}));
        self.transitions.cancel(id);
        self.transitions.begin(id);
    }

    /// Ends any task that the server has.
    pub(super) fn set_status(&mut self, id: &str, status: &str) {
        self.servers.patch(id, json!({"status": status, "task_state": null, "updated": now()}));
        match status {
            "ACTIVE" => self.servers.patch(id, json!({"power_state": 1})),
            "SHUTOFF" | "SOFT_DELETED" => self.servers.patch(id, json!({"power_state": 4})),
            _ => {}
        }
    }

    pub fn settle(&mut self, peers: &mut Peers, transition: Duration) {
        for id in self.transitions.finish(transition) {
            let Some(server) = self.servers.get(&id).cloned() else { continue };
            match server.text("task_state") {
                "scheduling" => self.build(peers, &server),
                "deleting" => self.remove(peers, &server),
                "soft-deleting" => self.set_status(&id, "SOFT_DELETED"),
                "powering-off" => self.set_status(&id, "SHUTOFF"),
                "powering-on" | "rebooting" | "rebooting_hard" | "restoring" => self.set_status(&id, "ACTIVE"),
                _ => {}
            }
        }
    }

    fn build(&mut self, peers: &mut Peers, server: &Record) {
        let Some((zone, host)) = self.schedule(server) else { return self.fail(peers, server, Some(NO_HOST)) };
        // A port is bound only now, so it may have been deleted or taken since the request.
        if ports(server).any(|port| !peers.neutron.is_free_port(port)) {
            let fault = format!("Build of instance {} aborted: Failed to allocate the network(s).", server.id());
            return self.fail(peers, server, Some(&fault));
        }
        self.launch(peers, server, zone, &host);
    }

    fn launch(&mut self, peers: &mut Peers, server: &Record, zone: &str, host: &str) {
        let id = server.id();
        ports(server).for_each(|port| peers.neutron.bind_port(port, id, zone, host));
        if server.given("launched_at").is_none() {
            devices(server).for_each(|(volume, device)| peers.cinder.attach(volume, id, &device));
            self.servers.patch(id, json!({"zone": zone, "host": host, "launched_at": now_without_zone()}));
        }
        self.servers.patch(id, json!({"fault": null}));
        self.set_status(id, "ACTIVE");
    }

    fn fail(&mut self, peers: &mut Peers, server: &Record, message: Option<&str>) {
        let fault = message.map(|message| json!({"code": 500, "created": now(), "message": message}));
        peers.neutron.unbind_ports(server.id());
        self.servers.patch(server.id(), json!({"fault": fault}));
        self.set_status(server.id(), "ERROR");
    }

    pub(super) fn remove(&mut self, peers: &mut Peers, server: &Record) {
        peers.neutron.unbind_ports(server.id());
        own_ports::delete(peers, server);
        for volume in server.list("volumes") {
            peers.cinder.release(text(&volume["id"]), server.id(), volume["delete_on_termination"] == true);
        }
        server_groups::set_membership(&mut self.server_groups, server, false);
        self.servers.remove(server.id());
    }

    /// Whether the server exists.
    pub fn force(&mut self, peers: &mut Peers, id: &str, status: &str, fault: Option<&str>) -> bool {
        let Some(server) = self.servers.get(id).cloned() else { return false };
        match status {
            "ERROR" => self.fail(peers, &server, fault),
            "ACTIVE" => {
                let zone = server.given("zone").unwrap_or(ZONES[0]);
                let host = server.given("host").map_or_else(|| format!("{zone}-host1"), String::from);
                self.launch(peers, &server, zone, &host);
            }
            _ => self.set_status(id, status),
        }
        true
    }
}

fn ports(server: &Record) -> impl Iterator<Item = &str> {
    server.list("ports").iter().filter_map(Value::as_str)
}
