//! What Neutron is sent for a resolved port.

use serde_json::{Map, Value, json};

use crate::cluster_api::api::{BindingProfile, ResolvedPortSpec};
use crate::cluster_api::names::given;
use crate::engine::Field;
use crate::resources::port;

/// Keys that would move a port out of its owner's sight.
const RESERVED: [&str; 6] = ["shared", "tenant_id", "project_id", "name", "description", "network_id"];

/// With it, `trusted` is a field of the port, and no longer a key in its binding's profile.
pub(super) const TRUSTED_EXTENSION: &str = "port-trusted-vif";

pub(super) fn is_trusted(port: &ResolvedPortSpec) -> bool {
    port.options.profile.as_ref().is_some_and(|profile| profile.trusted_vf == Some(true))
}

pub(super) fn spec(port: &ResolvedPortSpec, has_trusted_field: bool) -> port::Spec {
    let extra = port.options.value_specs.iter().map(|extra| Field::set(&extra.key, extra.value.as_str()));
    port::Spec {
        name: port.name.clone(),
        description: port.description.clone(),
        network_id: port.network_id.clone(),
        options: options(port, has_trusted_field).into_iter().chain(extra).collect(),
    }
}

/// Refuses a value spec that would override another field.
pub(super) fn check(port: &ResolvedPortSpec) -> Result<(), String> {
    let mut taken: Vec<String> = RESERVED.map(Into::into).into();
    taken.extend(options(port, false).into_iter().map(|field| field.name));
    for extra in &port.options.value_specs {
        if taken.contains(&extra.key) {
            return Err(format!("the key {:?} is reserved, or is set already", extra.key));
        }
        taken.push(extra.key.clone());
    }
    Ok(())
}

/// What is not asked for is left out: sending it may need rights that a member lacks.
fn options(port: &ResolvedPortSpec, has_trusted_field: bool) -> Vec<Field> {
    let options = &port.options;
    let is_secured = options.has_port_security() != Some(false);
    let fixed_ips = port
        .fixed_ips
        .iter()
        .map(|ip| object([("subnet_id", given(&ip.subnet)), ("ip_address", given(&ip.ip_address))]));
    let pairs = options.allowed_address_pairs.iter().filter(|_| is_secured);
    let pairs =
        pairs.map(|pair| object([("ip_address", Some(&pair.ip_address)), ("mac_address", given(&pair.mac_address))]));
    let groups = port.security_groups.iter().filter(|_| is_secured).map(|id| json!(id));
    let all = [
        ("fixed_ips", list(fixed_ips.filter(|ip| *ip != json!({})))),
        ("security_groups", list(groups)),
        ("allowed_address_pairs", list(pairs)),
        ("port_security_enabled", json!(options.has_port_security())),
        ("admin_state_up", json!(options.admin_state_up)),
        ("mac_address", json!(given(&options.mac_address))),
        ("propagate_uplink_status", json!(options.propagate_uplink_status)),
        ("binding:host_id", json!(given(&options.host_id))),
        ("binding:vnic_type", json!(given(&options.vnic_type))),
        ("binding:profile", json!(options.profile.as_ref().and_then(|it| profile(it, has_trusted_field)))),
        ("trusted", json!((has_trusted_field && is_trusted(port)).then_some(true))),
    ];
    all.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| Field::set(name, value)).collect()
}

fn profile(profile: &BindingProfile, has_trusted_field: bool) -> Option<Map<String, Value>> {
    let offload = (profile.ovs_hw_offload == Some(true)).then(|| ("capabilities".into(), json!(["switchdev"])));
    let trusted = (profile.trusted_vf == Some(true) && !has_trusted_field).then(|| ("trusted".into(), json!(true)));
    Some(offload.into_iter().chain(trusted).collect::<Map<_, _>>()).filter(|profile| !profile.is_empty())
}

fn object(fields: [(&str, Option<&str>); 2]) -> Value {
    fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

/// Null for an empty list.
fn list(items: impl Iterator<Item = Value>) -> Value {
    Some(items.collect::<Vec<_>>()).filter(|items| !items.is_empty()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No test's user may set a profile in a cloud.
    #[test]
    fn a_profile_has_neutrons_keys_and_only_what_is_on() {
        let of = |given: Value| json!(profile(&serde_json::from_value(given).unwrap(), false));
        let both = json!({"capabilities": ["switchdev"], "trusted": true});
        assert_eq!(of(json!({"ovsHWOffload": true, "trustedVF": true})), both);
        assert_eq!(of(json!({"ovsHWOffload": false, "trustedVF": false})), Value::Null);
    }

    #[test]
    fn trusted_is_a_field_where_neutron_has_one() {
        let port = json!({"name": "a", "description": "", "networkID": "n", "profile": {"trustedVF": true}});
        let port = serde_json::from_value(port).unwrap();
        assert_eq!(options(&port, true), [Field::set("trusted", true)]);
        assert_eq!(options(&port, false), [Field::set("binding:profile", json!({"trusted": true}))]);
    }
}
