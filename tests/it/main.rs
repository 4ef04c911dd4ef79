//! Tests that use Rootstock from outside.

mod chart;
mod cli;
mod client;
mod cloud;
mod cluster_api;
mod manual;
mod neighbours;
mod openstack_client;
mod provider;
mod seed;
mod sim;
mod starlingx;
mod support;
mod terraform;
