//! Who is to run when an object changes: its own controller, and each run that has read it.
//!
//! Readers sign up by reading, so no controller has to say how its objects are linked to others.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::channel::mpsc;
use kube::api::DynamicObject;
use kube::runtime::reflector::{self, ObjectRef, Store, store::Writer};
use kube::runtime::watcher::Event;

use super::Controller;
use crate::cluster_api::image::UploadSlot;
use crate::openstack::Cloud;
use crate::operator::objects::Place;

/// One object of one controller.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Task {
    pub controller: Controller,
    pub namespace: String,
    pub name: String,
}

/// What is kept of an object between its runs.
#[derive(Default)]
pub(super) struct Memory {
    pub last_cloud: Arc<Mutex<Option<Cloud>>>,
    pub upload: UploadSlot,
    pub last_warnings: Mutex<Vec<String>>,
}

/// kube's scheduler drains it at once, and keeps one entry for each object.
pub(super) struct Queue {
    pub controller: Controller,
    pub requests: mpsc::UnboundedReceiver<ObjectRef<DynamicObject>>,
    /// Names alone. The scheduler drops a request for any other.
    pub known: Store<DynamicObject>,
}

pub(super) struct Sender {
    requests: mpsc::UnboundedSender<ObjectRef<DynamicObject>>,
    known: Writer<DynamicObject>,
}

pub(super) fn queue(controller: Controller) -> ((Controller, Sender), Queue) {
    let (sender, requests) = mpsc::unbounded();
    let mut known = reflector::store::Writer::new(controller.kind());
    [Event::Init, Event::InitDone].iter().for_each(|event| known.apply_watcher_event(event));
    let queue = Queue { controller, requests, known: known.as_reader() };
    ((controller, Sender { requests: sender, known }), queue)
}

pub(super) struct Wakers(Mutex<State>);

struct State {
    senders: HashMap<Controller, Sender>,
    readers: HashMap<Place, HashSet<Task>>,
    memories: HashMap<Task, Arc<Memory>>,
}

impl Task {
    pub fn key(&self) -> String {
        format!("{}/{}/{}", self.controller.name(), self.namespace, self.name)
    }

    fn stub(&self) -> DynamicObject {
        DynamicObject::new(&self.name, &self.controller.kind()).within(&self.namespace)
    }
}

impl Wakers {
    pub fn new(senders: HashMap<Controller, Sender>) -> Self {
        Self(Mutex::new(State { senders, readers: HashMap::new(), memories: HashMap::new() }))
    }

    /// Runs the task soon, and keeps it in mind until it is forgotten.
    pub fn start(&self, task: &Task) {
        let mut state = self.state();
        state.memories.entry(task.clone()).or_default();
        if let Some(sender) = state.senders.get_mut(&task.controller) {
            sender.known.apply_watcher_event(&Event::Apply(task.stub()));
        }
        state.wake(task);
    }

    pub fn forget(&self, task: &Task) {
        let mut state = self.state();
        if state.memories.remove(task).is_none() {
            return;
        }
        state.readers.retain(|_, readers| {
            readers.remove(task);
            !readers.is_empty()
        });
        if let Some(sender) = state.senders.get_mut(&task.controller) {
            sender.known.apply_watcher_event(&Event::Delete(task.stub()));
        }
    }

    /// `None` once the task has been forgotten.
    pub fn memory(&self, task: &Task) -> Option<Arc<Memory>> {
        self.state().memories.get(task).cloned()
    }

    pub fn note_read(&self, task: &Task, place: &Place) {
        let mut state = self.state();
        if state.memories.contains_key(task) {
            state.readers.entry(place.clone()).or_default().insert(task.clone());
        }
    }

    /// Wakes those who have read the object or its list. Each signs up again if it still reads it.
    pub fn changed(&self, place: &Place) {
        let mut state = self.state();
        for place in [place, &Place { name: String::new(), ..place.clone() }] {
            state.readers.remove(place).iter().flatten().for_each(|task| state.wake(task));
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn wake(&self, task: &Task) {
        if let Some(sender) = self.senders.get(&task.controller) {
            // It fails only while the controller shuts down.
            let _ = sender.requests.unbounded_send(ObjectRef::from_obj_with(&task.stub(), task.controller.kind()));
        }
    }
}
