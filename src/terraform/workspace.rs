//! A private folder with a configuration and a state, and the commands that run in it.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use secrecy::{ExposeSecret, SecretString};
use tempfile::TempDir;
use tokio::process::Command;
use tokio_util::sync::CancellationToken;

use super::events::Line;
use super::guard::Guard;
use super::process::{self, End};
use super::{Diagnostic, Error, Event, Program, ResourceChange, State, plan};

const STATE: &str = "terraform.tfstate";
const PLAN: &str = "saved.tfplan";
const MAX_DIAGNOSTICS: usize = 10;
const MAX_DIAGNOSTIC: usize = 1500;

/// All that Terraform gets of our environment. `OS_*` would mix into the shoot's credentials,
/// `TF_CLI_ARGS` would change the commands, and `TF_LOG` would write tokens to a file.
const INHERITED: [&str; 13] = [
    "PATH",
    "HOME",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "TF_CLI_CONFIG_FILE",
    "TF_PLUGIN_CACHE_DIR",
    "TF_PLUGIN_CACHE_MAY_BREAK_DEPENDENCY_LOCK_FILE",
];

/// Dropping it ends Terraform and removes the folder.
pub struct Workspace<'a> {
    program: &'a Program,
    bin: PathBuf,
    stop: CancellationToken,
    variables: Vec<(&'static str, SecretString)>,
    /// Takes secrets out of whatever Terraform says.
    redact: Box<dyn Fn(&str) -> String + Send + Sync>,
    folder: TempDir,
    guard: Guard,
}

pub struct Planned {
    pub changes: Vec<ResourceChange>,
    /// False also where only outputs change.
    pub is_empty: bool,
}

impl<'a> Workspace<'a> {
    pub fn create(
        program: &'a Program,
        stop: &CancellationToken,
        redact: impl Fn(&str) -> String + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let bin = program.path()?;
        let folder = tempfile::Builder::new().prefix("rootstock-").permissions(Permissions::from_mode(0o700)).tempdir();
        let folder = folder.map_err(Error::local("making a work folder"))?;
        let guard = Guard::start(folder.path()).map_err(Error::local("starting /bin/sh"))?;
        Ok(Self {
            program,
            bin,
            stop: stop.child_token(),
            variables: Vec::new(),
            redact: Box::new(redact),
            folder,
            guard,
        })
    }

    /// Stops the command that is running, as a shutdown would.
    pub fn interrupt(&self) {
        self.stop.cancel();
    }

    pub fn set_variable(&mut self, name: &'static str, value: impl Into<SecretString>) {
        self.variables.push((name, value.into()));
    }

