//! Platform networks and their address pools, which the active controller's pass applies for the whole system.

use serde_json::{Value, json};

use super::edit::Edit;
use super::step::stand_in;
use super::{Needs, Plan, Step, Then};
use crate::operator::objects::Object;
use crate::starlingx::api::{AddressPool, PlatformNetwork};
use crate::starlingx::profile::canonical_ip;
use crate::starlingx::sysinv::{Network, Pool, System};

pub const POOL: &str = "address pool";
pub const NETWORK: &str = "platform network";
const ASSIGNMENT: &str = "pool assignment";
const NEEDS_UNLOCK: &str = "hosts take the new addresses only when they are locked and unlocked";

/// What the namespace's objects say.
#[derive(Debug, Clone, Default)]
pub struct Networks {
    pub networks: Vec<PlatformNetwork>,
    pub pools: Vec<AddressPool>,
}

/// How one object stands to sysinv.
#[derive(Debug, Clone)]
pub struct Standing {
    pub kind: &'static str,
    pub name: String,
    pub id: Option<String>,
    /// Empty if it is in sync.
    pub delta: String,
}

pub struct NetworksPlan {
    pub plan: Plan,
    pub standings: Vec<Standing>,
    /// As the steps leave it, so that an interface can be planned on a network that is yet to be made.
    pub system: System,
}

impl Step {
    pub fn is_for_a_platform_network(&self) -> bool {
        [POOL, NETWORK, ASSIGNMENT].contains(&&*self.change.kind)
    }
}

