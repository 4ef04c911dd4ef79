//! How an image gets its data, and what must never become an active image.

use std::io::Write;
use std::net::TcpListener;
use std::time::Duration;

use ring::digest::{SHA256, SHA512, digest};
use serde_json::{Value, json};

use super::world::{Host, World, until};
use crate::cluster_api::image::upload::State;
use crate::sim::{Effect, Fault, Options};

/// Several blocks, so that Glance has had some of it when a check fails.
fn disk() -> Vec<u8> {
    vec![7; 1 << 20]
}

fn sha256(data: &[u8]) -> Value {
    json!({"algorithm": "sha256", "value": hex::encode(digest(&SHA256, data))})
}

fn gzip(data: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(data).unwrap();
    encoder.finish().unwrap()
}

fn with_secrets(url: &str) -> String {
    url.replace("://", "://me:hunter2@") + "?signature=hunter3"
}

async fn until_status(world: &World, status: &str) {
    until(async || world.images().await.iter().all(|image| image.status == status).then_some(())).await;
}

#[tokio::test]
async fn an_archive_behind_a_redirect_arrives_unpacked_and_no_secret_travels() {
    let (world, file) = (World::new(Options { web_download: true, ..Options::default() }).await, gzip(&disk()));
    let mirror = Host::with_file(&file).await;
    let front = Host::with_reply(&format!("302 Found\r\nlocation: {}", mirror.url), b"").await;
    let image = world.managed("a", json!({"url": with_secrets(&front.url), "decompress": "gz", "hash": sha256(&file)}));
    image.settle().await.unwrap();

    let status = image.status();
    assert_eq!(status["resource"]["hash"]["value"], hex::encode(digest(&SHA512, &disk())));
    assert_eq!((&status["resource"]["sizeB"], &status["downloadAttempts"]), (&json!(1 << 20), &json!(1)));
    image.assert_condition("Downloading", "False/Success", "");
    assert_eq!(world.writes(), ["POST images", "PATCH image", "PUT file", "PATCH image"]);
    let (first, second) = (front.heads.lock().unwrap().concat(), mirror.heads.lock().unwrap().concat());
    assert!(first.contains("authorization: basic") && first.contains("hunter3") && !first.contains("token"), "{first}");
    assert!(["authorization", "hunter", "token"].iter().all(|word| !second.contains(word)), "{second}");
}

#[tokio::test]
async fn bad_data_never_becomes_an_active_image() {
    let (world, disk, archive) = (World::new(Options::default()).await, disk(), gzip(&disk()));
    let page = b"\n<!DOCTYPE html><p>Please log in</p>";
    let chunk = [b"100000\r\n", &disk[..], b"\r\n"].concat();
    let cases = [
        (Host::with_file(&disk).await, json!({"hash": sha256(b"")}), "sha256 is"),
        (Host::with_file(&archive).await, json!({"hash": sha256(&disk), "decompress": "gz"}), "sha256 is"),
        (Host::with_file(&archive[..archive.len() - 1]).await, json!({"decompress": "gz"}), "not a whole gz"),
        (Host::with_file(&disk).await, json!({"decompress": "xz"}), "not a whole xz"),
        (Host::with_reply("200 OK\r\ncontent-length: 1048577", &disk).await, json!({}), "downloading from"),
        (Host::with_reply("200 OK\r\ntransfer-encoding: chunked", &chunk).await, json!({}), "downloading from"),
        (Host::with_reply("200 OK", &disk).await, json!({}), "needs a hash"),
        (Host::with_reply("404 Not Found", b"no hunter3").await, json!({}), "status 404"),
        (Host::with_reply("206 Partial Content\r\ncontent-length: 1", b"a").await, json!({}), "status 206"),
        (
            Host::with_reply("302 Found\r\nlocation: ?signature=hunter3", b"").await,
            json!({}),
            "redirects more than 10 times",
        ),
        (Host::with_file(page).await, json!({}), "web page"),
        (Host::with_file(b"").await, json!({}), "empty file"),
    ];
    for (index, (host, mut download, words)) in cases.into_iter().enumerate() {
        download["url"] = with_secrets(&host.url).into();
        let image = world.managed(&format!("case-{index}"), download);
        let error = image.settle().await.expect_err(words);
        image.assert_condition("Downloading", "False/TransientError: attempt 1 of 5", words);
        image.assert_condition("Available", "False/TransientError", words);
        assert!(!format!("{error} {}", image.status()).contains("hunter"), "{error}");
    }
    until_status(&world, "queued").await;
    assert!(!world.writes().contains(&"DELETE image".into()), "none was active even for a moment");
}

