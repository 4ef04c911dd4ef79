//! Ports. What they are made with is never corrected, since a server may rely on it.

use serde_json::json;

use super::{CloudResource, Decision, Error, Owned, Owner, Scope, blockers};
use crate::engine::Field;
use crate::openstack::neutron::Port;
use crate::openstack::nova::Server;
use crate::openstack::{Cloud, Kind};

#[derive(Debug, Clone, PartialEq)]
pub struct Spec {
    pub name: String,
    pub description: String,
    pub network_id: String,
    /// The rest of the request.
    pub options: Vec<Field>,
}

pub fn decide(spec: &Spec, owner: &Owner, observed: Option<&Port>) -> Decision<Port> {
    if let Some(port) = observed {
        return Decision::Keep(port.clone());
    }
    let fields = [Field::set("network_id", spec.network_id.as_str())].into_iter().chain(spec.options.clone());
    Decision::create(&spec.name, owner.describe(&spec.description), fields)
}

pub async fn apply(decision: &Decision<Port>, spec: &Spec, scope: &Scope) -> Result<Port, Error> {
    decision.apply_with(scope, &[], |port| port.network_id == spec.network_id).await
}

pub async fn of_server(cloud: &Cloud, server_id: &str) -> Result<Vec<Port>, Error> {
    Ok(cloud.list(&[("device_id", server_id)]).await?)
}

/// Newer clouds refuse to delete a server's port. A soft-deleted server keeps its ports, so such a port is unbound first.
pub async fn delete(cloud: &Cloud, port: &Owned<Port>) -> Result<(), Error> {
    let refusal = match cloud.delete::<Port>(port.id()).await {
        Err(error) if error.kind() == Kind::Forbidden => error,
        result => return Ok(result?),
    };
    let Some(port) = cloud.get::<Port>(port.id()).await? else { return Ok(()) };
    if !port.device_owner.starts_with("compute:") {
        return Err(refusal.into());
    }
    if cloud.get::<Server>(&port.device_id).await?.is_some_and(|server| !server.is_deleted()) {
        return Err(Error::Blocked { what: port.title(), blockers: vec![blockers::describe_port(&port)] });
    }
    cloud.update::<Port>(port.id(), &json!({"device_id": "", "device_owner": ""})).await?;
    Ok(cloud.delete::<Port>(port.id()).await?)
}
