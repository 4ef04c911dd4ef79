//! Looking at a system and changing it as an administrator would, past the controller.

use serde_json::{Value, json};

use super::world::World;
use crate::openstack;
use crate::starlingx::sysinv::{Method, Write};

impl World {
    /// Null if there is none.
    pub async fn record(&self, name: &str) -> Value {
        self.sysinv().await.get(&["ihosts", name]).await.unwrap().unwrap_or_default()
    }

    pub async fn list(&self, path: &[&str]) -> Vec<Value> {
        self.sysinv().await.list(path, path.last().unwrap()).await.unwrap()
    }

    pub async fn rows(&self, name: &str, what: &str) -> Vec<Value> {
        self.list(&["ihosts", self.record(name).await["uuid"].as_str().unwrap(), what]).await
    }

    /// These fields of each row, in sorted lines.
    pub async fn table(&self, name: &str, what: &str, fields: &[&str]) -> Vec<String> {
        let line = |row: &Value| {
            fields.iter().map(|field| row[field].to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
        };
        let mut lines: Vec<_> = self.rows(name, what).await.iter().map(line).collect();
        lines.sort();
        lines
    }

    /// Patches a host's record as an administrator would, and lets it take effect.
    pub async fn by_hand(&self, name: &str, field: &str, value: impl Into<Value>) -> Result<(), openstack::Error> {
        let path = vec!["ihosts".into(), self.record(name).await["uuid"].as_str().unwrap().into()];
        let body = json!([{"op": "replace", "path": format!("/{field}"), "value": value.into()}]);
        let sent =
            self.sysinv().await.send(&Write { method: Method::PATCH, path, query: None, body, secret: None }).await;
        self.settle();
        self.writes();
        sent.map(drop)
    }

    pub async fn label_by_hand(&self, name: &str, key: &str) {
        let path = vec!["labels".into(), self.record(name).await["uuid"].as_str().unwrap().into()];
        let write = Write { method: Method::POST, path, query: None, body: json!({key: "yes"}), secret: None };
        self.sysinv().await.send(&write).await.unwrap();
        self.writes();
    }
}
