//! The OpenStackServers in the files, and the objects that they refer to.

use anyhow::{Context, bail, ensure};
use k8s_openapi::api::core::v1::{Namespace, Secret};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use k8s_openapi::jiff::Timestamp;
use kube::ResourceExt;
use serde_json::{Value, json};

use crate::cli::output::note;
use crate::cli::standalone::Goal;
use crate::cli::standalone::documents::Document;
use crate::cli::standalone::manifests::{METADATA, Manifests, TOP, check_names, decode, namespace, stored_secret};
use crate::cluster_api::api::core::{Cluster, IpAddress, IpAddressClaim};
use crate::cluster_api::api::{GROUP, IdentityRef, IdentityType, Image, OpenStackClusterIdentity, OpenStackServer};
use crate::cluster_api::held::Reconciled;
use crate::cluster_api::names::{CLUSTER_LABEL, INSTANCE, OWNER, PENDING_CREATES, PROJECT};
use crate::cluster_api::server::claim_name;
use crate::gardener::validation::{Fields, Problems};
use crate::operator::objects::{InMemory, Object, Place};

const OUR_ANNOTATIONS: [&str; 4] = [PROJECT, INSTANCE, OWNER, PENDING_CREATES];

pub struct Subject {
    /// The object as it was given, with the status and our annotations kept up to date.
    pub document: Value,
}

/// Where one is defined twice, the later wins, as with `kubectl apply`.
pub fn servers(manifests: &Manifests) -> anyhow::Result<Vec<Subject>> {
    let mut subjects: Vec<Subject> = Vec::new();
    for document in manifests.of_kind(GROUP, "OpenStackServer") {
        check(&document.value).with_context(|| document.title())?;
        let subject = Subject { document: document.value.clone() };
        subjects.retain(|earlier| earlier.title() != subject.title());
        subjects.push(subject);
    }
    Ok(subjects)
}

pub fn others(manifests: &Manifests) -> anyhow::Result<InMemory> {
    let store = InMemory::default();
    for document in manifests.of_kind("", "Secret") {
        store.put(&Place::new::<Secret>(&namespace(&document.value), document.name()), stored_secret(document)?);
    }
    let inside = |document: &Document| namespace(&document.value);
    copy::<Cluster>(manifests, &store, inside);
    copy::<Image>(manifests, &store, inside);
    copy::<IpAddressClaim>(manifests, &store, inside);
    copy::<IpAddress>(manifests, &store, inside);
    copy::<Namespace>(manifests, &store, |_| String::new());
    copy::<OpenStackClusterIdentity>(manifests, &store, |_| String::new());
    Ok(store)
}

fn copy<K: Object>(manifests: &Manifests, store: &InMemory, namespace: impl Fn(&Document) -> String) {
    for document in manifests.of_kind(&K::group(&()), &K::kind(&())) {
        let mut object = document.value.clone();
        // A `kubectl get` of an older version has the same fields, as far as we read them.
        object["apiVersion"] = K::api_version(&()).into();
        if let Some(metadata) = object["metadata"].as_object_mut() {
            metadata.insert("namespace".into(), namespace(document).into());
        }
        store.put(&Place::new::<K>(&namespace(document), document.name()), object);
    }
}

pub fn has_identity(store: &InMemory, namespace: &str, reference: &IdentityRef) -> bool {
    let place = match reference.r#type {
        IdentityType::Secret => Place::new::<Secret>(namespace, &reference.name),
        IdentityType::ClusterIdentity => Place::new::<OpenStackClusterIdentity>("", &reference.name),
    };
    store.read(&place).is_some()
}

impl Subject {
    pub fn namespace(&self) -> String {
        namespace(&self.document)
    }

    pub fn title(&self) -> String {
        format!("{}/{}", self.namespace(), self.document["metadata"]["name"].as_str().unwrap_or_default())
    }

