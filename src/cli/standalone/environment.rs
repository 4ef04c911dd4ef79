//! What the objects of one run share: the state file, the embedded cloud and the signal to stop.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::args::Args;
use super::embedded;
use super::manifests::Manifests;
use super::state_file::{Access, StateFile};
use crate::cli::signals;
use crate::openstack::Connector;
use crate::sim::Sim;

pub struct Environment {
    pub state_file: Option<Arc<StateFile>>,
    pub sim: Option<Sim>,
    pub stop: CancellationToken,
    pub asks_before_deleting: bool,
}

impl Environment {
    pub async fn open(args: &Args, manifests: &Manifests, access: Access) -> anyhow::Result<Self> {
        let state_file = args.state_file(manifests, access)?.map(Arc::new);
        let sim = if args.sim { Some(embedded::start(args.state.as_deref(), access).await?) } else { None };
        // Nothing on the embedded cloud is at stake.
        let asks_before_deleting = !args.is_confirmed && !args.sim;
        Ok(Self { state_file, asks_before_deleting, ..Self::without_state(sim)? })
    }

    pub fn without_state(sim: Option<Sim>) -> anyhow::Result<Self> {
        let stop = CancellationToken::new();
        signals::cancel_on_signal(&stop)?;
        Ok(Self { state_file: None, sim, stop, asks_before_deleting: false })
    }

    pub fn connector(&self) -> Connector {
        embedded::connector(self.sim.as_ref())
    }
}
