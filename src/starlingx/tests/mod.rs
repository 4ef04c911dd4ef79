//! The Host controller on the embedded sysinv, with its objects in memory.

mod bmc;
mod by_hand;
mod finding;
mod networking;
mod pairs;
mod profiles;
mod random;
mod beside_upstream;
mod disruption;
mod platform_networks;
mod removal;
mod site;
mod states;
mod storage;
mod sweep;
mod take_over;
mod world;
