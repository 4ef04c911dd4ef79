//! Who is to run when an object changes: its own controller, and each run that has read it.
//!
//! Readers sign up by reading, so no controller has to say how its objects are linked to others.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use futures::channel::mpsc;
use kube::api::{ApiResource, DynamicObject};
use kube::runtime::reflector::{self, ObjectRef, Store, store::Writer};
use kube::runtime::watcher::Event;
use parking_lot::{Mutex, MutexGuard};

use crate::operator::objects::ObjectKey;

/// An object that one of the controllers serves.
type Task = ObjectKey;

/// kube's scheduler drains it at once, and keeps one entry for each object.
pub(super) struct Queue {
    pub requests: mpsc::UnboundedReceiver<ObjectRef<DynamicObject>>,
    /// Names alone. The scheduler drops a request for any other.
    pub known: Store<DynamicObject>,
}

pub(super) struct Sender {
    requests: mpsc::UnboundedSender<ObjectRef<DynamicObject>>,
    known: Writer<DynamicObject>,
}

pub(super) fn queue(kind: ApiResource) -> ((ApiResource, Sender), Queue) {
    let (sender, requests) = mpsc::unbounded();
    let mut known = reflector::store::Writer::new(kind.clone());
    [Event::Init, Event::InitDone].iter().for_each(|event| known.apply_watcher_event(event));
    let queue = Queue { requests, known: known.as_reader() };
    ((kind, Sender { requests: sender, known }), queue)
}

pub(super) struct Wakers<M>(Mutex<State<M>>);

struct State<M> {
    senders: HashMap<ApiResource, Sender>,
    readers: HashMap<ObjectKey, HashSet<Task>>,
    memories: HashMap<Task, Known<M>>,
}

#[derive(Default)]
struct Known<M> {
    memory: Arc<M>,
    starts: u64,
    last_wake: Cell<Option<Instant>>,
}

fn stub(task: &Task) -> DynamicObject {
    DynamicObject::new(&task.name, &task.kind).within(&task.namespace)
}

impl<M: Default> Wakers<M> {
    pub fn new(senders: HashMap<ApiResource, Sender>) -> Self {
        Self(Mutex::new(State { senders, readers: HashMap::new(), memories: HashMap::new() }))
    }

    /// Runs the task soon, and keeps it in mind until it is forgotten.
    pub fn start(&self, task: &Task) {
        let mut state = self.state();
        state.memories.entry(task.clone()).or_default().starts += 1;
        if let Some(sender) = state.senders.get_mut(&task.kind) {
            sender.known.apply_watcher_event(&Event::Apply(stub(task)));
        }
        state.wake(task);
    }

    pub fn starts(&self, task: &Task) -> u64 {
        self.state().memories.get(task).map_or(0, |known| known.starts)
    }

    pub fn forget(&self, task: &Task) {
        self.forget_if(task, |_| true);
    }

    pub fn forget_if(&self, task: &Task, judge_starts: impl Fn(u64) -> bool) {
        let mut state = self.state();
        if !state.memories.get(task).is_some_and(|known| judge_starts(known.starts)) {
            return;
        }
        state.memories.remove(task);
        state.readers.retain(|_, readers| {
            readers.remove(task);
            !readers.is_empty()
        });
        if let Some(sender) = state.senders.get_mut(&task.kind) {
            sender.known.apply_watcher_event(&Event::Delete(stub(task)));
        }
    }

    /// `None` once the task has been forgotten.
    pub fn memory(&self, task: &Task) -> Option<Arc<M>> {
        self.state().memories.get(task).map(|known| known.memory.clone())
    }

    pub fn note_read(&self, task: &Task, key: &ObjectKey) {
        let mut state = self.state();
        if state.memories.contains_key(task) {
            state.readers.entry(key.clone()).or_default().insert(task.clone());
        }
    }

    /// Wakes those who have read the object or its list. Each signs up again if it still reads it.
    pub fn changed(&self, key: &ObjectKey) {
        let mut state = self.state();
        for key in [key, &ObjectKey { name: String::new(), ..key.clone() }] {
            state.readers.remove(key).iter().flatten().for_each(|task| state.wake(task));
        }
    }

    pub fn wake_all(&self, kind: &ApiResource) {
        let state = self.state();
        state.memories.keys().filter(|task| task.kind == *kind).for_each(|task| state.wake(task));
    }

    fn state(&self) -> MutexGuard<'_, State<M>> {
        self.0.lock()
    }
}

impl<M> Wakers<M> {
    pub fn last_wake(&self, task: &Task) -> Option<Instant> {
        self.0.lock().memories.get(task)?.last_wake.get()
    }
}

impl<M> State<M> {
    fn wake(&self, task: &Task) {
        self.memories.get(task).iter().for_each(|known| known.last_wake.set(Some(Instant::now())));
        if let Some(sender) = self.senders.get(&task.kind) {
            // It fails only while the controller shuts down.
            let _ = sender.requests.unbounded_send(ObjectRef::from_obj_with(&stub(task), task.kind.clone()));
        }
    }
}