#[tokio::test]
async fn failures_to_connect_are_attempts_and_a_new_spec_gives_five_more() {
    let world = World::new(Options::default()).await;
    // Bound, so that nobody else gets the port, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let image = world.managed("a", json!({"url": format!("http://{}/", socket.local_addr().unwrap())}));
    for seconds in [10, 30, 90, 270] {
        assert_eq!(image.settle().await.unwrap_err().retry_after(), Some(Duration::from_secs(seconds)));
    }
    image.settle().await.unwrap();
    image.assert_condition("Progressing", "False/InvalidConfiguration: attempt 5 of 5", "refused");
    let before = image.object();
    image.run().await.unwrap();
    assert_eq!(image.object(), before);

    image.patch(json!({"spec": {"resource": {"tags": ["again"]}}}));
    image.settle().await.unwrap_err();
    image.assert_condition("Progressing", "True/TransientError: attempt 1 of 5", "refused");
}

#[tokio::test]
async fn what_cannot_work_is_not_tried_again() {
    let (world, host) = (World::new(Options::default()).await, Host::with_file(b"not qcow2").await);
    for (download, words) in [
        (json!({"url": "ftp://me:hunter2@127.0.0.1/"}), "url: it must start with http"),
        (json!({"url": host.url, "hash": {"algorithm": "md5", "value": "00"}}), "md5 has 32 digits, not 2"),
    ] {
        let image = world.managed("a", download);
        image.run().await.unwrap();
        image.assert_condition("Progressing", "False/InvalidConfiguration", words);
    }
    let image = world.managed("b", json!({"url": host.url}));
    image.patch(json!({"spec": {"resource": {"content": {"diskFormat": "qcow2"}}}}));
    image.settle().await.unwrap();
    image.settle().await.unwrap();
    image.assert_condition("Progressing", "False/InvalidConfiguration: attempt 1", "does not match");
    assert_eq!(world.writes(), ["POST images", "PATCH image", "PUT file"]);
}

#[tokio::test]
async fn glance_fetches_a_plain_file_itself_unless_it_is_a_page_or_glance_refuses() {
    let world = World::new(Options { web_download: true, ..Options::default() }).await;
    let outcome = async |name: &str, host: Host| {
        let image = world.managed(name, json!({"url": host.url + "?signature=hunter3"}));
        let _ = image.settle().await;
        (image.condition("Downloading"), world.writes()[1..].join(", "))
    };
    let done = "False/Success: Glance has the data";
    assert_eq!(outcome("a", Host::with_file(b"disk").await).await, (done.into(), "POST import".into()));
    let (condition, writes) = outcome("b", Host::with_reply("404 Not Found", b"").await).await;
    assert!(condition.contains("attempt 1 of 5 failed: Glance could not import") && writes == "POST import");
    let (condition, writes) = outcome("c", Host::with_file(b"<html>").await).await;
    assert!(condition.contains("web page") && writes.is_empty(), "{condition}");
    world.sim.inject(Fault::new(Effect::status(400)).method("POST").path_contains("/import").times(1));
    assert_eq!(
        outcome("d", Host::with_file(b"disk").await).await,
        (done.into(), "POST import, PATCH image, PUT file, PATCH image".into())
    );
    world.sim.inject(Fault::new(Effect::status(500)).method("POST").path_contains("/import").times(1));
    let (condition, _) = outcome("e", Host::with_file(b"disk").await).await;
    assert!(condition.contains("500: the reply is left out"), "{condition}");
}

#[tokio::test]
async fn an_upload_holds_no_run_stops_with_its_process_and_outlasts_the_request_timeout() {
    let timeout = Duration::from_secs(2);
    let world = World::with_timeout(Options::default(), timeout).await;
    let host = Host::stalling("200 OK\r\ncontent-length: 1048576", &disk()).await;
    let mut image = world.managed("a", json!({"url": host.url}));
    assert!(image.run().await.unwrap_err().is_wait());
    until_status(&world, "saving").await;
    image.restart();
    until_status(&world, "queued").await;
    assert!(image.run().await.unwrap_err().to_string().contains("attempt 1 of 5 failed: it broke off"));

    assert!(image.run().await.unwrap_err().is_wait());
    until_status(&world, "saving").await;
    tokio::time::sleep(timeout).await;
    assert!(image.run().await.unwrap_err().is_wait());
    image.assert_condition("Downloading", "True/Progressing", "0 of 1 MiB");
    host.go_on.cancel();
    image.settle().await.unwrap();
    image.assert_condition("Available", "True/Success", "");
    assert_eq!(image.status()["downloadAttempts"], 2);
}

