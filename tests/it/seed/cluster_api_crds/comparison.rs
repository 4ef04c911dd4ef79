//! Our CRDs against upstream's, fact by fact. `schema_rules` compares the meaning of the CEL rules.

use super::{our_crds, upstream_crds};
use crate::support::crd_facts::{assert_explained, facts};

/// What we have and upstream's files have not, as a pattern for the fact, with the reason.
const ADDITIONS: [(&str, &str); 13] = [
    (r"/spec/primarySubnet/", "upstream v0.15 has it"),
    (r"^OpenStack\w+Template/(spec/template/metadata|status/conditions)/", "upstream v0.15 has them"),
    (r"^OpenStackServer/.*/enablePortSecurity/", "upstream v0.15's spelling"),
    (r"/spec/subnets/maxItems = 32$", "upstream v0.15 takes several subnets of one family"),
    (r#"^OpenStack\w+/metadata/labels/cluster.x-k8s.io/v1beta1 = "v1beta1"$"#, "upstream adds it to its releases"),
    (r#"/format = "int64"$"#, "names the size that an integer without a format has anyway"),
    (r"^OpenStack(Server|Machine|Cluster|MachineTemplate|ClusterTemplate) has rules$", "a spec cannot come or go"),
    (r"^OpenStack(Server|Machine)/spec/ports/items has rules$", "a port without security has no groups"),
    (r"^OpenStackCluster/spec/apiServerLoadBalancer has rules$", "most of the load balancer is frozen"),
    (r"^OpenStackServer/spec has \d+ rules$", "the disk named root"),
    (r"^OpenStack(Machine|Cluster)/spec has \d+ rules$", "the webhook's rules"),
    (r"^OpenStack(Machine|Cluster)Template/spec/template/spec has \d+ rules$", "the webhook's rules"),
    (r"^Image/spec has 4 rules$", "two of ours each say what two of upstream's do"),
];

/// What upstream's files have and we have not.
const OMISSIONS: [(&str, &str); 3] = [
    (r"/spec/subnets/maxItems = 2$", "see the additions"),
    (r"/metadata/annotations/controller-gen.kubebuilder.io/version = ", "names upstream's generator"),
    (
        r"^(OpenStack(Server|Machine|Cluster)|Image|OpenStack\w+Template/spec/template)/spec has \d+ rules$",
        "the number differs: see the additions",
    ),
];

#[tokio::test]
#[ignore = "needs UPSTREAM_DIR; run by make test"]
async fn our_crds_differ_from_upstreams_only_on_purpose_with_upstream_dir() {
    let ours = facts(&our_crds().await);
    assert!(ours.contains(r#"OpenStackServer/spec/identityRef/type/default = "Secret""#), "{ours:#?}");
    let theirs = crate::support::seed::required(upstream_crds("the Cluster API CRDs cannot be compared"));
    let theirs = facts(&theirs);

    // Where upstream has no rules at all, the place is the difference and not their number.
    let is_new_count = |fact: &&String| {
        fact.split_once(" has ")
            .is_some_and(|(path, rest)| rest != "rules" && !theirs.contains(&format!("{path} has rules")))
    };
    assert_explained(ours.difference(&theirs).filter(|fact| !is_new_count(fact)).collect(), &ADDITIONS);
    assert_explained(theirs.difference(&ours).collect(), &OMISSIONS);
}
