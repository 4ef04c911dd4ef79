//! The Host controller on the embedded sysinv, with its objects in memory.

mod beside_upstream;
mod bmc;
mod by_hand;
mod disruption;
mod finding;
mod networking;
mod pairs;
mod platform_networks;
mod profiles;
mod random;
mod removal;
mod site;
mod states;
mod storage;
mod sweep;
mod take_over;
mod world;
