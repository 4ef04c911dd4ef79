//! Tests that run on the embedded cloud and on a real one alike.

mod changes;
mod conformance;
mod credentials;
mod deletion;
mod drift;
mod forecasts;
mod kills;
mod layouts;
mod namesakes;
mod old_states;
mod ownership;
mod refusals;
pub mod switches;