pub fn plan(desired: &Networks, system: &System) -> NetworksPlan {
    let mut work = NetworksPlan { plan: Plan::default(), standings: Vec::new(), system: system.clone() };
    let mut networks: Vec<_> = desired.networks.iter().filter(|it| !it.is_deleting()).collect();
    // sysinv gives the cluster's networks a second IP family only after the OAM network.
    networks.sort_by_key(|it| it.spec.r#type != "oam");
    for network in networks {
        let mut deltas = Vec::new();
        for name in &network.spec.associated_address_pools {
            match desired.pools.iter().find(|it| it.own_name() == name) {
                Some(pool) => deltas.extend(work.pool_of(network, pool)),
                None => {
                    deltas.push(work.leave(network, &format!("there is no AddressPool {name:?}")));
                    break;
                }
            }
        }
        let id =
            work.row_of(network).map(|it| it.uuid.clone()).filter(|id| system.networks.iter().any(|it| it.uuid == *id));
        work.standings.push(Standing { kind: NETWORK, name: network.own_name().into(), id, delta: deltas.join("\n") });
    }
    work
}

impl NetworksPlan {
    fn row_of(&self, network: &PlatformNetwork) -> Option<&Network> {
        let id = network.status.as_ref().and_then(|status| status.id.as_ref());
        self.system.networks.iter().find(|it| Some(&it.uuid) == id).or_else(|| self.system.network(network.own_name()))
    }

    /// Returns what the network itself lacks.
    fn pool_of(&mut self, network: &PlatformNetwork, pool: &AddressPool) -> Vec<String> {
        let name = pool.own_name();
        let id = pool.status.as_ref().and_then(|status| status.id.as_deref());
        let row = id.and_then(|id| self.system.pool(id)).or_else(|| self.system.pool(name)).cloned();
        let refusal = self.refusal(network, pool, row.as_ref());
        let edit = differences(network, pool, &row.clone().unwrap_or_default());
        let step = match &row {
            Some(row) => edit.step(POOL, name, &["addrpools", &row.uuid]),
            None => Some(edit.creation(POOL, name, &["addrpools"])),
        };
        let delta = step.map(|step| self.add(network, step, refusal)).unwrap_or_default();
        self.standings.push(Standing {
            kind: POOL,
            name: name.into(),
            id: row.as_ref().map(|it| it.uuid.clone()),
            delta,
        });
        let id = row.as_ref().map_or_else(|| stand_in(POOL, name), |it| it.uuid.clone());
        if row.is_none() && refusal.is_none() {
            let (network, prefix) = (pool.spec.subnet.clone(), pool.spec.prefix);
            self.system.pools.push(Pool { uuid: id.clone(), name: name.into(), network, prefix, ..Pool::default() });
        }
        // That type stands for pools alone.
        if network.spec.r#type == "other" { Vec::new() } else { self.join(network, pool, &id, refusal) }
    }

    fn join(&mut self, network: &PlatformNetwork, pool: &AddressPool, id: &str, refusal: Option<&str>) -> Vec<String> {
        let (name, spec) = (network.own_name(), &network.spec);
        let Some(row) = self.row_of(network).cloned() else {
            let body = json!({"name": name, "type": spec.r#type, "dynamic": spec.dynamic, "pool_uuid": id});
            if refusal.is_none() {
                let (uuid, kind) = (stand_in(NETWORK, name), spec.r#type.clone());
                self.system.networks.push(Network {
                    uuid,
                    name: name.into(),
                    pool_uuid: id.into(),
                    kind,
                    dynamic: spec.dynamic,
                });
            }
            return vec![self.add(network, Step::create(NETWORK, name, &["networks"], body), refusal)];
        };
        let mut deltas = Vec::new();
        if (&row.kind, row.dynamic) != (&spec.r#type, spec.dynamic)
            && spec.associated_address_pools[0] == pool.own_name()
        {
            deltas.push(self.leave(network, "sysinv cannot change a network's type, nor whether it is dynamic"));
        }
        match self.assigned(&row, pool) {
            Some(present) if present == id => return deltas,
            Some(present) if present == row.pool_uuid => {
                deltas.push(self.leave(network, "sysinv cannot replace a network's primary pool; edit that pool"));
                return deltas;
            }
            Some(present) => {
                let old = self.system.pool_assignments.iter().find(|it| it.address_pool_uuid == present);
                let title = format!("{} on {name}", self.system.pool(&present).map_or("", |it| &it.name));
                let step = old.map(|it| Step::delete(ASSIGNMENT, &title, &["network_addresspools", &it.uuid]));
                deltas.extend(step.map(|step| self.add(network, step, refusal)));
            }
            None => {}
        }
        let (title, body) =
            (format!("{} on {name}", pool.own_name()), json!({"network_uuid": row.uuid, "address_pool_uuid": id}));
        deltas.push(self.add(network, Step::create(ASSIGNMENT, &title, &["network_addresspools"], body), refusal));
        deltas
    }

    /// The UUID of the network's pool in the same IP family.
    fn assigned(&self, network: &Network, pool: &AddressPool) -> Option<String> {
        let others = self.system.pool_assignments.iter().filter(|it| it.network_uuid == network.uuid);
        let ids = [&network.pool_uuid].into_iter().chain(others.map(|it| &it.address_pool_uuid));
        let mut pools = ids.filter_map(|id| self.system.pool(id));
        pools.find(|it| it.network.contains(':') == pool.spec.subnet.contains(':')).map(|it| it.uuid.clone())
    }

    /// Upstream's rules for what is left alone, since a change would cut a running system off.
    fn refusal(&self, network: &PlatformNetwork, pool: &AddressPool, row: Option<&Pool>) -> Option<&'static str> {
        let is_in_use = self.row_of(network).is_some_and(|it| self.assigned(it, pool).is_some());
        let is_incomplete = row.is_some_and(|row| {
            (row.controller0_address.is_empty() && pool.spec.controller0_address.is_some())
                || (row.controller1_address.is_empty() && pool.spec.controller1_address.is_some())
        });
        match &*network.spec.r#type {
            "oam" | "mgmt" | "admin" if !network.is_principal() => {
                Some("this type changes only in the scope principal")
            }
            "mgmt" if is_in_use && !self.system.is_simplex() => Some("only a simplex system can change this pool"),
            "oam" | "mgmt" | "admin" | "other" => None,
            _ => (is_in_use && !is_incomplete).then_some("a pool of this type cannot change once it is assigned"),
        }
    }

    /// Returns the line for a status.
    fn add(&mut self, network: &PlatformNetwork, step: Step, refusal: Option<&str>) -> String {
        let summary = step.summary();
        if let Some(why) = refusal {
            return self.leave(network, &format!("{summary} is not applied: {why}"));
        }
        let kind = &*network.spec.r#type;
        let step = step.needs(if kind == "mgmt" && self.system.is_simplex() { Needs::Locked } else { Needs::Any });
        let step =
            if matches!(kind, "oam" | "mgmt") && !self.system.is_simplex() { step.risking(NEEDS_UNLOCK) } else { step };
        self.plan.steps.push(step.then(Then::Look));
        summary
    }

    /// It is the network that is out of sync, and the host goes on.
    fn leave(&mut self, network: &PlatformNetwork, why: &str) -> String {
        self.plan.warnings.push(format!("PlatformNetwork {:?}: {why}", network.own_name()));
        why.into()
    }
}

fn differences(network: &PlatformNetwork, pool: &AddressPool, row: &Pool) -> Edit {
    let (spec, mut edit) = (&pool.spec, Edit::default());
    edit.set("name", &*row.name, pool.own_name());
    if row.prefix != spec.prefix {
        // sysinv takes only texts and lists in a patch of a pool.
        edit.send("prefix", if row.uuid.is_empty() { json!(spec.prefix) } else { json!(spec.prefix.to_string()) });
        edit.set("prefix", row.prefix, spec.prefix);
    }
    for (field, now, wanted) in [
        ("network", &row.network, Some(&spec.subnet)),
        ("floating_address", &row.floating_address, spec.floating_address.as_ref()),
        ("controller0_address", &row.controller0_address, spec.controller0_address.as_ref()),
        ("controller1_address", &row.controller1_address, spec.controller1_address.as_ref()),
        ("gateway_address", &row.gateway_address, spec.gateway.as_ref().filter(|_| network.spec.r#type != "other")),
    ] {
        edit.text(field, &canonical_ip(now), wanted.map(|ip| canonical_ip(ip)).as_deref());
    }
    edit.text("order", &row.order, spec.allocation.order.as_deref());
    let sorted = |mut ranges: Vec<Vec<String>>| {
        ranges.iter_mut().flatten().for_each(|ip| *ip = canonical_ip(ip));
        ranges.sort();
        Value::from(ranges)
    };
    if !spec.allocation.ranges.is_empty() {
        let wanted = spec.allocation.ranges.iter().map(|it| vec![it.start.clone(), it.end.clone()]);
        edit.set("ranges", sorted(row.ranges.clone()), sorted(wanted.collect()));
    }
    edit
}
