//! The controller's options.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::gardener::actuator::Actuator;
use crate::gardener::{Backend, ProviderStatusVersion, api};
use crate::openstack::Connector;
use crate::terraform::{Program, Settings};

/// Options of the Infrastructure controller.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// How many objects are worked on at once.
    pub max_concurrent_reconciles: u16,
    /// Reconcile at start and on each change of the spec, not when gardenlet asks.
    pub ignore_operation_annotation: bool,
    /// The values of `spec.class` to serve. An object without one is of class `shoot`.
    pub extension_classes: Vec<String>,
    /// The backend for an object with no state and no use-flow annotation.
    pub default_backend: Backend,
    /// Which releases of upstream's extension must be able to read `providerStatus`.
    pub provider_status_version: ProviderStatusVersion,
    /// A path, or a name to look for on `PATH`. Without it, `terraform` and then `tofu` are looked for.
    pub terraform_bin: Option<PathBuf>,
    /// A provider mirror. Without it, each run fetches the provider from Terraform's registry.
    pub terraform_plugin_dir: Option<PathBuf>,
    /// How many runs of Terraform may go on at once.
    pub terraform_max_concurrent_runs: u16,
    /// How long one command of Terraform may take.
    pub terraform_timeout: Duration,
    /// Take over the state of upstream's Terraformer, and remove its objects.
    pub terraformer_take_over: bool,
    /// The pause between two rounds of drift detection. Without it, there is none.
    pub drift_interval: Option<Duration>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_concurrent_reconciles: 5,
            ignore_operation_annotation: false,
            extension_classes: vec!["shoot".into()],
            default_backend: Backend::default(),
            provider_status_version: ProviderStatusVersion::default(),
            terraform_bin: None,
            terraform_plugin_dir: None,
            terraform_max_concurrent_runs: 2,
            terraform_timeout: Duration::from_secs(15 * 60),
            terraformer_take_over: true,
            drift_interval: None,
        }
    }
}

impl Options {
    /// At most `terraform_callers` operations run Terraform or queue for it; the others come back later.
    pub(crate) fn actuator(&self, connector: Arc<Connector>, terraform_callers: Option<u16>) -> Actuator {
        let terraform = Settings {
            bin: self.terraform_bin.clone(),
            plugin_dir: self.terraform_plugin_dir.clone(),
            max_concurrent_runs: self.terraform_max_concurrent_runs,
            max_callers: terraform_callers,
            timeout: self.terraform_timeout,
        };
        Actuator {
            connector,
            terraform: Program::new(terraform).into(),
            default_backend: self.default_backend,
            forced_backend: None,
            provider_status_version: self.provider_status_version,
        }
    }

    pub(super) fn serves(&self, provider: &str, class: Option<&str>) -> bool {
        api::is_served(provider, class, &self.extension_classes)
    }
}
