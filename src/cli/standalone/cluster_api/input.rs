//! Cluster API's objects in the files, as an API server would hold them.

use std::collections::HashSet;

use anyhow::{Context, ensure};
use k8s_openapi::api::core::v1::{Namespace, Secret};
use serde_json::{Value, json};

use super::checker::Checker;
use super::{core, record, templates};
use crate::cli::output::note;
use crate::cli::standalone::args::{Args, Goal};
use crate::cli::standalone::credentials;
use crate::cli::standalone::environment::Environment;
use crate::cli::standalone::manifests::{Manifests, check_names, namespace, stored_secret};
use crate::cli::standalone::state_file::Access;
use crate::cluster_api::Controller;
use crate::cluster_api::api::core::{Cluster, IpAddress, IpAddressClaim, Machine};
use crate::cluster_api::api::{OpenStackClusterIdentity, OpenStackFloatingIpPool};
use crate::cluster_api::compute::Identity;
use crate::cluster_api::server::claim_name;
use crate::operator::objects::{InMemory, Object, ObjectKey};

/// An object that is reported on.
pub struct Subject {
    pub controller: Controller,
    pub key: ObjectKey,
    /// As it was given.
    pub document: Value,
    /// Whether the state file knows it.
    pub is_recorded: bool,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Input {
    pub objects: InMemory,
    /// In the order of the controllers.
    pub subjects: Vec<Subject>,
    /// The objects in the files that a controller may write.
    pub given: HashSet<ObjectKey>,
    /// For objects whose Secret is not in the files.
    pub identity: Option<Identity>,
    /// Control plane Machines that get a zone once their cluster has found its zones.
    pub unplaced: Vec<core::Unplaced>,
}

impl Subject {
    pub fn new(controller: Controller, key: ObjectKey, document: Value) -> Self {
        Self { controller, key, document, is_recorded: false, warnings: Vec::new() }
    }
}

pub fn read(args: &Args, manifests: &Manifests, goal: Goal, access: Access) -> anyhow::Result<Input> {
    let mut input = Input::default();
    for document in manifests.of_kind("", "Secret") {
        input
            .objects
            .put(&ObjectKey::new::<Secret>(&namespace(&document.value), document.name()), stored_secret(document)?);
    }
    input.copy::<Cluster>(manifests, namespace);
    input.copy::<Machine>(manifests, namespace);
    input.copy::<Namespace>(manifests, |_| String::new());
    input.copy::<OpenStackClusterIdentity>(manifests, |_| String::new());
    let written = [input.copy::<IpAddressClaim>(manifests, namespace), input.copy::<IpAddress>(manifests, namespace)];
    input.given.extend(written.concat());
    for controller in Controller::ALL {
        let (kind, mut checker) = (controller.kind(), Checker::new(controller));
        for document in manifests.of_kind(&kind.group, &kind.kind) {
            input.add(controller, &mut checker, document.value.clone()).with_context(|| document.title())?;
        }
    }
    core::own_clusters(&input.objects)?;
    let is_real = access == Access::Write && !args.sim;
    let (machines, mut checker) =
        (templates::machines(manifests, &input.objects, is_real)?, Checker::new(Controller::Machine));
    for templates::Stamped { source, machine, infrastructure } in machines {
        input.objects.put(&ObjectKey::of_value(&ObjectKey::new::<Machine>("", "").kind, &machine), machine);
        let subject = input.add(Controller::Machine, &mut checker, infrastructure).with_context(|| source.clone())?;
        subject.warnings.push(format!("it stands for a machine of {source}; Cluster API will choose another name"));
    }
    input.subjects.sort_by_key(|subject| Controller::ALL.iter().position(|it| *it == subject.controller));
    for subject in &mut input.subjects {
        core::give_cluster(&input.objects, &subject.key);
        if subject.controller == Controller::Machine {
            let machine = core::own_machine(&input.objects, &subject.key).with_context(|| subject.key.to_string())?;
            input.unplaced.extend(core::Unplaced::of(&input.objects, &machine));
            if goal == Goal::Exists && core::give_bootstrap_data(&input.objects, &machine, &subject.key) {
                let advice = "add its Machine, with spec.bootstrap.dataSecretName, and that Secret to the files";
                ensure!(!is_real, "{}: no bootstrap provider runs here; {advice}", subject.key);
                subject.warnings.push("its user data comes from the bootstrap provider, and is not shown".into());
            }
        }
    }
    if !args.sim {
        input.identity = input.users_identity(args, manifests)?;
    }
    Ok(input)
}

impl Input {
    fn copy<K: Object>(&self, manifests: &Manifests, namespace: impl Fn(&Value) -> String) -> Vec<ObjectKey> {
        let (group, kind, mut keys) = (K::group(&()), K::kind(&()), Vec::new());
        for document in manifests.of_kind(&group, &kind) {
            let (key, mut object) =
                (ObjectKey::new::<K>(&namespace(&document.value), document.name()), document.value.clone());
            // An older version has the same fields, as far as we read them.
            let patch = json!({"apiVersion": K::api_version(&()), "metadata": {"namespace": key.namespace}});
            json_patch::merge(&mut object, &patch);
            self.objects.put(&key, object);
            keys.push(key);
        }
        keys
    }

