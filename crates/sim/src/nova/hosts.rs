//! Zones and their hosts, and the choice of a host. A host is never full.

use serde_json::{Value, json};

use super::Nova;
use crate::record::{Record, text};
use crate::reply::Reply;
use crate::zones::ZONES;

fn hosts_of(zone: &str) -> [String; 2] {
    [1, 2].map(|number| format!("{zone}-host{number}"))
}

pub fn zones(detailed: bool) -> Reply {
    let zones = ZONES.map(|zone| {
        let service = json!({"nova-compute": {"available": true, "active": true}});
        let hosts: Value = hosts_of(zone).into_iter().map(|host| (host, service.clone())).collect();
        json!({"zoneName": zone, "zoneState": {"available": true}, "hosts": detailed.then_some(hosts)})
    });
    Reply::json(200, json!({"availabilityZoneInfo": zones}))
}

impl Nova {
    /// A zone and a host that suit the server and its group. A soft policy is only a wish.
    pub(super) fn schedule(&self, server: &Record) -> Option<(&'static str, String)> {
        let zones = ZONES.into_iter().filter(|zone| server.given("pinned_zone").is_none_or(|it| it == *zone));
        let mut places: Vec<_> = zones.flat_map(|zone| hosts_of(zone).map(|host| (zone, host))).collect();
        fastrand::shuffle(&mut places);
        let Some(group) = self.server_groups.get(server.text("group")) else { return places.pop() };
        let members = group.list("members").iter().filter_map(|id| self.servers.get(text(id)));
        let taken: Vec<_> = members.filter_map(|member| member.given("host")).collect();
        let load = |(_, host): &(&str, String)| taken.iter().filter(|it| **it == host).count() as i64;
        let most = group.get("rules")["max_server_per_host"].as_i64().unwrap_or(1);
        match group.text("policy") {
            "anti-affinity" => places.into_iter().find(|place| load(place) < most),
            "affinity" => places.into_iter().find(|place| taken.is_empty() || load(place) > 0),
            "soft-affinity" => places.into_iter().max_by_key(load),
            _ => places.into_iter().min_by_key(load),
        }
    }
}
