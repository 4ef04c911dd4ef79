//! A tfstate: reading its IDs, and making it fit for Terraform at hand.

use serde_json::{Map, Value, json};

const VERSION: u64 = 4;

#[derive(Debug, Clone, PartialEq)]
pub struct State(Map<String, Value>);

/// One resource of the root module.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Instance {
    /// Such as `openstack_networking_router_v2.router`, with `data.` before a data source.
    pub address: String,
    pub id: String,
}

impl Default for State {
    fn default() -> Self {
        Self(Map::from_iter([("version".into(), VERSION.into()), ("resources".into(), json!([]))]))
    }
}

impl State {
    /// Takes versions 2 to 4, and no text at all as an empty state. Private keys are dropped at once.
    ///
    /// The error never quotes the text.
    pub fn parse(text: &[u8]) -> Result<Self, String> {
        if text.trim_ascii().is_empty() {
            return Ok(Self::default());
        }
        let mut value: Value =
            serde_json::from_slice(text).map_err(|error| format!("the tfstate is not JSON: {error}"))?;
        drop_private_keys(&mut value);
        let Value::Object(fields) = value else { return Err("the tfstate is not an object".into()) };
        let list = match fields.get("version").and_then(Value::as_u64) {
            Some(VERSION) => "resources",
            Some(2 | 3) => "modules",
            Some(version) => {
                return Err(format!("the tfstate has version {version}; this release reads 2 to {VERSION}"));
            }
            None => return Err("the tfstate has no version".into()),
        };
        match fields.get(list) {
            None | Some(Value::Null) => Ok(Self(fields)),
            Some(Value::Array(items)) if items.iter().all(is_sound) => Ok(Self(fields)),
            Some(_) => Err(format!("the tfstate's {list} are malformed")),
        }
    }

    pub fn to_json(&self) -> Value {
        self.0.clone().into()
    }

    pub fn version(&self) -> u64 {
        self.field("version").as_u64().unwrap_or(VERSION)
    }

    pub fn instances(&self) -> Vec<Instance> {
        if self.version() == VERSION {
            return items(self.field("resources")).filter_map(|resource| Some(instance(resource)?.0)).collect();
        }
        let resources = self.root_module()["resources"].as_object().into_iter().flatten();
        let old = |(address, resource): (&String, &Value)| {
            Some(Instance { address: address.clone(), id: resource["primary"]["id"].as_str()?.into() })
        };
        resources.filter_map(old).collect()
    }

    pub fn id(&self, address: &str) -> Option<String> {
        self.instances().into_iter().find(|instance| instance.address == address).map(|instance| instance.id)
    }

    pub fn output(&self, name: &str) -> Option<&str> {
        let outputs = if self.version() == VERSION { self.field("outputs") } else { &self.root_module()["outputs"] };
        outputs[name]["value"].as_str()
    }

    /// A copy with this output set. An old version has none of its resources carried
    /// over, so the caller must have noted their IDs.
    pub fn with_output(&self, name: &str, value: &str) -> Self {
        let mut state = if self.version() == VERSION { self.clone() } else { Self::default() };
        let mut outputs = state.field("outputs").as_object().cloned().unwrap_or_default();
        outputs.insert(name.into(), json!({"value": value, "type": "string"}));
        state.0.insert("outputs".into(), outputs.into());
        state
    }

    /// The managed resources that `keep` accepts, in a form that both programs open.
    ///
    /// `provider` is given without a registry, so that each program fills in its own.
    /// Taint is removed, since `keep` has judged the resource. An old version
    /// keeps nothing: today's programs cannot open it, so its resources are imported.
    pub fn narrowed(&self, provider: &str, keep: impl Fn(&Instance) -> bool) -> Self {
        let kept = |resource: &Value| {
            let (_, current) = instance(resource).filter(|(found, _)| resource["mode"] == "managed" && keep(found))?;
            let (mut resource, mut current) = (resource.clone(), current.as_object()?.clone());
            current.remove("status");
            resource["instances"] = json!([current]);
            resource["provider"] = format!("provider[\"{provider}\"]").into();
            Some(resource)
        };
        if self.version() != VERSION {
            return Self::default();
        }
        let mut fields = self.0.clone();
        fields.retain(|key, _| {
            matches!(key.as_str(), "version" | "terraform_version" | "serial" | "lineage" | "outputs")
        });
        fields.insert("resources".into(), items(self.field("resources")).filter_map(kept).collect());
        Self(fields)
    }

