//! A controller under measurement, with its default settings.

use std::fmt;
use std::path::PathBuf;
use std::process::Stdio;

use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::support::apiserver::free_port;
use crate::support::management::Management;

pub enum Contender {
    Rootstock,
    Upstream(PathBuf),
}

/// Dropping it kills the process.
pub struct Running {
    child: Child,
    _certificates: TempDir,
}

impl Contender {
    pub async fn start(&self, management: &Management) -> Running {
        let certificates = TempDir::new().unwrap();
        let mut command = match self {
            Self::Rootstock => {
                let mut command = management.chart.command();
                command.args(["--leader-election=false", "--log-level=info"]);
                command
            }
            Self::Upstream(program) => {
                // It does not start without them, though no webhook is registered.
                let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
                std::fs::write(certificates.path().join("tls.crt"), made.cert.pem()).unwrap();
                std::fs::write(certificates.path().join("tls.key"), made.signing_key.serialize_pem()).unwrap();
                let mut command = Command::new(program);
                command.env_clear().env("KUBECONFIG", management.server.admin_kubeconfig());
                command.args([
                    "--diagnostics-address=0",
                    "--health-addr=0",
                    &format!("--webhook-port={}", free_port()),
                ]);
                command.arg("--webhook-cert-dir").arg(certificates.path());
                command
            }
        };
        let log = std::fs::File::create(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("bench-manager.log")).unwrap();
        let child = command.stdout(Stdio::null()).stderr(log).kill_on_drop(true).spawn().unwrap();
        Running { child, _certificates: certificates }
    }
}

impl Running {
    pub fn pid(&self) -> u32 {
        self.child.id().unwrap()
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if matches!(self, Self::Rootstock) { "Rootstock" } else { "upstream" })
    }
}
