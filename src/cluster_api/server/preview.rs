//! What a run would change, from the same decisions as the run.

use super::{instance_spec, observe_removal, pool_address, recall_instance, resolve, user_data};
use crate::cluster_api::api::OpenStackServer;
use crate::cluster_api::compute::Build;
use crate::cluster_api::context::Context;
use crate::cluster_api::held::Held;
use crate::cluster_api::{Error, credentials};
use crate::flow::Plan;

/// Writes nothing, to the cloud or to any object.
pub async fn preview(cx: &Context, server: OpenStackServer, is_deletion: bool) -> Result<Plan, Error> {
    let mut server = Held::new(server);
    recall_instance(&mut server);
    let cloud = credentials::connect(cx, &server.object, &server.spec.identity_ref).await?;
    let mut spec = instance_spec(&server);
    if is_deletion {
        return Ok(observe_removal(&server, &cloud).await?.plan());
    }
    resolve(cx, &mut server, &cloud, &spec).await?;
    let build = Build::observe(&cloud, &spec, &mut server.status).await?;
    if build.creates_server() {
        spec.user_data = user_data(cx, &server).await?;
    }
    let mut plan = build.plan(&spec)?;
    match pool_address::preview(cx, &server, &cloud, &build.existing_ports()).await {
        Err(error) if error.is_wait() => plan.blockers.push(error.to_string()),
        change => plan.changes.extend(change?),
    }
    Ok(plan)
}
