//! The cluster is chosen as kubectl chooses it, and is named.

use super::case::Case;
use crate::support::how_to::HowTo;
use crate::support::seed::Seed;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn each_verb_reads_the_cluster_that_kubectl_would() {
    let (seed, mut page) = (Seed::start().await, HowTo::open("choose-a-cluster.md"));
    page.kubeconfig(".kube/config", &[("seed-1", &seed.server), ("seed-2", &seed.server)]);
    page.kubeconfig("seed-3.kubeconfig", &[("seed-3", &seed.server)]);
    page.next("plan -A").await;
    let empty = page.shell("rootstock plan -A").await.succeeded();
    assert_eq!(empty.stdout, "");
    page.shell("rootstock state -n none").await.failed(&["no shoots found"]);

    let mut operator = seed.operator(&["--context=test"]).await;
    assert!(operator.logged("starting")[0]["cluster"].as_str().unwrap().starts_with(r#"context "test" (https://"#));
    let _case = Case::created(&seed, "web").await;
    operator.stop().await;
    for words in ["--context seed-2", "KUBECONFIG=", "--context sead-2"] {
        page.next(words).await;
    }
    page.assert_finished();

    std::fs::write(page.path("blank"), r#"{"current-context": ""}"#).unwrap();
    std::fs::write(page.path("broken"), "users: [{user: {token: hunter2").unwrap();
    for (line, context) in [
        ("KUBECONFIG=absent:blank:seed-3.kubeconfig:.kube/config rootstock plan -A -o json", "seed-3"),
        ("KUBECONFIG=seed-3.kubeconfig:.kube/config rootstock plan -A -o json --context seed-2", "seed-2"),
        ("KUBECONFIG=.kube/config rootstock plan -A -o json --kubeconfig seed-3.kubeconfig", "seed-3"),
        ("KUBECONFIG= rootstock plan -A -o json", "seed-1"),
    ] {
        assert_eq!(page.shell(line).await.succeeded().json()["cluster"]["context"], context, "{line}");
    }
    for (line, error) in [
        ("KUBECONFIG=absent rootstock plan -A", "no such file exists"),
        ("KUBECONFIG=blank rootstock plan -A", "no current context"),
        ("KUBECONFIG=broken:.kube/config rootstock plan -A", "reading broken"),
        ("HOME=/nonexistent rootstock plan -A --context seed-1", "--context needs a kubeconfig"),
    ] {
        assert!(!page.shell(line).await.failed(&[error]).stderr.contains("hunter2"));
    }
}
