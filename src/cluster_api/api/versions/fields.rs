//! Where `v1beta2` has the fields of `v1beta1`. Objects, schemas and rules are all converted by these tables.

use serde_json::Value;

use crate::cluster_api::api::GROUP;

/// A version of the kinds that have two.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Version {
    /// That of upstream v0.14.
    V1beta1,
    /// That of upstream v0.15.
    V1beta2,
}

impl Version {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::V1beta1 => "v1beta1",
            Self::V1beta2 => "v1beta2",
        }
    }

    pub(crate) fn api_version(self) -> String {
        format!("{GROUP}/{}", self.name())
    }

    pub(crate) fn named(api_version: &str) -> Option<Self> {
        [Self::V1beta1, Self::V1beta2].into_iter().find(|version| version.api_version() == api_version)
    }

    /// `None` for a kind with one version.
    pub fn of(object: &Value) -> Option<Self> {
        Self::named(object["apiVersion"].as_str()?)
    }

    /// The moves that lead from `v1beta1` to this version.
    pub(crate) fn of_table(self, moves: &'static [Move]) -> &'static [Move] {
        if self == Self::V1beta2 { moves } else { &[] }
    }
}

pub struct Move {
    pub old: &'static str,
    /// A path with dots.
    pub new: &'static str,
    /// In place of one that names the old fields.
    pub description: Option<&'static str>,
}

impl Move {
    /// Each `disableX` has become an `enableX`.
    pub fn inverts(&self) -> bool {
        self.old.starts_with("disable")
    }
}

const fn moved(old: &'static str, new: &'static str) -> Move {
    Move { old, new, description: None }
}

const fn reworded(old: &'static str, new: &'static str, description: &'static str) -> Move {
    Move { old, new, description: Some(description) }
}

pub const CLUSTER_SPEC: &[Move] = &[
    moved("apiServerFixedIP", "apiServer.fixedIP"),
    moved("apiServerFloatingIP", "apiServer.floatingIP"),
    moved("apiServerLoadBalancer", "apiServer.managedLoadBalancer"),
    moved("apiServerPort", "apiServer.port"),
    moved("externalRouterIPs", "managedRouter.externalIPs"),
    moved("networkMTU", "managedNetwork.mtu"),
    reworded(
        "disableAPIServerFloatingIP",
        "apiServer.enableFloatingIP",
        "Whether it has a floating IP; by default it has.",
    ),
    reworded(
        "disableExternalNetwork",
        "enableExternalNetwork",
        "Whether an external network is used; by default it is.",
    ),
    reworded(
        "disablePortSecurity",
        "managedNetwork.enablePortSecurity",
        "Whether it has port security; by default it has.",
    ),
];
pub const GROUPS: &[Move] = &[moved("allNodesSecurityGroupRules", "clusterNodesSecurityGroupRules")];
pub const MACHINE_SPEC: &[Move] =
    &[moved("flavor", "flavor.filter.name"), reworded("flavorID", "flavor.id", "The ID of its flavor.")];
pub const PORT: &[Move] = &[reworded(
    "disablePortSecurity",
    "enablePortSecurity",
    "Whether it has security groups and anti-spoofing; by default as the network says.",
)];
pub const CLUSTER_STATUS: &[Move] = &[moved("apiServerLoadBalancer", "apiServerManagedLoadBalancer")];

/// What ends a message about a field that `v1beta2` has elsewhere. The controllers do not know which version was written.
pub fn also_known_as(field: &str) -> String {
    let tables = [("spec.", CLUSTER_SPEC), ("spec.managedSecurityGroups.", GROUPS)];
    let moves = tables.into_iter().flat_map(|(holder, moves)| moves.iter().map(move |moved| (holder, moved)));
    let mut paths = moves.filter_map(|(holder, moved)| {
        let rest = field.strip_prefix(holder)?.strip_prefix(moved.old)?;
        Some(format!(" (in v1beta2, the field is {holder}{}{rest})", moved.new))
    });
    paths.next().unwrap_or_default()
}

/// The structs of a kind in which fields have moved. In their paths, `*` is each item of a list.
pub(super) fn structs(kind: &str) -> Vec<(String, &'static [Move])> {
    let spec = if kind.ends_with("Template") { "spec.template.spec" } else { "spec" };
    let machine = |spec: &str| [(format!("{spec}.ports.*"), PORT), (spec.to_owned(), MACHINE_SPEC)];
    match kind.starts_with("OpenStackCluster") {
        true => [
            machine(&format!("{spec}.bastion.spec")),
            [(format!("{spec}.managedSecurityGroups"), GROUPS), (spec.into(), CLUSTER_SPEC)],
            [("status.bastion.resolved.ports.*".into(), PORT), ("status".into(), CLUSTER_STATUS)],
        ]
        .concat(),
        false => [&machine(spec)[..], &[("status.resolved.ports.*".into(), PORT)]].concat(),
    }
}

/// The fields of a status that `v1beta2` has no more.
pub(super) const DROPPED: [&str; 3] = ["ready", "failureReason", "failureMessage"];
