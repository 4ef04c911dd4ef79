//! The Host controller on the embedded sysinv, with its objects in memory.

mod bmc;
mod finding;
mod networking;
mod pairs;
mod profiles;
mod random;
mod removal;
mod states;
mod storage;
mod sweep;
mod world;
