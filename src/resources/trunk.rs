//! Trunks, each named after its parent port.

use super::{CloudResource, Decision, Error, Owner, Scope};
use crate::engine::Field;
use crate::openstack::Cloud;
use crate::openstack::neutron::{Port, Trunk};

pub const EXTENSION: &str = "trunk";

/// A port has one at most, whatever its name.
pub async fn of_port(cloud: &Cloud, port: &Port) -> Result<Option<Trunk>, Error> {
    let found: Vec<Trunk> = cloud.list(&[("port_id", port.id())]).await?;
    Ok(found.into_iter().find(|trunk| trunk.port_id == port.id()))
}

/// `port_id` is `None` while the port is still to be made.
pub fn decide(
    port: &super::port::Spec,
    port_id: Option<&str>,
    owner: &Owner,
    observed: Option<&Trunk>,
) -> Decision<Trunk> {
    match observed {
        Some(trunk) => Decision::Keep(trunk.clone()),
        None => Decision::create(&port.name, owner.describe(&port.description), [Field::reference("port_id", port_id)]),
    }
}

pub async fn apply(decision: &Decision<Trunk>, scope: &Scope, port: &Port) -> Result<Trunk, Error> {
    decision.apply_with(scope, &[("port_id", port.id().into())], |trunk| trunk.port_id == port.id()).await
}
