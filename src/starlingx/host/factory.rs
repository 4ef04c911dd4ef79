//! A system that was installed in a factory, and is now set up for its site. Upstream's ConfigMap records how far that is.

use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::{Map, Value, json};

use super::Pass;
use crate::operator::objects::Object;
use crate::starlingx::api::HostStatus;
use crate::starlingx::report::Report;

const CONFIG_MAP: &str = "factory-install";
const FINALIZED: &str = "factory-config-finalized";
const RECONCILED: &str = "reconciled-updated";

/// Only while the factory's setup is not finalized.
pub struct Factory(ConfigMap);

/// In the spellings that Go takes.
fn is_set(map: &ConfigMap, key: &str) -> bool {
    let value = map.data.as_ref().and_then(|data| data.get(key));
    value.is_some_and(|value| ["1", "t", "T", "true", "True", "TRUE"].contains(&&**value))
}

impl Pass<'_> {
    /// Forgets, once, that the host was in sync and what its defaults were: both were the factory's.
    pub(super) async fn leave_factory(&mut self) -> Result<Option<Factory>, Report> {
        let map = self.cx.objects.quietly().get::<ConfigMap>(self.host.home(), CONFIG_MAP).await?;
        let Some(mut map) = map.filter(|map| is_set(map, "factory-installed") && !is_set(map, FINALIZED)) else {
            return Ok(None);
        };
        let [reconciled, defaults] =
            [RECONCILED, "default-updated"].map(|key| format!("{}-{key}", self.host.own_name()));
        if !is_set(&map, &reconciled) || !is_set(&map, &defaults) {
            let old = self.host.status.clone().unwrap_or_default();
            let status = HostStatus {
                reconciled: Some(old.reconciled == Some(true) && is_set(&map, &reconciled)),
                defaults: old.defaults.clone().filter(|_| is_set(&map, &defaults)),
                ..old
            };
            self.cx.objects.set_status(&mut self.host, &status).await?;
            let patch = json!({"data": {reconciled: "true", defaults: "true"}});
            self.cx.objects.edit(&mut map, |_| Some(patch.clone())).await?;
        }
        Ok(Some(Factory(map)))
    }

    pub(super) async fn finalize(&self, Factory(mut map): Factory) -> Result<(), Report> {
        let patch = |map: &ConfigMap| {
            let keys = map.data.iter().flatten().map(|(key, _)| key).filter(|key| key.ends_with(RECONCILED));
            let mut data: Map<_, _> = keys.map(|key| (key.clone(), Value::from("false"))).collect();
            data.insert(FINALIZED.into(), "true".into());
            Some(json!({"data": data}))
        };
        self.cx.objects.edit(&mut map, patch).await?;
        Ok(())
    }
}
