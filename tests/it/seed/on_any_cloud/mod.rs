//! Whole lives of shoots, on the embedded cloud or a real one.

mod bastion;
mod flow;
mod rotation;
mod with_terraform;

use crate::support::operator::Operator;

/// A refused event or heartbeat shows nowhere but in the log.
fn assert_no_complaints(operator: &Operator) {
    for line in operator.log() {
        assert!(line["level"] == "info" || line["level"] == "debug", "{line}");
    }
}
