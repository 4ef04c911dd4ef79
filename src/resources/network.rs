//! Networks.

use super::{Decision, Owner};
use crate::engine::Field;
use crate::openstack::neutron::Network;
use crate::openstack::{Cloud, Error};

/// The external networks that the project can see, whoever owns them.
pub async fn external(cloud: &Cloud) -> Result<Vec<Network>, Error> {
    cloud.list(&[("router:external", "true")]).await
}

pub fn decide(name: &str, owner: &Owner, observed: Option<&Network>) -> Decision<Network> {
    match observed {
        None => Decision::create(name, owner.description(), [Field::set("admin_state_up", true)]),
        Some(network) => {
            let enable = (!network.admin_state_up).then(|| Field::changed("admin_state_up", false, true));
            Decision::correct(network, name, enable)
        }
    }
}
