//! The CRDs of Host and HostProfile, with the rules that upstream leaves to its admission webhooks.

use serde_json::{Value, json};

use super::api::{Host, HostProfile};
use crate::operator::crds;

pub fn all() -> [Value; 2] {
    [host(), profile()]
}

fn host() -> Value {
    let mut schema = crds::schema::<Host>();
    let marks = "has(self.bootMAC) || has(self.boardManagement) || has(self.dmi)";
    require(at(&mut schema, "spec.match"), marks, "give at least one of bootMAC, boardManagement and dmi");
    require(at(&mut schema, "spec.match.boardManagement"), "has(self.address)", "give the BMC's address");
    let both = "has(self.serialNumber) && has(self.assetTag)";
    require(at(&mut schema, "spec.match.dmi"), both, "give both serialNumber and assetTag");
    let columns = json!([
        column("administrative", "string", ".status.administrativeState"),
        column("operational", "string", ".status.operationalStatus"),
        column("availability", "string", ".status.availabilityStatus"),
        column("profile", "string", ".spec.profile"),
        column("insync", "boolean", ".status.inSync"),
        column("scope", "string", ".status.deploymentScope"),
        column("reconciled", "boolean", ".status.reconciled"),
    ]);
    crds::crd::<Host>("Namespaced", json!({}), Some(columns), schema)
}

/// As upstream, these rules do not reach a Host's `overrides`.
fn profile() -> Value {
    let mut schema = crds::schema::<HostProfile>();
    require(at(&mut schema, "spec.base"), "self != ''", "name a profile, or leave base out");
    // `function` is a reserved word in CEL.
    let small_pages = "(self.__function__ == 'platform') == (self.pageSize == '4KB')";
    let message = "the page size 4KB goes with the function platform, and with no other";
    require(at(&mut schema, "spec.memory[].functions[]"), small_pages, message);
    let sized = "self.type != 'partition' || has(self.size)";
    require(at(&mut schema, "spec.storage.volumeGroups[].physicalVolumes[]"), sized, "a partition needs a size");
    forbid_repeats(at(&mut schema, "spec.memory[].functions"), &["function", "pageSize"]);
    forbid_repeats(at(&mut schema, "spec.processors[].functions"), &["function"]);
    let columns = json!([column("base", "string", ".spec.base")]);
    crds::crd::<HostProfile>("Namespaced", json!({}), Some(columns), schema)
}

fn column(name: &str, of_type: &str, path: &str) -> Value {
    json!({"name": name, "type": of_type, "jsonPath": path})
}

/// The schema of a field, where `[]` stands for a list's items.
fn at<'a>(schema: &'a mut Value, path: &str) -> &'a mut Value {
    path.split('.').fold(schema, |schema, step| match step.strip_suffix("[]") {
        Some(list) => &mut schema["properties"][list]["items"],
        None => &mut schema["properties"][step],
    })
}

fn require(field: &mut Value, rule: &str, message: &str) {
    field["x-kubernetes-validations"] = json!([{"rule": rule, "message": message}]);
}

/// In CEL this would exceed the cost limit, since the lists have no bound. Server-side apply is not
/// affected: the list of nodes around this one is still replaced whole.
fn forbid_repeats(list: &mut Value, keys: &[&str]) {
    list["x-kubernetes-list-type"] = json!("map");
    list["x-kubernetes-list-map-keys"] = json!(keys);
}
