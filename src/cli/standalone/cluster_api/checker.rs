//! Checks Cluster API's objects in a file, which no API server has seen.

use anyhow::{Context, anyhow};
use serde_json::Value;

use crate::cli::standalone::schema::{self, Findings};
use crate::cluster_api::Controller;
use crate::cluster_api::api::versions::{self, Version};

pub struct Checker {
    /// By API version.
    schemas: Vec<(String, Value)>,
    findings: Findings,
}

impl Checker {
    pub fn new(controller: Controller) -> Self {
        let served = controller.served();
        let schema = |version| schema::around(served.definition.schema(version)["properties"]["spec"].take());
        let newer = served.definition.has_v1beta2().then(|| (Version::V1beta2.api_version(), schema(Version::V1beta2)));
        let schemas = [(served.kind.api_version.clone(), schema(Version::V1beta1))].into_iter().chain(newer).collect();
        Self { schemas, findings: Findings::default() }
    }

    /// Returns the object in the version that is stored.
    pub fn check(&mut self, mut object: Value) -> anyhow::Result<Value> {
        let versions = || Vec::from_iter(self.schemas.iter().map(|(version, _)| &**version)).join(" or ");
        let its = self.schemas.iter().find(|(version, _)| object["apiVersion"] == *version);
        let (_, schema) = its.with_context(|| format!("apiVersion must be {}", versions()))?;
        self.findings.check_strictly(schema, &mut object)?;
        if Version::of(&object) != Some(Version::V1beta2) {
            return Ok(object);
        }
        versions::convert(object, Version::V1beta1).map_err(|problem| anyhow!(problem))
    }
}
