//! A system's networks, address pools and data networks.

use std::net::IpAddr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::blueprint;
use crate::record::{Record, new_id};

#[derive(Serialize, Deserialize)]
pub struct Network {
    pub id: usize,
    pub uuid: String,
    pub name: String,
    pub kind: String,
    pub pool: Pool,
    #[serde(default)]
    pub second_pool: Option<String>,
    /// As it was made, if that was by a request.
    #[serde(default)]
    pub is_dynamic: Option<bool>,
}
part!(Network, "network");

#[derive(Clone, Serialize, Deserialize)]
pub struct Pool {
    pub uuid: String,
    pub name: String,
    pub range: IpNet,
    /// What requests have set.
    #[serde(default)]
    pub settings: Record,
}
part!(Pool, "address pool");

#[derive(Serialize, Deserialize)]
pub struct DataNetwork {
    pub id: usize,
    pub uuid: String,
    pub name: String,
    pub kind: String,
    pub mtu: i64,
}
part!(DataNetwork, "data network");

/// Whether the system hands out all the addresses of such a network.
pub fn is_dynamic(kind: &str) -> bool {
    !matches!(kind, "oam" | "admin")
}

impl Network {
    pub fn new(id: usize, name: &str, kind: &str, pool: Pool) -> Self {
        Self { id, uuid: new_id(), name: name.into(), kind: kind.into(), pool, second_pool: None, is_dynamic: None }
    }
    pub fn view(&self) -> Value {
        json!({
            "id": self.id, "uuid": self.uuid, "name": self.name, "type": self.kind, "pool_uuid": self.pool.uuid,
            "dynamic": self.is_dynamic.unwrap_or(is_dynamic(&self.kind)),
        })
    }
}

impl Pool {
    pub fn view(&self) -> Value {
        let (network, prefix) = (self.range.network(), self.range.prefix_len());
        let family = if network.is_ipv4() { 4 } else { 6 };
        let mut view = Value::from(self.settings.clone());
        let own = json!({"uuid": self.uuid, "name": self.name, "network": network, "prefix": prefix, "family": family});
        json_patch::merge(&mut view, &own);
        view
    }

    /// Its addresses from a place on, where the network's own is place 0.
    pub fn addresses_from(&self, place: usize) -> impl Iterator<Item = IpAddr> {
        self.range.hosts().filter(|ip| *ip != self.range.network()).skip(place - 1)
    }
}

impl DataNetwork {
    pub fn of(id: usize, given: &blueprint::DataNetwork) -> Self {
        Self { id, uuid: new_id(), name: given.name.clone(), kind: given.kind.clone(), mtu: given.mtu.into() }
    }

    pub fn view(&self) -> Value {
        json!({"id": self.id, "uuid": self.uuid, "name": self.name, "network_type": self.kind, "mtu": self.mtu})
    }
}
