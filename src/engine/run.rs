//! Runs a graph: each task as soon as all that it needs has succeeded.

use std::fmt::Display;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use tokio_util::sync::CancellationToken;

use super::{Entry, Graph, Journal, Outcome};

/// What the engine needs of a task's error.
pub trait TaskError {
    fn timed_out(after: Duration) -> Self;
    /// Whether the task is merely not finished yet.
    fn is_waiting(&self) -> bool;
}

#[derive(Debug)]
pub struct Failure<E> {
    pub task: String,
    pub error: E,
}

/// Why a run did not finish every task.
#[derive(Debug)]
pub enum Stopped<E> {
    /// In the graph's order.
    Failed(Vec<Failure<E>>),
    Cancelled,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Pending,
    Started,
    Succeeded,
}

impl<T: Display + Copy> Graph<T> {
    /// A failure holds back only the tasks that need the failed one. Once `stop`
    /// fires no task starts, but the running ones finish, so that none is cut
    /// off between making something and recording it.
    pub async fn run<E, F>(
        &self,
        journal: &Journal,
        stop: &CancellationToken,
        work: impl Fn(T) -> F,
    ) -> Result<(), Stopped<E>>
    where
        E: TaskError,
        F: Future<Output = Result<Outcome, E>>,
    {
        journal.record(Entry::Expect(self.tasks.len()));
        let mut states = vec![State::Pending; self.tasks.len()];
        let mut running = FuturesUnordered::new();
        let mut failures = Vec::new();
        loop {
            for index in self.ready(&states).into_iter().filter(|_| !stop.is_cancelled()) {
                states[index] = State::Started;
                running.push(self.run_task(index, journal, work(self.tasks[index].key)));
            }
            match running.next().await {
                Some((index, Ok(_))) => states[index] = State::Succeeded,
                Some((index, Err(error))) => failures.push((index, error)),
                None => break,
            }
        }
        if failures.is_empty() {
            return if states.contains(&State::Pending) { Err(Stopped::Cancelled) } else { Ok(()) };
        }
        failures.sort_by_key(|(index, _)| *index);
        let labelled = |(index, error): (usize, E)| Failure { task: self.tasks[index].key.to_string(), error };
        Err(Stopped::Failed(failures.into_iter().map(labelled).collect()))
    }

    fn ready(&self, states: &[State]) -> Vec<usize> {
        let is_ready = |index: &usize| {
            states[*index] == State::Pending
                && self.tasks[*index].needs.iter().all(|need| states[need.0] == State::Succeeded)
        };
        (0..self.tasks.len()).filter(is_ready).collect()
    }

    async fn run_task<E: TaskError>(
        &self,
        index: usize,
        journal: &Journal,
        work: impl Future<Output = Result<Outcome, E>>,
    ) -> (usize, Result<Outcome, E>) {
        let limited = async {
            tokio::time::timeout(self.timeout, work).await.unwrap_or_else(|_| Err(E::timed_out(self.timeout)))
        };
        let judge = |result: &Result<Outcome, E>| match result {
            Ok(outcome) => *outcome,
            Err(error) if error.is_waiting() => Outcome::Waiting,
            Err(_) => Outcome::Failed,
        };
        let task = self.tasks[index].key.to_string();
        (index, journal.track(&task, limited, judge).await)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use tokio::sync::Barrier;

    use super::*;

    impl TaskError for String {
        fn timed_out(after: Duration) -> Self {
            format!("over {after:?}")
        }

        fn is_waiting(&self) -> bool {
            false
        }
    }

    /// `a` and `b` are free, `after-a` needs `a`, and `last` needs the other three.
    fn graph() -> Graph<&'static str> {
        let mut graph = Graph::new(Duration::from_secs(9));
        let (a, b) = (graph.add("a", &[]), graph.add("b", &[]));
        let after_a = graph.add("after-a", &[a]);
        graph.add("last", &[after_a, b]);
        graph
    }

    async fn run<F>(stop: &CancellationToken, work: impl Fn(&'static str) -> F) -> (Vec<&'static str>, String)
    where
        F: Future<Output = Result<(), String>>,
    {
        let done = Mutex::new(Vec::new());
        let task = async |name| {
            work(name).await?;
            done.lock().unwrap().push(name);
            Ok::<_, String>(Outcome::Changed)
        };
        let result = graph().run(&Journal::default(), stop, task).await;
        let mut done = done.into_inner().unwrap();
        done.sort_unstable();
        (done, format!("{result:?}"))
    }

    #[tokio::test(start_paused = true)]
    async fn independent_tasks_run_at_once() {
        let meeting = Barrier::new(2);
        let work = async |name| {
            if name == "b" || name == "after-a" {
                meeting.wait().await;
            }
            Ok(())
        };
        assert_eq!(run(&CancellationToken::new(), work).await, (vec!["a", "after-a", "b", "last"], "Ok(())".into()));
    }

    #[tokio::test]
    async fn a_failure_holds_back_only_its_dependants() {
        let work = async |name| if name == "b" { Err("no".to_owned()) } else { Ok(()) };
        let (done, result) = run(&CancellationToken::new(), work).await;
        assert_eq!(done, ["a", "after-a"]);
        assert_eq!(result, r#"Err(Failed([Failure { task: "b", error: "no" }]))"#);
    }

    #[tokio::test(start_paused = true)]
    async fn a_task_that_hangs_times_out() {
        let work = async |name| if name == "a" { std::future::pending().await } else { Ok(()) };
        let (done, result) = run(&CancellationToken::new(), work).await;
        assert_eq!(done, ["b"]);
        assert!(result.contains("over 9s"), "{result}");
    }

    #[tokio::test(start_paused = true)]
    async fn a_stop_lets_running_tasks_finish_and_starts_no_more() {
        let stop = CancellationToken::new();
        let work = async |_| {
            stop.cancel();
            tokio::time::sleep(Duration::from_secs(1)).await;
            Ok(())
        };
        assert_eq!(run(&stop, work).await, (vec!["a", "b"], "Err(Cancelled)".into()));
    }

    #[tokio::test]
    async fn progress_follows_the_finished_tasks() {
        let journal = Journal::default();
        let seen = Mutex::new(Vec::new());
        let work = async |_| {
            seen.lock().unwrap().push(journal.progress().percent);
            Ok::<_, String>(Outcome::Unchanged)
        };
        graph().run(&journal, &CancellationToken::new(), work).await.unwrap();
        assert_eq!(seen.into_inner().unwrap(), [1, 25, 50, 75]);
    }
}
