//! The same manifests in the forms that people have them. Each form must log in and give the same plan.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rootstock::sim::{Options, Sim};
use serde_json::{Value, json};

use super::{Desk, TITLE, edited, example_at};
use crate::support::cloud::text;
use crate::support::helm::documents;
use crate::support::program::Run;

struct Reference {
    desk: Desk,
    yaml: String,
    /// Namespace, Secret, Cluster and Infrastructure.
    objects: [Value; 4],
    plan: Value,
    _sim: Sim,
}

impl Reference {
    async fn new() -> Self {
        let (desk, sim) = (Desk::new(), Sim::start(Options::default()).await.unwrap());
        let yaml = example_at(&sim.auth_url());
        desk.write("in.yaml", &yaml);
        let plan = desk.run("plan -o json -f in.yaml").await.succeeded().json();
        assert_eq!(plan["changes"].as_array().unwrap().len(), 11);
        Self { desk, objects: documents(&yaml).try_into().unwrap(), yaml, plan, _sim: sim }
    }

    async fn same_with(&self, args: &str) {
        assert_eq!(self.desk.run(&format!("plan -o json {args}")).await.succeeded().json(), self.plan, "{args}");
    }

    async fn same(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.desk.write(name, contents);
        self.same_with(&format!("-f {name}")).await;
    }
}

fn as_yaml(objects: &[Value]) -> String {
    serde_saphyr::to_string_multiple(objects).unwrap()
}

#[tokio::test]
async fn encodings_and_line_ends() {
    let it = Reference::new().await;
    let marked = format!("\u{feff}{}", it.yaml.replace('\n', "\r\n"));
    it.same("crlf", it.yaml.replace('\n', "\r\n")).await;
    it.same("bom", &marked).await;
    it.same("joined", edited(&it.yaml, "\n---", "\n\u{feff}---")).await;
    it.same("utf-16le", marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).await;
    it.same("utf-16be", marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()).await;
    it.same("empty-documents", format!("---\n# nothing\n---\n{}---\n...\n", it.yaml)).await;
}

#[tokio::test]
async fn json_and_lists() {
    let it = Reference::new().await;
    let list = json!({"apiVersion": "v1", "kind": "List", "items": it.objects});
    it.same("list.json", format!("{list:#}")).await;
    it.same("tabs.json", format!("{list:#}").replace("  ", "\t")).await;
    it.same("nested.yaml", as_yaml(&[json!({"kind": "List", "items": [list]})])).await;
    it.same("array.json", json!(it.objects).to_string()).await;
}

#[tokio::test]
async fn what_kubectl_get_prints() {
    let it = Reference::new().await;
    let mut objects = it.objects.clone();
    for object in &mut objects {
        let from_the_server = json!({"metadata": {
            "creationTimestamp": "2026-01-02T03:04:05Z", "generation": 2, "resourceVersion": "81", "uid": "6c1f",
            "finalizers": ["extensions.gardener.cloud/infrastructure"],
            "annotations": {"kubectl.kubernetes.io/last-applied-configuration": format!("{object}\n")},
            "managedFields": [{"manager": "gardenlet", "fieldsType": "FieldsV1", "fieldsV1": {"f:spec": {".": {}}}}],
        }});
        json_patch::merge(object, &from_the_server);
    }
    objects[3]["status"] = json!({"observedGeneration": 1, "lastOperation": {
        "type": "Create", "state": "Error", "progress": 50, "description": "no", "lastUpdateTime": "2026-01-02T03:04:05Z",
    }});
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects, "metadata": {"resourceVersion": ""}});
    it.same("get.yaml", as_yaml(&[list])).await;
}

