//! The shape of the work: tasks and what each needs first.

use std::fmt::{Display, Write};
use std::time::Duration;

/// A task that is in a graph. Tasks can need only such tasks, so there are no cycles.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TaskId(pub(super) usize);

#[derive(Debug)]
pub(super) struct Task<T> {
    pub key: T,
    pub needs: Vec<TaskId>,
}

/// Tasks are keys, not code, so a graph can be drawn without anything to run it on.
#[derive(Debug)]
pub struct Graph<T> {
    pub(super) tasks: Vec<Task<T>>,
    /// How long each task may take.
    pub(super) timeout: Duration,
}

impl<T: Display> Graph<T> {
    pub fn new(timeout: Duration) -> Self {
        Self { tasks: Vec::new(), timeout }
    }

    pub fn add(&mut self, key: T, needs: &[TaskId]) -> TaskId {
        self.tasks.push(Task { key, needs: needs.to_vec() });
        TaskId(self.tasks.len() - 1)
    }

    pub fn mermaid(&self) -> String {
        self.draw("flowchart LR\n", |id, name| format!("t{id}[\"{name}\"]"), "-->")
    }

    pub fn dot(&self) -> String {
        self.draw("digraph {\n    rankdir=LR\n", |id, name| format!("t{id} [label=\"{name}\"]"), "->") + "}\n"
    }

    fn draw(&self, head: &str, node: impl Fn(usize, &T) -> String, arrow: &str) -> String {
        let mut text = head.to_owned();
        for (id, task) in self.tasks.iter().enumerate() {
            let _ = writeln!(text, "    {}", node(id, &task.key));
            for TaskId(need) in &task.needs {
                let _ = writeln!(text, "    t{need} {arrow} t{id}");
            }
        }
        text
    }
}
