//! Fields that another part of the spec makes pointless. Upstream passes over them in silence.

use super::{api_address, balancer, bastion};
use crate::cluster_api::api::OpenStackClusterSpec;
use crate::cluster_api::api::versions::also_known_as;
use crate::cluster_api::names::given;

pub(super) fn warnings(spec: &OpenStackClusterSpec) -> Vec<String> {
    let (is_managed, has_floating_ip) = (!spec.managed_subnets.is_empty(), api_address::uses_floating_ip(spec));
    let (balancer, machine) = (balancer::wanted(spec), bastion::wanted(spec).and_then(|bastion| bastion.spec.as_ref()));
    let is_isolated = spec.disable_external_network == Some(true);
    let (made, brought) = ("managedSubnets makes the network", "the network is not made by us");
    let port_differs = spec
        .api_server_port
        .is_some_and(|port| port != 0 && api_address::api_port(spec).is_ok_and(|used| port != i64::from(used)));
    let all = [
        (is_managed && spec.network.is_some(), "network", made),
        (is_managed && !spec.subnets.is_empty(), "subnets", made),
        (!is_managed && spec.network_mtu.is_some(), "networkMTU", brought),
        (!is_managed && spec.disable_port_security == Some(true), "disablePortSecurity", brought),
        (!is_managed && !spec.external_router_ips.is_empty(), "externalRouterIPs", brought),
        (is_managed && is_isolated && spec.router.is_some(), "router", "the external network is disabled"),
        (
            is_managed && is_isolated && !spec.external_router_ips.is_empty(),
            "externalRouterIPs",
            "the external network is disabled",
        ),
        (
            is_isolated && bastion::wanted(spec).is_some_and(|it| given(&it.floating_ip).is_some()),
            "bastion.floatingIP",
            "the external network is disabled",
        ),
        (
            !has_floating_ip && given(&spec.api_server_floating_ip).is_some(),
            "apiServerFloatingIP",
            "the API has no floating IP",
        ),
        (
            has_floating_ip && balancer.is_none() && given(&spec.api_server_fixed_ip).is_some(),
            "apiServerFixedIP",
            "the API has a floating IP and no load balancer",
        ),
        (port_differs, "apiServerPort", "controlPlaneEndpoint has another port"),
        (
            balancer.is_some_and(|it| it.subnets.len() > 1),
            "apiServerLoadBalancer.subnets[1]",
            "the load balancer has one address",
        ),
        (
            machine.is_some_and(|it| it.identity_ref.as_ref().is_some_and(|own| *own != spec.identity_ref)),
            "bastion.spec.identityRef",
            "the bastion has the cluster's",
        ),
        (
            machine.is_some_and(|it| given(&it.provider_id).is_some()),
            "bastion.spec.providerID",
            "the bastion is no node",
        ),
        (
            balancer.is_some_and(|it| it.network.is_none() && !it.subnets.is_empty()),
            "apiServerLoadBalancer.subnets",
            "the load balancer has no network of its own",
        ),
    ];
    let unused = all.into_iter().filter(|(is_unused, ..)| *is_unused);
    let warning = |field: String, cause| format!("{field} has no effect, since {cause}{}", also_known_as(&field));
    unused.map(|(_, field, cause)| warning(format!("spec.{field}"), cause)).collect()
}
