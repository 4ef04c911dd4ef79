//! One process of `rootstock run`, and what it logs and serves.

use std::io::{Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use serde_json::Value;
use tempfile::NamedTempFile;
use tokio::process::{Child, Command};

use super::apiserver::wait_until;
use super::cloud::{http_client, text};
use super::gardenlet::Secrets;

const LOG_LINES_SHOWN: usize = 150;

/// Dropping it kills the process. In a failing test it prints the log first.
pub struct Operator {
    child: Child,
    log: NamedTempFile,
    secrets: Secrets,
    /// How many bytes of the log have been parsed, and their lines. Tests poll, and a log grows long.
    parsed: Mutex<(u64, Vec<Value>)>,
}

impl Operator {
    pub(super) fn spawn(command: &mut Command, secrets: Secrets) -> Self {
        let log = NamedTempFile::new().unwrap();
        let file = || log.as_file().try_clone().unwrap();
        let child = command.stdout(file()).stderr(file()).spawn().expect("rootstock starts");
        Self { child, log, secrets, parsed: Mutex::default() }
    }

    pub async fn listening(mut self) -> Self {
        wait_until("the operator listens", async || {
            assert_eq!(self.child.try_wait().unwrap(), None, "the operator has ended");
            self.logged("listening").iter().filter(|line| line["endpoint"] != "webhook").count() == 2
        })
        .await;
        self
    }

    pub fn pid(&self) -> u32 {
        self.child.id().expect("the operator is running")
    }

    /// The whole lines written so far.
    pub fn output(&self) -> String {
        self.output_from(0)
    }

    fn output_from(&self, offset: u64) -> String {
        let (mut file, mut bytes) = (self.log.reopen().unwrap(), Vec::new());
        file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_to_end(&mut bytes)).unwrap();
        bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        String::from_utf8(bytes).unwrap()
    }

    pub fn log(&self) -> Vec<Value> {
        self.log_where(|_| true)
    }

    /// Fails on a line that is not JSON.
    pub fn log_where(&self, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let parse =
            |line: &str| serde_json::from_str(line).unwrap_or_else(|_| panic!("a log line is not JSON: {line}"));
        let (offset, lines) = &mut *self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        let fresh = self.output_from(*offset);
        lines.extend(fresh.lines().map(parse));
        *offset += fresh.len() as u64;
        lines.iter().filter(|line| is_wanted(line)).cloned().collect()
    }

    pub fn logged(&self, message: &str) -> Vec<Value> {
        self.log_where(|line| line["msg"] == message)
    }

    /// The lines with this message from work on the object in `namespace`.
    pub fn logged_for(&self, namespace: &str, message: &str) -> Vec<Value> {
        self.logged(message).into_iter().filter(|line| line["span"]["namespace"] == namespace).collect()
    }

    pub async fn wait_for_log(&self, message: &str) {
        wait_until(&format!("the operator logs {message:?}"), async || !self.logged(message).is_empty()).await;
    }

    /// Each request to the cloud so far, such as `POST /v2.0/routers`. Unlike `Sim::requests`, it works on any cloud.
    pub fn requests(&self) -> Vec<String> {
        let title = |line: &Value| format!("{} {}", text(&line["method"]), text(&line["path"]));
        self.logged("cloud request").iter().map(title).collect()
    }

    /// Those requests that are neither reads nor logins.
    pub fn writes(&self) -> Vec<String> {
        let is_write = |request: &String| !request.starts_with("GET ") && !request.ends_with("/auth/tokens");
        self.requests().into_iter().filter(is_write).collect()
    }

    /// The status and body of `/healthz`, `/readyz` or `/metrics`.
    pub async fn get(&self, path: &str) -> (u16, String) {
        let endpoint = if path == "/metrics" { "metrics" } else { "probes" };
        let line = self.logged("listening").into_iter().find(|line| line["endpoint"] == endpoint).unwrap();
        let response = http_client().get(format!("http://{}{path}", text(&line["address"]))).send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }

    /// The sum of the series of `rootstock_NAME` that have all these labels, such as `result="failed"`.
    pub async fn metric(&self, name: &str, labels: &[&str]) -> f64 {
        let (_, page) = self.get("/metrics").await;
        let name = format!("rootstock_{name}");
        page.lines()
            .filter(|line| line.split(['{', ' ']).next() == Some(&name))
            .filter(|line| labels.iter().all(|label| line.contains(label)))
            .map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap())
            .sum()
    }

    /// Sends a signal such as `TERM`.
    pub fn signal(&self, name: &str) {
        // The shell's own `kill`, since a small image may have no such program.
        let script = format!("kill -{name} {}", self.pid());
        assert!(std::process::Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    /// Waits for the end and returns the exit code. The log must be all JSON and show no secret.
    pub async fn exit_code(&mut self) -> Option<i32> {
        wait_until("the operator ends", async || self.child.try_wait().unwrap().is_some()).await;
        for line in self.log() {
            assert!(["ts", "level", "msg"].iter().all(|key| line[key].is_string()), "{line}");
        }
        self.secrets.assert_absent(&self.output());
        self.child.try_wait().unwrap().unwrap().code()
    }

    /// SIGTERM, which must end in exit code 0.
    pub async fn stop(&mut self) {
        self.signal("TERM");
        assert_eq!(self.exit_code().await, Some(0));
    }

    /// SIGKILL. The Lease stays held for 15 s, so a successor is quicker with `--leader-election=false`.
    pub async fn kill(&mut self) {
        self.signal("KILL");
        assert_eq!(self.exit_code().await, None);
    }
}

impl Drop for Operator {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let output = self.output();
            let lines: Vec<_> = output.lines().filter(|line| !line.contains(r#""level":"debug""#)).collect();
            let tail = &lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..];
            eprintln!("--- end of the operator's log, without DEBUG\n{}", tail.join("\n"));
        }
    }
}
