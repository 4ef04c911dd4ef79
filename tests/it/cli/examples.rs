//! What a newcomer tries first.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Desk;
use crate::support::program::Run;
use crate::support::seed::{required, upstream_folder};

fn files(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.file_name().unwrap().to_str().unwrap().starts_with(prefix));
    assert!(!files.is_empty(), "{} has no {prefix}*", folder.display());
    files
}

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("example")
}

async fn lives_and_dies(file: &Path) {
    let desk = Desk::new();
    let run = async |verb: &str| {
        Run::of(desk.command(&format!("{verb} --sim --state state.json --default-backend flow -f")).arg(file)).await
    };
    assert!(run("reconcile").await.succeeded().stdout.contains("Create succeeded"), "{}", file.display());
    run("plan --exit-code").await.succeeded();
    assert!(run("delete").await.succeeded().stdout.contains("- subnet"), "{}", file.display());
    run("plan --delete --exit-code").await.succeeded();
}

#[tokio::test]
async fn the_demo_tells_a_shoots_life_and_leaves_no_file() {
    let desk = Desk::new();
    let story = desk.run("demo").await.succeeded().stdout;
    let mut rest = story.as_str();
    for claim in ["+ router", "Create succeeded", "Nothing changed", "same IDs", "nothing left"] {
        rest = rest.split_once(claim).unwrap_or_else(|| panic!("{claim:?} is missing or early in:\n{story}")).1;
    }
    assert_eq!(desk.files(), [""; 0]);
}

#[tokio::test]
async fn the_example_prints_the_finished_object_from_any_folder() {
    let desk = Desk::new();
    let mut command = desk.command("reconcile --sim -o json -f");
    let mut object = Run::of(command.arg(examples().join("infrastructure.yaml"))).await.succeeded().json();
    let status = object.as_object_mut().unwrap().remove("status").unwrap();
    assert_eq!(object, super::infrastructure());
    assert_eq!(status["lastOperation"]["state"], "Succeeded");
    assert_eq!(status["networking"]["nodes"], json!(["10.250.0.0/19"]));
    assert_eq!(status["providerStatus"]["node"]["keyName"], "shoot--demo--garden");
    assert_eq!(
        status["state"]["data"]["Router"].as_str().unwrap(),
        status["providerStatus"]["networks"]["router"]["id"]
    );
    assert_eq!(desk.files(), [""; 0]);
}

#[tokio::test]
async fn every_example_is_created_and_deleted() {
    for file in files(&examples(), "infrastructure") {
        lives_and_dies(&file).await;
    }
}

#[tokio::test]
#[ignore = "needs UPSTREAM_DIR; run by make test"]
async fn upstreams_examples_are_created_and_deleted_with_upstream_dir() {
    let folder = required(upstream_folder("upstream's examples cannot be run"));
    for file in files(&folder.canonicalize().unwrap(), "30-") {
        lives_and_dies(&file).await;
    }
}
