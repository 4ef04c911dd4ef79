//! The registrations pass Gardener's validation, and their chart runs as Gardener renders it.

use serde_json::{Value, json};

use super::gardenlet;
use crate::support::helm::{self, NAMESPACE, documents};
use crate::support::seed::Seed;

fn read(path: &str) -> Vec<Value> {
    documents(&std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

#[tokio::test]
#[ignore = "needs Gardener's Go packages; run by make test-neighbours"]
async fn they_are_valid_and_render_as_with_helm() {
    let seed = Seed::start().await;
    for name in
        ["controller-registration", "trial-registration", "extension", "bastion-registration", "bastion-extension"]
    {
        for mut object in read(&format!("example/{name}.yaml")) {
            gardenlet(&seed, "validate", &object).await.succeeded();
            if let Some(kind) = object.pointer_mut("/spec/resources/0/kind") {
                *kind = "".into();
                gardenlet(&seed, "validate", &object).await.failed(&["spec.resources[0].kind"]);
            }
        }
    }

    let deployment = read("example/controller-registration.yaml").remove(0);
    let values = read("tests/it/support/gardenlet-values.yaml").remove(0);
    let request = json!({"deployment": deployment, "namespace": NAMESPACE, "values": values});
    let mut rendered = documents(&gardenlet(&seed, "render", &request).await.succeeded().stdout);
    // The other tests run what Helm renders.
    let mut expected = helm::render(&[]);
    for objects in [&mut rendered, &mut expected] {
        objects.sort_by_key(|it| json!([it["kind"], it["metadata"]["namespace"], it["metadata"]["name"]]).to_string());
    }
    assert_eq!(json_patch::diff(&json!(expected), &json!(rendered)).to_string(), "[]");
}
