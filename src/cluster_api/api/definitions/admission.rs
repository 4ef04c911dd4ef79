//! What each kind refuses on creation and on update. Upstream does this with webhooks.
//!
//! Every field of a spec is frozen unless it is named here, so a new field starts out frozen.

use serde_json::{Value, json};

use super::Kind;
use super::cel::{SELF, Update};
use super::policy::Policy;
use crate::cluster_api::api::rules::MAX_SUBNETS;
use crate::cluster_api::api::versions::{CLUSTER_SPEC, CLUSTER_STATUS, GROUPS, MACHINE_SPEC, PORT, Version};

/// The fields of a cluster that have a rule of their own, or need none.
const CLUSTER_EXCEPTIONS: &[&str] = &[
    "apiServerFixedIP",
    "apiServerFloatingIP",
    "apiServerLoadBalancer",
    "apiServerPort",
    "bastion",
    "controlPlaneAvailabilityZones",
    "controlPlaneEndpoint",
    "controlPlaneOmitAvailabilityZone",
    "identityRef",
    "managedSecurityGroups",
    "managedSubnets",
    "network",
    "primarySubnet",
    "subnets",
];

/// Adds the rules that fit into the CRD to a kind's schema. That is still in the shape of `v1beta1`, and the
/// rules name the fields of `version`.
pub fn add_rules(kind: Kind, version: Version, root: &mut Value) {
    let [cluster, groups, machine, port] =
        [CLUSTER_SPEC, GROUPS, MACHINE_SPEC, PORT].map(|moves| SELF.with(version.of_table(moves)));
    let spec = &mut root["properties"]["spec"];
    match kind {
        Kind::Identity | Kind::Pool | Kind::Image => return,
        Kind::Server => check_server(spec, port),
        Kind::Machine => {
            check_server(spec, port);
            freeze(spec, machine, &["identityRef", "providerID"]);
        }
        Kind::MachineTemplate => {
            let spec = &mut spec["properties"]["template"]["properties"]["spec"];
            require(spec, "providerID", "!has(self.providerID)", "cannot be set in a template");
        }
        Kind::ClusterTemplate => freeze(&mut spec["properties"]["template"]["properties"]["spec"], cluster, &[]),
        Kind::Cluster => {
            check_remotes(spec, groups);
            freeze(spec, cluster, CLUSTER_EXCEPTIONS);
            freeze(&mut spec["properties"]["apiServerLoadBalancer"], SELF, &["allowedCIDRs", "monitor"]);
            limit_sections(spec, cluster);
            set_endpoint_once(spec, cluster);
            pin_to_status(root, version);
        }
    }
    // A rule on the spec does not run when either version lacks one.
    require(root, "spec", "has(self.spec) == has(oldSelf.spec)", "cannot be added or removed");
}

/// The rules that do not: a CRD's rule cannot see a dry run, and has a budget for its worst case.
pub fn policy(kind: Kind, root: &Value) -> Option<Policy> {
    let spec = &root["properties"]["spec"];
    match kind {
        Kind::Server => Some(frozen_but_for_dry_runs("spec", spec, &["identityRef"])),
        Kind::MachineTemplate => Some(frozen_but_for_dry_runs(
            "spec.template.spec",
            &spec["properties"]["template"]["properties"]["spec"],
            &[],
        )),
        Kind::Cluster => Some(Policy { validations: vec![pin_subnets()], exempts_dry_runs: false }),
        Kind::Identity | Kind::Pool | Kind::ClusterTemplate | Kind::Machine | Kind::Image => None,
    }
}

fn add(schema: &mut Value, rule: Value) {
    match &mut schema["x-kubernetes-validations"] {
        Value::Array(rules) => rules.push(rule),
        none => *none = json!([rule]),
    }
}

/// Adds a rule to a struct, whose message is about one of its fields.
fn require(schema: &mut Value, field: &str, rule: &str, message: &str) {
    add(schema, json!({"rule": rule, "message": message, "fieldPath": format!(".{field}")}));
}

