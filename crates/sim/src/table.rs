//! The resources of one kind, by ID.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::IpAddr;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::record::{Record, plain};

/// Looking these up takes no scan, so a request costs much the same among thousands of clusters.
const INDEXED: [&str; 14] = [
    "name",
    "project_id",
    "user_id",
    "network_id",
    "device_id",
    "router_id",
    "security_group_id",
    "remote_group_id",
    "subnetpool_id",
    "vip_subnet_id",
    "neutron_subnet_id",
    "port_id",
    "loadbalancer_id",
    "pool_id",
];
/// Indexed only where it is true. Every reconcile asks for these few among all networks.
const EXTERNAL: &str = "router:external";
/// Stands for an entry of `fixed_ips`, together with the record's network.
const ADDRESS: &str = "address";

#[derive(Default, Deserialize)]
#[serde(try_from = "Vec<Record>")]
pub struct Table {
    records: BTreeMap<String, Record>,
    index: HashMap<(&'static str, String), BTreeSet<String>>,
}

impl Table {
    pub fn get(&self, id: &str) -> Option<&Record> {
        self.records.get(id)
    }

    /// Every record, in the order of the IDs.
    pub fn all(&self) -> impl Iterator<Item = &Record> {
        self.records.values()
    }

    /// The records whose field has this text, in the order of the IDs.
    pub fn having(&self, key: &str, value: &str) -> Vec<&Record> {
        match self.indexed(key, value) {
            Some(ids) => ids.iter().filter_map(|id| self.get(id)).collect(),
            None => self.all().filter(|record| plain(record.get(key)) == value).collect(),
        }
    }

    /// The records that have this address of the network among their `fixed_ips`.
    pub fn holders(&self, network: &str, address: IpAddr) -> impl Iterator<Item = &Record> {
        self.index.get(&address_key(network, address)).into_iter().flatten().filter_map(|id| self.get(id))
    }

    /// A superset of the records that have one of the values for each key.
    pub fn candidates(&self, filters: &BTreeMap<&str, Vec<&str>>) -> Vec<&Record> {
        let choices = filters.iter().filter_map(|(key, values)| match values.as_slice() {
            [value] => self.indexed(key, value),
            _ => None,
        });
        match choices.min_by_key(|ids| ids.len()) {
            Some(ids) => ids.iter().filter_map(|id| self.get(id)).collect(),
            None => self.all().collect(),
        }
    }

    pub fn insert(&mut self, record: Record) {
        self.remove(record.id());
        for key in index_keys(&record) {
            self.index.entry(key).or_default().insert(record.id().into());
        }
        self.records.insert(record.id().into(), record);
    }

    /// Sets fields of a record, if it exists.
    pub fn patch(&mut self, id: &str, fields: impl Into<Value>) {
        if let Some(record) = self.remove(id) {
            self.insert(record.with(fields));
        }
    }

    pub fn remove(&mut self, id: &str) -> Option<Record> {
        let record = self.records.remove(id)?;
        for key in index_keys(&record) {
            let ids = self.index.entry(key.clone()).or_default();
            ids.remove(id);
            if ids.is_empty() {
                self.index.remove(&key);
            }
        }
        Some(record)
    }

    pub fn ids_having(&self, key: &str, value: &str) -> Vec<String> {
        self.having(key, value).iter().map(|record| record.id().into()).collect()
    }

    pub fn remove_having(&mut self, key: &str, value: &str) {
        for id in self.ids_having(key, value) {
            self.remove(&id);
        }
    }

    fn indexed(&self, key: &str, value: &str) -> Option<&BTreeSet<String>> {
        static NONE: BTreeSet<String> = BTreeSet::new();
        let key = match (key, value) {
            (EXTERNAL, "true") => EXTERNAL,
            _ => INDEXED.into_iter().find(|indexed| *indexed == key && !value.is_empty())?,
        };
        Some(self.index.get(&(key, value.into())).unwrap_or(&NONE))
    }
}

fn index_keys(record: &Record) -> impl Iterator<Item = (&'static str, String)> {
    let texts = INDEXED.into_iter().filter_map(|key| Some((key, record.given(key)?.into())));
    let external = record.flag(EXTERNAL).then(|| (EXTERNAL, "true".into()));
    let addresses = record.list("fixed_ips").iter().filter_map(|it| it["ip_address"].as_str()?.parse().ok());
    texts.chain(external).chain(addresses.map(|address| address_key(record.text("network_id"), address)))
}

fn address_key(network: &str, address: IpAddr) -> (&'static str, String) {
    (ADDRESS, format!("{network} {address}"))
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.all())
    }
}

impl TryFrom<Vec<Record>> for Table {
    type Error = &'static str;

    fn try_from(records: Vec<Record>) -> Result<Self, Self::Error> {
        let mut table = Self::default();
        for record in records {
            if record.id().is_empty() || table.get(record.id()).is_some() {
                return Err("a resource has no ID of its own");
            }
            table.insert(record);
        }
        Ok(table)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn table(records: Value) -> Table {
        serde_json::from_value(records).unwrap()
    }

    fn ids<'a>(records: impl IntoIterator<Item = &'a Record>) -> Vec<&'a str> {
        records.into_iter().map(Record::id).collect()
    }

    #[test]
    fn external_networks_are_found_without_a_scan() {
        let mut networks = table(json!([{"id": "a", EXTERNAL: true}, {"id": "b", EXTERNAL: false}]));
        let filter = |value| BTreeMap::from([(EXTERNAL, vec![value])]);
        assert_eq!(ids(networks.candidates(&filter("true"))), ["a"]);
        for other in ["True", "false"] {
            assert_eq!(ids(networks.candidates(&filter(other))), ["a", "b"]);
        }
        networks.patch("a", json!({EXTERNAL: false}));
        networks.patch("b", json!({EXTERNAL: true}));
        assert_eq!(ids(networks.candidates(&filter("true"))), ["b"]);
    }

    #[test]
    fn an_address_is_held_in_one_network_until_its_port_lets_go() {
        let port = |id, network, ip| json!({"id": id, "network_id": network, "fixed_ips": [{"ip_address": ip}]});
        let mut ports = table(json!([port("a", "one", "fd00:0::1"), port("b", "two", "fd00::1")]));
        let address = "fd00::1".parse().unwrap();
        assert_eq!(ids(ports.holders("one", address)), ["a"]);
        ports.patch("a", json!({"fixed_ips": []}));
        assert_eq!((ids(ports.holders("one", address)), ids(ports.holders("two", address))), (vec![], vec!["b"]));
    }
}
