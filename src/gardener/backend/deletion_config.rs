//! The little that deletion takes from the config, read so leniently that any config will do.

use serde_json::Value;

use super::Job;
use crate::gardener::optional::Kind;

pub struct DeletionConfig<'a> {
    /// The shoot's technical name.
    pub name: &'a str,
    provider_config: &'a Value,
}

/// The two things that a user can supply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Router,
    Network,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin<'a> {
    /// The config has no such entry, so it was made for the shoot.
    Own,
    Given(&'a str),
    Unclear,
}

impl<'a> DeletionConfig<'a> {
    pub fn of(job: &'a Job<'_>) -> Self {
        Self { name: &job.name, provider_config: job.input.infra.spec.provider_config.as_ref().unwrap_or(&Value::Null) }
    }

    pub fn origin(&self, part: Part) -> Origin<'a> {
        let networks = &self.provider_config["networks"];
        let (entry, id) = match part {
            Part::Router => (&networks["router"], &networks["router"]["id"]),
            Part::Network => (&networks["id"], &networks["id"]),
        };
        match id.as_str() {
            Some(id) if !id.is_empty() => Origin::Given(id),
            _ if networks.is_object() && entry.is_null() => Origin::Own,
            _ => Origin::Unclear,
        }
    }

    /// An ID anywhere in the config, even under a misspelt key, was supplied by the user.
    /// It goes by the text, since YAML reads a slip such as `{id:ID}` as one key.
    pub fn mentions(&self, id: &str) -> bool {
        self.provider_config.to_string().to_lowercase().contains(&id.to_lowercase())
    }

    /// The start of its field is enough, since the rest may be misspelt.
    pub fn may_have(&self, kind: &Kind) -> bool {
        let (networks, start) = (&self.provider_config["networks"], kind.field.split(char::is_uppercase).next());
        !networks.is_object() || networks.to_string().to_lowercase().contains(start.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_readable_config_shows_that_nothing_was_given() {
        for (provider_config, router) in [
            (json!({"networks": {"workers": 7}, "junk": true}), Origin::Own),
            (json!({"networks": {"router": {"id": "r"}}}), Origin::Given("r")),
            (json!({"networks": {"router": "r"}}), Origin::Unclear),
            (json!({"networks": {"router": {"id": ""}}}), Origin::Unclear),
            (json!({"netwoks": {}}), Origin::Unclear),
            (Value::Null, Origin::Unclear),
        ] {
            assert_eq!(
                DeletionConfig { name: "s", provider_config: &provider_config }.origin(Part::Router),
                router,
                "{provider_config}"
            );
        }
    }
}
