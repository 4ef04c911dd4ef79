//! The CEL rules that hold wherever a type is used.

use serde::Serialize;

/// A rule that compares two lists of subnets has to count through them.
pub const MAX_SUBNETS: usize = 32;

#[derive(Serialize)]
pub struct Rule {
    rule: &'static str,
    message: &'static str,
}

const fn rule(rule: &'static str, message: &'static str) -> Rule {
    Rule { rule, message }
}

pub const FROZEN: &[Rule] = &[rule("self == oldSelf", "cannot change")];

pub const FLAVOR: &[Rule] = &[rule("has(self.flavorID) || has(self.flavor)", "needs flavor or flavorID")];

pub const IDENTITY: &[Rule] = &[rule(
    "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)",
    "region cannot be changed, added or removed",
)];

pub const VOLUME_ZONE: &[Rule] = &[rule(
    "has(self.name) == (self.from == 'Name')",
    "needs name when from is Name, and takes none when from is Machine",
)];

pub const SCHEDULER_HINT: &[Rule] = &[
    rule("has(self.bool) == (self.type == 'Bool')", "bool goes with type Bool, and with no other"),
    rule("has(self.number) == (self.type == 'Number')", "number goes with type Number, and with no other"),
    rule("has(self.string) == (self.type == 'String')", "string goes with type String, and with no other"),
];

pub const BASTION: &[Rule] = &[rule("has(self.spec) || !self.enabled", "an enabled bastion needs a spec")];

pub const CLUSTER: &[Rule] = &[
    rule(
        "!(self.?disableExternalNetwork.orValue(false) && self.?bastion.?floatingIP.hasValue())",
        "bastion.floatingIP needs an external network, but disableExternalNetwork is true",
    ),
    rule(
        "!self.?disableExternalNetwork.orValue(false) || self.?disableAPIServerFloatingIP.orValue(false)",
        "disableExternalNetwork needs disableAPIServerFloatingIP to be true as well",
    ),
];

pub const CLUSTER_V1BETA2: &[Rule] = &[
    rule(
        "self.?enableExternalNetwork.orValue(true) || !self.?bastion.?floatingIP.hasValue()",
        "bastion.floatingIP needs an external network, but enableExternalNetwork is false",
    ),
    rule(
        "self.?enableExternalNetwork.orValue(true) || !self.?apiServer.?enableFloatingIP.orValue(true)",
        "enableExternalNetwork false needs apiServer.enableFloatingIP to be false as well",
    ),
];

pub const IMAGE: &[Rule] = &[
    rule(
        "has(self.resource) == (self.managementPolicy == 'managed')",
        "a managed image needs resource, and an unmanaged one takes none",
    ),
    rule(
        "has(self.__import__) == (self.managementPolicy == 'unmanaged')",
        "an unmanaged image needs import, and a managed one takes none",
    ),
    rule("self.managementPolicy == 'managed' || !has(self.managedOptions)", "managedOptions is for managed images"),
    rule("has(self.__import__) || self.?resource.?content.hasValue()", "an image to be created needs resource.content"),
];
