//! A Shoot of the garden, and the Infrastructure that gardenlet makes of it. Nothing here reads or writes.

use serde_json::{Value, json};

use super::{Problems, hint};
use crate::engine::text::nearest;
use crate::gardener::api::annotation::{OPERATION, USE_FLOW, USE_FLOW_ANY_PROVIDER};
use crate::gardener::api::{EXTENSIONS_GROUP, PROVIDER_TYPE};

pub const GARDEN_GROUP: &str = "core.gardener.cloud";
/// Where a Shoot has what becomes the Infrastructure's `spec.providerConfig`.
pub const CONFIG: &str = "spec.provider.infrastructureConfig";

const KEY_ROTATIONS: [&str; 3] =
    ["rotate-ssh-keypair", "rotate-credentials-start", "rotate-credentials-start-without-workers-rollout"];
/// As upstream's admission has them.
const IMMUTABLE_CONFIG: [&str; 8] = [
    "floatingPoolName",
    "floatingPoolSubnetName",
    "networks.id",
    "networks.router",
    "networks.worker",
    "networks.workers",
    "networks.ipv6",
    "networks.subnetPool",
];

const SPEC: &[&str] = &[
    "accessRestrictions",
    "addons",
    "cloudProfile",
    "cloudProfileName",
    "controlPlane",
    "credentialsBindingName",
    "dns",
    "exposureClassName",
    "extensions",
    "hibernation",
    "kubernetes",
    "maintenance",
    "monitoring",
    "networking",
    "provider",
    "purpose",
    "region",
    "resources",
    "schedulerName",
    "secretBindingName",
    "seedName",
    "seedSelector",
    "systemComponents",
    "tolerations",
];

/// Undecoded, since it is passed on whole, and only a few of its many fields matter here.
#[derive(Debug, Clone)]
pub struct Shoot(pub Value);

/// Gardener gives a project no other kind of namespace, and a control plane never has such a one.
pub fn is_project_namespace(namespace: &str) -> bool {
    namespace == "garden" || namespace.starts_with("garden-")
}

impl Shoot {
    /// `path` is such as `spec.region`.
    pub fn field(&self, path: &str) -> &Value {
        path.split('.').fold(&self.0, |value, key| &value[key])
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.field(path).as_str().filter(|text| !text.is_empty())
    }

    pub fn name(&self) -> &str {
        self.text("metadata.name").unwrap_or_default()
    }

    pub fn namespace(&self) -> Option<&str> {
        self.text("metadata.namespace").filter(|namespace| is_project_namespace(namespace))
    }

    pub fn title(&self) -> String {
        self.namespace().map_or_else(|| self.name().into(), |namespace| format!("{namespace}/{}", self.name()))
    }

    /// The status comes first, since an old shoot keeps an ID with single dashes.
    pub fn technical_id(&self, project: Option<&str>) -> Option<String> {
        let computed = || project.map(|project| format!("shoot--{project}--{}", self.name()));
        self.text("status.technicalID").map(Into::into).or_else(computed)
    }

