//! A port's allowed address pairs, the one part of it that follows the spec.

use serde_json::json;

use crate::cluster_api::Error;
use crate::cluster_api::api::{self, OpenStackServerSpec, OpenStackServerStatus};
use crate::cluster_api::names::given;
use crate::engine::{Action, Change, Field, Journal};
use crate::openstack::neutron::{AddressPair, Port};
use crate::openstack::{Cloud, Resource};
use crate::resources::CloudResource;

const FIELD: &str = "allowed_address_pairs";

/// Applies the difference between the spec and the status, so pairs that others have added stay.
pub(super) async fn follow(
    cloud: &Cloud,
    spec: &OpenStackServerSpec,
    status: &mut OpenStackServerStatus,
    ports: &[Port],
    journal: &Journal,
) -> Result<(), Error> {
    let recorded = status.resources.iter().flat_map(|resources| &resources.ports);
    let resolved = status.resolved.iter_mut().flat_map(|resolved| &mut resolved.ports);
    for ((wanted, before), recorded) in spec.ports.iter().zip(resolved).zip(recorded) {
        let (wanted, before) = (&wanted.options.allowed_address_pairs, &mut before.options.allowed_address_pairs);
        let Some(port) = ports.iter().find(|port| port.id() == recorded.id && wanted != before) else { continue };
        let pairs = changed(port, before, wanted);
        // Neutron refuses pairs on a port without security.
        if pairs != port.allowed_address_pairs && port.port_security_enabled != Some(false) {
            cloud.update::<Port>(port.id(), &json!({FIELD: pairs})).await?;
            let field = Field::changed(FIELD, json!(port.allowed_address_pairs), json!(pairs));
            let change = Change::new(Action::Update, Port::LABEL, port.name()).with_id(port.id());
            journal.record_applied([change.with_fields([field])]);
        }
        before.clone_from(wanted);
    }
    Ok(())
}

/// Whether `follow` has nothing to do.
pub(super) fn are_applied(spec: &OpenStackServerSpec, resolved: &api::ResolvedServerSpec) -> bool {
    let mut both = spec.ports.iter().zip(&resolved.ports);
    both.all(|(wanted, before)| wanted.options.allowed_address_pairs == before.options.allowed_address_pairs)
}

fn changed(port: &Port, before: &[api::AddressPair], wanted: &[api::AddressPair]) -> Vec<AddressPair> {
    let as_neutron = |pair: &api::AddressPair| AddressPair {
        ip_address: pair.ip_address.clone(),
        mac_address: given(&pair.mac_address).unwrap_or(&port.mac_address).to_lowercase(),
    };
    let [before, wanted] = [before, wanted].map(|pairs| Vec::from_iter(pairs.iter().map(as_neutron)));
    let mut pairs = port.allowed_address_pairs.clone();
    pairs.retain(|pair| wanted.contains(pair) || !before.contains(pair));
    for pair in wanted {
        if !pairs.contains(&pair) {
            pairs.push(pair);
        }
    }
    pairs
}
