//! Raw probes that hold the embedded cloud to what real OpenStack does.

mod cinder;
mod glance;
mod keystone;
mod lists;
mod manila;
mod networks;
mod nova;
mod octavia;
mod ports;
mod routers;
mod security_groups;
mod servers;

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::cloud::{Service, Tenant, text};
use crate::support::management::merged;

const ABSENT: &str = "00000000-0000-4000-8000-000000000000";

/// Neutron's calls by the name of a resource, and its refusals as `"409 SubnetInUse"`.
struct Neutron(Tenant);

impl Neutron {
    async fn make(&self, kind: &str, fields: Value) -> Value {
        self.0.create(Service::Neutron, &collection(kind), kind, fields).await
    }

    async fn read(&self, kind: &str, id: &Value) -> Value {
        self.0.get(Service::Neutron, &item(kind, id)).await[kind].take()
    }

    async fn change(&self, kind: &str, id: &Value, fields: Value) -> Value {
        self.0.put(Service::Neutron, &item(kind, id), json!({kind: fields})).await[kind].take()
    }

    async fn find(&self, kind: &str, query: &str) -> Vec<Value> {
        let path = format!("{}?{query}", collection(kind));
        self.0.list(Service::Neutron, &path, &format!("{kind}s")).await
    }

    async fn try_make(&self, kind: &str, fields: Value) -> String {
        self.outcome("POST", &collection(kind), Some(json!({kind: fields}))).await
    }

    async fn try_change(&self, kind: &str, id: &Value, fields: Value) -> String {
        self.outcome("PUT", &item(kind, id), Some(json!({kind: fields}))).await
    }

    async fn try_delete(&self, kind: &str, id: &Value) -> String {
        self.outcome("DELETE", &item(kind, id), None).await
    }

    async fn try_action(&self, router: &Value, action: &str, body: Value) -> String {
        self.outcome("PUT", &format!("{}/{action}", item("router", router)), Some(body)).await
    }

    async fn outcome(&self, method: &str, path: &str, body: Option<Value>) -> String {
        let (status, reply) = self.0.call(Service::Neutron, method, path, body).await;
        match reply["NeutronError"]["type"].as_str() {
            Some(kind) => format!("{status} {kind}"),
            None => status.to_string(),
        }
    }

    /// A subnet on a network of its own.
    async fn subnet(&self, cidr: &str) -> Value {
        let network = self.make("network", json!({})).await;
        self.make("subnet", subnet_fields(&network["id"], cidr)).await
    }

    /// Connects a subnet to `public`, and returns the router's ID.
    async fn route_out(&self, subnet: &Value) -> Value {
        let gateway = json!({"external_gateway_info": {"network_id": self.public().await}});
        let router = self.make("router", gateway).await["id"].take();
        assert_eq!(self.try_action(&router, "add_router_interface", json!({"subnet_id": subnet["id"]})).await, "200");
        router
    }

    async fn public(&self) -> Value {
        self.find("network", "name=public&router:external=true").await[0]["id"].clone()
    }
}

fn collection(kind: &str) -> String {
    format!("/{}s", kind.replace('_', "-"))
}

fn item(kind: &str, id: &Value) -> String {
    format!("{}/{}", collection(kind), text(id))
}

fn subnet_fields(network: &Value, cidr: &str) -> Value {
    let version = if cidr.contains(':') { 6 } else { 4 };
    json!({"network_id": network, "cidr": cidr, "ip_version": version})
}

/// Asserts that `actual` has these top-level fields, whatever else it has.
#[track_caller]
fn assert_has(actual: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(key), Some(value), "{key} of {actual}");
    }
}

async fn lab_image(tenant: &Tenant) -> Value {
    tenant.get(Service::Glance, "/images?name=lab-image&visibility=public").await["images"][0]["id"].take()
}

/// A volume of 1 GiB, once it is no longer being created.
async fn volume(tenant: &Tenant, fields: Value) -> Value {
    let made = tenant.create(Service::Cinder, "/volumes", "volume", merged(json!({"size": 1}), fields)).await;
    assert_has(&made, json!({"status": "creating", "bootable": "false"}));
    let path = item("volume", &made["id"]);
    wait_for(tenant, Service::Cinder, &path, |_, body| body["volume"]["status"] != "creating").await;
    tenant.get(Service::Cinder, &path).await["volume"].take()
}

async fn set_quota(admin: &Tenant, service: Service, tenant: &Tenant, limits: Value) {
    admin.put(service, &format!("/os-quota-sets/{}", tenant.project_id), json!({"quota_set": limits})).await;
}

/// Reads a path until its status and body are as wanted.
async fn wait_for(tenant: &Tenant, service: Service, path: &str, done: fn(u16, &Value) -> bool) {
    for _ in 0..1200 {
        let (status, body) = tenant.call(service, "GET", path, None).await;
        if done(status, &body) {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("{path} never settled");
}
