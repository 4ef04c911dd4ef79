//! One Infrastructure of a standalone run.

use serde_json::{Map, Value};

use crate::cli::standalone::args::Goal;
use crate::cli::standalone::manifests::{decode, title};
use crate::gardener::api::{Cluster, Infrastructure};
use crate::gardener::error::Error;
use crate::gardener::input::Input;
use crate::gardener::status::{Operation, Update};
use crate::gardener::upstream_version::Reader;
use crate::gardener::validation::Problems;
use crate::openstack::Credentials;

pub struct Subject {
    /// The object as it was given, with the status kept up to date.
    pub document: Value,
    pub operation: Operation,
    pub cluster: Option<Cluster>,
    pub credentials: Result<Credentials, Problems>,
    pub terraformer_state: Option<String>,
    pub reader: Reader,
}

impl Goal {
    /// The verb decides; the object only tells a first creation from a reconcile or a restore.
    pub fn operation(self, infra: &Infrastructure) -> Operation {
        match (self, Operation::of(infra)) {
            (Self::Gone, _) => Operation::Delete,
            (_, Operation::Create) if infra.state().is_none() => Operation::Create,
            (_, Operation::Restore) => Operation::Restore,
            _ => Operation::Reconcile,
        }
    }
}

impl Subject {
    /// `namespace/name`.
    pub fn title(&self) -> String {
        title(&self.document)
    }

    pub fn input(&self) -> Result<Input, Error> {
        let infra = decode(&self.document).map_err(|error| Error::Operator(error.to_string()))?;
        Ok(Input {
            operation: self.operation,
            infra,
            cluster: self.cluster.clone(),
            credentials: self.credentials.clone(),
            terraformer_state: self.terraformer_state.clone(),
            reader: self.reader,
        })
    }

    pub fn remove_annotation(&mut self, key: &str) {
        self.document.pointer_mut("/metadata/annotations").and_then(Value::as_object_mut).map(|all| all.remove(key));
    }
}

pub fn update_status(document: &mut Value, update: Update) {
    let mut status: Map<_, _> = document["status"].as_object().cloned().unwrap_or_default();
    status.extend(update);
    status.retain(|_, value| !value.is_null());
    document["status"] = status.into();
}

pub fn set_state(document: &mut Value, state: Value) {
    update_status(document, Update::from_iter([("state".into(), state)]));
}
