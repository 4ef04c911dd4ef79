//! A ValidatingAdmissionPolicy on the updates of one kind, and its binding.

use kube::Resource;
use serde_json::{Value, json};

use crate::operator::crds::full_name;

const API_VERSION: &str = "admissionregistration.k8s.io/v1";

/// ClusterClass learns whether a template has changed by trying the change out.
const IS_NO_TOPOLOGY_DRY_RUN: &str = "!(request.?dryRun.orValue(false) \
    && object.metadata.?annotations[?'topology.cluster.x-k8s.io/dry-run'].hasValue())";

pub struct Policy {
    /// Each expression that must hold, with the message for when it does not.
    pub validations: Vec<(String, String)>,
    pub exempts_dry_runs: bool,
}

impl Policy {
    pub fn manifests<K: Resource<DynamicType = ()>>(&self) -> [Value; 2] {
        let name = full_name::<K>();
        let metadata = json!({"name": name});
        let manifest =
            |kind, spec| json!({"apiVersion": API_VERSION, "kind": kind, "metadata": metadata, "spec": spec});
        let binding = json!({"policyName": name, "validationActions": ["Deny"]});
        [manifest("ValidatingAdmissionPolicy", self.spec::<K>()), manifest("ValidatingAdmissionPolicyBinding", binding)]
    }

    fn spec<K: Resource<DynamicType = ()>>(&self) -> Value {
        let updates = json!({
            "operations": ["UPDATE"],
            "apiGroups": [K::group(&())],
            "apiVersions": [K::version(&())],
            "resources": [K::plural(&())],
            "scope": "*",
        });
        // The defaults are spelt out because the struct is atomic: server-side apply would see a conflict in them.
        let constraints = json!({
            "resourceRules": [updates],
            "matchPolicy": "Equivalent",
            "namespaceSelector": {},
            "objectSelector": {},
        });
        // The CRD sees to it that a spec neither comes nor goes.
        let mut conditions = vec![json!({"name": "has-spec", "expression": "has(object.spec) && has(oldObject.spec)"})];
        if self.exempts_dry_runs {
            conditions.push(json!({"name": "no-topology-dry-run", "expression": IS_NO_TOPOLOGY_DRY_RUN}));
        }
        let validations =
            self.validations.iter().map(|(expression, message)| json!({"expression": expression, "message": message}));
        json!({
            "failurePolicy": "Fail",
            "matchConstraints": constraints,
            "matchConditions": conditions,
            "validations": Value::from_iter(validations),
        })
    }
}
