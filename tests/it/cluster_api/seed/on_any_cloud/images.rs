//! An Image from the example to nothing, with a server that waits for it.

use std::io::{self, Write};

use axum::body::Body;
use axum::response::Response;
use futures::{StreamExt, stream};
use ring::digest::{Algorithm, SHA256, SHA512, digest};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::cluster_api::project::Project;
use crate::cluster_api::seed::case::SERVER;
use crate::support::apiserver::wait_until;
use crate::support::cloud::Service::Glance;
use crate::support::helm::documents;
use crate::support::management::{Management, SECRET, Space, merged};
use crate::support::servers::stub;

const IMAGE: &str = "Image";
const PASSWORD: &str = "password-of-the-download";

fn hash(algorithm: &'static Algorithm, data: &[u8]) -> String {
    hex::encode(digest(algorithm, data))
}

fn gzip(data: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

/// Keeps the last byte back until `go_on` is cancelled. Returns a URL with a password and a signature.
async fn serve(mut file: Vec<u8>, go_on: CancellationToken) -> String {
    let (length, last) = (file.len(), file.split_off(file.len() - 1));
    let url = stub(move |_| {
        let (go_on, last) = (go_on.clone(), last.clone());
        let end = stream::once(async move {
            go_on.cancelled().await;
            last
        });
        let body = Body::from_stream(stream::iter([file.clone()]).chain(end).map(Ok::<_, io::Error>));
        Response::builder().header("content-length", length).body(body).ok()
    });
    format!("{}/file?signature={PASSWORD}", url.await.replace("://", &format!("://me:{PASSWORD}@")))
}

async fn add_image(space: &Space, name: &str, download: Value) {
    let example = documents(include_str!("../../../../../example/image.yaml")).remove(0);
    let spec = merged(example["spec"].clone(), json!({"resource": {"name": name, "content": {"download": download}}}));
    space.apply(IMAGE, name, json!({"spec": spec})).await;
}

async fn images(project: &Project) -> Vec<Value> {
    project.list(Glance, &format!("/images?owner={}", project.project_id), "images").await
}

async fn until_in_glance(project: &Project, name: &str, status: &str) {
    let is_so = async || images(project).await.iter().any(|image| image["name"] == name && image["status"] == status);
    wait_until(&format!("image {name} is {status}"), is_so).await;
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn an_image_outlives_a_restart_serves_a_server_and_leaves_nothing() {
    let (management, project) = tokio::join!(Management::start(&["openstackserver", "image"]), Project::on_any_cloud());
    let (space, go_on) = (management.space("images", &project).await, CancellationToken::new());
    let disk = vec![7; 2 << 20];
    let (archive, wrong) = (gzip(&disk), json!({"value": hash(&SHA256, b"")}));
    let url = serve(archive.clone(), go_on.clone()).await;
    add_image(&space, "node", json!({"url": url, "hash": {"value": hash(&SHA256, &archive)}})).await;

    let mut first = management.operator(&["--image-allowed-ranges=127.0.0.1/32"]).await;
    until_in_glance(&project, "node", "saving").await;
    first.stop().await;
    until_in_glance(&project, "node", "queued").await;
    let mut operator = management.operator(&["--image-allowed-ranges=127.0.0.1/32"]).await;
    space.wait_for_reason(IMAGE, "node", "Downloading", "TransientError", "attempt 1 of 5").await;
    space.poke(IMAGE, "node").await;

    let spec = project.spec(json!({"image": {"filter": null, "imageRef": {"name": "node"}}}));
    space.apply(SERVER, "web", json!({"spec": spec})).await;
    space.wait_for_reason(SERVER, "web", "Ready", "WaitingForDependency", "Image \"node\"").await;
    go_on.cancel();
    let status = space.wait_until_true(IMAGE, "node", "Available").await["status"].take();
    assert_eq!(status["resource"]["hash"], json!({"algorithm": "sha512", "value": hash(&SHA512, &disk)}));

    // One body is chunked, and the other has a declared length.
    add_image(&space, "packed", json!({"url": url, "hash": wrong})).await;
    add_image(&space, "plain", json!({"url": url, "hash": wrong, "decompress": null})).await;
    for name in ["packed", "plain"] {
        space.wait_for_reason(IMAGE, name, "Downloading", "TransientError", "the file's sha256 is").await;
        until_in_glance(&project, name, "queued").await;
        assert!(!operator.writes().iter().any(|write| write.starts_with("DELETE")), "{name} has been active");
    }
    tokio::join!(space.remove(IMAGE, "packed"), space.remove(IMAGE, "plain"));
    space.wait_until_true(SERVER, "web", "Ready").await;
    assert_eq!(project.only("servers").await["image"]["id"], status["id"]);
    space.remove(SERVER, "web").await;

    space.patch(IMAGE, "node", json!({"spec": {"resource": {"tags": ["new"]}}})).await;
    space.wait(IMAGE, "node", "has its tag", |image| image["status"]["resource"]["tags"] == json!(["new"])).await;
    let writes = async || (operator.writes().len(), management.writes_to(&["secrets"]).await);
    let before = writes().await;
    // As after a move, it finds the image by its mark.
    space.patch_status(IMAGE, "node", Value::Null).await;
    space.rerun(&operator, IMAGE, "node").await;
    assert_eq!((&space.get(IMAGE, "node").await["status"]["id"], writes().await), (&status["id"], before));

    space.delete("Secret", SECRET).await;
    assert!(space.get("Secret", SECRET).await["metadata"]["deletionTimestamp"].is_string());
    space.remove(IMAGE, "node").await;
    space.wait_until_gone("Secret", SECRET).await;
    assert_eq!(images(&project).await, Vec::<Value>::new());
    operator.stop().await;
    let told = first.output() + &operator.output() + &json!(space.list("Event").await).to_string();
    assert!(told.contains("SuccessfulCreateImage"));
    assert!(!told.contains(PASSWORD));
}
