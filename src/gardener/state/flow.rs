//! Flow state: upstream's string map, with a few keys of our own that upstream carries along.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::gardener::api::PROVIDER_API_VERSION;
use crate::gardener::desired::Purpose;
use crate::gardener::optional::{self, Kind};

/// The version of our own keys.
const VERSION: &str = "1";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key(&'static str);

impl Key {
    pub const FLOATING_NETWORK: Self = Self("FloatingNetwork");
    pub const FLOATING_NETWORK_NAME: Self = Self("FloatingNetworkName");
    pub const FLOATING_SUBNET_PATTERN: Self = Self("FloatingPoolSubnetName");
    pub const ROUTER: Self = Self("Router");
    pub const NETWORK: Self = Self("Network");
    pub const NETWORK_NAME: Self = Self("NetworkName");
    pub const SECURITY_GROUP: Self = Self("SecurityGroup");
    pub const SECURITY_GROUP_NAME: Self = Self("SecurityGroupName");
    pub const KEY_PAIR: Self = Self("KeyPair");

    /// Dropped by upstream in v1.45, and stale if kept.
    pub const ROUTER_IP: Self = Self("RouterIP");
    /// Upstream deletes nothing when the map is empty, so this keeps it from being so.
    const RESOURCES_EXIST: Self = Self("resource_exist");

    const VERSION: Self = Self("Rootstock/Version");
    pub const PROJECT: Self = Self("Rootstock/Project");
    /// The UID in the ownership mark.
    pub const OWNER_UID: Self = Self("Rootstock/OwnerUID");
    pub const PENDING_CREATES: Self = Self("Rootstock/PendingCreates");
    /// Holds the router's ID if the user supplied it.
    pub const GIVEN_ROUTER: Self = Self("Rootstock/GivenRouter");
    pub const GIVEN_NETWORK: Self = Self("Rootstock/GivenNetwork");
    /// Everyone who may still own a key pair of the shoot's, the present user last.
    pub const KEY_PAIR_USERS: Self = Self("Rootstock/KeyPairUsers");
    /// Set once deletion has recorded what it found, after which nothing is adopted by name.
    pub const DELETING: Self = Self("Rootstock/Deleting");

    /// What was wanted of the gateway when a take-over or switch left it different.
    pub const HELD_GATEWAY: Self = Self("Rootstock/HeldGateway");

    pub fn id_of(kind: &Kind) -> Self {
        Self(kind.id_key)
    }

    pub fn name_of(kind: &Kind) -> Self {
        Self(kind.name_key)
    }

    pub fn subnet(purpose: Purpose) -> Self {
        Self(["Subnet", "SubnetIPv6", "SubnetIPv6Pod", "SubnetIPv6Svc"][purpose as usize])
    }

    pub fn cidr(purpose: Purpose) -> Self {
        Self(["WorkersCIDR", "NodeSubnetIPv6CIDR", "PodSubnetIPv6CIDR", "ServiceSubnetIPv6CIDR"][purpose as usize])
    }

    /// Set from before an interface is added until its port has been seen active.
    pub fn pending_interface(purpose: Purpose) -> Self {
        Self(if purpose == Purpose::Nodes { "Rootstock/PendingInterface" } else { "Rootstock/PendingInterfaceIPv6" })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FlowState(BTreeMap<String, String>);

impl FlowState {
    pub(super) fn decode(data: &Value) -> Result<Self, String> {
        let data = serde_json::from_value::<Option<_>>(data.clone());
        let state = Self(data.map_err(|_| "its data is not a map of strings")?.unwrap_or_default());
        match state.get(Key::VERSION) {
            Some(version) if version != VERSION => Err(format!("its format, {version:?}, is from a newer Rootstock")),
            _ => Ok(state),
        }
    }

    pub fn encode(&self) -> Value {
        self.encode_as("InfrastructureState")
    }

    pub fn encode_as(&self, kind: &str) -> Value {
        let mut state = self.clone();
        state.set(Key::VERSION, Some(VERSION));
        state.set(Key::RESOURCES_EXIST, Some("true"));
        json!({"apiVersion": PROVIDER_API_VERSION, "kind": kind, "data": state.0})
    }

    pub fn get(&self, key: Key) -> Option<&str> {
        self.0.get(key.0).map(String::as_str).filter(|value| !matches!(*value, "" | "<deleted>"))
    }

    pub fn set(&mut self, key: Key, value: Option<&str>) {
        match value {
            Some(value) => self.0.insert(key.0.into(), value.into()),
            None => self.0.remove(key.0),
        };
    }

    /// Whether Rootstock has saved this state before.
    pub fn is_ours(&self) -> bool {
        self.get(Key::VERSION).is_some()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The recorded router, unless the user supplied it.
    pub fn own_router(&self) -> Option<&str> {
        self.get(Key::ROUTER).filter(|id| self.get(Key::GIVEN_ROUTER) != Some(id))
    }

    pub fn own_network(&self) -> Option<&str> {
        self.get(Key::NETWORK).filter(|id| self.get(Key::GIVEN_NETWORK) != Some(id))
    }

    /// The IDs of what was made for the shoot, as far as the state can tell.
    pub fn own_ids(&self) -> impl Iterator<Item = &str> {
        let keys = Purpose::ALL.map(Key::subnet).into_iter().chain([Key::SECURITY_GROUP]);
        let keys = keys.chain(optional::ALL.iter().map(|kind| Key::id_of(kind)));
        keys.filter_map(|key| self.get(key)).chain(self.own_router()).chain(self.own_network())
    }

    pub fn key_pair_users(&self) -> impl Iterator<Item = &str> {
        self.get(Key::KEY_PAIR_USERS).into_iter().flat_map(|users| users.split(','))
    }
}
