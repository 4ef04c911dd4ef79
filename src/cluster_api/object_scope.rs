//! The object that a run works on: its status, its finalizer and the project that it is tied to.

use std::ops::Deref;

use kube::ResourceExt;
use kube::core::PartialObjectMeta;
use serde::Serialize;
use serde_json::json;

use super::context::{Context, Next};
use super::names::{PENDING_CREATES, PROJECT, WATCH_FILTER_LABEL};
use super::{Error, ErrorKind, owner};
use crate::openstack::Cloud;
use crate::operator::objects::{self, Object};

/// A kind that has a controller.
pub trait Reconciled: owner::HasFinalizer {
    type Status: Clone + Default + PartialEq + Serialize + Send + Sync;

    fn stored_status(&self) -> Option<&Self::Status>;

    /// Also called for an object that is being deleted, while it has the finalizer.
    fn reconcile(cx: &Context, obj: &mut ObjectScope<Self>) -> impl Future<Output = Result<Next, Error>> + Send;
}

pub struct ObjectScope<K: Reconciled> {
    /// As it is stored.
    pub object: K,
    /// As it is to be. It is saved at the end of the run, also of one that fails.
    pub status: K::Status,
    /// A create that was pending when the run began, and so may have landed behind its back.
    awaited: Option<String>,
}

/// One run, on the object as it is now.
pub async fn run<K: Reconciled>(cx: &Context, namespace: &str, name: &str) -> Result<Next, Error> {
    let object = cx.objects.quietly().get::<K>(namespace, name).await;
    // An event is all that can tell of an object that does not decode.
    if matches!(object, Err(objects::Error::Unreadable(_)))
        && let Some(metadata) = cx.objects.quietly().get::<PartialObjectMeta<K>>(namespace, name).await?
    {
        cx.uid.get_or_init(|| metadata.uid().unwrap_or_default());
    }
    let Some(object) = object? else { return Ok(Next::OnChange) };
    let filter = cx.settings.watch_filter.as_deref();
    let is_anothers = filter.is_some() && object.label(WATCH_FILTER_LABEL) != filter;
    if is_anothers || (object.is_deleting() && !object.has_finalizer(K::FINALIZER)) {
        return Ok(Next::OnChange);
    }
    cx.uid.get_or_init(|| object.uid().unwrap_or_default());
    cx.intents.load(object.annotation(PENDING_CREATES));
    let copy = tokio::sync::Mutex::new(object.clone());
    let save_intents = async || {
        Ok::<_, Error>(cx.objects.annotate(&mut *copy.lock().await, PENDING_CREATES, cx.intents.encode()).await?)
    };
    let before_create = async || save_intents().await?.then_some(()).ok_or_else(gone);
    let mut obj = ObjectScope { awaited: cx.intents.awaited(), ..ObjectScope::new(object) };
    let result = cx.intents.recording(Box::pin(K::reconcile(cx, &mut obj)), before_create).await;
    let is_released = obj.is_deleting() && !obj.has_finalizer(K::FINALIZER);
    let saved = if is_released { Ok(()) } else { obj.save(cx).await.and(save_intents().await.map(drop)) };
    // A failed save outranks a wait, which may not be looked at again for long.
    match result {
        Err(error) if !error.is_wait() => Err(error),
        result => saved.and(result),
    }
}

fn gone() -> Error {
    Error::new(ErrorKind::Kubernetes, "the object is gone")
}

impl<K: Reconciled> Deref for ObjectScope<K> {
    type Target = K;

    fn deref(&self) -> &K {
        &self.object
    }
}

impl<K: Reconciled> ObjectScope<K> {
    pub fn new(object: K) -> Self {
        Self { status: object.stored_status().cloned().unwrap_or_default(), object, awaited: None }
    }

    /// Writes the status if it has changed.
    pub async fn save(&mut self, cx: &Context) -> Result<(), Error> {
        if self.object.stored_status().cloned().unwrap_or_default() == self.status {
            return Ok(());
        }
        Ok(cx.objects.set_status(&mut self.object, &self.status).await?)
    }

    /// Adds the finalizer, the owner's UID and these annotations. Nothing may be made before it has succeeded.
    pub async fn add_finalizer(&mut self, cx: &Context, annotations: &[(&str, String)]) -> Result<(), Error> {
        let annotations = [annotations, &owner::annotations(&self.object, self.own_name())].concat();
        let missing = |object: &K| {
            let mut metadata = json!({});
            if !object.has_finalizer(K::FINALIZER) {
                metadata["finalizers"] = json!([object.finalizers(), &[K::FINALIZER.into()]].concat());
            }
            for (key, value) in annotations.iter().filter(|(key, value)| object.annotation(key) != Some(value)) {
                metadata["annotations"][key] = json!(value);
            }
            (metadata != json!({})).then(|| json!({"metadata": metadata}))
        };
        match cx.objects.edit(&mut self.object, missing).await? {
            true => Ok(()),
            false => Err(gone()),
        }
    }

    pub fn check_nothing_pending(&self) -> Result<(), Error> {
        self.awaited.as_ref().map_or(Ok(()), |awaited| Err(Error::waiting(awaited)))
    }

    pub async fn remove_finalizer(&mut self, cx: &Context) -> Result<Next, Error> {
        self.check_nothing_pending()?;
        cx.objects.remove_finalizer(&mut self.object, K::FINALIZER).await?;
        Ok(Next::OnChange)
    }
}

/// The annotation that ties an object to where its resources are.
pub fn project_of(cloud: &Cloud) -> (&'static str, String) {
    (PROJECT, format!("{}/{}", cloud.project_id(), cloud.region()))
}

/// For an object that is tied to no project yet, and of whose resources none is in this one.
pub fn not_in_project(what: impl std::fmt::Display, cloud: &Cloud) -> Error {
    let (key, project) = project_of(cloud);
    Error::credentials(format!(
        "{what} is not in project/region {project}; restore the credentials, \
         or annotate the object {key}={project} to go on there and leave behind what is elsewhere"
    ))
}

/// In another project everything would seem to be gone: it would be made twice, or its deletion would leak it.
pub fn check_project(object: &impl Object, cloud: &Cloud) -> Result<(), Error> {
    let (key, now) = project_of(cloud);
    match object.annotation(key) {
        Some(before) if before != now => Err(Error::credentials(format!(
            "the credentials are for project/region {now}, but the resources are in {before}; \
             restore the credentials, or remove the annotation {key} if the change is meant"
        ))),
        _ => Ok(()),
    }
}
