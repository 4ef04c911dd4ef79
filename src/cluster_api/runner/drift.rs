//! An object's drift: what its controller does in a dry run, on a copy of the cluster's objects.

use std::sync::Arc;

use crate::cluster_api::context::{Context, Next, Settings};
use crate::cluster_api::{Controller, ErrorKind, conditions};
use crate::operator::objects::{ApiServer, Objects, Overlay};
use crate::operator::runner::{Drift, ReconcileContext};

pub(super) async fn check(
    controller: Controller,
    context: &ReconcileContext,
    settings: &Arc<Settings>,
) -> Option<Drift> {
    let store = Arc::new(Overlay::over(ApiServer(context.runtime.client.clone())));
    let connector = Arc::new(context.runtime.connector.as_ref().clone().dry(Arc::default()));
    let cx = Context::new(Objects::new(store.clone()), connector, settings.clone());
    let left = match controller.run(&cx, &context.key.namespace, &context.key.name).await {
        Ok(Next::OnChange) => return None,
        Ok(_) => conditions::unmet(&store.objects().read(&context.key)?),
        Err(error) if error.is_wait() || error.kind() == ErrorKind::InstanceGone => Some(error.to_string()),
        Err(error) => return Some(Drift::Unknown(error.to_string())),
    };
    Some(Drift::of(&cx.journal.applied(), left.as_slice()))
}
