//! No API server has checked a file, and a misspelt `rootVolume` must not pass for "no volume".

use anyhow::{Context, anyhow, bail};
use serde_json::{Value, json};

use crate::cli::standalone::manifests::{METADATA, TOP};
use crate::cli::standalone::schema::Findings;
use crate::cluster_api::Controller;
use crate::cluster_api::api::versions::{self, Version};

pub struct Checker {
    /// By API version.
    schemas: Vec<(String, Value)>,
    findings: Findings,
}

impl Checker {
    pub fn new(controller: Controller) -> Self {
        let (served, any) =
            (controller.served(), |fields: &[&str]| fields.iter().map(|it| (*it, json!({}))).collect::<Value>());
        let schema = |version| {
            let mut schema = json!({"type": "object", "required": ["metadata", "spec"], "properties": any(TOP)});
            schema["properties"]["metadata"] = json!({"type": "object", "properties": any(METADATA)});
            schema["properties"]["spec"] = served.definition.schema(version)["properties"]["spec"].take();
            schema
        };
        let newer = served.definition.has_v1beta2().then(|| (Version::V1beta2.api_version(), schema(Version::V1beta2)));
        let schemas = [(served.kind.api_version.clone(), schema(Version::V1beta1))].into_iter().chain(newer).collect();
        Self { schemas, findings: Findings::default() }
    }

    /// Returns the object in the version that is stored.
    pub fn check(&mut self, mut object: Value) -> anyhow::Result<Value> {
        let versions = || Vec::from_iter(self.schemas.iter().map(|(version, _)| &**version)).join(" or ");
        let its = self.schemas.iter().find(|(version, _)| object["apiVersion"] == *version);
        self.findings.check(&its.with_context(|| format!("apiVersion must be {}", versions()))?.1, &mut object, "");
        let unknown =
            self.findings.unknown.drain(..).map(|(path, hint)| format!("there is no such field: {path}{hint}"));
        let problems: Vec<_> = unknown.chain(self.findings.problems.drain(..)).collect();
        if !problems.is_empty() {
            bail!("{}", crate::engine::text::summarise(&problems));
        }
        if Version::of(&object) != Some(Version::V1beta2) {
            return Ok(object);
        }
        versions::convert(object, Version::V1beta1).map_err(|problem| anyhow!(problem))
    }
}