#[tokio::test]
async fn several_files_a_folder_and_standard_input() {
    let it = Reference::new().await;
    for (name, object) in ["d/a.yaml", "d/b.yml", "d/c.json", "d/d.YAML"].into_iter().zip(&it.objects) {
        it.desk.write(name, object.to_string());
    }
    for other in ["d/README.md", "d/._a.yaml", "d/old.yaml/x.yaml"] {
        it.desk.write(other, b"\xff\0");
    }
    for args in ["-f d", "-f d/d.YAML -f d/b.yml", "-f d/b.yml d/d.YAML", "-f in.yaml -f in.yaml"] {
        it.same_with(args).await;
    }
    let input = std::fs::File::open(it.desk.path("in.yaml")).unwrap();
    assert_eq!(Run::of(it.desk.command("plan -o json -f -").stdin(input)).await.succeeded().json(), it.plan);
}

#[tokio::test]
async fn secret_data_and_trailing_newlines() {
    let it = Reference::new().await;
    let [_, mut secret, _, mut infra] = it.objects.clone();
    for (key, value) in secret["stringData"].take().as_object().unwrap() {
        secret["data"][key] = STANDARD.encode(format!("{}\n", text(value))).into();
    }
    it.same("data", as_yaml(&[secret.clone(), infra.clone()])).await;

    secret["data"]["password"] = STANDARD.encode("old").into();
    secret["stringData"] = json!({"password": "sim-password\r\n"});
    let key = String::from_utf8(STANDARD.decode(text(&infra["spec"]["sshPublicKey"])).unwrap()).unwrap();
    for ending in ["", "\r\n\n"] {
        infra["spec"]["sshPublicKey"] = format!("{}\n", STANDARD.encode(format!("{}{ending}", key.trim()))).into();
        it.same("both", as_yaml(&[secret.clone(), infra.clone()])).await;
    }
}

#[tokio::test]
async fn yaml_as_it_is_typed() {
    let it = Reference::new().await;
    let anchored = edited(&it.yaml, "tenantName: demo", "<<: {tenantName: &name demo}");
    it.same("anchors", edited(&anchored, "username: demo", "username: *name")).await;
    it.same("boolean", edited(&it.yaml, "use-flow: \"true\"", "use-flow: true")).await;
    for (name, namespace) in [("absent", ""), ("empty", "namespace: \"\""), ("null", "namespace:")] {
        it.desk.write(name, edited(&it.yaml, "namespace: shoot--demo--garden", namespace));
        it.same_with(&format!("-n shoot--demo--garden -f {name}")).await;
    }
    it.same_with("-n another -f in.yaml").await;
}

#[tokio::test]
async fn unrelated_kinds_and_no_cluster() {
    let it = Reference::new().await;
    let [_, secret, _, infra] = it.objects.clone();
    it.same("no-cluster", as_yaml(&[infra.clone(), secret])).await;

    let metadata = json!({"name": "shoot--demo--garden"});
    let mut on_aws = infra;
    on_aws["spec"] = json!({"type": "aws"});
    let others = [
        json!({"apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": metadata, "spec": {"shoot": 1}}),
        json!({"apiVersion": "config.openshift.io/v1", "kind": "Infrastructure", "metadata": metadata}),
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"x": "not base64"}}),
        json!({"resources": ["in.yaml"]}),
        on_aws,
    ];
    it.same("unrelated", format!("{}---\n{}", it.yaml, as_yaml(&others))).await;
}

#[tokio::test]
async fn several_infrastructures_give_a_list() {
    let it = Reference::new().await;
    it.desk.write("two.yaml", edited(&it.yaml, "shoot--demo--garden", "shoot--demo--other"));
    let list = it.desk.run("plan -o json -f in.yaml two.yaml").await.succeeded().json();
    let other: Value = serde_json::from_str(&it.plan.to_string().replace("demo--garden", "demo--other")).unwrap();
    assert_eq!(list, json!({"apiVersion": "v1", "kind": "List", "items": [it.plan, other]}));

    // One that fails does not hold back the next.
    it.desk.write("in.yaml", edited(&it.yaml, "floatingPoolName: public", "floatingPoolName: absent"));
    let list = it.desk.run("reconcile -o json -f in.yaml two.yaml").await.failed(&[TITLE]).json();
    assert_eq!([0, 1].map(|at| text(&list["items"][at]["status"]["lastOperation"]["state"])), ["Error", "Succeeded"]);
}
