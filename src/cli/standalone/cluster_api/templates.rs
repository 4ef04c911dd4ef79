//! The machines that Cluster API would make for a control plane or a MachineDeployment.

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::core::{infrastructure_of, label, owner_reference, text};
use crate::cli::standalone::documents::Document;
use crate::cli::standalone::manifests::{Manifests, namespace};
use crate::cluster_api::api::core::{self, Cluster, Machine};
use crate::cluster_api::api::{GROUP, OpenStackMachine};
use crate::cluster_api::names::{CLUSTER_LABEL, CONTROL_PLANE_LABEL};
use crate::operator::objects::{InMemory, ObjectKey};

const TEMPLATE: &str = "OpenStackMachineTemplate";
const DEPLOYMENT_LABEL: &str = "cluster.x-k8s.io/deployment-name";
const MAX_REPLICAS: u64 = 5000;
/// Where kubeadm's provider has it in v1beta2 and in v1beta1, and where others have it.
const REFERENCES: [&str; 4] = [
    "/spec/machineTemplate/spec/infrastructureRef",
    "/spec/machineTemplate/infrastructureRef",
    "/spec/infrastructureRef",
    "/spec/infrastructureTemplate",
];

pub struct Stamped {
    /// The title of what asks for it.
    pub source: String,
    pub machine: Value,
    pub infrastructure: Value,
}

/// A control plane or a MachineDeployment.
struct Set<'a> {
    document: &'a Document,
    cluster: String,
    /// What its machines are known by.
    label: (&'static str, &'a str),
    reference: &'a Value,
    zone: &'a Value,
}

/// A set counts if the files have its cluster's OpenStackCluster, and none of its machines.
///
/// `is_real` is a run that changes a real cloud. Its servers would have no bootstrap data, and never join.
pub fn machines(manifests: &Manifests, objects: &InMemory, is_real: bool) -> anyhow::Result<Vec<Stamped>> {
    let mut all = Vec::new();
    for set in sets(manifests, objects) {
        let home = namespace(&set.document.value);
        let is_its = |machine: &Value| {
            label(machine, CLUSTER_LABEL) == Some(&set.cluster) && label(machine, set.label.0) == Some(set.label.1)
        };
        if set.reference["kind"] != TEMPLATE
            || infrastructure_of(objects, &home, &set.cluster).is_none()
            || objects.read_all(&ObjectKey::new::<OpenStackMachine>(&home, "")).iter().any(is_its)
        {
            continue;
        }
        let stamped = set.stamp(manifests, &home).with_context(|| set.document.title())?;
        ensure!(
            stamped.is_empty() || !is_real,
            "{}: its machines need Cluster API's own controllers; apply the files to a management cluster, \
             try them with `plan` or --sim, or take it out of the files",
            set.document.title()
        );
        all.extend(stamped);
    }
    Ok(all)
}

fn sets<'a>(manifests: &'a Manifests, objects: &'a InMemory) -> impl Iterator<Item = Set<'a>> {
    let control_planes = manifests.of_group("controlplane.cluster.x-k8s.io").filter_map(|document| {
        let refers = |cluster: &Value| {
            let reference = &cluster["spec"]["controlPlaneRef"];
            reference["kind"] == document.value["kind"] && reference["name"] == document.name()
        };
        let clusters = objects.read_all(&ObjectKey::new::<Cluster>(&namespace(&document.value), ""));
        let cluster = text(&clusters.into_iter().find(refers)?["metadata"]["name"]).into();
        let reference = REFERENCES.iter().find_map(|path| document.value.pointer(path))?;
        Some(Set { document, cluster, label: (CONTROL_PLANE_LABEL, ""), reference, zone: &Value::Null })
    });
    control_planes.chain(manifests.of_kind(core::GROUP, "MachineDeployment").map(|document| {
        let (spec, label) = (&document.value["spec"], (DEPLOYMENT_LABEL, document.name()));
        let (cluster, machine) = (text(&spec["clusterName"]).into(), &spec["template"]["spec"]);
        Set { document, cluster, label, reference: &machine["infrastructureRef"], zone: &machine["failureDomain"] }
    }))
}

impl Set<'_> {
    fn stamp(&self, manifests: &Manifests, home: &str) -> anyhow::Result<Vec<Stamped>> {
        let replicas = Some(&self.document.value["spec"]["replicas"]).filter(|replicas| !replicas.is_null());
        let replicas = replicas.map_or(Some(1), Value::as_u64).filter(|count| *count <= MAX_REPLICAS);
        let replicas = replicas.with_context(|| format!("spec.replicas must be a number from 0 to {MAX_REPLICAS}"))?;
        let name = text(&self.reference["name"]);
        let template = manifests.of_kind(GROUP, TEMPLATE).rfind(|it| it.name() == name && namespace(&it.value) == home);
        let template = &template.with_context(|| format!("the files hold no {TEMPLATE} {name:?}"))?.value;
        let (stem, kind) = (format!("{}-", self.document.name()), text(&self.document.value["kind"]));
        let stamp = |index| {
            let (name, labels) =
                (format!("{stem}{index}"), json!({CLUSTER_LABEL: self.cluster, self.label.0: self.label.1}));
            let metadata = json!({"name": name, "generateName": stem, "namespace": home, "labels": labels});
            let machine =
                json!({"metadata": metadata, "spec": {"clusterName": self.cluster, "failureDomain": self.zone}});
            let mut infrastructure = json!({
                "apiVersion": template["apiVersion"], "kind": "OpenStackMachine", "metadata": metadata,
                "spec": template["spec"]["template"]["spec"],
            });
            infrastructure["metadata"]["ownerReferences"] = json!([owner_reference::<Machine>(&name)]);
            Stamped {
                source: format!("{kind} {} with {TEMPLATE} {}", self.document.name(), text(&self.reference["name"])),
                machine,
                infrastructure,
            }
        };
        Ok((0..replicas).map(stamp).collect())
    }
}
