//! One run of Terraform, which ends in order if it can and for certain if it cannot.

use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio_util::sync::CancellationToken;

use super::guard::Guard;

/// How long Terraform gets to save its state after SIGINT. It fits within our own shutdown.
const GRACE: Duration = Duration::from_secs(60);
/// A whole plan is one line.
const MAX_LINE: u64 = 8 << 20;
const MAX_ERROR_OUTPUT: usize = 16 << 10;

pub(super) enum End {
    Exited(ExitStatus),
    TimedOut,
    Interrupted,
}

/// Terraform and all that it starts. None of them survives the drop.
struct Group<'a> {
    leader: Pid,
    guard: &'a Guard,
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        let _ = kill_process_group(self.leader, Signal::KILL);
        self.guard.watch(None);
    }
}

/// Hands each line of standard output to `on_line`, and returns standard error.
pub(super) async fn run(
    mut command: Command,
    guard: &Guard,
    timeout: Duration,
    stop: &CancellationToken,
    on_line: impl FnMut(&[u8]),
) -> std::io::Result<(End, String)> {
    // In a group of its own, Ctrl-C reaches it only through us. A second SIGINT would make it drop its state.
    let mut child =
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let leader = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)).ok_or(std::io::ErrorKind::NotFound)?;
    guard.watch(Some(leader.as_raw_nonzero().get()));
    let (group, stdout, stderr) = (Group { leader, guard }, child.stdout.take(), child.stderr.take());
    let mut errors = Vec::new();
    let keep_errors = |line: &[u8]| keep_error_line(&mut errors, line);
    let (end, (), ()) = tokio::try_join!(
        supervise(child, group, timeout, stop),
        read_lines(stdout, on_line),
        read_lines(stderr, keep_errors)
    )?;
    Ok((end, String::from_utf8_lossy(&errors).into_owned()))
}

/// Whether this is how Go begins its last words.
pub(super) fn is_crash(text: &[u8]) -> bool {
    text.starts_with(b"panic: ") || text.starts_with(b"fatal error: ")
}

/// Keeps the first error or crash and what follows it, and failing that the start of the output.
fn keep_error_line(kept: &mut Vec<u8>, line: &[u8]) {
    let is_cause = |text: &[u8]| text.starts_with(b"Error: ") || is_crash(text);
    if is_cause(line) && !is_cause(kept) {
        kept.clear();
    }
    kept.extend(line.iter().take(MAX_ERROR_OUTPUT.saturating_sub(kept.len())));
}

/// Dropping `group` at the end also closes the pipes that a stray child would hold open.
async fn supervise(
    mut child: Child,
    group: Group<'_>,
    timeout: Duration,
    stop: &CancellationToken,
) -> std::io::Result<End> {
    let end = tokio::select! {
        status = child.wait() => return status.map(End::Exited),
        () = stop.cancelled() => End::Interrupted,
        () = tokio::time::sleep(timeout) => End::TimedOut,
    };
    let _ = kill_process(group.leader, Signal::INT);
    if tokio::time::timeout(GRACE, child.wait()).await.is_err() {
        tracing::warn!("Terraform ignored SIGINT and is killed");
        child.kill().await?;
    }
    Ok(end)
}

async fn read_lines(pipe: Option<impl AsyncRead + Unpin>, mut on_line: impl FnMut(&[u8])) -> std::io::Result<()> {
    let Some(mut pipe) = pipe.map(BufReader::new) else { return Ok(()) };
    let mut line = Vec::new();
    while (&mut pipe).take(MAX_LINE).read_until(b'\n', &mut line).await? > 0 {
        on_line(&line);
        line.clear();
    }
    Ok(())
}
