//! Nova servers. They are made and deleted, never changed.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::decision::{body, create_once};
use super::wait::{Progress, poll_briefly};
use super::{CloudResource, Error, Owned, Scope};
use crate::engine::{Change, Journal};
use crate::openstack::Cloud;
use crate::openstack::nova::{Microversion, Server};

/// A deletion is lost with the host that had it. Nova carries a repeated one out by itself once the host counts as down.
const DELETE_AGAIN_AFTER: Duration = Duration::from_secs(60);

/// Nova's limit, after encoding.
pub const MAX_USER_DATA: usize = 65535;

/// The one field that stands beside the server in a request.
pub const SCHEDULER_HINTS: &str = "os:scheduler_hints";

/// Sends what `change` shows. `known` completes the fields that it could not show, or must not.
pub async fn create(
    scope: &Scope,
    change: &Change,
    known: &[(&str, Value)],
    version: Microversion,
) -> Result<Server, Error> {
    let mut server = body(change, known);
    server["name"] = change.name.as_str().into();
    let hints = server.as_object_mut().and_then(|fields| fields.remove(SCHEDULER_HINTS));
    let mut request = json!({"server": server});
    if let Some(hints) = hints {
        request[SCHEDULER_HINTS] = hints;
    }
    let find = || scope.created(&change.name, |server: &Server| !server.is_deleted());
    create_once(&scope.cloud, || scope.cloud.create_server(&request, version), find).await
}

/// Deletes it and waits until it is gone. The deletion is noted at once, since a later run may not see the server again.
pub async fn delete(cloud: &Cloud, server: &Owned<Server>, journal: &Journal) -> Result<(), Error> {
    let is_stalled =
        server.is_being_deleted() && time_since_update(server).is_some_and(|age| age >= DELETE_AGAIN_AFTER);
    if !server.is_being_deleted() || is_stalled {
        cloud.delete::<Server>(server.id()).await?;
        journal.record_applied((!is_stalled).then(|| server.deletion()));
    }
    match wait_until_gone(cloud, server).await {
        Err(Error::Waiting { reason, .. }) if is_stalled => Err(Error::Waiting { reason, delay: DELETE_AGAIN_AFTER }),
        result => result,
    }
}

fn time_since_update(server: &Server) -> Option<Duration> {
    SystemTime::now().duration_since(humantime::parse_rfc3339_weak(&server.updated).ok()?).ok()
}

/// `server` is as it was before its deletion.
async fn wait_until_gone(cloud: &Cloud, server: &Server) -> Result<(), Error> {
    poll_briefly(|| async {
        match cloud.get::<Server>(server.id()).await?.filter(|fresh| !fresh.is_deleted()) {
            None => Ok(Progress::Done),
            Some(fresh) if fresh.status == "ERROR" && server.status != "ERROR" && !fresh.is_being_deleted() => {
                Err(Error::Broken(format!("Nova could not delete {}: {}", server.title(), fault(&fresh))))
            }
            Some(fresh) if fresh.status == "ERROR" => {
                Ok(Progress::Pending(format!("{} to go; it is in ERROR: {}", server.title(), fault(&fresh))))
            }
            Some(_) => Ok(Progress::Pending(format!("{} to go", server.title()))),
        }
    })
    .await
}

pub fn fault(server: &Server) -> &str {
    let message = server.fault.as_ref().map(|fault| fault.message.trim());
    message.filter(|message| !message.is_empty()).unwrap_or("Nova gives no reason")
}