#[tokio::test]
async fn a_fifth_upload_waits_for_a_turn_which_a_deletion_frees() {
    let (world, host) = (World::new(Options::default()).await, Host::stalling("200 OK", b"disk").await);
    let images = ["a", "b", "c", "d", "e"].map(|name| world.managed(name, json!({"url": host.url})));
    for image in &images {
        image.run().await.unwrap_err();
    }
    images[4].assert_condition("Progressing", "True/Progressing", "other uploads");
    images[0].delete().await.unwrap();
    until(async || images[4].run().await.err().filter(|_| images[4].status()["downloadAttempts"] == 1)).await;
}

#[tokio::test]
async fn an_image_that_is_active_after_a_failed_upload_is_deleted_unless_only_the_reply_was_lost() {
    let (world, host) = (World::new(Options::default()).await, Host::with_reply("404 Not Found", b"").await);
    let image = world.managed("a", json!({"url": host.url}));
    image.run().await.unwrap_err();
    until(async || matches!(image.cx.upload.state(), Some(State::Failed(_))).then_some(())).await;
    // What a proxy does that takes a broken body for a whole one.
    world.cloud.upload_image(&image.id(), "half".into()).await.unwrap();
    image.run().await.unwrap_err();
    image.assert_condition("Available", "False/TransientError", "404");
    assert!(world.images().await.is_empty() && image.status()["id"].is_null());

    world.sim.inject(Fault::new(Effect::LoseReply).method("PUT"));
    let image = world.managed("b", json!({"url": Host::with_file(b"disk").await.url}));
    image.settle().await.unwrap();
    image.assert_condition("Available", "True/Success", "");
}

#[tokio::test]
async fn a_local_address_is_not_fetched_unless_its_range_is_allowed() {
    let (mut world, host) = (World::new(Options::default()).await, Host::with_file(b"disk").await);
    let elsewhere = TcpListener::bind("127.0.0.2:0").unwrap();
    elsewhere.set_nonblocking(true).unwrap();
    let redirect =
        Host::with_reply(&format!("302 Found\r\nlocation: http://{}/", elsewhere.local_addr().unwrap()), b"").await;
    let image = world.managed("a", json!({"url": redirect.url}));
    let _ = image.settle().await;
    image.assert_condition("Available", "False", "--image-allowed-ranges");
    assert!(elsewhere.accept().is_err());

    drop(image);
    world.settings = Default::default();
    let image = world.managed("b", json!({"url": host.url}));
    let _ = image.settle().await;
    image.assert_condition("Available", "False", "--image-allowed-ranges");
    assert!(host.heads.lock().unwrap().is_empty());
}

#[tokio::test]
async fn an_upload_that_was_cut_short_is_not_available_after_a_restart() {
    let world = World::new(Options::default()).await;
    let host = Host::stalling("200 OK\r\ncontent-length: 1048576", &disk()).await;
    let mut image = world.managed("a", json!({"url": host.url}));
    image.run().await.unwrap_err();
    until_status(&world, "saving").await;
    let id = image.id();
    image.restart();
    until_status(&world, "queued").await;
    // What a proxy does that takes a broken body for a whole one.
    world.cloud.upload_image(&id, "half".into()).await.unwrap();
    host.go_on.cancel();
    image.run().await.unwrap_err();
    image.assert_condition("Available", "False", "nothing shows that Glance has all the data");
    assert!(world.images().await.is_empty());
}

#[tokio::test]
async fn what_glance_cannot_fetch_is_uploaded() {
    let world = World::new(Options { web_download: true, ..Options::default() }).await;
    let image = world.managed("a", json!({"url": Host::with_file(b"disk").await.url}));
    // It takes the request, and nothing comes of it.
    world.sim.inject(Fault::new(Effect::status(202)).method("POST").path_contains("/import"));
    until(async || image.run().await.ok()).await;
    image.assert_condition("Available", "True/Success", "");
    assert!(world.writes().contains(&"PUT file".into()));
}
