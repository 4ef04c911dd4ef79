//! The Kubernetes objects that a controller reads and writes. It cannot tell a cluster from a set of files.

mod api_server;
mod in_memory;
mod overlay;

use std::sync::Arc;

use async_trait::async_trait;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::OwnerReference;
use kube::api::ApiResource;
use kube::{Resource, ResourceExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::api_server::{ApiServer, without_field_lists};
pub use self::in_memory::InMemory;
pub use self::overlay::Overlay;
use crate::operator::requests;

const MAX_CONFLICTS: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// An object does not decode. The text names it and the field.
    #[error("{0}")]
    Unreadable(String),
    /// The API server refused a request, or cannot be reached.
    #[error("{0}")]
    Kubernetes(String),
}

impl From<requests::Error> for Error {
    fn from(error: requests::Error) -> Self {
        Self::Kubernetes(error.to_string())
    }
}

/// One object, or with an empty name all of a kind in a namespace. A cluster-wide object has an empty namespace.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ObjectKey {
    pub kind: ApiResource,
    pub namespace: String,
    pub name: String,
}

pub enum Write<'a> {
    Create(&'a Value),
    /// A merge patch. One with a resource version ends in a 409 if the object has changed.
    Patch(&'a Value),
    Status {
        uid: Option<String>,
        status: &'a Value,
    },
    Delete {
        uid: Option<String>,
    },
}

/// `None` stands for an object that is not there.
#[async_trait]
pub trait Store: Send + Sync {
    async fn get(&self, key: &ObjectKey) -> Result<Option<Value>, requests::Error>;
    async fn list(&self, key: &ObjectKey) -> Result<Vec<Value>, requests::Error>;
    async fn write(&self, key: &ObjectKey, write: Write<'_>) -> Result<Option<Value>, requests::Error>;
}

pub trait Object: Resource<DynamicType = ()> + Clone + Serialize + DeserializeOwned + Send + Sync {
    fn label(&self, key: &str) -> Option<&str> {
        self.labels().get(key).map(String::as_str)
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations().get(key).map(String::as_str)
    }

    fn has_finalizer(&self, finalizer: &str) -> bool {
        self.finalizers().iter().any(|name| name == finalizer)
    }

    fn is_deleting(&self) -> bool {
        self.meta().deletion_timestamp.is_some()
    }

    fn home(&self) -> &str {
        self.meta().namespace.as_deref().unwrap_or_default()
    }

    fn own_name(&self) -> &str {
        self.meta().name.as_deref().unwrap_or_default()
    }

    /// The name of its owner of this kind, in whatever version.
    fn owner_name<K: Object>(&self) -> Option<&str> {
        let is_of_kind = |owner: &&OwnerReference| {
            owner.kind == K::kind(&()) && owner.api_version.split('/').next() == Some(&K::group(&()))
        };
        self.owner_references().iter().find(is_of_kind).map(|owner| &*owner.name)
    }
}

impl<K: Resource<DynamicType = ()> + Clone + Serialize + DeserializeOwned + Send + Sync> Object for K {}

impl ObjectKey {
    pub fn new<K: Object>(namespace: &str, name: &str) -> Self {
        Self { kind: ApiResource::erase::<K>(&()), namespace: namespace.into(), name: name.into() }
    }

    pub fn of_value(kind: &ApiResource, object: &Value) -> Self {
        let [namespace, name] = ["namespace", "name"].map(|key| object["metadata"][key].as_str().unwrap_or_default());
        Self { kind: kind.clone(), namespace: namespace.into(), name: name.into() }
    }

    /// `namespace/name`.
    pub fn path(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    /// The list that the object is in.
    pub fn list(&self) -> Self {
        Self { name: String::new(), ..self.clone() }
    }

    pub fn of<K: Object>(object: &K) -> Self {
        Self::new::<K>(object.home(), object.own_name())
    }
}

impl std::fmt::Display for ObjectKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind.kind, self.path())
    }
}

type Listener = Arc<dyn Fn(&ObjectKey) + Send + Sync>;
type SecretListener = Arc<dyn Fn(&ObjectKey, Option<&Value>) + Send + Sync>;

/// Every read is fresh: no decision rests on a cache.
#[derive(Clone)]
pub struct Objects {
    store: Arc<dyn Store>,
    on_read: Option<Listener>,
    on_secret: Option<SecretListener>,
}

impl Objects {
    pub fn new(store: Arc<dyn Store>) -> Self {
        Self { store, on_read: None, on_secret: None }
    }

    /// `listener` hears of each read before it is made, so that it can wake the reader at the next change.
    pub fn telling(self, listener: impl Fn(&ObjectKey) + Send + Sync + 'static) -> Self {
        Self { on_read: Some(Arc::new(listener)), ..self }
    }

    /// `listener` is shown each Secret that is read, or that it is not there. Secrets have no watch.
    pub fn showing_secrets(self, listener: impl Fn(&ObjectKey, Option<&Value>) + Send + Sync + 'static) -> Self {
        Self { on_secret: Some(Arc::new(listener)), ..self }
    }

    /// For a read that is not to cause a wake-up.
    pub fn quietly(&self) -> Self {
        Self::new(self.store.clone())
    }

    pub async fn get<K: Object>(&self, namespace: &str, name: &str) -> Result<Option<K>, Error> {
        Ok(self.get_as_stored(namespace, name).await?.map(|(object, _)| object))
    }