fn freeze(schema: &mut Value, update: Update, exceptions: &[&str]) {
    for (field, is_same) in update.same_except(schema, exceptions) {
        require(schema, &field, &is_same, "cannot change");
    }
}

/// The address pairs of a running server can follow its template.
fn frozen_but_for_dry_runs(path: &str, schema: &Value, exceptions: &[&str]) -> Policy {
    let versions = Update { new: &format!("object.{path}"), old: &format!("oldObject.{path}"), ..SELF };
    let ports = versions.same_items_except("ports", &schema["properties"]["ports"], &["allowedAddressPairs"]);
    let fields = versions.same_except(schema, &[exceptions, &["ports"]].concat()).into_iter();
    let fields = fields.chain([("ports".into(), ports)]);
    let validations = fields.map(|(field, is_same)| (is_same, format!("{path}.{field}: cannot change"))).collect();
    Policy { validations, exempts_dry_runs: true }
}

fn check_server(spec: &mut Value, port: Update) {
    require(
        spec,
        "additionalBlockDevices",
        "!has(self.rootVolume) || !has(self.additionalBlockDevices) \
         || self.additionalBlockDevices.all(device, device.name != 'root')",
        "the name root is taken by rootVolume",
    );
    // The number of ports has no bound, so this is at the edge of the budget: negations would take it over.
    require(
        &mut spec["properties"]["ports"]["items"],
        "securityGroups",
        &format!(
            "{} && has(self.securityGroups) ? size(self.securityGroups) == 0 : true",
            port.is_disabled("self", "disablePortSecurity")
        ),
        &format!("a port whose {} takes no security groups", port.disabled("disablePortSecurity")),
    );
}

/// Only on creation, as upstream: a cluster that an update has left with such a rule must stay writable.
fn check_remotes(spec: &mut Value, groups: Update) {
    let path = format!(".managedSecurityGroups.{}", groups.path("allNodesSecurityGroupRules"));
    let rule = format!(
        "oldSelf.hasValue() || !has(self.managedSecurityGroups) || !has(self{path}) || self{path}.all(rule, \
        (has(rule.remoteManagedGroups) ? 1 : 0) + (has(rule.remoteGroupID) ? 1 : 0) \
        + (has(rule.remoteIPPrefix) ? 1 : 0) <= 1)"
    );
    let message = "a rule takes only one of remoteManagedGroups, remoteGroupID and remoteIPPrefix";
    add(spec, json!({"rule": rule, "message": message, "fieldPath": path, "optionalOldSelf": true}));
}

/// The sections of a cluster whose content may change, in whole or in part.
fn limit_sections(spec: &mut Value, cluster: Update) {
    let rule = "has(self.bastion) || !has(oldSelf.bastion) || !oldSelf.bastion.enabled";
    require(spec, "bastion", rule, "cannot be removed while it is enabled");

    let rule = "has(self.managedSecurityGroups) || !has(oldSelf.managedSecurityGroups)";
    require(spec, "managedSecurityGroups", rule, "cannot be removed");

    let [has, had] = [SELF.new, SELF.old].map(|holder| cluster.has(holder, "apiServerLoadBalancer"));
    require(spec, cluster.path("apiServerLoadBalancer"), &format!("{has} == {had}"), "cannot be added or removed");

    let subnet = Update { new: "self.managedSubnets[0]", old: "oldSelf.managedSubnets[0]", ..SELF };
    let fields = subnet.same_except(&spec["properties"]["managedSubnets"]["items"], &["dnsNameservers"]);
    let is_same = Vec::from_iter(fields.into_iter().map(|(_, is_same)| is_same)).join(" && ");
    let [has_one, had_one] =
        [SELF.new, SELF.old].map(|it| format!("has({it}.managedSubnets) && size({it}.managedSubnets) > 0"));
    let rule = format!("{has_one} ? {had_one} && {is_same} : !({had_one})");
    require(spec, "managedSubnets", &rule, "only dnsNameservers can change");
}

