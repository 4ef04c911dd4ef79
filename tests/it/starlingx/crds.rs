//! Our CRDs against upstream's, fact by fact.

use serde_json::Value;

use crate::support::crd_facts::{assert_explained, facts};
use crate::support::helm::documents;
use crate::support::program::{Run, rootstock};
use crate::support::seed::upstream_dir;

/// What we have and upstream's files have not, as a pattern for the fact, with the reason.
const ADDITIONS: [(&str, &str); 6] = [
    (r"/(ovsAccess|lvmFunction|lvmPoolSize)/", "upstream's later releases have them"),
    (r#"/format = "int64"$"#, "names the size that an integer without a format has anyway"),
    (r"^Host/spec/match(/boardManagement|/dmi)? has (1 )?rules$", "the webhook's rules"),
    (r"^HostProfile/spec/(base|memory/items/functions/items) has (1 )?rules$", "the webhook's rules"),
    (r"^HostProfile/spec/storage/volumeGroups/items/physicalVolumes/items has (1 )?rules$", "a partition's size"),
    (r"^HostProfile/spec/(memory|processors)/items/functions/x-kubernetes-list-", "no function twice on a node"),
];

/// What upstream's files have and we have not.
const OMISSIONS: [(&str, &str); 2] = [
    (r"/metadata/annotations/controller-gen.kubebuilder.io/version = ", "names upstream's generator"),
    (r"^HostProfile/spec/versions/0/subresources = \{\}$", "says nothing"),
];

pub async fn ours() -> Vec<Value> {
    documents(&Run::of(rootstock().args(["crds", "--controllers=host"])).await.succeeded().stdout)
}

/// Those of Host, HostProfile and System, in this order.
pub fn upstreams(consequence: &str) -> Option<[Value; 3]> {
    let folder = upstream_dir(consequence)?.join("starlingx/crds");
    Some(["hosts", "hostprofiles", "systems"].map(|plural| {
        let file = std::fs::read_to_string(folder.join(format!("starlingx.windriver.com_{plural}.yaml")));
        documents(&file.expect("UPSTREAM_DIR has starlingx/crds/")).remove(0)
    }))
}

#[tokio::test]
#[ignore = "needs UPSTREAM_DIR; run by make test"]
async fn our_crds_differ_from_upstreams_only_on_purpose_with_upstream_dir() {
    let ours = facts(&ours().await);
    assert!(ours.contains(r#"Host/status/deploymentScope/default = "bootstrap""#), "{ours:#?}");
    let theirs = crate::support::seed::required(upstreams("the StarlingX CRDs cannot be compared"));
    let theirs = facts(&theirs[..2]);
    assert_explained(ours.difference(&theirs).collect(), &ADDITIONS);
    assert_explained(theirs.difference(&ours).collect(), &OMISSIONS);
}
