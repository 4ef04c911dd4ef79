//! `rootstock demo`: the life of one shoot on the embedded cloud. Each claim that it prints is checked.

use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::backend_args::BackendArgs;
use super::output::print;
use super::standalone::infrastructures::{self, Runner, Subject};
use crate::gardener::Backend;
use crate::gardener::error::Error;
use crate::gardener::status::Operation;
use crate::sim::Sim;
use crate::terraform;

const EXAMPLE: &str = include_str!("../../example/infrastructure.yaml");
/// Enough to see that tasks run side by side.
const LATENCY: Duration = Duration::from_millis(40);
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    backends: BackendArgs,
}

struct Demo {
    runner: Runner,
    shoot: Subject,
    steps: usize,
}

pub async fn run(args: &Args) -> anyhow::Result<()> {
    let (runner, mut subjects) = Runner::embedded(EXAMPLE, &args.backends.options()).await?;
    let mut demo = Demo { runner, shoot: subjects.pop().context("the example has no Infrastructure")?, steps: 0 };
    demo.sim()?.set_latency(LATENCY);
    print("A shoot's infrastructure, on an OpenStack that runs inside this process.\n")?;
    demo.create().await?;
    demo.reconcile_again().await?;
    demo.switch().await?;
    demo.restore().await?;
    demo.delete().await?;
    print("\nNext, try your own manifests:  rootstock plan --sim -f FILE\n")
}

impl Demo {
    async fn create(&mut self) -> anyhow::Result<()> {
        self.step("Preview it")?;
        let plan = self.runner.preview(&self.shoot).await?.plan;
        plan.changes.iter().try_for_each(|change| print(&format!("  {}\n", change.title())))?;
        self.step("Create it")?;
        let changes = self.runner.apply(&mut self.shoot, TIMEOUT).await?;
        print(&infrastructures::summary(&self.shoot, &changes))
    }

    async fn reconcile_again(&mut self) -> anyhow::Result<()> {
        self.step("Reconcile it again")?;
        let reads = self.without_writes(Operation::Reconcile).await?;
        print(&format!("Nothing changed: {reads} reads and no write.\n"))
    }

    /// It fetches nothing, so the provider must be at hand.
    async fn switch(&mut self) -> anyhow::Result<()> {
        const LEFT_OUT: &str =
            "Left out: it needs `terraform` or `tofu` on PATH, and the provider in --terraform-plugin-dir.\n";
        self.step("Switch it to the Terraform backend, and back to flow")?;
        let program = &self.runner.actuator.terraform;
        if program.path().is_err() || !program.has_local_providers() {
            return print(LEFT_OUT);
        }
        let before = self.provider_status();
        for backend in [Backend::Terraform, Backend::Flow] {
            self.runner.actuator.forced_backend = Some(backend);
            let result = self.without_writes(Operation::Reconcile).await;
            self.runner.actuator.forced_backend = None;
            let cause = result.as_ref().err().and_then(anyhow::Error::downcast_ref);
            if let Some(Error::Terraform(terraform::Error::NoProgram(_) | terraform::Error::NoProvider { .. }, _)) =
                cause
            {
                return print(LEFT_OUT);
            }
            result?;
            ensure!(self.shoot.input()?.stored()?.backend() == Some(backend), "the state is not that of {backend}");
            ensure!(self.provider_status() == before, "the switch gave another providerStatus");
            print(&format!("On {backend} with the same IDs, and no write.\n"))?;
        }
        Ok(())
    }

    async fn restore(&mut self) -> anyhow::Result<()> {
        self.step("Restore it from status.state alone, as on another seed")?;
        let before = self.provider_status();
        self.shoot.document["status"] = json!({"state": self.shoot.document["status"]["state"]});
        self.without_writes(Operation::Restore).await?;
        ensure!(self.provider_status() == before, "the restore gave another providerStatus");
        print("Restored with the same IDs, and no write.\n")
    }

    async fn delete(&mut self) -> anyhow::Result<()> {
        self.step("Delete it")?;
        self.shoot.operation = Operation::Delete;
        let changes = self.runner.apply(&mut self.shoot, TIMEOUT).await?;
        let left = self.runner.preview(&self.shoot).await?.plan.changes;
        ensure!(left.is_empty(), "the deletion left {} resources behind", left.len());
        print(&format!(
            "Deleted {} resources, and the rules with their group; a search of the project finds nothing left.\n",
            changes.len()
        ))
    }

    /// Returns the number of requests that the cloud saw.
    async fn without_writes(&mut self, operation: Operation) -> anyhow::Result<usize> {
        self.sim()?.take_requests();
        self.shoot.operation = operation;
        self.runner.apply(&mut self.shoot, TIMEOUT).await?;
        let requests = self.sim()?.take_requests();
        ensure!(!requests.iter().any(|request| request.is_write()), "{operation} wrote to the cloud");
        Ok(requests.len())
    }

    fn provider_status(&self) -> Value {
        self.shoot.document["status"]["providerStatus"].clone()
    }

    fn sim(&self) -> anyhow::Result<&Sim> {
        self.runner.sim().context("the demo has no embedded cloud")
    }

    fn step(&mut self, title: &str) -> anyhow::Result<()> {
        self.steps += 1;
        print(&format!("\n{}. {title}\n", self.steps))
    }
}
