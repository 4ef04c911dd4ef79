//! Runs the `rootstock` program as a user would.

use std::path::Path;
use std::process::{Output, Stdio};

use serde_json::Value;
use tokio::process::Command;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_rootstock");
/// What the tests of the Terraform backend need from the caller's environment.
const INHERITED: [&str; 2] = ["PATH", "ROOTSTOCK_TERRAFORM_PLUGIN_DIR"];

/// With none of the caller's clouds, clusters or proxies. It is killed when dropped.
pub fn rootstock() -> Command {
    rootstock_at(Path::new(PROGRAM))
}

pub fn rootstock_at(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    command.env("HOME", "/nonexistent").stdin(Stdio::null()).kill_on_drop(true);
    command
}

#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub async fn of(command: &mut Command) -> Self {
        command.output().await.expect("rootstock starts").into()
    }

    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that it exited with 1 and that standard error has each of `words`.
    #[track_caller]
    pub fn failed(self, words: &[&str]) -> Self {
        assert_eq!(self.code, Some(1), "{}{}", self.stdout, self.stderr);
        self.said(words)
    }

    #[track_caller]
    pub fn said(self, words: &[&str]) -> Self {
        for word in words {
            assert!(self.messages().contains(word), "{word:?} is not in:\n{}", self.stderr);
        }
        self
    }

    /// Standard error without the debug log.
    pub fn messages(&self) -> String {
        self.stderr.lines().filter(|line| !line.contains(" DEBUG ")).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    /// The lines that name a change, sorted, and without what the cloud chooses.
    pub fn changes(&self) -> Vec<&str> {
        let lines =
            self.stdout.lines().filter(|line| ["  + ", "  - ", "  ~ "].iter().any(|sign| line.starts_with(sign)));
        let end = |line: &str| line.find(" IP ").map(|at| at + 3).or(line.find(" (")).unwrap_or(line.len());
        let mut titles: Vec<_> = lines.map(|line| line[..end(line)].trim()).collect();
        titles.sort_unstable();
        titles
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }

    /// Such as `POST /v2.0/routers`, from the debug log. The provider's are among them, and logins are not.
    pub fn requests(&self) -> Vec<String> {
        let field =
            |line: &str, name: &str| line.split(&format!(" {name}=\"")).nth(1)?.split('"').next().map(String::from);
        let lines = self.stderr.lines().filter(|line| line.contains("cloud request") && !line.contains("keystone"));
        lines.map(|line| format!("{} {}", field(line, "method").unwrap(), field(line, "path").unwrap())).collect()
    }

    #[track_caller]
    pub fn wrote_nothing(self) -> Self {
        let requests = self.requests();
        assert!(!requests.is_empty(), "the log shows no request at all:\n{}", self.stderr);
        assert!(requests.iter().all(|request| request.starts_with("GET ")), "{requests:#?}");
        self
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let run = Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) };
        assert!(!run.stderr.contains("panicked at"), "{}", run.stderr);
        run
    }
}
