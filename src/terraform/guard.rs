//! Cleans up after us even if we are killed.

use std::io::{PipeWriter, Write};
use std::path::Path;
use std::process::Stdio;

use tokio::process::Command;

/// Remembers the last line that it reads. The pipe closes when we end, however we do.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
while read -r line; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
[ ! -e "$1" ] || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }
"#;

/// A small shell that outlives us just long enough to end Terraform and remove its folder.
///
/// Linux's parent-death signal would not do: it reaches Terraform, but not the provider that it starts.
pub(super) struct Guard(PipeWriter);

impl Guard {
    pub fn start(folder: &Path) -> std::io::Result<Self> {
        let (reader, writer) = std::io::pipe()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "rootstock-guard"]).arg(folder).env_clear().env("PATH", "/usr/bin:/bin");
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        // Tokio reaps it once it has ended.
        command.process_group(0).stdin(reader).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self(writer))
    }

    /// Names the process group to end, or none.
    pub fn watch(&self, group: Option<i32>) {
        // If the guard has been killed, `Drop` still covers every end but our own SIGKILL.
        let _ = (&self.0).write_all(format!("{}\n", group.map(|id| id.to_string()).unwrap_or_default()).as_bytes());
    }
}