    /// The state file's record outranks the manifest. Null records a deletion.
    pub fn recall(&mut self, record: Option<Value>, is_embedded: bool) {
        match record {
            Some(record) => self.set(&record),
            None if is_embedded && !self.document["status"].is_null() => {
                note("warning: the object's status is from another cloud, and is ignored under --sim");
                self.set(&Value::Null);
            }
            None if is_embedded => self.set(&Value::Null),
            None => {}
        }
    }

    /// Takes over what a run has left. `None` is an object that is gone.
    pub fn update(&mut self, stored: Option<&Value>) {
        self.set(&stored.map(record).unwrap_or_default());
    }

    fn set(&mut self, record: &Value) {
        let annotations: Value = OUR_ANNOTATIONS.iter().map(|key| (*key, record["annotations"][key].clone())).collect();
        json_patch::merge(&mut self.document, &json!({"status": null, "metadata": {"annotations": annotations}}));
        json_patch::merge(&mut self.document, &json!({"status": record["status"]}));
        if self.document["metadata"]["annotations"] == json!({}) {
            json_patch::merge(&mut self.document, &json!({"metadata": {"annotations": null}}));
        }
    }

    /// The object as a cluster would hold it on the way to `goal`. The verb decides, whatever the manifest says.
    pub fn as_stored(&self, store: &InMemory, goal: Goal) -> anyhow::Result<OpenStackServer> {
        let (mut server, namespace) = (decode::<OpenStackServer>(&self.document)?, self.namespace());
        server.metadata.namespace = Some(namespace.clone());
        server.metadata.finalizers = Some(vec![OpenStackServer::FINALIZER.into()]);
        server.metadata.deletion_timestamp = (goal == Goal::Gone).then(|| Time(Timestamp::now()));
        // Its Cluster is asked only whether it is paused.
        if let Some(name) = server.labels().get(CLUSTER_LABEL)
            && store.read(&Place::new::<Cluster>(&namespace, name)).is_none()
        {
            store.put(&Place::new::<Cluster>(&namespace, name), json!(Cluster::new(name, Default::default())));
        }
        let (claim, wants_address) =
            (claim_name(&server), server.spec.floating_ip_pool_ref.is_some() && goal == Goal::Exists);
        if wants_address && store.read(&Place::new::<IpAddressClaim>(&namespace, &claim)).is_none() {
            bail!(
                "spec.floatingIPPoolRef: no pool runs here; add the IPAddressClaim {claim:?} and its IPAddress to the files"
            );
        }
        Ok(server)
    }
}

/// What the state file keeps of it.
pub fn record(object: &Value) -> Value {
    let ours =
        OUR_ANNOTATIONS.iter().filter_map(|key| Some((*key, object["metadata"]["annotations"].get(key)?.clone())));
    json!({"status": object["status"], "annotations": ours.collect::<Value>()})
}

/// No API server has checked a file, and a misspelt `rootVolume` must not pass for "no volume".
fn check(value: &Value) -> anyhow::Result<()> {
    let mut problems = Problems::default();
    Fields::new("", value, TOP, &mut problems);
    Fields::new("metadata", &value["metadata"], METADATA, &mut problems);
    let server: OpenStackServer = decode(problems.or(value)?)?;
    ensure!(value["spec"].is_object(), "spec is required");
    check_names(server.own_name(), &namespace(value))?;
    let mut unknown = Vec::new();
    find_dropped(&value["spec"], &json!(server.spec), "spec", &mut unknown);
    ensure!(unknown.is_empty(), "there is no such field: {}", unknown.join(", "));
    Ok(())
}

/// What decoding has dropped. An empty list or a null is dropped from known fields too, and says nothing.
fn find_dropped(given: &Value, kept: &Value, path: &str, dropped: &mut Vec<String>) {
    match given {
        Value::Null => {}
        Value::Array(items) if items.is_empty() => {}
        _ if kept.is_null() => dropped.push(path.into()),
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(index, item)| find_dropped(item, &kept[index], &format!("{path}[{index}]"), dropped));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| {
                find_dropped(field, &kept[key], &format!("{path}.{}", key.escape_debug()), dropped)
            });
        }
        _ => {}
    }
}
