//! One API server with our CRDs and, in other groups, upstream's. It collects every wrong verdict.

use kube::Api;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams};
use rootstock::cluster_api::api::versions::{self, Version};
use serde_json::{Value, json};

use super::{ALL_CONTROLLERS, kind_of, our_crds, upstream_crds};
use crate::support::apiserver::{ApiServer, wait_until};
use crate::support::cloud::text;
use crate::support::crd_facts::in_group;
use crate::support::management::{Management, merged};
use crate::support::operator::Operator;

pub const SERVER: &str = "OpenStackServer";
pub const POOL: &str = "OpenStackFloatingIPPool";
pub const IDENTITY: &str = "OpenStackClusterIdentity";
pub const CLUSTER: &str = "OpenStackCluster";
pub const CLUSTER_TEMPLATE: &str = "OpenStackClusterTemplate";
pub const MACHINE: &str = "OpenStackMachine";
pub const MACHINE_TEMPLATE: &str = "OpenStackMachineTemplate";
pub const IMAGE: &str = "Image";

/// The stored object, or the server's complaint.
pub type Verdict = Result<Value, String>;
/// `None` for a request that must be allowed, or words of the refusal.
pub type Expected = Option<&'static str>;
pub const ALLOWED: Expected = None;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Ours,
    Upstream,
}

pub struct Bench {
    pub server: ApiServer,
    _operator: Operator,
    crds: Vec<(Side, Value)>,
    objects: usize,
    mistakes: Vec<String>,
}

/// An object on the server, or one that is about to be.
pub struct Subject {
    api: Api<DynamicObject>,
    resource: ApiResource,
    name: String,
}

impl Bench {
    pub async fn start() -> Self {
        let (server, ours) = (ApiServer::start().await, our_crds().await);
        let theirs = upstream_crds("our CEL rules are NOT compared with upstream's").into_iter().flatten();
        let theirs: Vec<_> = theirs.map(|crd| in_group(crd, "upstream.example.com")).collect();
        futures::future::join_all(theirs.iter().map(|manifest| server.apply(manifest))).await;
        let chart = server.install_chart(&["--set", &format!("controllers={{{ALL_CONTROLLERS}}}")]).await;
        let management = Management { server, chart, secrets: Default::default() };
        // For its webhook alone.
        let (_operator, server) = (management.operator(&["--namespace=unused"]).await, management.server);
        let ours = ours.into_iter().map(|crd| (Side::Ours, crd));
        let crds = ours.chain(theirs.into_iter().map(|crd| (Side::Upstream, crd))).collect();
        let mut bench = Self { server, _operator, crds, objects: 0, mistakes: Vec::new() };
        bench.wait_for_policies().await;
        bench
    }

    async fn wait_for_policies(&mut self) {
        for (kind, change) in
            [(SERVER, "flavor: x"), (MACHINE_TEMPLATE, "flavor: x"), (CLUSTER, "subnets: [{filter: {name: x}}]")]
        {
            let subject = self.subject(Side::Ours, kind);
            subject.create(&object(kind, "")).await.unwrap();
            let (change, dry_run) = (spec(kind, change), PatchParams::default().dry_run());
            wait_until(&format!("the policy for {kind} is in force"), async || {
                subject.patch_with(&change, &dry_run).await.is_err()
            })
            .await;
        }
    }

    pub fn sides(&self) -> Vec<Side> {
        let mut sides = Vec::from_iter(self.crds.iter().map(|(side, _)| *side));
        sides.dedup();
        sides
    }

    /// A name that no other case uses.
    pub fn subject(&mut self, side: Side, kind: &str) -> Subject {
        let (_, crd) = self.crds.iter().find(|(it, crd)| *it == side && kind_of(crd) == kind).unwrap();
        let spec = &crd["spec"];
        let version = GroupVersionKind::gvk(text(&spec["group"]), text(&spec["versions"][0]["name"]), kind);
        let resource = ApiResource::from_gvk_with_plural(&version, text(&spec["names"]["plural"]));
        let api = match text(&spec["scope"]) {
            "Cluster" => Api::all_with(self.server.client(), &resource),
            _ => Api::default_namespaced_with(self.server.client(), &resource),
        };
        self.objects += 1;
        Subject { api, resource, name: format!("case-{}", self.objects) }
    }

    pub fn judge(&mut self, case: &str, verdict: &Verdict, expected: Expected) {
        match (verdict, expected) {
            (Ok(_), None) => {}
            (Err(complaint), Some(words)) if complaint.contains(words) => {}
            (Ok(_), Some(words)) => self.mistakes.push(format!("{case}: allowed, not refused with {words:?}")),
            (Err(complaint), _) => self.mistakes.push(format!("{case}: expected {expected:?}, got {complaint}")),
        }
    }

    /// Creates a minimal object with `fields` laid over its spec.
    pub async fn creation(&mut self, side: Side, kind: &str, fields: &str, expected: Expected) {
        let verdict = self.subject(side, kind).create(&object(kind, fields)).await;
        self.judge(&format!("{side:?}: {kind} with {fields}"), &verdict, expected);
        if side == Side::Ours && has_v1beta2(kind) {
            let verdict = self.subject(side, kind).in_v1beta2().create(&in_v1beta2(kind, object(kind, fields))).await;
            self.judge(&format!("v1beta2: {kind} with {fields}"), &verdict, in_other_words(expected));
        }
    }

