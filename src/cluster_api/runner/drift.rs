//! An object's drift: what its controller does in a dry run, on a copy of the cluster's objects.

use std::sync::Arc;

use crate::cluster_api::context::{Context, Next, Settings};
use crate::cluster_api::{Controller, ErrorKind, conditions};
use crate::operator::objects::{ApiServer, Objects, Overlay};
use crate::operator::runner::{Drift, Turn};

pub(super) async fn check(controller: Controller, turn: &Turn, settings: &Arc<Settings>) -> Option<Drift> {
    let store = Arc::new(Overlay::over(ApiServer(turn.runtime.client.clone())));
    let connector = Arc::new(turn.runtime.connector.as_ref().clone().dry(Arc::default()));
    let cx = Context::new(Objects::new(store.clone()), connector, settings.clone());
    let left = match controller.run(&cx, &turn.place.namespace, &turn.place.name).await {
        Ok(Next::OnChange) => return None,
        Ok(_) => conditions::unmet(&store.objects().read(&turn.place)?),
        Err(error) if error.is_wait() || error.kind() == ErrorKind::InstanceGone => Some(error.to_string()),
        Err(error) => return Some(Drift::Unknown(error.to_string())),
    };
    Some(Drift::of(&cx.journal.applied(), left.as_slice()))
}
