//! How much of its quotas in Nova and Cinder a project has left.

use std::collections::HashMap;

use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;

use crate::request::Request;
use crate::{Cloud, Error, Service};

/// Each quota's name, and the keys of its limit and of its use.
const QUOTAS: [(&str, &str, &str); 5] = [
    ("instances", "maxTotalInstances", "totalInstancesUsed"),
    ("cores", "maxTotalCores", "totalCoresUsed"),
    ("ram", "maxTotalRAMSize", "totalRAMUsed"),
    ("volumes", "maxTotalVolumes", "totalVolumesUsed"),
    ("gigabytes", "maxTotalVolumeGigabytes", "totalGigabytesUsed"),
];

#[derive(Deserialize)]
struct Limits {
    absolute: Value,
}

impl Cloud {
    /// By the quota's name, for Nova, Cinder or Neutron. `None` is no limit.
    pub async fn free_quotas(&self, service: Service) -> Result<HashMap<String, Option<usize>>, Error> {
        if service == Service::Neutron {
            return Ok(self.network_quotas().await?.into_iter().map(|(name, quota)| (name, quota.free())).collect());
        }
        let request = Request::new(service, Method::GET, self.url(service, &["limits"], &[])?);
        let Limits { absolute } = self.fetch(request, "limits").await?;
        let free = |(name, limit, used): (&str, &str, &str)| {
            let (limit, used) = absolute[limit].as_i64().zip(absolute[used].as_i64())?;
            Some((name.into(), (limit >= 0).then(|| usize::try_from(limit - used).unwrap_or(0))))
        };
        Ok(QUOTAS.into_iter().filter_map(free).collect())
    }
}
