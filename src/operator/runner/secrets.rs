//! Notices that a Secret has changed which a failed run has read.
//!
//! A watch would need the right to list every Secret in the cluster, and would stream them all. So only these few
//! are polled, by name, and all that is kept of each is a keyed digest.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use futures::{StreamExt, stream};
use k8s_openapi::api::core::v1::Secret;
use kube::{Api, Client};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::operator::objects::ObjectKey;
use crate::operator::requests::{absent_as_none, once};

pub const POLL_INTERVAL: Duration = Duration::from_secs(2);
const AT_ONCE: usize = 5;

/// Whether a failure points at the Secret. Any may come of it: a wrong URL looks like an outage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Unlikely,
    Likely,
}

impl Cause {
    /// An outage fails every object at once. That must neither flood the API server nor hold up a mended password.
    fn max_reads_per_poll(self) -> usize {
        match self {
            Self::Likely => 100,
            Self::Unlikely => 20,
        }
    }
}

/// A Secret's namespace and name.
type Name = (String, String);

/// Of a Secret's data, or of its absence. A new label is no reason for a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Digest(u64);

impl Digest {
    fn of(secret: Option<&Value>) -> Self {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(KEY.hash_one(secret.map(|secret| &secret["data"])))
    }
}

/// What one run has read, and whether it has failed.
#[derive(Default)]
pub struct SecretsRead {
    read: Mutex<Vec<(Name, Digest)>>,
    cause: Mutex<Option<Cause>>,
}

impl SecretsRead {
    pub fn note(&self, namespace: &str, name: &str, secret: Option<&Value>) {
        self.read.lock().push(((namespace.into(), name.into()), Digest::of(secret)));
    }

    pub fn note_failure(&self, cause: Cause) {
        let mut noted = self.cause.lock();
        *noted = (*noted).max(Some(cause));
    }
}

struct Followed {
    read: Vec<(Name, Digest)>,
    cause: Cause,
    /// When it was last polled, or else when its run ended.
    checked: Instant,
}

/// By the object whose run has failed.
#[derive(Default)]
pub struct Secrets(Mutex<HashMap<ObjectKey, Followed>>);

impl Secrets {
    /// Does nothing unless the run has failed.
    pub fn follow(&self, task: &ObjectKey, run: &SecretsRead) {
        let read = std::mem::take(&mut *run.read.lock());
        if let Some(cause) = run.cause.lock().filter(|_| !read.is_empty()) {
            self.0.lock().insert(task.clone(), Followed { read, cause, checked: Instant::now() });
        }
    }

    pub fn unfollow(&self, task: &ObjectKey) {
        self.0.lock().remove(task);
    }

    /// Calls `changed` for each object that has read something else, and follows it no more.
    pub async fn poll(&self, client: &Client, changed: impl Fn(&ObjectKey)) {
        let (started, changed) = (Instant::now(), &changed);
        let check = |name: Name| async move {
            let api = Api::<Secret>::namespaced(client.clone(), &name.0);
            match absent_as_none(once(api.get(&name.1)).await) {
                Ok(secret) => self
                    .outdated(&name, Digest::of(secret.map(|it| json!(it)).as_ref()), started)
                    .iter()
                    .for_each(changed),
                Err(error) => tracing::debug!(%error, namespace = name.0, secret = name.1, "cannot poll a Secret"),
            }
        };
        stream::iter(self.due(started)).for_each_concurrent(AT_ONCE, check).await;
    }

    /// The Secrets of those who have waited longest, each once.
    fn due(&self, now: Instant) -> Vec<Name> {
        let (mut all, mut due) = (self.0.lock(), Vec::new());
        for cause in [Cause::Likely, Cause::Unlikely] {
            let mut waiting: Vec<_> = all.values_mut().filter(|it| it.cause == cause && it.checked <= now).collect();
            waiting.sort_by_key(|followed| followed.checked);
            let limit = due.len() + cause.max_reads_per_poll();
            for followed in waiting {
                if due.len() >= limit {
                    break;
                }
                followed.checked = now;
                for (name, _) in &followed.read {
                    if !due.contains(name) {
                        due.push(name.clone());
                    }
                }
            }
        }
        due
    }

    /// A run that has ended since `asked` may have read something newer than `now`.
    fn outdated(&self, name: &Name, now: Digest, asked: Instant) -> Vec<ObjectKey> {
        let is_outdated =
            |it: &Followed| it.checked <= asked && it.read.iter().any(|(its, then)| its == name && *then != now);
        self.0.lock().extract_if(|_, followed| is_outdated(followed)).map(|(task, _)| task).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn follow(secrets: &Secrets, task: &str, secret: &str, cause: Cause) {
        let run = SecretsRead::default();
        run.note(secret, "s", None);
        run.note_failure(cause);
        secrets.follow(&ObjectKey::new::<Secret>(task, "x"), &run);
    }

    #[test]
    fn an_outage_costs_few_reads_and_holds_up_no_refused_password() {
        let (secrets, mut seen) = (Secrets::default(), HashSet::new());
        (0..200).map(|n| n.to_string()).for_each(|name| follow(&secrets, &name, &name, Cause::Unlikely));
        ["a", "b"].into_iter().for_each(|task| follow(&secrets, task, "refused", Cause::Likely));
        for round in 1..=10 {
            let due = secrets.due(Instant::now() + POLL_INTERVAL * round);
            assert_eq!((due.len(), &*due[0].0), (21, "refused"));
            seen.extend(due);
        }
        assert_eq!(seen.len(), 201, "each gets its turn");
    }

    #[test]
    fn only_other_data_is_a_change_and_it_is_told_once() {
        let of =
            |label: &str, data: &str| Digest::of(Some(&json!({"metadata": {"labels": label}, "data": {"k": data}})));
        assert!(of("a", "x") == of("b", "x") && of("a", "x") != of("a", "y"));
        let (secrets, name) = (Secrets::default(), ("n".into(), "s".into()));
        follow(&secrets, "task", "n", Cause::Likely);
        let told = [Digest::of(None), of("a", "x"), of("a", "y")]
            .map(|now| secrets.outdated(&name, now, Instant::now()).len());
        assert_eq!(told, [0, 1, 0]);
    }
}
