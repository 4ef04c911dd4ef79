//! Rootstock beside the real programs that it works with. `make test-neighbours` provides them.

mod cluster_api;
mod gardener;
mod image;
mod starlingx;
mod terraform;

use std::path::Path;
use std::process::Stdio;

use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

use crate::support::cloud::Tenant;
use crate::support::program::Run;

/// With none of the caller's clouds, clusters or proxies. It is killed when dropped.
fn program(name: &str) -> Command {
    let mut command = Command::new(name);
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).kill_on_drop(true);
    // With no home, kubectl would keep it in the project's root.
    command.env("KUBECACHEDIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("kubectl-cache"));
    command
}

/// Dropping it kills the process. In a failing test it prints the end of the log first.
struct Controller {
    _process: Child,
    name: String,
    log: NamedTempFile,
}

impl Controller {
    const LOG_LINES_SHOWN: usize = 30;

    fn start(command: &mut Command) -> Self {
        let (log, name) = (NamedTempFile::new().unwrap(), command.as_std().get_program().display().to_string());
        Self { _process: command.stderr(log.reopen().unwrap()).spawn().unwrap(), name, log }
    }
}

/// Writes `tls.crt` and `tls.key`, for webhooks on loopback.
fn write_certificate(folder: &Path) {
    let names = ["127.0.0.1", "capo-webhook-service.capo-system.svc"].map(String::from);
    let certificate = rcgen::generate_simple_self_signed(names).unwrap();
    std::fs::write(folder.join("tls.crt"), certificate.cert.pem()).unwrap();
    std::fs::write(folder.join("tls.key"), certificate.signing_key.serialize_pem()).unwrap();
}

impl Drop for Controller {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = std::fs::read_to_string(&self.log).unwrap();
            let lines: Vec<_> = log.lines().filter(|line| !line.starts_with('\t') && line.contains(' ')).collect();
            let tail = &lines[lines.len().saturating_sub(Self::LOG_LINES_SHOWN)..];
            eprintln!("--- end of the log of {}\n{}", self.name, tail.join("\n"));
        }
    }
}

async fn run_with_input(command: &mut Command, input: &str) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
    child.wait_with_output().await.unwrap().into()
}

/// Of each resource and security group rule in the project, so that a replacement shows.
pub async fn ids(tenant: &Tenant) -> Vec<String> {
    let snapshot = tenant.snapshot().await;
    let lists = snapshot.as_object().unwrap().iter().map(|(kind, list)| (kind.as_str(), list));
    let groups = snapshot["security_groups"].as_array().unwrap().iter();
    let all = lists.chain(groups.map(|group| ("rules", &group["security_group_rules"])));
    all.flat_map(|(kind, list)| list.as_array().unwrap().iter().map(move |it| format!("{kind} {}", it["id"]))).collect()
}
