//! Terraform's plan in our words, and what of it is refused.

use serde_json::Value;

use crate::engine::{Action, Change, Field};
use crate::gardener::desired::Purpose;
use crate::gardener::state::terraform::address;
use crate::gardener::validation::{CONFIG, Problems};
use crate::openstack::Resource;

use crate::openstack::neutron::{Network, Router, SecurityGroup, SecurityGroupRule, Subnet};
use crate::openstack::nova::KeyPair;
use crate::resources::interface;
use crate::terraform::{ResourceChange, Verb};

/// Replacing one of these would take the nodes' network away.
const IRREPLACEABLE: [&str; 4] = [Network::LABEL, Subnet::LABEL, Router::LABEL, SecurityGroup::LABEL];

/// An import and what follows it are two changes.
pub fn describe(planned: &ResourceChange) -> Vec<Change> {
    let texts = ["name", "description"].into_iter().flat_map(|key| [&planned.after[key], &planned.before[key]]);
    let name = texts
        .filter_map(Value::as_str)
        .find(|text| !text.is_empty())
        .unwrap_or_else(|| planned.address.rsplit('.').next().unwrap_or_default());
    let change = |action| Change {
        id: planned.before["id"].as_str().map(Into::into),
        ..Change::new(action, kind(planned), name)
    };
    let action = match planned.verb {
        Verb::Keep => None,
        Verb::Create => Some(Action::Create),
        Verb::Update => Some(Action::Update),
        Verb::Replace => Some(Action::Replace),
        Verb::Delete => Some(Action::Delete),
    };
    let import = planned.imports.then(|| change(Action::Import));
    import.into_iter().chain(action.map(|action| change(action).with_fields(fields(planned)))).collect()
}

fn kind(planned: &ResourceChange) -> &str {
    match (&*planned.address, planned.address.split('.').next().unwrap_or_default()) {
        (address::ROUTER, _) => Router::LABEL,
        (address::NETWORK, _) => Network::LABEL,
        (address::SECURITY_GROUP, _) => SecurityGroup::LABEL,

        (address::KEY_PAIR, _) => KeyPair::LABEL,
        (_, address::SUBNET_TYPE) => Subnet::LABEL,
        (_, address::INTERFACE_TYPE) => interface::LABEL,
        (_, address::RULE_TYPE) => SecurityGroupRule::LABEL,
        (whole, other) => address::optional(whole).map_or(other, |kind| kind.label),
    }
}

fn fields(planned: &ResourceChange) -> impl Iterator<Item = Field> {
    // The provider makes no difference between these.
    let is_unset = |value: &Value| value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
    let known = planned.after.as_object().into_iter().flatten().filter_map(move |(name, to)| {
        let from = &planned.before[name];
        match planned.verb {
            _ if from == to || (is_unset(from) && is_unset(to)) => None,
            Verb::Create => (name != "name").then(|| Field::set(name, to.clone())),
            _ => Some(Field::changed(name, from.clone(), to.clone())),
        }
    });
    known.chain(planned.unknown.iter().map(|name| Field::reference(name, None)))
}

/// In a switch nothing at all may be destroyed.
pub fn refusals(changes: &[ResourceChange], is_switch: bool) -> Problems {
    let mut problems = Problems::default();
    for planned in changes.iter().filter(|planned| matches!(planned.verb, Verb::Replace | Verb::Delete)) {
        let advice = match IRREPLACEABLE.contains(&kind(planned)) {
            true => "that would cut off the nodes, so undo the change",
            false if is_switch => "a switch destroys nothing, so reconcile on flow first",
            false => continue,
        };
        let cause = |argument: &String| {
            let (from, to) = (&planned.before[argument], &planned.after[argument]);
            format!(
                " since its {argument} would change from {from} to {}",
                if to.is_null() { "another".into() } else { to.to_string() }
            )
        };
        let causes: Vec<_> = planned.replaced_by.iter().map(cause).collect();
        let verb = if planned.verb == Verb::Replace { "replace" } else { "delete" };
        problems.add(
            field_behind(planned),
            format!("the plan would {verb} {}{}; {advice}", planned.address, causes.join(" and")),
        );
    }
    problems
}

fn field_behind(planned: &ResourceChange) -> String {
    let is_by = |argument: &str| planned.replaced_by.iter().any(|name| name == argument);
    let purpose = Purpose::ALL.into_iter().find(|purpose| address::subnet(*purpose) == planned.address);
    match purpose {
        _ if planned.address == address::KEY_PAIR => "spec.sshPublicKey".into(),
        Some(_) if is_by("network_id") => format!("{CONFIG}.networks.id"),
        Some(Purpose::Nodes) if planned.after["subnetpool_id"].as_str().is_some_and(|id| !id.is_empty()) => {
            format!("{CONFIG}.networks.subnetPool")
        }
        Some(purpose) => format!("{CONFIG}.{}", purpose.config_field()),
        None => CONFIG.into(),
    }
}
