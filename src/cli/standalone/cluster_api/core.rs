//! What Cluster API's core does for the controllers, done here in its place.

use anyhow::{Context, bail};
use k8s_openapi::api::core::v1::Secret;
use serde_json::{Value, json};

use crate::cli::output::note;
use crate::cli::standalone::manifests::decode;
use crate::cluster_api::Controller;
use crate::cluster_api::api::core::{Cluster, Machine};
use crate::cluster_api::api::{OpenStackCluster, OpenStackMachine, OpenStackServer};
use crate::cluster_api::machine::server_of;
use crate::cluster_api::names::{CLUSTER_LABEL, CONTROL_PLANE_LABEL, PAUSED};
use crate::operator::objects::{InMemory, Object, ObjectKey, Overlay};

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn label<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object["metadata"]["labels"][key].as_str()
}

/// The cluster or the machine that a server belongs to.
pub fn owner_of(server: &Value) -> Option<ObjectKey> {
    [Controller::Cluster, Controller::Machine].into_iter().find_map(|controller| {
        let name = owner_name(server, &controller.kind().kind)?.into();
        Some(ObjectKey { name, ..ObjectKey::of_value(&controller.kind(), server) })
    })
}

pub fn owner_name<'a>(object: &'a Value, kind: &str) -> Option<&'a str> {
    object["metadata"]["ownerReferences"].as_array()?.iter().find(|owner| owner["kind"] == kind)?["name"].as_str()
}

/// Ties an object to the `K` whose `infrastructureRef` names it. Where the files have none, one is made from `new`.
fn own<K: Object>(objects: &InMemory, key: &ObjectKey, default_name: &str, new: Value) -> (ObjectKey, Value) {
    let mut object = objects.read(key).unwrap_or_default();
    let (kind, all) = (K::kind(&()), ObjectKey::new::<K>(&key.namespace, ""));
    let refers = |owner: &Value| {
        let reference = &owner["spec"]["infrastructureRef"];
        reference["kind"] == key.kind.kind && reference["name"] == key.name
    };
    let name = owner_name(&object, &kind).map(String::from);
    let found = || objects.read_all(&all).into_iter().find(refers).map(|it| text(&it["metadata"]["name"]).into());
    let owner = ObjectKey { name: name.or_else(found).unwrap_or_else(|| default_name.into()), ..all.clone() };
    let mut stored = objects.read(&owner).unwrap_or(new);
    let reference = json!({"kind": key.kind.kind, "name": key.name});
    let metadata = json!({"name": owner.name, "namespace": owner.namespace});
    json_patch::merge(&mut stored, &json!({"metadata": metadata, "spec": {"infrastructureRef": reference}}));
    objects.put(&owner, stored.clone());
    object["metadata"]["ownerReferences"] = json!([owner_reference::<K>(&owner.name)]);
    objects.put(key, object);
    (owner, stored)
}

pub fn owner_reference<K: Object>(name: &str) -> Value {
    json!({"apiVersion": K::api_version(&()), "kind": K::kind(&()), "name": name, "uid": ""})
}

/// The Cluster's name is the one that the cloud's resources get.
pub fn own_clusters(objects: &InMemory) -> anyhow::Result<()> {
    let all = ObjectKey::new::<OpenStackCluster>("", "");
    let mut owners = Vec::new();
    for cluster in objects.read_all(&all) {
        let key = ObjectKey::of_value(&all.kind, &cluster);
        let (owner, _) = own::<Cluster>(objects, &key, label(&cluster, CLUSTER_LABEL).unwrap_or(&key.name), json!({}));
        if owners.contains(&owner) {
            bail!("{owner} has two OpenStackClusters, which would share all their cloud resources");
        }
        owners.push(owner);
    }
    Ok(())
}

/// The controllers wait for an object's Cluster, and ask it only whether it is paused.
pub fn give_cluster(objects: &InMemory, key: &ObjectKey) {
    let object = objects.read(key).unwrap_or_default();
    let Some(name) = label(&object, CLUSTER_LABEL) else { return };
    let cluster = ObjectKey::new::<Cluster>(&key.namespace, name);
    if objects.read(&cluster).is_none() {
        objects.put(&cluster, json!({"metadata": {"name": name, "namespace": key.namespace}, "spec": {}}));
    }
}

/// Returns the place of the OpenStackMachine's Machine.
pub fn own_machine(objects: &InMemory, key: &ObjectKey) -> anyhow::Result<ObjectKey> {
    let labels = objects.read(key).unwrap_or_default()["metadata"]["labels"].take();
    let (owner, mut machine) = own::<Machine>(objects, key, &key.name, json!({"metadata": {"labels": labels}}));
    let named = label(&machine, CLUSTER_LABEL).or(machine["spec"]["clusterName"].as_str()).map(String::from);
    let only = || match &objects.read_all(&ObjectKey::new::<Cluster>(&key.namespace, ""))[..] {
        [only] => Some(text(&only["metadata"]["name"]).into()),
        _ => None,
    };
    machine["metadata"]["labels"][CLUSTER_LABEL] = named.or_else(only).into();
    objects.put(&owner, machine);
    cluster_of(objects, &owner)
        .with_context(|| format!("the files lack its OpenStackCluster, or its label {CLUSTER_LABEL} names none"))?;
    Ok(owner)
}

