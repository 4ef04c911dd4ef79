//! Manila share networks.

use std::marker::PhantomData;

use super::kind::{Kind, OnSubnet};
use crate::engine::Field;
use crate::openstack::manila::ShareNetwork;
use crate::openstack::neutron::{Header, Subnet};
use crate::openstack::{Cloud, Resource};
use crate::resources::duplicates::InUse;
use crate::resources::{CloudResource, Error};

pub const KIND: Kind = Kind {
    label: ShareNetwork::LABEL,
    service: ShareNetwork::SERVICE,
    field: "shareNetwork",
    id_key: "ShareNetwork",
    name_key: "ShareNetworkName",
    address: "openstack_sharedfilesystem_sharenetwork_v2.cluster",
    id_output: "share_network_id",
    template: include_str!("../../../templates/share_network.tf.tera"),
    api: &PhantomData::<ShareNetwork>,
};

impl CloudResource for ShareNetwork {
    fn header(&self) -> &Header {
        &self.header
    }
}

impl InUse for ShareNetwork {
    /// Shares are not read. Manila itself refuses to delete a share network that has any.
    async fn is_used(&self, _: &Cloud) -> Result<bool, Error> {
        Ok(false)
    }
}

impl OnSubnet for ShareNetwork {
    fn fields(subnet: Option<&Subnet>) -> Vec<Field> {
        vec![
            Field::reference("neutron_net_id", subnet.map(|subnet| &*subnet.network_id)),
            Field::reference("neutron_subnet_id", subnet.map(CloudResource::id)),
        ]
    }

    fn is_on(&self, subnet: &Subnet) -> bool {
        self.neutron_subnet_id.as_deref() == Some(subnet.id())
    }
}
