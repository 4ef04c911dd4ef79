//! What a write does beyond storing its fields, as far as a later step reads it. Everything is ready at once.

use serde_json::{Value, json};

use super::values::{items, text, with};
use super::view::View;
use crate::cinder::Volume;
use crate::glance::Image;
use crate::neutron::{FloatingIp, Network, Port, Router, SecurityGroup, SecurityGroupRule, Subnet};
use crate::nova::Server;
use crate::octavia::{Listener, LoadBalancer, Monitor, Pool};
use crate::{Error, Resource};

const RULES: &str = SecurityGroupRule::MANY;

impl View<'_> {
    pub(super) async fn create(self, many: &'static str, fields: Value) -> Result<Value, Error> {
        let id = match fields["id"].as_str() {
            Some(chosen) => self.run.placeholder(|_| chosen.into()),
            None => self.run.new_id(),
        };
        let common = json!({
            "id": id, "project_id": self.cloud.project_id(), "tags": [],
            "status": "ACTIVE", "provisioning_status": "ACTIVE", "admin_state_up": true,
        });
        let item = with(&common, &fields);
        let item = with(&item, &self.chosen_by_the_cloud(many, &item).await?);
        self.link(many, &item).await?;
        Ok(self.put(many, item))
    }

    async fn chosen_by_the_cloud(self, many: &str, item: &Value) -> Result<Value, Error> {
        let address = |given: &Value| if given.is_null() { self.run.new_address().into() } else { given.clone() };
        Ok(match many {
            Network::MANY => json!({"port_security_enabled": item["port_security_enabled"] != false}),
            Subnet::MANY => json!({"enable_dhcp": item["enable_dhcp"] != false}),
            Router::MANY if item["external_gateway_info"].is_object() => {
                let gateway = &item["external_gateway_info"];
                let fixed = self.fixed_ips(&gateway["external_fixed_ips"], &Value::Null);
                json!({"external_gateway_info": with(gateway, &json!({"external_fixed_ips": fixed}))})
            }
            Port::MANY => {
                let subnets = self.find::<Subnet>("network_id", text(&item["network_id"])).await?;
                let first = subnets.iter().min_by_key(|subnet| subnet["ip_version"] != 4);
                json!({"fixed_ips": self.fixed_ips(&item["fixed_ips"], first.map_or(&Value::Null, |it| &it["id"]))})
            }
            SecurityGroup::MANY => {
                let egress = |family| json!({"id": self.run.new_id(), "direction": "egress", "ethertype": family});
                json!({RULES: [egress("IPv4"), egress("IPv6")]})
            }
            FloatingIp::MANY => json!({"floating_ip_address": address(&item["floating_ip_address"])}),
            LoadBalancer::MANY => {
                json!({"vip_address": address(&item["vip_address"]), "vip_port_id": self.run.new_id()})
            }
            Volume::MANY => json!({"status": "available"}),
            Image::MANY => json!({"status": "queued", "owner": self.cloud.project_id()}),
            _ => json!({}),
        })
    }

    fn fixed_ips(self, asked: &Value, subnet_id: &Value) -> Value {
        let complete = |asked: &Value| {
            let subnet_id = subnet_id.as_str().map_or_else(|| self.run.new_id(), Into::into);
            with(&json!({"subnet_id": subnet_id, "ip_address": self.run.new_address()}), asked)
        };
        if items(asked).is_empty() {
            json!([complete(&json!({}))])
        } else {
            items(asked).iter().map(complete).collect()
        }
    }

    /// Shows a new resource on those that it belongs to.
    async fn link(self, many: &str, item: &Value) -> Result<(), Error> {
        let id = &item["id"];
        let append =
            |key: &'static str, new: Value| move |old: &Value| json!({key: ([items(&old[key]), &[new]].concat())});
        match many {
            RULES => self.edit::<SecurityGroup>(&item["security_group_id"], append(RULES, item.clone())).await,
            Listener::MANY => {
                self.edit::<LoadBalancer>(&item["loadbalancer_id"], append("listeners", json!({"id": id}))).await
            }
            Pool::MANY => self.edit::<Listener>(&item["listener_id"], |_| json!({"default_pool_id": id})).await,
            Monitor::MANY => self.edit::<Pool>(&item["pool_id"], |_| json!({"healthmonitor_id": id})).await,
            Server::MANY => {
                for network in items(&item["networks"]) {
                    let plugged = json!({"device_id": id, "device_owner": "compute:nova"});
                    self.edit::<Port>(&network["port"], |_| plugged).await?;
                }
                for disk in items(&item["block_device_mapping_v2"]).iter().filter(|it| it["source_type"] == "volume") {
                    let attached = json!({"status": "in-use", "attachments": [{"server_id": id}]});
                    self.edit::<Volume>(&disk["uuid"], |_| attached).await?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    pub(super) async fn delete(self, many: &'static str, id: &str) -> Result<(), Error> {
        if many == LoadBalancer::MANY
            && let Some(balancer) = self.get::<LoadBalancer>(&id.into()).await?
        {
            // An amphora's port has the load balancer's address as a pair.
            let is_its = |port: &Value| {
                let mut pairs = items(&port["allowed_address_pairs"]).iter();
                port["id"] == balancer["vip_port_id"]
                    || (text(&port["name"]).starts_with("octavia-lb-")
                        && pairs.any(|pair| pair["ip_address"] == balancer["vip_address"]))
            };
            self.delete_ports("network_id", text(&balancer["vip_network_id"]), is_its).await?;
        }
        self.set(many, id, None);
        Ok(())
    }

    pub(super) async fn add_interface(self, router_id: &str, subnet_id: &Value) -> Result<Value, Error> {
        let subnet = self.get::<Subnet>(subnet_id).await?.unwrap_or_default();
        let port = json!({
            "network_id": subnet["network_id"], "fixed_ips": [{"subnet_id": subnet_id}],
            "device_id": router_id, "device_owner": "network:router_interface",
        });
        Ok(json!({"port_id": self.create(Port::MANY, port).await?["id"]}))
    }

    pub(super) async fn remove_interface(self, router_id: &str, subnet_id: &Value) -> Result<(), Error> {
        let is_on_it = |port: &Value| items(&port["fixed_ips"]).iter().any(|fixed| fixed["subnet_id"] == *subnet_id);
        self.delete_ports("device_id", router_id, is_on_it).await
    }

    async fn delete_ports(self, key: &str, value: &str, is_due: impl Fn(&Value) -> bool) -> Result<(), Error> {
        let ports = self.find::<Port>(key, value).await?;
        ports.iter().filter(|port| is_due(port)).for_each(|port| self.set(Port::MANY, text(&port["id"]), None));
        Ok(())
    }

    /// `item` without its ties to what has been deleted.
    pub(super) fn settled(self, mut item: Value) -> Value {
        if let Some(rules) = item.get_mut(RULES).and_then(Value::as_array_mut) {
            rules.retain(|rule| !self.is_deleted::<SecurityGroupRule>(&rule["id"]));
        }
        let freed = if self.is_deleted::<Server>(&item["device_id"]) {
            json!({"device_id": "", "device_owner": ""})
        } else if self.is_deleted::<Server>(&item["attachments"][0]["server_id"]) {
            json!({"status": "available", "attachments": []})
        } else if item["floating_ip_address"].is_string() && self.is_deleted::<Port>(&item["port_id"]) {
            json!({"port_id": null})
        } else {
            return item;
        };
        with(&item, &freed)
    }
}

/// `action` is the path below the resource. `None` for one that is not known here.
pub fn updated(item: &Value, action: &[&str], fields: &Value) -> Option<Value> {
    let fields = match (action, fields) {
        // Glance takes a JSON patch.
        ([], Value::Array(steps)) => {
            steps.iter().map(|step| (text(&step["path"]).trim_start_matches('/'), step["value"].clone())).collect()
        }
        ([] | ["tags"], _) => fields.clone(),
        (["remove_extraroutes"], _) => {
            let kept = items(&item["routes"]).iter().filter(|route| !items(&fields["routes"]).contains(route));
            json!({"routes": kept.collect::<Vec<_>>()})
        }
        _ => return None,
    };
    Some(with(item, &fields))
}
