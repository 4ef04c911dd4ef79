//! What all runs of the controller share.

use super::hold::Hold;
use super::options::Options;
use crate::gardener::actuator::Actuator;
use crate::gardener::input::Sharing;
use crate::operator::Runtime;
use crate::operator::runner::ReconcileContext;
use crate::resources::listing::Listings;

/// The controller's name, in `--controllers` and in metrics.
pub const NAME: &str = "infrastructure";

pub struct Worker {
    pub runtime: Runtime,
    pub options: Options,
    pub actuator: Actuator,
    pub hold: Hold,
    pub listings: Listings,
}

impl Worker {
    pub fn sharing(&self, context: &ReconcileContext) -> Option<Sharing<'_>> {
        Some(Sharing { listings: &self.listings, since: context.since })
    }
}