fn set_endpoint_once(spec: &mut Value, cluster: Update) {
    // An endpoint with no port is of no use to Cluster API, so the port may follow the host.
    let endpoint = Update { new: "self.controlPlaneEndpoint", old: "oldSelf.controlPlaneEndpoint", ..SELF };
    let (new, old) = (endpoint.new, endpoint.old);
    let (same_host, same_port) = (endpoint.same("host", None), endpoint.same("port", None));
    let rule = format!(
        "!has({old}) || !has({old}.host) || {old}.host == '' \
         || has({new}) && {same_host} && (!has({old}.port) || {old}.port == 0 || {same_port})"
    );
    require(spec, "controlPlaneEndpoint", &rule, "cannot change once it is set");

    let (switch, fixed_ip) = ("disableAPIServerFloatingIP", "apiServerFixedIP");
    let had_no_address = format!("(!{} || oldSelf.{} == '')", cluster.has(SELF.old, fixed_ip), cluster.path(fixed_ip));
    for (field, zero, was_unset) in [
        (fixed_ip, Some("''"), had_no_address),
        ("apiServerPort", None, format!("!{}", cluster.has(SELF.old, "apiServerPort"))),
    ] {
        let rule = format!("{} || {} && {was_unset}", cluster.same(field, zero), cluster.is_disabled(SELF.old, switch));
        let message = format!("cannot change, but can be set once if {}", cluster.disabled(switch));
        require(spec, cluster.path(field), &rule, &message);
    }
}

/// These sit on the whole object, since they read its status.
fn pin_to_status(root: &mut Value, version: Version) {
    let spec = Update { new: "self.spec", old: "oldSelf.spec", moves: version.of_table(CLUSTER_SPEC) };
    let unless_pinned = |field, zero, is_pinned: &str| {
        let (is_same, is_set) = (spec.same(field, zero), spec.has(spec.new, field));
        format!("!has(self.spec) || !has(oldSelf.spec) || {is_same} || {is_set} && has(oldSelf.status) && {is_pinned}")
    };
    let address = format!("spec.{}", spec.path("apiServerFloatingIP"));
    let balancer = format!("status.{}", SELF.with(version.of_table(CLUSTER_STATUS)).path("apiServerLoadBalancer"));
    let is_pinned = format!("has(oldSelf.{balancer}) && self.{address} == oldSelf.{balancer}.ip");
    let rule = unless_pinned("apiServerFloatingIP", Some("''"), &is_pinned);
    require(root, &address, &rule, &format!("can only be set to {balancer}.ip"));

    let rule = unless_pinned(
        "network",
        None,
        "has(oldSelf.spec.network) && has(oldSelf.status.network) && has(self.spec.network.id) \
         && self.spec.network.id == oldSelf.status.network.id",
    );
    require(root, "spec.network", &rule, "can only change from a filter to the ID in status.network");
}

/// Searching the status's subnets, whose number has no bound, is over a CRD's budget.
fn pin_subnets() -> (String, String) {
    let is_same = Update { new: "object.spec", old: "oldObject.spec", ..SELF }.same("subnets", Some("[]"));
    let (new, old) = ("object.spec.subnets", "oldObject.spec.subnets");
    let indices = Vec::from_iter(0..MAX_SUBNETS);
    let rule = format!(
        "{is_same} || has(object.spec.network) && has({new}) && has({old}) && size({new}) == size({old}) \
         && {indices:?}.all(i, i >= size({new}) || {new}[i] == {old}[i] \
         || has({new}[i].id) && {old}[i].?filter.?name.hasValue() \
         && oldObject.?status.?network.?subnets.orValue([]).exists(found, \
         found.id == {new}[i].id && found.name == {old}[i].filter.name))"
    );
    let message = "spec.subnets: can only change from a filter by name to that subnet's ID in status.network, \
        and only if spec.network is set";
    (rule, message.into())
}
