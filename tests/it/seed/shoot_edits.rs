//! `plan -f shoot.yaml -n NAMESPACE`: what an edit of a live Shoot would change.

use serde_json::{Value, json};

use super::case::Case;
use crate::support::cloud::{TestCloud, text};
use crate::support::helm::documents;
use crate::support::how_to::HowTo;
use crate::support::seed::Seed;
use crate::support::shoot::Shoot;

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn an_edit_is_planned_as_the_controller_then_carries_it_out() {
    let (seed, cloud) = tokio::join!(Seed::start(), TestCloud::embedded(Default::default()));
    let (mut page, tenant) = (HowTo::open("gardener/plan-a-shoot.md"), cloud.project(&[]).await);
    page.kubeconfig(".kube/config", &[("seed-1", &seed.server)]);
    let web = include_str!("../../../example/shoot.yaml").rsplit("---\n").next().unwrap();
    std::fs::write(page.path("web.yaml"), web).unwrap();
    let manifest = documents(web).remove(0);

    let mut shoot = Shoot::named(&tenant, "shoot--demo--web");
    shoot.networking["nodes"] = manifest["spec"]["networking"]["nodes"].clone();
    shoot.shoot_status = json!({"uid": "u-1", "technicalID": shoot.name});
    let gardenlet = crate::support::gardenlet::Gardenlet::new(&seed, &shoot.name, "web");
    let mut case = Case { seed: &seed, gardenlet, cloud, tenant, shoot };
    let mut operator = seed.operator(&[]).await;
    case.reconcile().await;
    case.gardenlet.patch_cluster(json!({"shoot": manifest})).await;
    let before = case.gardenlet.object().await;
    case.sim().take_requests();
    for words in ["sed", "-f edited.yaml", "floatingPoolName"] {
        page.next(words).await;
    }
    page.assert_finished();

    let plan = async |patch: Value, others: &[Value], flags: &str| {
        let mut edited = manifest.clone();
        json_patch::merge(&mut edited, &patch);
        std::fs::write(page.path("in.json"), json!([&[edited], others].concat()).to_string()).unwrap();
        page.shell(&format!("rootstock plan -f in.json -o json {flags}")).await
    };
    let live = async |patch: Value, others: &[Value]| plan(patch, others, "-n shoot--demo--web").await;
    let changes = |plan: &Value| {
        let title = |change: &Value| format!("{} {}", text(&change["action"]), text(&change["kind"]));
        plan["changes"].as_array().unwrap().iter().map(title).collect::<Vec<_>>()
    };
    for flags in ["-n shoot--demo--web --exit-code", "-n garden-demo --exit-code"] {
        assert_eq!(plan(json!({}), &[], flags).await.succeeded().json()["edits"], Value::Null);
    }
    let no_ssh = json!({"spec": {"provider": {"workersSettings": {"sshAccess": {"enabled": false}}}}});
    assert_eq!(changes(&live(no_ssh, &[]).await.succeeded().json()), ["replace key pair"]);
    let rotation = json!({"metadata": {"annotations": {"gardener.cloud/operation": "rotate-ssh-keypair"}}});
    let rotated = live(rotation, &[]).await.succeeded().json();
    assert!(
        changes(&rotated) == ["replace key pair"] && rotated["changes"][0]["fields"][0]["to"].is_null(),
        "{rotated}"
    );

    let spec = json!({"providerConfig": {"keystoneURL": case.tenant.auth_url, "dnsServers": ["192.0.2.53"]}});
    let profile = json!({"apiVersion": manifest["apiVersion"], "kind": "CloudProfile", "metadata": {"name": "openstack"}, "spec": spec});
    let planned = live(json!({}), &[profile]).await.succeeded().json();
    assert!(
        changes(&planned) == ["update subnet"] && planned["warnings"].to_string().contains("maintenance"),
        "{planned}"
    );
    let mut secret = case.shoot.secret_manifest();
    secret["stringData"]["password"] = "wrong".into();
    let spec = json!({"providerConfig": {"keystoneURL": case.tenant.auth_url}});
    let profile = json!({"apiVersion": manifest["apiVersion"], "kind": "CloudProfile", "metadata": {"name": "openstack"}, "spec": spec});
    live(json!({}), &[secret, profile]).await.failed(&["and not the seed's", "ERR_INFRA_UNAUTHENTICATED"]);
    for (patch, error) in [
        (json!({"metadata": {"name": "other"}}), "is another Shoot's"),
        (json!({"metadata": {"namespace": "garden-other"}}), "is another Shoot's"),
        (json!({"status": {"uid": "u-2"}}), "is another Shoot's"),
        (json!({"spec": {"cloudProfile": {"name": "other"}}}), "moves to another CloudProfile"),
    ] {
        live(patch, &[]).await.failed(&[error]);
    }
    plan(json!({}), &[], "-n shoot--demo--absent").await.failed(&["no shoots found"]);
    assert_eq!((case.gardenlet.object().await, case.writes()), (before.clone(), vec![]));

    let network = text(&before["status"]["providerStatus"]["networks"]["id"]);
    case.tenant.change("network", network, json!({"name": "drifted"})).await;
    assert!(!live(json!({}), &[]).await.succeeded().stdout.contains("the edit starts no reconcile"));
    let sharing = json!({"networks": {"shareNetwork": {"enabled": true}}});
    let planned = live(json!({"spec": {"provider": {"infrastructureConfig": sharing}}}), &[]).await.succeeded().json();
    assert_eq!(changes(&planned), ["update network", "create share network"]);
    let warnings = planned["warnings"].to_string();
    assert!(warnings.contains("without the edit too: ~ network") && !warnings.contains("share"), "{warnings}");
    json_patch::merge(&mut case.shoot.config, &sharing);
    case.sim().take_requests();
    case.reconcile().await;
    assert_eq!(case.writes().len(), 2, "{:?}", case.writes());
    operator.stop().await;
}
