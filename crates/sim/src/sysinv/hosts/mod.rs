//! The life of a host, from its creation to its deletion.

mod actions;
mod bmc;
mod creation;
mod first_boot;
mod kernel;
mod lifecycle;
mod patching;
mod unlocking;

pub const FIRST_CONTROLLER: &str = "controller-0";
const CONTROLLERS: [&str; 2] = [FIRST_CONTROLLER, "controller-1"];