    /// With the JSON that it was decoded from, which may have more fields.
    pub async fn get_as_stored<K: Object>(&self, namespace: &str, name: &str) -> Result<Option<(K, Value)>, Error> {
        // A name comes from a user's spec, and goes into a URL.
        let is_name = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte));
        if !is_name(namespace) || !is_name(name) || !name.starts_with(|first: char| first.is_ascii_alphanumeric()) {
            return Ok(None);
        }
        let key = ObjectKey::new::<K>(namespace, name);
        self.on_read.iter().for_each(|listener| listener(&key));
        let stored = self.store.get(&key).await?;
        self.on_secret
            .iter()
            .filter(|_| key.kind.kind == "Secret")
            .for_each(|listener| listener(&key, stored.as_ref()));
        stored.map(|stored| Ok((decode(&stored)?, stored))).transpose()
    }

    pub async fn list<K: Object>(&self, namespace: &str) -> Result<Vec<K>, Error> {
        self.list_undecoded(ObjectKey::new::<K>(namespace, "")).await?.iter().map(decode).collect()
    }

    /// For a kind whose CRD need not be installed.
    pub async fn list_if_served<K: Object>(&self, namespace: &str) -> Result<Vec<K>, Error> {
        match self.list_undecoded(ObjectKey::new::<K>(namespace, "")).await {
            Err(requests::Error::NoCrd(_)) => Ok(Vec::new()),
            all => all?.iter().map(decode).collect(),
        }
    }

    async fn list_undecoded(&self, key: ObjectKey) -> Result<Vec<Value>, requests::Error> {
        self.on_read.iter().for_each(|listener| listener(&key));
        self.store.list(&key).await
    }

    pub async fn create<K: Object>(&self, object: &K) -> Result<(), Error> {
        self.store.write(&ObjectKey::of(object), Write::Create(&json!(object))).await?;
        Ok(())
    }

    /// Never touches a later object of the same name. Absent means done.
    pub async fn delete<K: Object>(&self, object: &K) -> Result<(), Error> {
        if !object.is_deleting() {
            self.store.write(&ObjectKey::of(object), Write::Delete { uid: object.uid() }).await?;
        }
        Ok(())
    }

    /// Replaces the whole status, and brings `object` up to date.
    pub async fn set_status<K: Object>(&self, object: &mut K, status: &impl Serialize) -> Result<(), Error> {
        let write = Write::Status { uid: object.uid(), status: &json!(status) };
        if let Some(written) = self.store.write(&ObjectKey::of(object), write).await? {
            *object = decode(&written)?;
        }
        Ok(())
    }

    /// Applies the merge patch that `edit` gives, if any. It is asked again if the object has changed meanwhile.
    ///
    /// Says whether the object is still there.
    pub async fn edit<K: Object>(
        &self,
        object: &mut K,
        edit: impl Fn(&K) -> Option<Value> + Send,
    ) -> Result<bool, Error> {
        let key = ObjectKey::of(object);
        for _ in 0..MAX_CONFLICTS {
            let Some(mut patch) = edit(object) else { return Ok(true) };
            patch["metadata"]["resourceVersion"] = object.resource_version().into();
            let (fresh, is_written) = match self.store.write(&key, Write::Patch(&patch)).await {
                Err(error) if error.has_code(409) => (self.store.get(&key).await?, false),
                result => (result?, true),
            };
            match fresh.as_ref().map(decode::<K>).transpose()? {
                Some(fresh) if fresh.uid() == object.uid() => *object = fresh,
                _ => return Ok(false),
            }
            if is_written {
                return Ok(true);
            }
        }
        Err(Error::Kubernetes(format!("{} {} keeps changing under us", key.kind.kind, key.name)))
    }

    /// `None` removes the annotation. Says whether the object is still there.
    pub async fn annotate<K: Object>(&self, object: &mut K, key: &str, value: Option<String>) -> Result<bool, Error> {
        let patch = |object: &K| {
            (object.annotation(key) != value.as_deref()).then(|| json!({"metadata": {"annotations": {key: value}}}))
        };
        self.edit(object, patch).await
    }

    /// Fails if the object is gone, since nothing may then be made for it.
    pub async fn add_finalizer<K: Object>(&self, object: &mut K, finalizer: &str) -> Result<(), Error> {
        let with = |object: &K| {
            let all = [object.finalizers(), &[finalizer.into()]].concat();
            (!object.has_finalizer(finalizer)).then(|| json!({"metadata": {"finalizers": all}}))
        };
        match self.edit(object, with).await? {
            true => Ok(()),
            false => Err(Error::Kubernetes(format!("{} {} is gone", K::kind(&()), object.own_name()))),
        }
    }

    pub async fn remove_finalizer<K: Object>(&self, object: &mut K, finalizer: &str) -> Result<(), Error> {
        let without = |object: &K| {
            let others: Vec<_> = object.finalizers().iter().filter(|name| *name != finalizer).collect();
            object.has_finalizer(finalizer).then(|| json!({"metadata": {"finalizers": others}}))
        };
        self.edit(object, without).await.map(drop)
    }
}

/// Serde's own words are left out for a Secret, since they quote the value.
fn decode<K: Object>(value: &Value) -> Result<K, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let (kind, name) = (K::kind(&()), value["metadata"]["name"].as_str().unwrap_or_default());
        let cause = if kind == "Secret" { "it is not valid".into() } else { error.inner().to_string() };
        Error::Unreadable(format!("{kind} {name:?} cannot be read: {}: {cause}", error.path()))
    })
}