    /// OpenTofu and Terraform each write their own registry into a provider's address, and find no provider by the other's.
    pub fn without_registries(mut self) -> Self {
        for resource in self.0.get_mut("resources").and_then(Value::as_array_mut).into_iter().flatten() {
            let address = resource["provider"].as_str().and_then(|provider| provider.strip_prefix("provider[\""));
            if let Some((_, rest)) = address.and_then(|it| it.split_once('/')).filter(|(_, rest)| rest.contains('/')) {
                resource["provider"] = format!("provider[\"{rest}").into();
            }
        }
        self
    }

    pub fn without_output(mut self, name: &str) -> Self {
        self.0.get_mut("outputs").and_then(Value::as_object_mut).map(|outputs| outputs.remove(name));
        self
    }

    fn field(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    fn root_module(&self) -> &Value {
        items(self.field("modules")).find(|module| module["path"] == json!(["root"])).unwrap_or(&Value::Null)
    }
}

/// A resource, or a module of an old version. A damaged one would read as absent, and its ID be lost.
fn is_sound(entry: &Value) -> bool {
    match (&entry["instances"], &entry["resources"]) {
        (Value::Array(objects), _) => {
            ["mode", "type", "name"].iter().all(|key| entry[key].is_string()) && objects.iter().all(Value::is_object)
        }
        (Value::Null, resources) => entry.is_object() && (resources.is_object() || resources.is_null()),
        _ => false,
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The current object of a resource in the root module that has neither `count` nor `for_each`.
fn instance(resource: &Value) -> Option<(Instance, &Value)> {
    let is_current = |object: &&Value| object["deposed"].is_null() && object["index_key"].is_null();
    let current = items(&resource["instances"]).find(is_current).filter(|_| resource["module"].is_null())?;
    let id = current["attributes"]["id"].as_str().or(current["attributes_flat"]["id"].as_str())?;
    let prefix = if resource["mode"] == "data" { "data." } else { "" };
    let address = format!("{prefix}{}.{}", resource["type"].as_str()?, resource["name"].as_str()?);
    Some((Instance { address, id: id.into() }, current))
}

fn drop_private_keys(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.remove("private_key");
            fields.values_mut().for_each(drop_private_keys);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_private_keys),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(value: Value) -> State {
        State::parse(value.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn narrowing_keeps_only_what_is_asked_for_and_untaints_it() {
        let resource = |mode, kind, instances| json!({"mode": mode, "type": kind, "name": "n", "provider": "provider.p", "instances": instances});
        let state = parse(json!({"version": 4, "serial": 7, "check_results": null, "resources": [
            resource("managed", "a", json!([
                {"deposed": "00", "attributes": {"id": "old"}},
                {"status": "tainted", "attributes": {"id": "1", "private_key": "secret"}},
            ])),
            resource("managed", "b", json!([{"attributes": {"id": "2"}}])),
            resource("data", "a", json!([{"attributes": {"id": "3"}}])),
        ]}));
        assert_eq!([state.id("a.n"), state.id("data.a.n")], [Some("1".into()), Some("3".into())]);
        let mut expected = resource("managed", "a", json!([{"attributes": {"id": "1"}}]));
        expected["provider"] = "provider[\"x/y\"]".into();
        let narrowed = state.narrowed("x/y", |instance| instance.id != "2");
        assert_eq!(narrowed.to_json(), json!({"version": 4, "serial": 7, "resources": [expected]}));
    }

    #[test]
    fn an_old_version_gives_its_ids_and_outputs() {
        let root =
            json!({"path": ["root"], "outputs": {"o": {"value": "v"}}, "resources": {"a.n": {"primary": {"id": "1"}}}});
        let state = parse(json!({"version": 3, "modules": [root]}));
        assert_eq!((state.id("a.n").as_deref(), state.output("o")), (Some("1"), Some("v")));
        assert_eq!(state.narrowed("x/y", |_| true), State::default());
    }

    #[test]
    fn what_is_not_understood_is_not_empty() {
        assert_eq!(State::parse(b" \n"), Ok(State::default()));
        for text in ["{", "[]", "{}", r#"{"version": 5}"#, r#"{"version": 4, "resources": {}}"#] {
            assert!(State::parse(text.as_bytes()).is_err(), "{text}");
        }
    }
}
