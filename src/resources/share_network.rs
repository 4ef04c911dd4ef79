//! Manila share networks.

use super::{CloudResource, Decision, Error, Owner, Scope};
use crate::engine::Field;
use crate::openstack::manila::ShareNetwork;
use crate::openstack::neutron::Subnet;

const NETWORK: &str = "neutron_net_id";
const SUBNET: &str = "neutron_subnet_id";

/// `subnet` is `None` while it is still to be made.
pub fn decide(
    name: &str,
    subnet: Option<&Subnet>,
    owner: &Owner,
    observed: Option<&ShareNetwork>,
) -> Decision<ShareNetwork> {
    let fields = [
        Field::reference(NETWORK, subnet.map(|subnet| &*subnet.network_id)),
        Field::reference(SUBNET, subnet.map(CloudResource::id)),
    ];
    match observed {
        Some(share_network) => Decision::Keep(share_network.clone()),
        None => Decision::create(name, owner.description(), fields),
    }
}

/// Manila allows equal names, so the subnet tells share networks apart.
pub fn is_on(share_network: &ShareNetwork, subnet: &Subnet) -> bool {
    share_network.neutron_subnet_id.as_deref() == Some(subnet.id())
}

pub async fn apply(decision: &Decision<ShareNetwork>, scope: &Scope, subnet: &Subnet) -> Result<ShareNetwork, Error> {
    let known = [(NETWORK, subnet.network_id.as_str().into()), (SUBNET, subnet.id().into())];
    decision.apply_with(scope, &known, |share_network| is_on(share_network, subnet)).await
}
