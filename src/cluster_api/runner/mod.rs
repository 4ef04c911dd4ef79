//! Runs the controllers in a cluster.

mod drift;
mod options;
mod work;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use self::options::{Controller, Options};
use self::work::Worker;
use super::context::Settings;
use crate::operator::{Error, Runtime, runner};

/// Runs the chosen controllers until the runtime is shut down. Only the leader should run this.
///
/// Dropping the future stops all work at once, which is what a lost lease calls for.
pub async fn start(runtime: &Runtime, options: Options) -> Result<(), Error> {
    let (ca, watch_filter) = (options.ca_certs.clone(), options.watch_filter.clone());
    let settings = Arc::new(Settings {
        ca,
        watch_filter,
        image_allowed_ranges: options.image_allowed_ranges.clone(),
        ..Settings::default()
    });
    let worker = |controller| Worker { controller, options: options.clone(), settings: settings.clone() };
    let mut controllers = BTreeSet::from_iter(options.controllers.clone());
    controllers.extend(controllers.contains(&Controller::Machine).then_some(Controller::MachineTemplate));
    let workers: Vec<_> = controllers.into_iter().map(worker).collect();
    runner::run::<Worker>(runtime, "Cluster API", options.namespace, workers).await
}
