//! The flags of `rootstock run`. They are spelt as upstream's, so that its arguments work here.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::builder::BoolishValueParser;
use clap::{ArgAction, ValueEnum};

use crate::cli::backend_args::BackendArgs;
use crate::cli::cluster_args::ClusterArgs;
use crate::cli::controllers::Name;
use crate::cli::logging::{LogFormat, LogLevel};
use crate::gardener::{bastion, controller, heartbeat};
use crate::operator::DEFAULT_BUDGET;

/// Upstream's other controllers, which its chart's `disableControllers` may name.
const NOT_OURS: [&str; 6] = ["backupbucket", "backupentry", "controlplane", "dnsrecord", "healthcheck", "worker"];

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    #[command(flatten)]
    pub cluster: ClusterArgs,
    /// The controllers to run
    #[arg(long, value_delimiter = ',', default_value = "infrastructure,heartbeat", value_name = "NAMES")]
    controllers: Vec<Name>,
    /// Controllers to leave out; the names of upstream's other controllers are accepted too
    #[arg(long, value_delimiter = ',', value_parser = any_controller, value_name = "NAMES")]
    disable_controllers: Vec<String>,

    /// Run the controllers only while holding the Lease
    #[arg(long, alias = "leader-elect", default_value_t = true, action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    pub leader_election: bool,
    /// The name of that Lease [default: provider-openstack-leader-election; without Gardener's controllers
    /// controller-leader-election-capo; with host alone rootstock-host-leader-election]
    #[arg(long, value_name = "NAME")]
    leader_election_id: Option<String>,
    /// Its namespace [default: the pod's or the kubeconfig's]
    #[arg(long, env = "LEADER_ELECTION_NAMESPACE", value_name = "NAMESPACE")]
    pub leader_election_namespace: Option<String>,

    /// How many Infrastructure objects are worked on at once
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..), value_name = "COUNT")]
    infrastructure_max_concurrent_reconciles: u16,
    /// How many Bastion objects are worked on at once
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..), value_name = "COUNT")]
    bastion_max_concurrent_reconciles: u16,
    /// Reconcile at start and on each change of the spec, not when gardenlet asks
    #[arg(long, default_value_t = false, action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    ignore_operation_annotation: bool,
    /// The values of spec.class to serve
    #[arg(long, alias = "extension-class", value_delimiter = ',', default_value = "shoot", value_name = "CLASSES")]
    #[arg(value_parser = extension_class)]
    extension_classes: Vec<String>,
    #[command(flatten)]
    backend: BackendArgs,
    /// How many runs of Terraform may go on at once
    #[arg(long, help_heading = "Terraform", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..), value_name = "COUNT")]
    terraform_max_concurrent_runs: u16,
    /// Take over the state of upstream's Terraformer, and remove its objects
    #[arg(long, help_heading = "Terraform", default_value_t = true, action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    terraformer_take_over: bool,

    #[command(flatten)]
    pub shared: super::shared::Args,
    #[command(flatten)]
    pub cluster_api: super::cluster_api::Args,
    #[command(flatten)]
    pub starlingx: super::starlingx::Args,

    /// Requests a second to each cloud, over all objects; 0 is no limit
    #[arg(long, default_value_t = DEFAULT_BUDGET.per_second, value_name = "COUNT")]
    pub cloud_qps: u32,
    /// Requests that may go to a cloud at once after a quiet time
    #[arg(long, default_value_t = DEFAULT_BUDGET.burst, value_parser = clap::value_parser!(u32).range(1..), value_name = "COUNT")]
    pub cloud_burst: u32,

    /// The namespace of the heartbeat Lease [default: that of leader election]
    #[arg(long, value_name = "NAMESPACE")]
    heartbeat_namespace: Option<String>,
    /// The pause between two renewals of the heartbeat Lease
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u64).range(1..86400), value_name = "SECONDS")]
    heartbeat_renew_interval_seconds: u64,

    /// Where /metrics is served; 0 turns it off
    #[arg(long, default_value = ":8080", value_name = "ADDRESS")]
    pub metrics_bind_address: String,
    /// Where /healthz and /readyz are served; 0 turns them off
    #[arg(long, alias = "health-addr", default_value = ":8081", value_name = "ADDRESS")]
    pub health_bind_address: String,
    /// debug adds each task and each request to the cloud
    #[arg(long, default_value = "info", value_name = "LEVEL")]
    pub log_level: LogLevel,
    /// How log lines are written
    #[arg(long, default_value = "json", value_name = "FORMAT")]
    pub log_format: LogFormat,

    /// Accepted because upstream has it, and only logged
    #[arg(long, help_heading = UNUSED, value_name = "VERSION")]
    pub gardener_version: Option<String>,
    /// Accepted because upstream has it; the file must be readable, and has no effect
    #[arg(long, help_heading = UNUSED, value_name = "FILE")]
    config_file: Option<PathBuf>,
    /// Accepted because upstream has it, with no effect
    #[arg(long, help_heading = UNUSED, value_delimiter = ',', value_name = "NAMES")]
    disable_webhooks: Vec<String>,
    /// Accepted because upstream has it, with no effect
    #[arg(long, help_heading = UNUSED, value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", value_name = "BOOL")]
    self_hosted_shoot_cluster: Option<bool>,
}