    /// Where one is defined twice, the later wins, as with `kubectl apply`.
    fn add(&mut self, controller: Controller, checker: &mut Checker, document: Value) -> anyhow::Result<&mut Subject> {
        let mut object = checker.check(document.clone())?;
        let metadata = &mut object["metadata"];
        (metadata["namespace"], metadata["deletionTimestamp"]) = (namespace(&document).into(), Value::Null);
        // An owner reference needs one. An empty one counts as none in a mark.
        metadata["uid"] = metadata["uid"].as_str().unwrap_or_default().into();
        let key = ObjectKey::of_value(&controller.kind(), &object);
        check_names(&key.name, &key.namespace)?;
        self.objects.put(&key, object);
        if !self.given.insert(key.clone()) {
            self.subjects.retain(|earlier| earlier.key != key);
        }
        Ok(self.subjects.push_mut(Subject::new(controller, key, document)))
    }

    /// `None` if the files hold all the credentials that are named.
    fn users_identity(&self, args: &Args, manifests: &Manifests) -> anyhow::Result<Option<Identity>> {
        let named: Vec<_> = self.subjects.iter().filter_map(credentials_of).collect();
        let title = |key: &ObjectKey| format!("{} {:?}", key.kind.kind, key.name);
        let Some(missing) = named.iter().find(|key| self.objects.read(key).is_none()).map(title) else {
            if let Some((name, first)) = args.os_cloud.as_ref().zip(named.first()) {
                note(&format!("Using the credentials of {}, and not those of cloud {name:?}.", title(first)));
            }
            return Ok(None);
        };
        if let Some(others) = manifests.secret_titles() {
            note(&format!("warning: spec.identityRef names {missing}, but the files hold only {others}"));
        }
        let (lacking, advice) = (format!("the files hold no {missing}"), "; to try it without a cloud, add --sim");
        let (credentials, region) = credentials::of_user(args.os_cloud.as_deref(), &lacking, advice)?;
        Ok(Some(Identity { credentials, region }))
    }

    /// Adds what earlier runs have left.
    pub fn with_state(mut self, environment: &Environment, goal: Goal) -> anyhow::Result<Self> {
        let (file, mut recorded) = (environment.state_file.as_deref(), HashSet::new());
        for key in &self.given {
            let Some(mut object) = self.objects.read(key) else { continue };
            let has_status = !object["status"].is_null();
            match file.filter(|file| !file.is_fallback || !has_status).and_then(|file| record::find(file, key)) {
                Some(record) => {
                    recorded.extend(record.is_object().then_some(key));
                    record::restore(&mut object, &record);
                }
                None if environment.sim.is_some() && self.subjects.iter().any(|it| it.key == *key) => {
                    if has_status {
                        note(&format!(
                            "warning: the status of {key} is from another cloud, and is ignored under --sim"
                        ));
                    }
                    record::restore(&mut object, &Value::Null);
                }
                None => {}
            }
            self.objects.put(key, object);
        }
        self.subjects.iter_mut().for_each(|subject| subject.is_recorded = recorded.contains(&subject.key));
        for (key, object) in file.map(record::made_objects).unwrap_or_default() {
            // A server of an object that is not in these files is not this run's.
            let is_anothers = key.kind == Controller::Server.kind()
                && core::owner_of(&object).is_none_or(|owner| !self.given.contains(&owner));
            if !is_anothers && !self.given.contains(&key) {
                self.objects.put(&key, object);
            }
        }
        for subject in &self.subjects {
            match goal {
                Goal::Exists => self.check_pool(subject),
                Goal::Gone => core::recall_server(&self.objects, &subject.key),
            }
            .with_context(|| subject.key.to_string())?;
        }
        Ok(self)
    }

    fn check_pool(&self, Subject { key, document, .. }: &Subject) -> anyhow::Result<()> {
        let Some(pool) = document["spec"]["floatingIPPoolRef"]["name"].as_str() else { return Ok(()) };
        let (claim, has) = (claim_name(&key.name), |key: ObjectKey| self.objects.read(&key).is_some());
        ensure!(
            has(ObjectKey::new::<OpenStackFloatingIpPool>(&key.namespace, pool))
                || has(ObjectKey::new::<IpAddressClaim>(&key.namespace, &claim)),
            "spec.floatingIPPoolRef: no pool runs here; add the OpenStackFloatingIPPool {pool:?} to the files, \
             or the IPAddressClaim {claim:?} and its IPAddress"
        );
        Ok(())
    }
}

fn credentials_of(Subject { key, document, .. }: &Subject) -> Option<ObjectKey> {
    let (identity, of_image) = (&document["spec"]["identityRef"], &document["spec"]["cloudCredentialsRef"]);
    let name = identity["name"].as_str().or(of_image["secretName"].as_str())?;
    Some(match identity["type"] == "ClusterIdentity" {
        true => ObjectKey::new::<OpenStackClusterIdentity>("", name),
        false => ObjectKey::new::<Secret>(&key.namespace, name),
    })
}
