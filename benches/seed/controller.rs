//! The controller under measurement.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::{Child, Command};

use crate::processes::{cpu_time, descendants, mebibytes};
use crate::support::program::rootstock;
use crate::support::seed::Seed;

pub enum Contender {
    Flow,
    Terraform,
    Other(PathBuf, Vec<String>),
}

/// Dropping it kills the process.
pub struct Running(Child);

impl Contender {
    pub fn name(&self) -> String {
        match self {
            Self::Flow => "flow".into(),
            Self::Terraform => "terraform".into(),
            Self::Other(program, _) => program.file_name().unwrap_or_default().display().to_string(),
        }
    }

    /// With the administrator's rights, since another controller needs other ones than our chart grants.
    pub fn start(&self, seed: &Seed, extra: &[&str]) -> Running {
        let mut command = match self {
            Self::Flow | Self::Terraform => rootstock(),
            Self::Other(program, _) => Command::new(program),
        };
        match self {
            Self::Flow | Self::Terraform => command.arg("run"),
            Self::Other(_, arguments) => {
                command.args(arguments).env("GARDEN_KUBECONFIG", seed.server.admin_kubeconfig())
            }
        };
        command.args(extra).arg(format!("--kubeconfig={}", seed.server.admin_kubeconfig().display()));
        command.args(["--controllers=infrastructure", "--leader-election=false"]);
        command.args(["--metrics-bind-address=0", "--health-bind-address=0"]);
        let log = fs::File::create(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("bench-controller.log")).unwrap();
        Running(command.stdout(Stdio::null()).stderr(log).kill_on_drop(true).spawn().expect("the controller starts"))
    }
}

impl Running {
    /// The most that has been resident at once, in MiB, the program's own pages included.
    pub fn peak_memory(&self) -> f64 {
        mebibytes(self.pid(), "status", "VmHWM:")
    }

    /// Its heap and stacks now, in MiB. The rest is files, which the kernel can drop and read again.
    pub fn anonymous_memory(&self) -> f64 {
        mebibytes(self.pid(), "status", "RssAnon:")
    }

    /// What its descendants hold now, in MiB, with shared pages counted once.
    pub fn children_memory(&self) -> f64 {
        descendants(self.pid()).into_iter().map(|pid| mebibytes(pid, "smaps_rollup", "Pss:")).sum()
    }

    pub fn cpu_time(&self) -> Duration {
        cpu_time(self.pid())
    }

    fn pid(&self) -> u32 {
        self.0.id().expect("the controller is running")
    }
}