    /// Creates a minimal object with `before` laid over its spec, and lays `change` over that.
    pub async fn update(&mut self, side: Side, kind: &str, before: &str, change: &str, expected: Expected) {
        let (subject, case) = (self.subject(side, kind), format!("{side:?}: {kind} with {before} gets {change}"));
        subject.create(&object(kind, before)).await.expect(&case);
        self.judge(&case, &subject.patch(&spec(kind, change)).await, expected);
        if side == Side::Ours && has_v1beta2(kind) {
            let subject = self.subject(side, kind);
            subject.create(&object(kind, before)).await.expect(&case);
            self.update_in_v1beta2(&subject, &spec(kind, change), &case, expected).await;
        }
    }

    /// Makes a change that is spelt for v1beta1.
    pub async fn update_in_v1beta2(&mut self, subject: &Subject, change: &Value, case: &str, expected: Expected) {
        let after =
            in_v1beta2(&subject.resource.kind, merged(subject.patch(&json!({})).await.unwrap(), change.clone()));
        let (subject, steps) = (subject.in_v1beta2(), json!([{"op": "add", "path": "/spec", "value": after["spec"]}]));
        let (parameters, steps) = (PatchParams::default().validation_strict(), serde_json::from_value(steps).unwrap());
        let result = subject.api.patch(&subject.name, &parameters, &Patch::<()>::Json(steps)).await;
        self.judge(&format!("v1beta2: {case}"), &verdict(result), in_other_words(expected));
    }

    pub fn finish(self) {
        assert!(self.mistakes.is_empty(), "{}", self.mistakes.join("\n"));
    }
}

fn has_v1beta2(kind: &str) -> bool {
    [CLUSTER, CLUSTER_TEMPLATE, MACHINE, MACHINE_TEMPLATE].contains(&kind)
}

fn in_v1beta2(kind: &str, object: Value) -> Value {
    let head = json!({"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta1", "kind": kind});
    versions::convert(merged(object, head), Version::V1beta2).unwrap()
}

/// A refusal that names a field which has moved names its new place.
fn in_other_words(expected: Expected) -> Expected {
    expected.map(|words| match words {
        _ if words.contains("disable") => "enable",
        _ if words.contains("flavor") => "flavor",
        _ if words.contains("apiServerPort") => "apiServer.port",
        words => words,
    })
}

impl Subject {
    pub fn in_v1beta2(&self) -> Self {
        let version = GroupVersionKind::gvk(&self.resource.group, "v1beta2", &self.resource.kind);
        let resource = ApiResource::from_gvk_with_plural(&version, &self.resource.plural);
        Self {
            api: Api::default_namespaced_with(self.api.clone().into(), &resource),
            resource,
            name: self.name.clone(),
        }
    }

    /// An unknown field is an error.
    pub async fn create(&self, object: &Value) -> Verdict {
        let mut object = object.clone();
        object["apiVersion"] = json!(self.resource.api_version);
        object["kind"] = json!(self.resource.kind);
        object["metadata"] = json!({"name": self.name});
        let parameters = PatchParams::apply("test").validation_strict();
        verdict(self.api.patch(&self.name, &parameters, &Patch::Apply(object)).await)
    }

    pub async fn patch(&self, change: &Value) -> Verdict {
        self.patch_with(change, &PatchParams::default()).await
    }

    pub async fn patch_with(&self, change: &Value, parameters: &PatchParams) -> Verdict {
        verdict(self.api.patch(&self.name, &parameters.clone().validation_strict(), &Patch::Merge(change)).await)
    }

    pub async fn set_status(&self, status: &Value) -> Verdict {
        let (parameters, change) = (PatchParams::default().validation_strict(), json!({"status": status}));
        verdict(self.api.patch_status(&self.name, &parameters, &Patch::Merge(change)).await)
    }
}

fn verdict(result: kube::Result<DynamicObject>) -> Verdict {
    match result {
        Ok(object) => Ok(json!(object)),
        Err(kube::Error::Api(status)) if status.code == 422 => Err(status.message),
        Err(error) => panic!("neither allowed nor found invalid: {error}"),
    }
}

/// The inside of a YAML flow mapping. `ID1` to `ID3` stand for UUIDs.
pub fn fields(yaml: &str) -> Value {
    let yaml = regex::Regex::new(r"\bID(\d)").unwrap().replace_all(yaml, "aaaaaaaa-0000-4000-8000-00000000000$1");
    serde_saphyr::from_str(&format!("{{{yaml}}}")).unwrap_or_else(|error| panic!("{yaml}: {error}"))
}

/// Fields where they belong: in the spec, or for a template in the spec that it holds.
pub fn spec(kind: &str, yaml: &str) -> Value {
    let holder = json!({"spec": fields(yaml)});
    if kind.ends_with("Template") { json!({"spec": {"template": holder}}) } else { holder }
}

/// The least that a kind needs, with `yaml` laid over its spec.
pub fn object(kind: &str, yaml: &str) -> Value {
    let identity = "identityRef: {name: a, cloudName: a}";
    let least = match kind {
        SERVER => format!("{identity}, flavor: a, image: {{id: ID1}}, sshKeyName: a, ports: []"),
        MACHINE | MACHINE_TEMPLATE => "flavor: a, image: {id: ID1}".into(),
        CLUSTER | CLUSTER_TEMPLATE => identity.into(),
        POOL => format!("{identity}, reclaimPolicy: Delete"),
        IDENTITY => "secretRef: {name: a, namespace: a}".into(),
        IMAGE => "cloudCredentialsRef: {secretName: a, cloudName: a}, \
            resource: {content: {diskFormat: raw, download: {url: 'http://example.com/a'}}}"
            .into(),
        other => panic!("unknown kind {other}"),
    };
    let mut object = spec(kind, &least);
    json_patch::merge(&mut object, &spec(kind, yaml));
    object
}
