//! Who is to run when an object changes: its own controller, and each run that has read it.
//!
//! Readers sign up by reading, so no controller has to say how its objects are linked to others.
//! There are several entries for each object in the cluster, so none holds a whole `ObjectKey`.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::channel::mpsc;
use kube::api::ApiResource;
use kube::runtime::scheduler::ScheduleRequest;
use parking_lot::Mutex;

use crate::operator::objects::ObjectKey;

/// `namespace/name`.
pub(super) type Path = Arc<str>;
/// kube's scheduler drains it at once, and keeps one entry for each object.
pub(super) type Queue = mpsc::UnboundedReceiver<ScheduleRequest<Path>>;
type Sender = mpsc::UnboundedSender<ScheduleRequest<Path>>;

/// An object that one of the controllers serves, by the number of its queue.
type Task = (usize, Path);
/// Of what was read. Two that collide cost one needless run.
type Digest = u64;

pub(super) fn queue(kind: ApiResource) -> ((ApiResource, Sender), Queue) {
    let (sender, queue) = mpsc::unbounded();
    ((kind, sender), queue)
}

pub(super) struct Wakers<M> {
    senders: Vec<(ApiResource, Sender)>,
    state: Mutex<State<M>>,
}

#[derive(Default)]
struct State<M> {
    readers: BTreeSet<(Digest, Task)>,
    tasks: HashMap<Task, Known<M>>,
}

#[derive(Default)]
struct Known<M> {
    memory: Arc<M>,
    starts: u64,
    /// Its last wake, or the end of its last run.
    since: Option<Instant>,
    /// Its entries among the readers.
    reads: BTreeSet<Digest>,
}

fn digest(key: &ObjectKey) -> Digest {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(key)
}

impl<M: Default> Wakers<M> {
    pub fn new(senders: Vec<(ApiResource, Sender)>) -> Self {
        Self { senders, state: Mutex::default() }
    }

    /// Runs the task soon, and keeps it in mind until it is forgotten.
    pub fn start(&self, key: &ObjectKey) {
        let (mut state, task) = (self.state.lock(), self.task(key));
        let known = state.tasks.entry(task.clone()).or_default();
        known.starts += 1;
        self.wake(&task, known);
    }
}

impl<M> Wakers<M> {
    pub fn starts(&self, key: &ObjectKey) -> u64 {
        self.state.lock().tasks.get(&self.task(key)).map_or(0, |known| known.starts)
    }

    pub fn since(&self, key: &ObjectKey) -> Option<Instant> {
        self.state.lock().tasks.get(&self.task(key))?.since
    }

    pub fn note_end(&self, key: &ObjectKey) {
        self.state.lock().tasks.entry(self.task(key)).and_modify(|known| known.since = Some(Instant::now()));
    }

    /// `None` once the task has been forgotten.
    pub fn memory(&self, key: &ObjectKey) -> Option<Arc<M>> {
        self.state.lock().tasks.get(&self.task(key)).map(|known| known.memory.clone())
    }

    pub fn forget(&self, key: &ObjectKey) {
        self.forget_if(key, |_| true);
    }

    pub fn forget_if(&self, key: &ObjectKey, judge_starts: impl Fn(u64) -> bool) {
        let (mut state, task) = (self.state.lock(), self.task(key));
        if !state.tasks.get(&task).is_some_and(|known| judge_starts(known.starts)) {
            return;
        }
        for read in state.tasks.remove(&task).into_iter().flat_map(|known| known.reads) {
            state.readers.remove(&(read, task.clone()));
        }
    }

    pub fn note_read(&self, reader: &ObjectKey, read: &ObjectKey) {
        let (mut state, read) = (self.state.lock(), digest(read));
        // The stored key, so that all entries share one path.
        let Some(task) = state.tasks.get_key_value(&self.task(reader)).map(|(task, _)| task.clone()) else { return };
        state.tasks.entry(task.clone()).and_modify(|known| _ = known.reads.insert(read));
        state.readers.insert((read, task));
    }

    /// Wakes those who have read the object or its list. Each signs up again if it still reads it.
    pub fn changed(&self, key: &ObjectKey) {
        let State { readers, tasks } = &mut *self.state.lock();
        for read in [digest(key), digest(&key.list())] {
            let all = (read, (0, Path::default()))..(read, (usize::MAX, Path::default()));
            for (_, task) in readers.extract_if(all, |_| true) {
                let Some(known) = tasks.get_mut(&task) else { continue };
                known.reads.remove(&read);
                self.wake(&task, known);
            }
        }
    }

    pub fn wake_all(&self, kind: &ApiResource) {
        let (mut state, queue) = (self.state.lock(), self.queue_of(kind));
        state.tasks.iter_mut().filter(|(task, _)| task.0 == queue).for_each(|(task, known)| self.wake(task, known));
    }

    /// Of several requests for one task, the earliest holds.
    pub fn schedule(&self, kind: &ApiResource, path: Path, delay: Duration) {
        self.send((self.queue_of(kind), path), delay);
    }

    fn wake(&self, task: &Task, known: &mut Known<M>) {
        known.since = Some(Instant::now());
        self.send(task.clone(), Duration::ZERO);
    }

    fn send(&self, (queue, message): Task, delay: Duration) {
        let run_at = tokio::time::Instant::now().checked_add(delay);
        if let Some(((_, sender), run_at)) = self.senders.get(queue).zip(run_at) {
            // It fails only while the controller shuts down.
            let _ = sender.unbounded_send(ScheduleRequest { message, run_at });
        }
    }

    fn task(&self, key: &ObjectKey) -> Task {
        (self.queue_of(&key.kind), key.path().into())
    }

    /// Past the end for a kind that has no controller here.
    fn queue_of(&self, kind: &ApiResource) -> usize {
        self.senders.iter().take_while(|(served, _)| served != kind).count()
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::{ConfigMap, Secret};

    use super::*;

    fn woken(queue: &mut Queue) -> Vec<String> {
        std::iter::from_fn(|| queue.try_recv().ok()).map(|request| request.message.to_string()).collect()
    }

    #[test]
    fn a_change_wakes_its_readers_once_and_a_forgotten_task_leaves_nothing() {
        let [first, second] = ["first", "second"].map(|name| ObjectKey::new::<ConfigMap>("team", name));
        let [read, other] = ["read", "other"].map(|name| ObjectKey::new::<Secret>("team", name));
        let (sender, mut queue) = queue(first.kind.clone());
        let wakers = Wakers::<()>::new(vec![sender]);
        [&first, &second].iter().for_each(|task| wakers.start(task));
        assert_eq!(woken(&mut queue), ["team/first", "team/second"]);

        wakers.note_read(&first, &read);
        wakers.note_read(&second, &read.list());
        wakers.changed(&other);
        assert_eq!(woken(&mut queue), ["team/second"]);
        wakers.changed(&read);
        wakers.changed(&read);
        assert_eq!(woken(&mut queue), ["team/first"]);

        wakers.note_read(&first, &read);
        wakers.forget(&first);
        wakers.note_read(&first, &other);
        assert!(wakers.state.lock().readers.is_empty());
    }
}
