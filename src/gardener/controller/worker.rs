//! What all runs of the controller share.

use super::hold::Hold;
use super::options::Options;
use crate::gardener::actuator::Actuator;
use crate::operator::Runtime;

/// The controller's name, in `--controllers` and in metrics.
pub const NAME: &str = "infrastructure";

pub struct Worker {
    pub runtime: Runtime,
    pub options: Options,
    pub actuator: Actuator,
    pub hold: Hold,
}
