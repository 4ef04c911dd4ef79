//! A cluster's conditions, and how each step reports to them.

use crate::cluster_api::api::{Condition, ConditionSeverity, Initialization, OpenStackCluster, OpenStackClusterStatus};
use crate::cluster_api::conditions::{self, READY};
use crate::cluster_api::object_scope::ObjectScope;
use crate::cluster_api::{Error, ErrorKind};

pub(super) const NETWORK_READY: &str = "NetworkReady";

pub(super) const ROUTER_READY: &str = "RouterReady";

pub(super) const SECURITY_GROUPS_READY: &str = "SecurityGroupsReady";

pub(super) const ENDPOINT_READY: &str = "APIEndpointReady";

pub(super) const BASTION_READY: &str = "BastionReady";

/// Present only while it is false.
pub(super) const RANGES_ENFORCED: &str = "AllowedCIDRsEnforced";

pub(super) type Cluster = ObjectScope<OpenStackCluster>;

pub(super) fn mark_ready(status: &mut OpenStackClusterStatus) {
    (status.ready, status.initialization) = (true, Some(Initialization { provisioned: Some(true) }));
    (status.failure_reason, status.failure_message) = (None, None);
    // Machines can be made, but the cluster is not as it was asked for.
    let exposure = conditions::find(&status.conditions, RANGES_ENFORCED).cloned();
    conditions::set(&mut status.conditions, READY, exposure.unwrap_or_else(Condition::met));
}

/// Shows an error in `Ready`. A cluster that has been ready never gets the failure fields, which core keeps for good.
pub(super) fn note_failure<T>(cluster: &mut Cluster, result: Result<T, Error>) -> Result<T, Error> {
    result.inspect_err(|error| {
        let (status, mut condition) = (&mut cluster.status, Condition::of_error("OpenStackError", error));
        if error.kind() == ErrorKind::Spec && !status.ready {
            (status.failure_reason, status.failure_message) = (Some("UpdateError".into()), Some(error.to_string()));
        } else if !error.is_wait() {
            condition.severity = Some(ConditionSeverity::Warning);
        }
        conditions::set(&mut status.conditions, READY, condition);
    })
}

/// Shows an error in a step's condition, and passes it on.
pub(super) fn note<T>(cluster: &mut Cluster, kind: &str, reason: &str, result: Result<T, Error>) -> Result<T, Error> {
    result
        .inspect_err(|error| conditions::set(&mut cluster.status.conditions, kind, Condition::of_error(reason, error)))
}

/// As `note`, for the last part of a step, whose success is the step's.
pub(super) fn report<T>(cluster: &mut Cluster, kind: &str, reason: &str, result: Result<T, Error>) -> Result<T, Error> {
    conditions::set(&mut cluster.status.conditions, kind, Condition::of_result(reason, &result));
    result
}
