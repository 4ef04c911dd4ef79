//! `--sim`: the freshly bootstrapped system that a namespace's manifests describe.
//!
//! What is wrong in them is left out here, and is reported by the run itself.

mod machine;
mod networks;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::ensure;
use serde_json::Value;

use self::machine::{DesiredHost, FIRST_CONTROLLER};
use super::input::{self, Subject};
use crate::cli::standalone::documents::Document;
use crate::cli::standalone::manifests::{Manifests, namespace};
use crate::operator::objects::{InMemory, Objects};
use crate::sim::Sim;
use crate::sim::blueprint::{Backend, Blueprint};
use crate::starlingx::api::{GROUP, Host, Profile, items};
use crate::starlingx::peers::Role;
use crate::starlingx::profile::Composite;

/// By namespace, which is the system's region in the embedded cloud.
pub type Blueprints = BTreeMap<String, Blueprint>;

/// One namespace of the files.
struct System<'a> {
    manifests: &'a Manifests,
    namespace: &'a str,
    hosts: Vec<DesiredHost>,
}

pub async fn blueprints(documents: Vec<Document>) -> anyhow::Result<Blueprints> {
    let manifests = Manifests::new(documents, None);
    let (objects, subjects) = input::read(&manifests)?;
    ensure!(!subjects.is_empty(), "the input holds no Host ({GROUP}/v1)");
    Ok(describe(&manifests, &objects, &subjects).await)
}

/// A system that the embedded cloud has already stays as it is.
pub fn bootstrap(sim: &Sim, blueprints: &Blueprints) -> anyhow::Result<()> {
    Ok(blueprints.iter().try_for_each(|(region, blueprint)| sim.bootstrap_starlingx(region, blueprint.clone()))?)
}

pub(super) async fn describe(manifests: &Manifests, store: &Arc<InMemory>, subjects: &[Subject]) -> Blueprints {
    let (objects, mut blueprints) = (Objects::new(store.clone()), Blueprints::new());
    for subjects in subjects.chunk_by(|one, other| one.namespace == other.namespace) {
        let mut system = System { manifests, namespace: &subjects[0].namespace, hosts: Vec::new() };
        for subject in subjects {
            system.hosts.extend(wanted(&objects, subject).await);
        }
        if system.hosts.iter().all(|host| host.name != FIRST_CONTROLLER) {
            system.hosts.insert(0, DesiredHost { name: FIRST_CONTROLLER.into(), ..DesiredHost::default() });
        }
        blueprints.insert(system.namespace.into(), system.blueprint(subjects));
    }
    blueprints
}

async fn wanted(objects: &Objects, subject: &Subject) -> Option<DesiredHost> {
    let host: Host = objects.get(&subject.namespace, &subject.name).await.ok()??;
    let profile = Composite::of(objects, &host).await.ok()?.profile;
    Some(DesiredHost { name: subject.name.clone(), marks: host.spec.r#match.unwrap_or_default(), profile })
}

impl System<'_> {
    fn blueprint(&self, subjects: &[Subject]) -> Blueprint {
        let is_all_in_one = self.profiles().any(|it| it.role() == "controller" && it.has_subfunction("worker"));
        let is_simplex = is_all_in_one && subjects.iter().all(|host| host.name == FIRST_CONTROLLER);
        let has_storage_hosts = subjects.iter().any(|host| host.role() == Role::Storage);
        let system = self.specs("System").pop_first();
        let mut blueprint = Blueprint {
            name: system.map_or(self.namespace, |(name, _)| name).into(),
            is_all_in_one,
            mode: if is_simplex { "simplex" } else { "duplex" }.into(),
            vswitch_type: self.vswitch(system.map(|(_, spec)| spec)).into(),
            backend: self.backend(system.map(|(_, spec)| spec), is_simplex, has_storage_hosts),
            machines: self.hosts.iter().enumerate().map(|(index, host)| machine::for_host(host, index)).collect(),
            ..Blueprint::default()
        };
        self.add_networks(&mut blueprint);
        blueprint
    }

    fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.hosts.iter().map(|host| &host.profile)
    }

    /// By name.
    fn specs(&self, kind: &'static str) -> BTreeMap<&str, &Value> {
        let own = self.manifests.of_kind(GROUP, kind).filter(|document| namespace(&document.value) == self.namespace);
        own.map(|document| (document.name(), &document.value["spec"])).collect()
    }

    fn vswitch<'a>(&self, system: Option<&'a Value>) -> &'a str {
        let mut cores = self.profiles().flat_map(|it| items(&it.processors)).flat_map(|node| &node.functions);
        let mut pages = self.profiles().flat_map(|it| items(&it.memory)).flat_map(|node| &node.functions);
        let is_used = cores.any(|it| it.function == "vswitch" && it.count > 0)
            || pages.any(|it| it.function == "vswitch" && it.page_count > 0);
        system.and_then(|spec| spec["vswitchType"].as_str()).unwrap_or(if is_used { "ovs-dpdk" } else { "none" })
    }

    fn backend(&self, system: Option<&Value>, is_simplex: bool, has_storage_hosts: bool) -> Option<Backend> {
        let usual = if is_simplex { 1 } else { 2 };
        let Some(system) = system else {
            let mut storage = self.profiles().filter_map(|it| it.storage.as_ref());
            let is_used = has_storage_hosts || storage.any(|it| it.monitor.is_some() || !items(&it.osds).is_empty());
            return is_used.then(|| Backend { kind: "ceph".into(), replication: usual });
        };
        system["storage"]["backends"].as_array()?.iter().find_map(|backend| {
            let kind = backend["type"].as_str().filter(|kind| matches!(*kind, "ceph" | "ceph-rook"))?;
            Some(Backend { kind: kind.into(), replication: number(&backend["replicationFactor"]).unwrap_or(usual) })
        })
    }
}

fn number<T: TryFrom<u64>>(value: &Value) -> Option<T> {
    value.as_u64()?.try_into().ok()
}
