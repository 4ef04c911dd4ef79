//! Terraform state: upstream's envelope around a tfstate, and upstream's resource addresses.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{FlowState, Key};
use crate::gardener::desired::Purpose;
use crate::gardener::optional;
use crate::terraform::State;

/// An output that holds our record: the same map as flow state. It has each ID before the
/// program writes its file, and its presence shows that the state has been taken over.
const RECORD: &str = "rootstock";

pub mod address {
    use crate::gardener::desired::Purpose;
    use crate::gardener::optional::{self, Kind};
    use crate::gardener::state::Key;

    pub const ROUTER: &str = "openstack_networking_router_v2.router";
    pub const NETWORK: &str = "openstack_networking_network_v2.cluster";
    pub const SECURITY_GROUP: &str = "openstack_networking_secgroup_v2.cluster";

    pub const KEY_PAIR: &str = "openstack_compute_keypair_v2.ssh_key";
    pub const SUBNET_TYPE: &str = "openstack_networking_subnet_v2";
    pub const INTERFACE_TYPE: &str = "openstack_networking_router_interface_v2";
    pub const RULE_TYPE: &str = "openstack_networking_secgroup_rule_v2";

    pub fn subnet_label(purpose: Purpose) -> &'static str {
        ["cluster", "cluster_ipv6", "cluster_ipv6_pod", "cluster_ipv6_svc"][purpose as usize]
    }

    pub fn subnet(purpose: Purpose) -> String {
        format!("{SUBNET_TYPE}.{}", subnet_label(purpose))
    }

    /// The state key that holds the ID of the resource at this address.
    pub fn key(address: &str) -> Option<Key> {
        match address {
            ROUTER => Some(Key::ROUTER),
            NETWORK => Some(Key::NETWORK),
            SECURITY_GROUP => Some(Key::SECURITY_GROUP),

            KEY_PAIR => Some(Key::KEY_PAIR),
            _ => {
                let of_subnet = Purpose::ALL.into_iter().find(|purpose| subnet(*purpose) == address).map(Key::subnet);
                of_subnet.or_else(|| optional(address).map(Key::id_of))
            }
        }
    }

    pub fn optional(address: &str) -> Option<&'static Kind> {
        optional::ALL.iter().copied().find(|kind| kind.address == address)
    }
}

#[derive(Debug, Clone, Default)]
pub struct TerraformState {
    /// Without our record.
    pub tfstate: State,
    record: Option<FlowState>,
}

impl TerraformState {
    pub(super) fn decode(envelope: &Value) -> Result<Self, String> {
        let data =
            if envelope["data"].is_null() { "" } else { envelope["data"].as_str().ok_or("its data is not text")? };
        match &envelope["encoding"] {
            encoding if encoding == "base64" => {
                Self::parse(&STANDARD.decode(data).map_err(|_| "its data is not base64")?)
            }
            encoding if encoding.is_null() || encoding == "none" || encoding == "" => Self::parse(data.as_bytes()),
            encoding => Err(format!("its encoding, {encoding}, is unknown")),
        }
    }

    pub fn parse(tfstate: &[u8]) -> Result<Self, String> {
        let tfstate = State::parse(tfstate)?;
        let record = tfstate.output(RECORD).map(|text| {
            FlowState::decode(&serde_json::from_str(text).map_err(|_| format!("its output {RECORD:?} is not JSON"))?)
        });
        Ok(Self { record: record.transpose()?, tfstate: tfstate.without_output(RECORD) })
    }

    pub fn encode(tfstate: &State, record: &FlowState) -> Value {
        json!({"data": STANDARD.encode(Self::text(tfstate, record)), "encoding": "base64"})
    }

    /// As Terraformer's ConfigMap holds it. `None` unless Rootstock has written this state.
    pub fn to_text(&self) -> Option<String> {
        Some(Self::text(&self.tfstate, self.record.as_ref()?))
    }

    fn text(tfstate: &State, record: &FlowState) -> String {
        tfstate.with_output(RECORD, &record.encode()["data"].to_string()).without_registries().to_json().to_string()
    }

    pub fn is_ours(&self) -> bool {
        self.record.is_some()
    }

    pub(super) fn known(&self) -> FlowState {
        self.record.clone().unwrap_or_else(|| upstreams_ids(&self.tfstate))
    }
}

/// Sets the key of each resource that the tfstate manages.
pub fn copy_ids(tfstate: &State, record: &mut FlowState) {
    for instance in tfstate.instances() {
        if let Some(key) = address::key(&instance.address) {
            record.set(key, Some(&instance.id));
        }
    }
}

/// A failed apply leaves resources and no outputs, so the resources win.
fn upstreams_ids(tfstate: &State) -> FlowState {
    let mut known = FlowState::default();
    for (key, output) in [
        (Key::ROUTER, "router_id"),
        (Key::NETWORK, "network_id"),
        (Key::subnet(Purpose::Nodes), "subnet_id"),
        (Key::SECURITY_GROUP, "security_group_id"),
        (Key::FLOATING_NETWORK, "floating_network_id"),
    ] {
        known.set(key, tfstate.output(output));
    }
    optional::ALL.iter().for_each(|kind| known.set(Key::id_of(kind), tfstate.output(kind.id_output)));
    for (keys, address) in
        [([Key::ROUTER, Key::GIVEN_ROUTER], address::ROUTER), ([Key::NETWORK, Key::GIVEN_NETWORK], address::NETWORK)]
    {
        if let Some(given) = tfstate.id(&format!("data.{address}")) {
            keys.into_iter().for_each(|key| known.set(key, Some(&given)));
        }
    }
    copy_ids(tfstate, &mut known);
    known
}