/// A Machine's OpenStackCluster.
fn cluster_of(objects: &InMemory, machine: &ObjectKey) -> Option<Value> {
    infrastructure_of(objects, &machine.namespace, label(&objects.read(machine)?, CLUSTER_LABEL)?)
}

pub fn infrastructure_of(objects: &InMemory, namespace: &str, cluster: &str) -> Option<Value> {
    let cluster = objects.read(&ObjectKey::new::<Cluster>(namespace, cluster))?;
    objects.read(&ObjectKey::new::<OpenStackCluster>(namespace, text(&cluster["spec"]["infrastructureRef"]["name"])))
}

/// Gives empty bootstrap data to a machine that would wait for it for ever. Says whether it has.
pub fn give_bootstrap_data(objects: &InMemory, machine: &ObjectKey, infrastructure: &ObjectKey) -> bool {
    let (mut object, own) =
        (objects.read(machine).unwrap_or_default(), objects.read(infrastructure).unwrap_or_default());
    if !text(&object["spec"]["bootstrap"]["dataSecretName"]).is_empty() {
        return false;
    }
    let secret = ObjectKey::new::<Secret>(&machine.namespace, "no-bootstrap-data");
    objects.put(&secret, json!({"metadata": {"name": secret.name}, "data": {"value": ""}}));
    json_patch::merge(&mut object, &json!({"spec": {"bootstrap": {"dataSecretName": secret.name}}}));
    objects.put(machine, object);
    // One that has had a server gets no other.
    text(&own["spec"]["providerID"]).is_empty()
}

/// A machine or a bastion is deleted through its OpenStackServer. Without a state, that is worked out again.
pub fn recall_server(objects: &InMemory, key: &ObjectKey) -> anyhow::Result<()> {
    let object = objects.read(key).unwrap_or_default();
    let server = if key.kind == Controller::Machine.kind() {
        let machine = ObjectKey::new::<Machine>(&key.namespace, owner_name(&object, "Machine").unwrap_or_default());
        let cluster = decode(&cluster_of(objects, &machine).unwrap_or_default())?;
        Some(server_of::of_machine(&decode::<OpenStackMachine>(&object)?, &cluster)?)
    } else if key.kind == Controller::Cluster.kind() {
        server_of::of_bastion(&decode(&object)?)?
    } else {
        None
    };
    if let Some(mut server) = server.filter(|server| objects.read(&ObjectKey::of(server)).is_none()) {
        server.metadata.finalizers = Some(vec![Controller::Server.served().finalizer.into()]);
        server.metadata.uid = Some(String::new());
        objects.put(&ObjectKey::of::<OpenStackServer>(&server), json!(server));
    }
    Ok(())
}

/// A plan is often made during a pause, to see what will follow it.
pub fn resume(store: &Overlay) {
    for kind in Controller::ALL.map(Controller::kind).into_iter().chain([ObjectKey::new::<Cluster>("", "").kind]) {
        for mut object in
            store.objects().read_all(&ObjectKey { kind: kind.clone(), ..ObjectKey::new::<Cluster>("", "") })
        {
            if object["spec"]["paused"] == true || !object["metadata"]["annotations"][PAUSED].is_null() {
                let key = ObjectKey::of_value(&kind, &object);
                note(&format!("warning: {key} is paused; the plan shows what follows the pause"));
                json_patch::merge(
                    &mut object,
                    &json!({"spec": {"paused": null}, "metadata": {"annotations": {PAUSED: null}}}),
                );
                store.set(&key, Some(object));
            }
        }
    }
}

/// A control plane's Machine that no cluster has placed.
pub struct Unplaced(ObjectKey);

impl Unplaced {
    pub fn of(objects: &InMemory, key: &ObjectKey) -> Option<Self> {
        let machine = objects.read(key)?;
        let is_stamped = machine["metadata"]["generateName"].is_string() && machine["metadata"]["uid"].is_null();
        (is_stamped && label(&machine, CONTROL_PLANE_LABEL).is_some()).then(|| Self(key.clone()))
    }

    /// Spreads them over their clusters' zones, as a control plane provider does.
    pub fn place_all(all: &[Self], store: &Overlay) {
        for (index, Self(key)) in all.iter().enumerate() {
            let Some(mut machine) = store.objects().read(key) else { continue };
            let cluster = cluster_of(store.objects(), key).unwrap_or_default();
            let domains = cluster["status"]["failureDomains"].as_object().into_iter().flatten();
            let zones: Vec<_> = domains.filter(|(_, it)| it["controlPlane"] == true).map(|(zone, _)| zone).collect();
            if machine["spec"]["failureDomain"].is_null() && !zones.is_empty() {
                machine["spec"]["failureDomain"] = json!(zones[index % zones.len()]);
                store.set(key, Some(machine));
            }
        }
    }
}
