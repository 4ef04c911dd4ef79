//! The command line, used as a person would use it.

mod bad_input;
mod bastions;
mod cluster_api;
mod credentials;
mod defaults;
mod examples;
mod hosts;
mod input;
mod output;
mod servers;
mod shoots;
mod sim;
mod state;
mod verbs;

use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::support::helm::documents;
use crate::support::program::{Run, rootstock};

const EXAMPLE: &str = include_str!("../../../example/infrastructure.yaml");
const TITLE: &str = "shoot--demo--garden/garden";

/// An empty working folder.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the example in `in.yaml`.
    fn with_example() -> Self {
        let desk = Self::new();
        desk.write("in.yaml", EXAMPLE);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `line` is split at spaces.
    fn command(&self, line: &str) -> Command {
        let mut command = rootstock();
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    async fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line)).await
    }
}

/// The example with its Keystone at `url`, and the embedded cloud's account in its Secret.
fn example_at(url: &str) -> String {
    let text = edited(EXAMPLE, "https://keystone.example.com/v3", url);
    let account =
        [("my-domain", "Default"), ("my-project", "demo"), ("my-user", "demo"), ("my-password", "sim-password")];
    account.iter().fold(text, |text, (from, to)| edited(&text, from, to))
}

/// The example's Infrastructure alone.
fn infrastructure() -> Value {
    documents(EXAMPLE).pop().unwrap()
}

#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from:?} is not in the text");
    text.replace(from, to)
}

async fn interrupt(child: &Child) {
    let kill = format!("kill -INT {}", child.id().unwrap());
    assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
}
