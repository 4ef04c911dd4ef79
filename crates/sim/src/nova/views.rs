//! How a server is shown, by microversion and role.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::context::Context;
use super::{lifecycle, schema};
use crate::neutron::Neutron;
use crate::record::{Record, stable_id, text};

// The microversions that changed the view.
const EXTENDED: u32 = 3;
const LOCKED: u32 = 9;
pub const TAGS: u32 = 26;
const EMBEDDED_FLAVOR: u32 = 47;
const GROUPS: u32 = 71;
const PUBLIC_HOSTNAME: u32 = 90;
const PINNED_ZONE: u32 = 96;
const HINTS: u32 = 100;

pub fn status(server: &Record) -> &str {
    match (server.text("status"), server.text("task_state")) {
        ("ACTIVE", "rebooting") => "REBOOT",
        ("ACTIVE", "rebooting_hard") => "HARD_REBOOT",
        (status, _) => status,
    }
}

pub fn summary(context: Context, server: &Record) -> Value {
    json!({"id": server.id(), "name": server.get("name"), "links": context.call.resource_links("servers", server.id())})
}

pub fn detail(neutron: &Neutron, context: Context, server: &Record) -> Value {
    let copied = ["user_id", "created", "updated", "metadata", "key_name", "description", "tags", "fault"];
    let copied: Value = copied.into_iter().map(|key| (key, server.get(key).clone())).collect();
    let image = server.given("image").map_or(json!(""), |id| reference(context, "images", id));
    let view = Record::of(summary(context, server)).with(copied).with(state(server)).with(placement(server));
    let view = view.with(json!({
        "tenant_id": server.project(), "image": image, "flavor": flavor(context, server),
        "addresses": addresses(neutron, server), "security_groups": security_groups(neutron, server),
        "os-extended-volumes:volumes_attached": volumes(context, server),
        "config_drive": if server.flag("config_drive") { "True" } else { "" },
        "OS-EXT-SRV-ATTR:hostname": server.get("hostname"), "OS-EXT-SRV-ATTR:user_data": server.get("user_data"),
        "accessIPv4": "", "accessIPv6": "", "OS-DCF:diskConfig": "MANUAL",
    }));
    let has_groups = !view.list("security_groups").is_empty();
    view.keeping(|key| is_shown(context, server, key) && (has_groups || key != "security_groups")).into()
}

fn is_shown(Context { caller, version, .. }: Context, server: &Record, key: &str) -> bool {
    match key {
        "fault" => server.get("fault").is_object() && matches!(status(server), "ERROR" | "DELETED"),
        "progress" => matches!(status(server), "ACTIVE" | "BUILD"),
        "locked" => version >= LOCKED,
        "description" => version >= schema::DESCRIPTION,
        "tags" => version >= TAGS,
        "server_groups" => version >= GROUPS,
        "pinned_availability_zone" => version >= PINNED_ZONE,
        "scheduler_hints" => version >= HINTS,
        "OS-EXT-SRV-ATTR:host" => caller.is_admin(),
        "OS-EXT-SRV-ATTR:hostname" if version >= PUBLIC_HOSTNAME => true,
        "OS-EXT-SRV-ATTR:hostname" | "OS-EXT-SRV-ATTR:user_data" => caller.is_admin() && version >= EXTENDED,
        _ => true,
    }
}

fn state(server: &Record) -> Value {
    json!({
        "status": status(server), "progress": 0, "locked": false,
        "OS-EXT-STS:vm_state": lifecycle::vm_state(server), "OS-EXT-STS:task_state": server.get("task_state"),
        "OS-EXT-STS:power_state": server.get("power_state"),
        "OS-SRV-USG:launched_at": server.get("launched_at"), "OS-SRV-USG:terminated_at": null,
    })
}

fn placement(server: &Record) -> Value {
    let host_id = server.given("host").map(|host| stable_id(&format!("{} {host}", server.project())));
    let hints = Record::of(server.get("hints").clone());
    let listed = |value: &Value| if value.is_array() { value.clone() } else { json!([value]) };
    json!({
        "hostId": host_id.unwrap_or_default(), "OS-EXT-SRV-ATTR:host": server.get("host"),
        "OS-EXT-AZ:availability_zone": server.text("zone"), "pinned_availability_zone": server.get("pinned_zone"),
        "server_groups": Vec::from_iter(server.given("group")),
        "scheduler_hints": hints.fields().map(|(key, value)| (key, listed(value))).collect::<Value>(),
    })
}

fn reference(context: Context, collection: &str, id: &str) -> Value {
    json!({"id": id, "links": [context.call.resource_links(collection, id)[1]]})
}

fn flavor(context: Context, server: &Record) -> Value {
    let flavor = Record::of(server.get("flavor").clone());
    if context.version < EMBEDDED_FLAVOR {
        return reference(context, "flavors", flavor.id());
    }
    let more = json!({"original_name": flavor.get("name"), "swap": 0, "extra_specs": {}});
    flavor.keeping(|key| key != "id" && key != "name").with(more).into()
}

fn volumes(context: Context, server: &Record) -> Value {
    let view = |volume: &Value| Record::of(volume.clone()).keeping(|key| key == "id" || context.version >= EXTENDED);
    server.list("volumes").iter().map(view).collect()
}

/// The attached ports, in the order in which they were asked for.
fn ports<'a>(neutron: &'a Neutron, server: &Record) -> Vec<&'a Record> {
    let mut ports = neutron.ports_of(server.id());
    ports.sort_by_key(|port| server.list("ports").iter().position(|id| id == port.id()));
    ports
}

/// By the name of the network. A floating address follows the fixed one that it leads to.
fn addresses(neutron: &Neutron, server: &Record) -> Value {
    let mut networks = BTreeMap::<_, Vec<_>>::new();
    for port in ports(neutron, server) {
        let name = neutron.networks.get(port.text("network_id")).map_or("", |network| network.text("name"));
        let entry = |kind: &str, address: &str| {
            json!({
                "version": if address.contains(':') { 6 } else { 4 }, "addr": address,
                "OS-EXT-IPS:type": kind, "OS-EXT-IPS-MAC:mac_addr": port.get("mac_address"),
            })
        };
        for fixed in port.list("fixed_ips").iter().map(|it| text(&it["ip_address"])) {
            let floating = neutron.floating_address(port.id(), fixed).map(|it| entry("floating", it));
            networks.entry(name).or_default().extend([entry("fixed", fixed)].into_iter().chain(floating));
        }
    }
    json!(networks)
}

fn security_groups(neutron: &Neutron, server: &Record) -> Value {
    let ids: BTreeSet<_> = ports(neutron, server).iter().flat_map(|it| it.list("security_groups")).map(text).collect();
    let groups = ids.into_iter().filter_map(|id| neutron.security_groups.get(id));
    groups.map(|group| json!({"name": group.get("name")})).collect()
}

pub fn interfaces(neutron: &Neutron, server: &Record) -> Value {
    let view = |port: &Record| {
        json!({
            "port_id": port.id(), "net_id": port.get("network_id"), "mac_addr": port.get("mac_address"),
            "port_state": port.get("status"), "fixed_ips": port.get("fixed_ips"),
        })
    };
    ports(neutron, server).into_iter().map(view).collect()
}

pub fn volume_attachments(server: &Record) -> Value {
    let view = |(id, device)| json!({"id": id, "volumeId": id, "serverId": server.id(), "device": device});
    lifecycle::devices(server).map(view).collect()
}