    /// A self-hosted shoot has its control plane inside itself.
    pub fn control_plane_namespace<'a>(&self, technical_id: &'a str) -> &'a str {
        if self.workers().iter().any(|pool| !pool["controlPlane"].is_null()) { "kube-system" } else { technical_id }
    }

    fn workers(&self) -> &[Value] {
        self.field("spec.provider.workers").as_array().map_or(&[], Vec::as_slice)
    }

    pub fn why_no_infrastructure(&self) -> Option<String> {
        match self.text("spec.provider.type") {
            Some(other) if other != PROVIDER_TYPE => Some(format!("its provider is {other:?}")),
            _ => self.workers().is_empty().then(|| "it has no workers, so gardenlet makes no Infrastructure".into()),
        }
    }

    /// The kind and the name.
    pub fn cloud_profile(&self) -> Option<(&str, &str)> {
        match self.text("spec.cloudProfile.name") {
            Some(name) => Some((self.text("spec.cloudProfile.kind").unwrap_or("CloudProfile"), name)),
            None => Some(("CloudProfile", self.text("spec.cloudProfileName")?)),
        }
    }

    /// The kind and the name.
    pub fn binding(&self) -> Option<(&'static str, &str)> {
        let fields =
            [("SecretBinding", "spec.secretBindingName"), ("CredentialsBinding", "spec.credentialsBindingName")];
        fields.into_iter().find_map(|(kind, field)| Some((kind, self.text(field)?)))
    }

    /// Go reads an `sshAccess` without `enabled` as false.
    pub fn enables_ssh(&self) -> bool {
        let access = self.field("spec.provider.workersSettings.sshAccess");
        access.is_null() || access["enabled"] == true
    }

    pub fn rotates_ssh_key(&self) -> bool {
        let operations = self.field("metadata.annotations")[OPERATION].as_str().unwrap_or_default();
        operations.split(';').any(|operation| KEY_ROTATIONS.contains(&operation.trim()))
    }

    /// No API server has checked a file. Returns the unknown fields, which a newer Gardener may have.
    ///
    /// One that looks like a slip for a field that is absent is an error, since the plan would lack that field.
    pub fn check(&self) -> Result<Problems, Problems> {
        let (mut errors, mut unknown) = (Problems::default(), Problems::default());
        let required = ["metadata.name", "spec.region", "spec.provider.type"];
        required.into_iter().filter(|path| self.text(path).is_none()).for_each(|path| errors.add(path, "is required"));
        let objects: [(&str, &[&str]); 8] = [
            ("spec", SPEC),
            ("spec.provider", &["type", "controlPlaneConfig", "infrastructureConfig", "workers", "workersSettings"]),
            ("spec.provider.workersSettings", &["sshAccess"]),
            ("spec.provider.workersSettings.sshAccess", &["enabled"]),
            ("spec.networking", &["type", "providerConfig", "pods", "nodes", "services", "ipFamilies"]),
            ("spec.cloudProfile", &["kind", "name"]),
            ("metadata.annotations", &[]),
            ("status", &[]),
        ];
        for (path, known) in objects.into_iter().filter(|(path, _)| !self.field(path).is_null()) {
            match self.field(path) {
                Value::Object(_) if known.is_empty() => {}
                Value::Object(fields) => {
                    for key in fields.keys().filter(|key| !known.contains(&key.as_str())) {
                        let is_slip = nearest(key, known.iter().copied()).is_some_and(|it| !fields.contains_key(it));
                        let problems = if is_slip { &mut errors } else { &mut unknown };
                        problems.add(
                            format!("{path}.{}", key.escape_debug()),
                            format!("unknown field; {}", hint(key, known)),
                        );
                    }
                }
                _ => errors.add(path, "must be an object"),
            }
        }
        let (ssh, workers) = ("spec.provider.workersSettings.sshAccess.enabled", "spec.provider.workers");
        if !matches!(self.field(ssh), Value::Null | Value::Bool(_)) {
            errors.add(ssh, "must be true or false");
        }
        if !matches!(self.field(workers), Value::Null | Value::Array(_)) {
            errors.add(workers, "must be a list");
        }
        errors.or(unknown)
    }

    /// As it reaches a seed: with the ranges that admission takes from the Seed, and with what gardenlet records first.
    pub fn admitted(mut self, technical_id: &str, seed: Option<&Value>) -> Self {
        let defaults = seed.map_or(&Value::Null, |seed| &seed["spec"]["networks"]["shootDefaults"]);
        for range in ["pods", "services"] {
            if self.field("spec.networking")[range].is_null() {
                self.merge(json!({"spec": {"networking": {range: defaults[range]}}}));
            }
        }
        if self.field("status.lastOperation.state") == "Succeeded" {
            self.merge(json!({"status": {"lastOperation": {"type": "Reconcile"}}}));
        }
        let uid = self.text("status.uid").or(self.text("metadata.uid"));
        self.merge(json!({"status": {"technicalID": technical_id, "uid": uid}}));
        self
    }

    pub fn merge(&mut self, patch: Value) {
        json_patch::merge(&mut self.0, &patch);
    }

    /// gardenlet copies no annotation. The backend's are read from the Shoot in the Cluster.
    pub fn infrastructure(&self, namespace: &str, ssh_public_key: Option<&str>) -> Value {
        json!({
            "apiVersion": format!("{EXTENSIONS_GROUP}/v1alpha1"),
            "kind": "Infrastructure",
            "metadata": {"name": self.name(), "namespace": namespace},
            "spec": {
                "type": self.field("spec.provider.type"),
                "region": self.field("spec.region"),
                "secretRef": {"name": "cloudprovider", "namespace": namespace},
                "sshPublicKey": ssh_public_key.filter(|_| self.enables_ssh()),
                "providerConfig": self.field(CONFIG),
            },
        })
    }

    /// What `kubectl get` printed is the whole object. Any other manifest lacks what Gardener has filled in, which stays.
    pub fn edited(&self, manifest: &Self) -> Self {
        let is_whole = manifest.text("metadata.resourceVersion").is_some();
        let mut edited = if is_whole { manifest.clone() } else { self.clone() };
        if manifest.cloud_profile().is_some() {
            edited.merge(json!({"spec": {"cloudProfile": null, "cloudProfileName": null}}));
        }
        if manifest.binding().is_some() {
            edited.merge(json!({"spec": {"secretBindingName": null, "credentialsBindingName": null}}));
        }
        if !manifest.field(CONFIG).is_null() {
            edited.merge(json!({"spec": {"provider": {"infrastructureConfig": null}}}));
        }
        edited.merge(json!({"spec": manifest.field("spec"), "status": null}));
        if let annotations @ Value::Object(_) = manifest.field("metadata.annotations") {
            edited.merge(json!({"metadata": {"annotations": annotations}}));
        }
        edited.merge(json!({"status": self.field("status")}));
        // Admission puts these back.
        let lost = ["pods", "services"].into_iter().filter(|range| edited.field("spec.networking")[range].is_null());
        let lost: Value = lost.map(|range| (range, self.field("spec.networking")[range].clone())).collect();
        edited.merge(json!({"spec": {"networking": lost}}));
        edited
    }

    /// The fields that bear on the cloud, in their places.
    pub fn inputs(&self) -> Value {
        let annotations = self.field("metadata.annotations");
        let mut inputs = Self(json!({}));
        inputs.merge(json!({
            "metadata": {"annotations": {
                USE_FLOW: annotations[USE_FLOW], USE_FLOW_ANY_PROVIDER: annotations[USE_FLOW_ANY_PROVIDER],
            }},
            "spec": {"region": self.field("spec.region"), "networking": self.field("spec.networking"), "provider": {
                "infrastructureConfig": self.field(CONFIG),
                "workersSettings": {"sshAccess": {"enabled": self.enables_ssh()}},
            }},
        }));
        inputs.merge(json!({"spec": {"networking": {"ipFamilies": self.ip_families()}}}));
        inputs.0
    }

    fn ip_families(&self) -> Vec<&str> {
        let given = self.field("spec.networking.ipFamilies").as_array().filter(|families| !families.is_empty());
        given.map_or_else(|| vec!["IPv4"], |families| families.iter().filter_map(Value::as_str).collect())
    }

    /// Why the garden would refuse the edit, as far as the fields go that bear on the cloud.
    pub fn refusals(&self, edited: &Self) -> Vec<String> {
        let share_network = format!("{CONFIG}.networks.shareNetwork.enabled");
        let once_set = ["type", "pods", "services"].map(|key| format!("spec.networking.{key}"));
        let mut fixed: Vec<_> = once_set.into_iter().filter(|path| !self.field(path).is_null()).collect();
        fixed.extend(IMMUTABLE_CONFIG.map(|path| format!("{CONFIG}.{path}")).into_iter().chain(["spec.region".into()]));
        fixed.extend((self.field(&share_network) == true).then_some(share_network));
        let may_migrate = |shoot: &Self| matches!(shoot.ip_families()[..], ["IPv4"] | ["IPv4", "IPv6"]);
        fixed.extend((!may_migrate(self) || !may_migrate(edited)).then(|| "spec.networking.ipFamilies".into()));
        let value =
            |shoot: &Self, path: &str| Some(shoot.field(path).clone()).filter(|it| it != "").unwrap_or_default();
        let refusal = |path: String| {
            let (from, to) = (value(self, &path), value(edited, &path));
            (from != to).then(|| format!("Gardener refuses this edit: {path} cannot change from {from} to {to}"))
        };
        fixed.into_iter().filter_map(refusal).collect()
    }

    /// Whether Gardener asks for a reconcile of the Infrastructure because of the edit.
    pub fn edit_reconciles(&self, edited: &Self) -> bool {
        let is_hibernated = |shoot: &Self| shoot.field("spec.hibernation.enabled") == true;
        self.field(CONFIG) != edited.field(CONFIG)
            || self.ip_families().len() < edited.ip_families().len()
            || self.enables_ssh() != edited.enables_ssh()
            || (is_hibernated(self) && !is_hibernated(edited))
            || edited.rotates_ssh_key()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn live() -> Shoot {
        let config = json!({"floatingPoolName": "a", "networks": {"workers": "10.0.0.0/24", "shareNetwork": {"enabled": false}}});
        Shoot(json!({
            "metadata": {"name": "web", "resourceVersion": "1", "annotations": {USE_FLOW: "true"}},
            "spec": {
                "region": "r", "secretBindingName": "old", "cloudProfile": {"name": "p"},
                "networking": {"nodes": "10.0.0.0/16", "pods": "100.96.0.0/11", "ipFamilies": ["IPv4"]},
                "provider": {"infrastructureConfig": config},
            },
            "status": {"uid": "u", "technicalID": "shoot-old-web"},
        }))
    }

    fn with(mut shoot: Shoot, patch: Value) -> Shoot {
        shoot.merge(patch);
        shoot
    }

    #[test]
    fn the_technical_id_is_the_recorded_one_or_made_of_the_project() {
        assert_eq!(live().technical_id(Some("p")).unwrap(), "shoot-old-web");
        let new = with(live(), json!({"status": null}));
        assert_eq!((new.technical_id(Some("p")).unwrap(), new.technical_id(None)), ("shoot--p--web".into(), None));
        let self_hosted = with(live(), json!({"spec": {"provider": {"workers": [{}, {"controlPlane": {}}]}}}));
        assert_eq!([&new, &self_hosted].map(|it| it.control_plane_namespace("id")), ["id", "kube-system"]);
    }

    #[test]
    fn a_manifest_keeps_what_gardener_filled_in_and_a_dump_does_not() {
        let config = json!({"floatingPoolName": "a"});
        let spec = json!({"credentialsBindingName": "new", "cloudProfileName": "q", "provider": {"infrastructureConfig": config}});
        let edited = live().edited(&Shoot(json!({"spec": spec, "status": {"uid": "forged"}})));
        assert_eq!((edited.field(CONFIG), edited.field("status")), (&config, live().field("status")));
        assert_eq!(edited.binding(), Some(("CredentialsBinding", "new")));
        assert_eq!(edited.cloud_profile(), Some(("CloudProfile", "q")));
        for kept in ["metadata.annotations", "spec.networking"] {
            assert_eq!(edited.field(kept), live().field(kept));
        }
        let dump = with(live(), json!({"metadata": {"annotations": null}, "spec": {"networking": {"pods": null}}}));
        let edited = live().edited(&dump);
        assert!(edited.field("metadata.annotations").is_null());
        assert_eq!(edited.field("spec.networking"), live().field("spec.networking"));
    }

    #[test]
    fn each_edit_is_refused_reconciled_or_left_to_the_maintenance() {
        let config = |patch| json!({"spec": {"provider": {"infrastructureConfig": patch}}});
        let networking = |patch| json!({"spec": {"networking": patch}});
        let sharing = config(json!({"networks": {"shareNetwork": {"enabled": true}}}));
        for (patch, refusals, reconciles) in [
            (sharing.clone(), 0, true),
            (config(json!({"floatingPoolName": "b", "networks": {"router": {"id": "r"}}})), 2, true),
            (networking(json!({"ipFamilies": ["IPv4", "IPv6"]})), 0, true),
            (networking(json!({"ipFamilies": ["IPv6"]})), 1, false),
            (networking(json!({"pods": "10.1.0.0/16", "services": "10.2.0.0/16"})), 1, false),
            (json!({"spec": {"region": "other"}}), 1, false),
            (json!({"spec": {"provider": {"workersSettings": {"sshAccess": {}}}}}), 0, true),
            (json!({"metadata": {"annotations": {OPERATION: "reconcile; rotate-ssh-keypair"}}}), 0, true),
            (json!({"metadata": {"annotations": {USE_FLOW: "false"}}}), 0, false),
        ] {
            let edited = with(live(), patch.clone());
            let found = (live().refusals(&edited).len(), live().edit_reconciles(&edited));
            assert_eq!(found, (refusals, reconciles), "{patch}");
        }
        assert_eq!(with(live(), sharing).refusals(&live()).len(), 1);
    }
}
