//! Copies a machine that a controller has made. Having it make thousands would cost the API server five times as much.

use serde_json::{Value, json};

use crate::support::cloud::Service::{Neutron, Nova};
use crate::support::cloud::{Tenant, send, text};
use crate::support::management::Space;

/// Each owns the next.
const KINDS: [&str; 3] = ["Machine", "OpenStackMachine", "OpenStackServer"];
/// The first that has a server's description.
const VERSION: (&str, &str) = ("x-openstack-nova-api-version", "2.19");

pub struct Original {
    name: String,
    objects: Vec<Value>,
    port: Value,
    server: Value,
}

fn address(port: &Value) -> &str {
    text(&port["fixed_ips"][0]["ip_address"])
}

impl Original {
    pub async fn read(space: &Space, tenant: &Tenant, name: &str) -> Self {
        let objects = futures::future::join_all(KINDS.map(|kind| space.get(kind, name))).await;
        let status = &objects[2]["status"];
        let path = format!("/ports/{}", text(&status["resources"]["ports"][0]["id"]));
        let port = tenant.get(Neutron, &path).await["port"].take();
        let path = format!("/servers/{}", text(&status["instanceID"]));
        let server = send(tenant.request(Nova, "GET", &path).header(VERSION.0, VERSION.1)).await.1["server"].take();
        Self { name: name.into(), objects, port, server }
    }

    pub async fn copy(&self, space: &Space, tenant: &Tenant, name: &str) {
        let renamed = |value: &Value| text(value).replace(&self.name, name);
        let fields = json!({
            "name": renamed(&self.port["name"]), "description": renamed(&self.port["description"]),
            "network_id": self.port["network_id"], "security_groups": self.port["security_groups"],
        });
        let port = tenant.create(Neutron, "/ports", "port", fields).await;
        let body = json!({"server": {
            "name": name, "description": renamed(&self.server["description"]), "networks": [{"port": port["id"]}],
            "flavorRef": self.server["flavor"]["id"], "imageRef": self.server["image"]["id"],
        }});
        let (_, reply) = send(tenant.request(Nova, "POST", "/servers").header(VERSION.0, VERSION.1).json(&body)).await;
        let changes = [
            (&*self.name, name),
            (text(&self.port["id"]), text(&port["id"])),
            (text(&self.server["id"]), text(&reply["server"]["id"])),
            (address(&self.port), address(&port)),
        ];

        let mut owner_uid = None;
        for (kind, object) in KINDS.into_iter().zip(&self.objects) {
            let changed = changes.iter().fold(object.to_string(), |all, (from, to)| all.replace(from, to));
            let mut object: Value = serde_json::from_str(&changed).unwrap();
            let assigned =
                json!({"uid": null, "resourceVersion": null, "managedFields": null, "creationTimestamp": null});
            json_patch::merge(&mut object["metadata"], &assigned);
            owner_uid.into_iter().for_each(|uid| object["metadata"]["ownerReferences"][0]["uid"] = uid);
            let status = object["status"].take();
            owner_uid = Some(space.apply(kind, name, object).await["metadata"]["uid"].take());
            if !status.is_null() {
                space.patch_status(kind, name, status).await;
            }
        }
    }
}
