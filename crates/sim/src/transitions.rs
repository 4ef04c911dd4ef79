//! Changes that finish some time after the request that began them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// The resources in transition, oldest first. No timer runs: the next request finishes them.
#[derive(Serialize, Deserialize)]
pub struct Transitions<T = String>(VecDeque<Transition<T>>);

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Transition<T> {
    id: T,
    /// Unknown after a restart, which is taken to have lasted long enough.
    #[serde(skip)]
    began: Option<Instant>,
}

impl<T> Default for Transitions<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Transitions<T> {
    pub fn begin(&mut self, id: impl Into<T>) {
        self.0.push_back(Transition { id: id.into(), began: Some(Instant::now()) });
    }

    pub fn has<Id: ?Sized>(&self, id: &Id) -> bool
    where
        T: PartialEq<Id>,
    {
        self.0.iter().any(|transition| transition.id == *id)
    }

    pub fn cancel<Id: ?Sized>(&mut self, id: &Id)
    where
        T: PartialEq<Id>,
    {
        self.0.retain(|transition| transition.id != *id);
    }

    /// Removes and returns the IDs of those that have lasted for `duration`.
    pub fn finish(&mut self, duration: Duration) -> Vec<T> {
        let is_over = |it: &&Transition<T>| it.began.is_none_or(|began| began.elapsed() >= duration);
        let over = self.0.iter().take_while(is_over).count();
        self.0.drain(..over).map(|transition| transition.id).collect()
    }
}
