//! What the watches and the workers of one runner share.

use std::sync::Arc;
use std::time::Instant;

use kube::Api;
use kube::api::ApiResource;

use super::context::ReconcileContext;
use super::secrets::{Secrets, SecretsRead};
use super::wakers::Wakers;
use super::watched::Watched;
use crate::operator::Runtime;
use crate::operator::backoff::Backoff;
use crate::operator::objects::{ApiServer, ObjectKey, Objects};

/// Objects are dropped page by page, so this bounds the memory that a list takes.
pub const PAGE_SIZE: u32 = 25;

pub struct Shared<M> {
    pub runtime: Runtime,
    pub namespace: Option<String>,
    pub backoff: Arc<Backoff>,
    pub secrets: Secrets,
    pub wakers: Wakers<M>,
}

impl<M> Shared<M> {
    pub fn api(&self, kind: &ApiResource) -> Api<Watched> {
        match &self.namespace {
            Some(namespace) => Api::namespaced_with(self.runtime.client.clone(), namespace, kind),
            None => Api::all_with(self.runtime.client.clone(), kind),
        }
    }

    /// Its reads sign nobody up. `since` holds for an object that is not kept in mind.
    pub fn context(&self, key: ObjectKey, since: Instant) -> ReconcileContext {
        let objects = Objects::new(Arc::new(ApiServer(self.runtime.client.clone())));
        let secrets = Arc::<SecretsRead>::default();
        let listener = secrets.clone();
        let objects = objects.showing_secrets(move |key, secret| listener.note(&key.namespace, &key.name, secret));
        ReconcileContext {
            secrets,
            since: self.wakers.since(&key).unwrap_or(since),
            runtime: self.runtime.clone(),
            key,
            objects,
            backoff: self.backoff.clone(),
            started: Instant::now(),
        }
    }
}
