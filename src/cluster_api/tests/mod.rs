//! The controllers on objects in memory and the embedded cloud, so that a case costs no API server.

mod balancers;
mod bastions;
mod endpoints;
mod layouts;
mod machines;
mod networks;
mod newer_fields;
mod ownership;
mod plans;
mod rules;
mod sweep;
mod take_over;
mod transient_faults;
mod world;
