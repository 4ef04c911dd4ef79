//! Work as a graph of tasks, with a journal of what happened and plans of what would.
//!
//! This module knows neither Kubernetes nor OpenStack.

mod graph;
mod journal;
mod plan;
mod run;
pub mod text;

pub use graph::Graph;
pub use journal::{Entry, Journal, Outcome};
pub use plan::{Action, Change, Field, Need, Plan};
pub use run::{Failure, Stopped, TaskError};
