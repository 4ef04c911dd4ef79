//! The system's networks, and a host's ports, interfaces, addresses and routes.

mod addresses;
mod assignments;
mod changes;
mod interface;
mod layering;
mod modes;
mod pools;
mod ports;
mod routes;
mod rules;

pub const NO_MAC: &str = "00:00:00:00:00:00";

/// The places in a network's pool that are set aside. Other hosts' addresses come after them.
const GATEWAY: usize = 1;
const FLOATING: usize = 2;
const CONTROLLER_0: usize = 3;
const CONTROLLER_1: usize = 4;