    pub fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        std::fs::write(self.folder.path().join(name), text).map_err(Error::local(&format!("writing {name}")))
    }

    pub fn write_state(&self, state: &State) -> Result<(), Error> {
        // Terraform starts a state of its own, with a lineage.
        if state.instances().is_empty() { Ok(()) } else { self.write(STATE, &state.to_json().to_string()) }
    }

    /// `None` while there is none, or Terraform is in the middle of writing it.
    pub fn state(&self) -> Option<State> {
        State::parse(&std::fs::read(self.folder.path().join(STATE)).ok().filter(|text| !text.is_empty())?).ok()
    }

    pub async fn init(&self) -> Result<(), Error> {
        let plugin_dir = self.program.settings.plugin_dir.as_deref().map(std::path::absolute).transpose();
        let plugin_dir = plugin_dir.map_err(Error::local("finding the plugin folder"))?;
        let flag = plugin_dir.as_deref().map(|folder| format!("-plugin-dir={}", folder.display()));
        let arguments: Vec<_> = ["-no-color"].into_iter().chain(flag.as_deref()).collect();
        match self.run("init", &arguments, &[], |_| {}).await {
            Err(Error::Failed { diagnostics, .. }) => Err(explain_init(&diagnostics, plugin_dir.as_deref())),
            result => result.map(drop),
        }
    }

    /// Makes the plan that `apply` carries out.
    pub async fn plan(&self, destroy: bool) -> Result<Planned, Error> {
        const HAS_CHANGES: i32 = 2;
        let out = format!("-out={PLAN}");
        let arguments: Vec<_> =
            ["-json", "-detailed-exitcode", &out].into_iter().chain(destroy.then_some("-destroy")).collect();
        if self.run("plan", &arguments, &[HAS_CHANGES], |_| {}).await? != HAS_CHANGES {
            return Ok(Planned { changes: Vec::new(), is_empty: true });
        }
        let mut json = Vec::new();
        self.run("show", &["-json", PLAN], &[], |line| {
            if line.starts_with(b"{") {
                json = line.to_vec();
            }
        })
        .await?;
        Ok(Planned { changes: plan::changes(&json)?, is_empty: false })
    }

    pub async fn apply(&self, mut on_event: impl FnMut(Event)) -> Result<(), Error> {
        let on_line = move |line: &[u8]| {
            if let Line::Event(event) = Line::parse(line) {
                on_event(event);
            }
        };
        self.run("apply", &["-json", PLAN], &[], on_line).await.map(drop)
    }

    /// Returns the exit code, if it is 0 or one of `also_fine`.
    async fn run(
        &self,
        name: &'static str,
        arguments: &[&str],
        also_fine: &[i32],
        mut on_line: impl FnMut(&[u8]),
    ) -> Result<i32, Error> {
        if self.stop.is_cancelled() {
            return Err(Error::Interrupted);
        }
        tracing::debug!(program = %self.bin.display(), command = name, "running");
        let (limit, mut diagnostics) = (self.program.settings.timeout, Vec::new());
        let on_line = |line: &[u8]| match Line::parse(line) {
            Line::Error(found) if diagnostics.len() < MAX_DIAGNOSTICS => diagnostics.push(found),
            _ => on_line(line),
        };
        let ran = process::run(self.command(name, arguments), &self.guard, limit, &self.stop, on_line).await;
        let (status, stderr) = match ran.map_err(Error::local(&format!("running {}", self.bin.display())))? {
            (End::Exited(status), stderr) => (status, stderr),
            (End::TimedOut, _) => return Err(Error::TimedOut { command: name, limit }),
            (End::Interrupted, _) => return Err(Error::Interrupted),
        };
        // A crash also exits with 2.
        let is_fine = |code: &i32| *code == 0 || (also_fine.contains(code) && !process::is_crash(stderr.as_bytes()));
        if let Some(code) = status.code().filter(is_fine) {
            return Ok(code);
        }
        if diagnostics.is_empty() {
            let said = stderr.find("Error: ").map_or(stderr.as_str(), |start| &stderr[start..]);
            diagnostics.push(Diagnostic { address: None, text: format!("{said} ({status})") });
        }
        diagnostics.iter_mut().for_each(|found| found.text = self.presentable(&found.text));
        Err(Error::Failed { command: name, diagnostics })
    }

    fn command(&self, name: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.bin);
        command.arg(name).args(arguments).current_dir(self.folder.path()).env_clear();
        command.envs(INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.envs([("TF_IN_AUTOMATION", "1"), ("TF_INPUT", "0"), ("CHECKPOINT_DISABLE", "1")]);
        // The provider's socket goes here, and so is removed too.
        command.env("TMPDIR", self.folder.path());
        command.envs(self.variables.iter().map(|(name, value)| (name, value.expose_secret())));
        command
    }

    fn presentable(&self, text: &str) -> String {
        let text = (self.redact)(text);
        let words: Vec<_> =
            text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
        words.join(" ").chars().take(MAX_DIAGNOSTIC).collect()
    }
}

fn explain_init(diagnostics: &[Diagnostic], plugin_dir: Option<&Path>) -> Error {
    let cause = diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
    if cause.contains("Unsupported Terraform Core version") {
        return Error::NoProgram("Terraform is too old".into());
    }
    if !["provider", "plugin"].iter().any(|word| cause.contains(word)) {
        return Error::Failed { command: "init", diagnostics: diagnostics.to_vec() };
    }
    let place = plugin_dir.map_or_else(|| "from its registry".into(), |folder| format!("in {}", folder.display()));
    Error::NoProvider { cause, place }
}
