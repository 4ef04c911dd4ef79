//! The CRDs and admission policies of the Cluster API provider, and the types that they come from.

mod bench;
mod comparison;
mod odd_objects;
mod round_trip;
mod schema_rules;
mod templates;
mod uninstall;
mod v1beta2;
mod webhook_rules;

use std::path::PathBuf;

use rootstock::cluster_api::api;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::bench::Bench;
use crate::support::cloud::text;
use crate::support::helm::documents;
use crate::support::program::{Run, rootstock};
use crate::support::seed::upstream_folder;

const ALL_CONTROLLERS: &str = "openstackserver,openstackfloatingippool,openstackcluster,openstackmachine,image";

/// One test, since a server takes longer to start than all the cases take to run.
#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn the_api_server_refuses_and_allows_what_upstream_does() {
    let mut bench = Bench::start().await;
    schema_rules::check(&mut bench).await;
    webhook_rules::check(&mut bench).await;
    odd_objects::check(&mut bench).await;
    templates::check(&mut bench).await;
    v1beta2::check(&mut bench).await;
    uninstall::check(&mut bench).await;
    bench.finish();
}

async fn our_crds() -> Vec<Value> {
    let printed = Run::of(rootstock().args(["crds", "--controllers", ALL_CONTROLLERS])).await.succeeded().stdout;
    documents(&printed).into_iter().filter(is_crd).collect()
}

fn is_crd(manifest: &Value) -> bool {
    manifest["kind"] == "CustomResourceDefinition"
}

/// The text of each file in some folders of upstream's.
fn upstream_files(folders: &[&str], consequence: &str) -> Option<Vec<String>> {
    let root: PathBuf = upstream_folder(consequence)?.with_file_name("cluster-api");
    let entries =
        folders.iter().flat_map(|folder| root.join(folder).read_dir().expect("UPSTREAM_DIR has cluster-api/"));
    Some(entries.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect())
}

fn upstream_crds(consequence: &str) -> Option<Vec<Value>> {
    Some(upstream_files(&["capo-crds", "orc-crds"], consequence)?.iter().flat_map(|file| documents(file)).collect())
}

fn kind_of(crd: &Value) -> &str {
    text(&crd["spec"]["names"]["kind"])
}

fn schema_of(crd: &Value) -> &Value {
    &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
}

/// The object as it comes out of our type for its kind.
fn through_our_type(object: &Value) -> Result<Value, serde_json::Error> {
    fn through<K: Serialize + DeserializeOwned>(object: &Value) -> Result<Value, serde_json::Error> {
        serde_json::to_value(serde_json::from_str::<K>(&object.to_string())?)
    }
    match text(&object["kind"]) {
        "OpenStackClusterIdentity" => through::<api::OpenStackClusterIdentity>(object),
        "OpenStackServer" => through::<api::OpenStackServer>(object),
        "OpenStackFloatingIPPool" => through::<api::OpenStackFloatingIpPool>(object),
        "OpenStackCluster" => through::<api::OpenStackCluster>(object),
        "OpenStackClusterTemplate" => through::<api::OpenStackClusterTemplate>(object),
        "OpenStackMachine" => through::<api::OpenStackMachine>(object),
        "OpenStackMachineTemplate" => through::<api::OpenStackMachineTemplate>(object),
        "Image" => through::<api::Image>(object),
        other => panic!("no type for {other}"),
    }
}
