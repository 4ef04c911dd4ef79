//! Making and changing address pools and networks, and a network's second pool.

use ipnet::IpNet;
use serde_json::{Value, json};

use crate::record::{Record, new_id};
use crate::reply::Outcome;
use crate::sysinv::inventory::{Network, Pool, System, find, position};
use crate::sysinv::wire::{Fields, bad, loose_patch, missing, number_of};

const ADDRESSES: [&str; 4] = ["floating_address", "controller0_address", "controller1_address", "gateway_address"];
const SETTINGS: [&str; 5] = ["name", "network", "prefix", "order", "ranges"];

impl System {
    pub(in crate::sysinv) fn create_pool(&mut self, body: &Value) -> Outcome<Value> {
        let pool = Pool::of(new_id(), Fields::of(body, &[&SETTINGS[..], &ADDRESSES].concat())?.0)?;
        refuse_if!(409 => self.pools.iter().any(|it| it.name == pool.name), "The pool {} exists already.", pool.name);
        let view = pool.view();
        self.pools.push(pool);
        Ok(view)
    }

    pub(in crate::sysinv) fn patch_pool(&mut self, id: &str, body: &Value) -> Outcome<Value> {
        let at = position(&self.pools, id)?;
        if self.networks.iter().any(|it| it.kind == "mgmt" && it.pool.uuid == id) {
            refuse_if!(!self.is_simplex(), "The management pool cannot change on this system.");
            self.hosts[0].require_locked("change the management pool")?;
        }
        let mut fields = Record::of(self.pools[at].view());
        for operation in loose_patch(body)? {
            refuse_if!(operation.verb != "replace", "Attributes cannot be added or removed.");
            refuse_if!(operation.value.is_number(), "{} must be text or a list.", operation.field);
            if !SETTINGS.contains(&operation.field) && !ADDRESSES.contains(&operation.field) {
                return Err(operation.unknown());
            }
            fields.set(operation.field, operation.value.clone());
        }
        self.pools[at] = Pool::of(id.into(), fields)?;
        self.networks.iter_mut().filter(|it| it.pool.uuid == id).for_each(|it| it.pool = self.pools[at].clone());
        Ok(self.pools[at].view())
    }

    pub(in crate::sysinv) fn create_network(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["name", "type", "dynamic", "pool_uuid"])?;
        let (kind, pool) = (given.required("type")?, find(&self.pools, given.required("pool_uuid")?)?.clone());
        refuse_if!(409 => self.network_of_kind(kind).is_some(), "There is a network of the type {kind} already.");
        let mut network = Network::new(self.networks.len() + 1, given.required("name")?, kind, pool);
        network.is_dynamic = given.0.get("dynamic").as_bool();
        let view = network.view();
        self.networks.push(network);
        Ok(view)
    }

    pub(in crate::sysinv) fn assign_pool(&mut self, body: &Value) -> Outcome<Value> {
        let given = Fields::of(body, &["network_uuid", "address_pool_uuid"])?;
        let (at, pool) =
            (position(&self.networks, given.required("network_uuid")?)?, given.required("address_pool_uuid")?);
        let is_ipv4 = find(&self.pools, pool)?.range.addr().is_ipv4();
        let network = &mut self.networks[at];
        let has_family = network.second_pool.is_some() || network.pool.range.addr().is_ipv4() == is_ipv4;
        refuse_if!(has_family, "{} has a pool of that family already.", network.name);
        network.second_pool = Some(pool.into());
        Ok(assignment(network, pool))
    }

    pub(in crate::sysinv) fn unassign_pool(&mut self, id: &str) -> Outcome<()> {
        refuse_if!(self.networks.iter().any(|it| it.pool.uuid == id), "A primary pool cannot be removed.");
        let network = self.networks.iter_mut().find(|it| it.second_pool.as_deref() == Some(id));
        network.ok_or_else(|| missing("pool assignment", id))?.second_pool = None;
        Ok(())
    }

    pub(in crate::sysinv) fn pool_assignment_views(&self) -> Vec<Value> {
        let of = |it: &Network| [Some(&it.pool.uuid), it.second_pool.as_ref()].map(|pool| Some(assignment(it, pool?)));
        self.networks.iter().flat_map(of).flatten().collect()
    }
}

/// A pool is in one network, so its UUID serves for the assignment too.
fn assignment(network: &Network, pool: &str) -> Value {
    json!({"uuid": pool, "network_uuid": network.uuid, "address_pool_uuid": pool})
}

impl Pool {
    fn of(uuid: String, settings: Record) -> Outcome<Self> {
        let given = Fields(settings);
        let prefix = number_of("prefix", given.0.get("prefix"))?.and_then(|prefix| u8::try_from(prefix).ok());
        let network = given.ip("network")?;
        let range = prefix
            .and_then(|prefix| IpNet::new(network, prefix).ok())
            .ok_or_else(|| bad("The prefix is not valid."))?;
        refuse_if!(range != range.trunc(), "Host bits must be zero.");
        for field in ADDRESSES.into_iter().filter(|field| given.0.given(field).is_some()) {
            refuse_if!(!range.contains(&given.ip(field)?), "{field} is not in {range}.");
        }
        Ok(Self { uuid, name: given.required("name")?.into(), range, settings: given.0 })
    }
}
