//! `plan`, `reconcile` and `delete` on StarlingX's Hosts.

mod examples;
mod mistakes;
mod served;
mod state;

use super::Desk;
use crate::support::program::Run;
use crate::support::starlingx::System;

impl Desk {
    /// On the embedded system that this folder keeps.
    async fn on(&self, system: &System, verb: &str) -> Run {
        self.write("in.json", system.text());
        self.run(&format!("{verb} --sim --state state.json -f in.json")).await
    }

    /// On a new embedded system.
    async fn once(system: &System, verb: &str) -> Run {
        let desk = Self::new();
        desk.write("in.json", system.text());
        desk.run(&format!("{verb} --sim -f in.json")).await
    }
}