const UNUSED: &str = "Accepted for upstream's sake";

fn any_controller(name: &str) -> Result<String, &'static str> {
    let is_known = name.is_empty() || NOT_OURS.contains(&name) || Name::from_str(name, false).is_ok();
    is_known.then(|| name.into()).ok_or("neither Rootstock nor upstream has such a controller")
}

fn extension_class(name: &str) -> Result<String, &'static str> {
    match name {
        "" => Ok("shoot".into()),
        "shoot" | "seed" | "garden" => Ok(name.into()),
        _ => Err("must be shoot, seed or garden"),
    }
}

impl Args {
    pub fn check(&self) -> anyhow::Result<()> {
        ensure!(!self.enabled().is_empty(), "--disable-controllers leaves no controller to run");
        self.shared.ca_certs()?;
        if self.enabled().contains(&Name::Host) {
            self.starlingx.check()?;
        }
        if let Some(path) = &self.config_file {
            std::fs::File::open(path).with_context(|| format!("reading --config-file {}", path.display()))?;
        }
        Ok(())
    }

    pub fn enabled(&self) -> Vec<Name> {
        let is_disabled =
            |name: Name| self.disable_controllers.iter().any(|text| Name::from_str(text, false) == Ok(name));
        Name::value_variants()
            .iter()
            .copied()
            .filter(|name| self.controllers.contains(name) && !is_disabled(*name))
            .collect()
    }

    /// Upstream's, so that the two never run at once. Not so for Hosts: the deployment manager has to keep running.
    pub fn lease_name(&self) -> &str {
        // Gardener's controllers come first in the list, and StarlingX's last.
        let default = match self.enabled().first() {
            Some(Name::Infrastructure | Name::Bastion | Name::Heartbeat) => "provider-openstack-leader-election",
            Some(Name::Host) => "rootstock-host-leader-election",
            _ => "controller-leader-election-capo",
        };
        self.leader_election_id.as_deref().unwrap_or(default)
    }

    /// In a fixed order, so that two processes cannot each hold one that the other waits for.
    pub fn seed_lease_names(&self, controller: &str) -> impl Iterator<Item = String> {
        let classes = std::collections::BTreeSet::from_iter(&self.extension_classes);
        classes.into_iter().map(move |class| format!("rootstock-{controller}-{class}"))
    }

    pub fn infrastructure_options(&self) -> controller::Options {
        controller::Options {
            max_concurrent_reconciles: self.infrastructure_max_concurrent_reconciles,
            ignore_operation_annotation: self.ignore_operation_annotation,
            extension_classes: self.extension_classes.clone(),
            terraform_max_concurrent_runs: self.terraform_max_concurrent_runs,
            terraformer_take_over: self.terraformer_take_over,
            drift_interval: self.shared.drift_interval(),
            ..self.backend.options()
        }
    }

    pub fn bastion_options(&self) -> bastion::controller::Options {
        bastion::controller::Options {
            max_concurrent_reconciles: self.bastion_max_concurrent_reconciles,
            ignore_operation_annotation: self.ignore_operation_annotation,
            extension_classes: self.extension_classes.clone(),
            drift_interval: self.shared.drift_interval(),
        }
    }

    pub fn heartbeat_options(&self, default_namespace: &str) -> heartbeat::Options {
        let namespace = self.heartbeat_namespace.as_deref().filter(|namespace| !namespace.is_empty());
        let renew_interval = Duration::from_secs(self.heartbeat_renew_interval_seconds);
        heartbeat::Options { renew_interval, ..heartbeat::Options::new(namespace.unwrap_or(default_namespace)) }
    }
}
