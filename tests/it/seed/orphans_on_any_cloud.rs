//! Orphans are found in every project of a seed, and only what is proven to be one is removed.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::support::apiserver::wait_until;
use crate::support::bastion;
use crate::support::cloud::Service::{Neutron, Octavia};
use crate::support::cloud::{Tenant, TestCloud, text};
use crate::support::how_to::HowTo;
use crate::support::neighbours::without_revisions;
use crate::support::program::Run;
use crate::support::seed::Seed;
use crate::support::shoot::{Shoot, assert_no_secrets};
use crate::support::upstream::Legacy;

const GARDEN_API: &str = "core.gardener.cloud/v1beta1";
const GARDEN: &str = "landscape-live";
const DELETE: &str = "--garden-context garden --delete --yes";

/// One API server is both the seed and the garden, which share no kind.
struct World {
    seed: Seed,
    cloud: TestCloud,
    page: HowTo,
}

#[tokio::test]
#[ignore = "needs etcd, kube-apiserver and helm; run by make test"]
async fn only_what_a_mark_proves_of_a_shoot_that_is_gone_is_removed() {
    let (seed, cloud) = tokio::join!(Seed::start(), TestCloud::start());
    let mut world = World { seed, cloud, page: HowTo::open("gardener/remove-orphans.md") };
    world.page.kubeconfig(".kube/config", &[("seed-1", &world.seed.server), ("garden", &world.seed.server)]);
    world.orphans("--garden-context garden").await.failed(&["it is no garden"]);
    world.add_garden_kinds().await;
    let tenant = world.cloud.project(&[]).await;
    Box::pin(the_page_is_followed(&mut world, &tenant)).await;
    // From here on, the shoot that lives on another seed is on the second page of the garden's list.
    for number in 0..250 {
        world.put_in_garden(&format!("a-{number}"), &json!({}), &json!({})).await;
    }
    Box::pin(a_doubt_needs_the_shoots_name(&world, &tenant)).await;
    Box::pin(another_gardens_shoot_stays(&world, &tenant)).await;
    Box::pin(a_bastion_goes_with_its_shoot(&world, &tenant)).await;
    Box::pin(an_earlier_shoot_of_a_living_name_needs_its_uid(&world, &tenant)).await;
    Box::pin(what_is_in_use_stays_whole(&world, &tenant)).await;
    Box::pin(it_asks_and_then_looks_again(&world, &tenant)).await;
    Box::pin(every_project_is_searched(&world)).await;
}

impl World {
    async fn add_garden_kinds(&self) {
        for (kind, plural, scope) in [("Shoot", "shoots", "Namespaced"), ("Project", "projects", "Cluster")] {
            let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
            let version = json!({"name": "v1beta1", "served": true, "storage": true, "schema": schema});
            let names = json!({"kind": kind, "plural": plural});
            let crd = json!({
                "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
                "metadata": {"name": format!("{plural}.core.gardener.cloud")},
                "spec": {"group": "core.gardener.cloud", "scope": scope, "names": names, "versions": [version]},
            });
            self.seed.server.apply_yaml(&crd.to_string()).await;
        }
        let metadata = json!({"name": "cluster-identity", "namespace": "kube-system"});
        let data = json!({"cluster-identity": GARDEN});
        self.seed
            .server
            .apply(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}))
            .await;
        let (server, spec) = (&self.seed.server, json!({"namespace": "garden-dev"}));
        server.apply(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "garden-dev"}})).await;
        server
            .apply(&json!({"apiVersion": GARDEN_API, "kind": "Project", "metadata": {"name": "dev"}, "spec": spec}))
            .await;
    }

    async fn put_in_garden(&self, name: &str, status: &Value, config: &Value) {
        let (metadata, spec) =
            (json!({"name": name, "namespace": "garden-dev"}), json!({"provider": {"infrastructureConfig": config}}));
        let shoot =
            json!({"apiVersion": GARDEN_API, "kind": "Shoot", "metadata": metadata, "spec": spec, "status": status});
        self.seed.server.apply(&shoot).await;
    }

    async fn orphans(&self, flags: &str) -> Run {
        self.page.shell(&format!("rootstock orphans {flags}")).await
    }

    /// Answers the question on a terminal, once `meanwhile` is done. Returns all that was printed.
    async fn answer(&self, answer: &str, meanwhile: impl Future<Output = ()>) -> String {
        let mut command =
            self.page.command("exec script -qec 'rootstock orphans --garden-context garden --delete' /dev/null");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut screen, mut printed) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        while !printed.contains("Type yes") {
            assert_ne!(screen.read_line(&mut printed).await.unwrap(), 0, "it did not ask:\n{printed}");
        }
        assert!(printed.contains("5 to delete"), "{printed}");
        meanwhile.await;
        child.stdin.as_mut().unwrap().write_all(format!("{answer}\n").as_bytes()).await.unwrap();
        screen.read_to_string(&mut printed).await.unwrap();
        child.wait().await.unwrap();
        printed
    }
}

/// With a UID in its marks, and known to no cluster.
fn shoot(tenant: &Tenant, name: &str) -> Shoot {
    in_garden(tenant, name, GARDEN)
}

fn in_garden(tenant: &Tenant, name: &str, garden: &str) -> Shoot {
    let (mut shoot, uid) = (Shoot::named(tenant, name), uuid::Uuid::new_v4().to_string());
    shoot.shoot_status = json!({"uid": uid, "technicalID": name, "clusterIdentity": format!("{name}-{uid}-{garden}")});
    shoot
}

async fn built(tenant: &Tenant, name: &str) -> Shoot {
    let mut shoot = shoot(tenant, name);
    shoot.reconcile().await;
    shoot
}

/// Without the key pairs, which no removal takes, and the status of ports and addresses, which come up in their own time.
async fn contents(tenant: &Tenant) -> Value {
    let mut snapshot = without_revisions(tenant.snapshot().await);
    snapshot["keypairs"].take();
    for kind in ["ports", "floatingips"] {
        snapshot[kind].as_array_mut().unwrap().iter_mut().for_each(|one| drop(one["status"].take()));
    }
    snapshot
}

async fn the_page_is_followed(world: &mut World, tenant: &Tenant) {
    let (web, away) = (built(tenant, "shoot--dev--web").await, built(tenant, "shoot--dev--away").await);
    // With no shoot in the seed, nothing shows that this is its garden, in which these two are missing.
    world.seed.gardenlet(&web).apply_namespace().await;
    world.seed.server.apply(&web.secret_manifest()).await;
    let plans =
        world.orphans(&format!("{DELETE} --region {}", tenant.region)).await.failed(&["Nothing is removed"]).stdout;
    assert_eq!(plans.matches("nothing shows that the garden is theirs").count(), 2, "{plans}");
    let gardenlet = world.seed.gardenlet(&web);
    gardenlet.prepare(&web).await;
    gardenlet.put(web.infrastructure_manifest(), None).await;
    world.put_in_garden("away", &away.shoot_status, &away.config).await;
    world.put_in_garden("web", &json!({"technicalID": web.name, "uid": "another-gardens"}), &web.config).await;
    world.orphans(DELETE).await.failed(&["it is not that seed's garden"]);
    world.put_in_garden("web", &web.shoot_status, &web.config).await;

    let living = contents(tenant).await;
    built(tenant, "shoot--dev--old").await;
    let all = tenant.snapshot().await;
    for words in ["orphans", "--garden-context", "--dry-run"] {
        world.page.next(words).await;
    }
    let rows =
        world.orphans("--garden-context garden -o json --log-level debug").await.succeeded().wrote_nothing().json();
    for row in rows.as_array().unwrap() {
        let age = k8s_openapi::jiff::Timestamp::now().duration_since(text(&row["createdAt"]).parse().unwrap());
        assert!(age.as_hours() == 0 && row["project"] == tenant.project_id, "{row}");
    }
    world.orphans("--delete --yes").await.failed(&["Nothing is removed"]);
    world.orphans("--garden-context garden --delete --dry-run").await.succeeded().said(&["Nothing is removed"]);
    world.orphans("--garden-context garden --delete").await.failed(&["no terminal", "--yes"]);
    world
        .orphans("--delete --yes --shoot shoot--dev--old shoot--dev--web")
        .await
        .failed(&[r#"shoot--dev--web exists in context "seed-1""#]);
    world.orphans("--delete --yes --shoot shoot--dev--old shoot--dev--o").await.failed(&["no orphan has the mark"]);
    assert_eq!(tenant.snapshot().await, all);
    world.page.next("--yes").await;
    world.page.next("--shoot").await;
    world.page.assert_finished();
    assert_eq!((contents(tenant).await, &tenant.snapshot().await["keypairs"]), (living, &all["keypairs"]));
}

async fn a_doubt_needs_the_shoots_name(world: &World, tenant: &Tenant) {
    // It has the name of a marked one, and stays.
    tenant.make("security_group", json!({"name": "shoot--dev--twice"})).await;
    let before = contents(tenant).await;
    let mark = async |name: &str, uid: &str| {
        let description = format!("Cluster Nodes [rootstock:gardener/{name}]{uid}");
        tenant.make("security_group", json!({"name": name, "description": description})).await
    };
    mark("shoot--dev--files", "").await;
    mark("shoot--dev--unplaced", "[uid:u-0]").await;
    let marked = contents(tenant).await;
    let plans = world.orphans(DELETE).await.failed(&[]).stdout;
    assert_eq!(plans.matches("its mark names no garden").count(), 2, "{plans}");
    assert_eq!(contents(tenant).await, marked);

    mark("shoot--dev--twice", "[uid:u-1]").await;
    let second = mark("shoot--dev--twice", "[uid:u-2]").await;
    world.orphans("--delete --yes --shoot shoot--dev--twice").await.failed(&["u-1", "u-2", "may be alive"]);
    world.orphans("--delete --yes --shoot u-1 shoot--dev--files shoot--dev--unplaced").await.succeeded();
    tenant.remove("security_group", &second).await;
    assert_eq!(contents(tenant).await, before);
}

/// It is hibernated, so nothing uses its network, and its Gardener project has the name of one of this garden's.
async fn another_gardens_shoot_stays(world: &World, tenant: &Tenant) {
    let mut theirs = in_garden(tenant, "shoot--dev--asleep", "landscape-canary");
    theirs.reconcile().await;
    let all = contents(tenant).await;
    let plans = world.orphans(DELETE).await.failed(&["Nothing is removed"]).stdout;
    assert!(plans.contains(r#"its mark names the garden "landscape-canary""#), "{plans}");
    let rows = world.orphans("--garden-context garden -o json").await.succeeded().json();
    assert!(rows.as_array().unwrap().iter().all(|row| row["absentFrom"] == "clusters"), "{rows}");
    assert_eq!(contents(tenant).await, all);
    theirs.delete().await;

    // So does the bastion of a namesake of this seed's shoot.
    let description = "[rootstock:gardener-bastion/shoot--dev--web/cli][uid:u-9][garden:landscape-canary]";
    let group = json!({"name": "shoot--dev--web-cli-bastion-6011c-sg", "description": description});
    let group = tenant.make("security_group", group).await;
    world.orphans("--delete --yes").await.failed(&["Nothing is removed"]);
    world.orphans(DELETE).await.failed(&["Nothing is removed"]);
    tenant.remove("security_group", &group).await;
}

async fn an_earlier_shoot_of_a_living_name_needs_its_uid(world: &World, tenant: &Tenant) {
    let (before, earlier) = (contents(tenant).await, built(tenant, "shoot--dev--again").await);
    let (mut successor, uid) = (shoot(tenant, &earlier.name), text(&earlier.shoot_status["uid"]));
    world.seed.gardenlet(&successor).prepare(&successor).await;
    world.put_in_garden("again", &successor.shoot_status, &successor.config).await;
    successor.run(&["reconcile"]).await.failed(&[uid, "rootstock orphans"]);
    let plans = world.orphans(DELETE).await.failed(&["Nothing is removed"]).stdout;
    assert!(plans.contains(&format!("add --shoot {uid}")), "{plans}");
    let plans = world.orphans(&format!("{DELETE} --shoot {uid}")).await.succeeded().stdout;
    assert!(plans.contains("Warning: only your --shoot says that it is gone"), "{plans}");
    assert_eq!(contents(tenant).await, before);
    successor.reconcile().await;
    world.orphans(DELETE).await.succeeded().said(&["Nothing is removed"]);
    successor.delete().await;
}

async fn a_bastion_goes_with_its_shoot(world: &World, tenant: &Tenant) {
    let (before, shoot) = (contents(tenant).await, built(tenant, "shoot--dev--visited").await);
    let (mut cluster, mut bastion) = (shoot.cluster_manifest(), bastion::example());
    json_patch::merge(&mut cluster["spec"], &bastion::machines(&shoot, tenant).await);
    bastion["metadata"]["namespace"] = json!(shoot.name);
    let objects = json!([shoot.secret_manifest(), cluster, shoot.infrastructure_manifest(), bastion]);
    std::fs::write(world.page.path("visited.json"), objects.to_string()).unwrap();
    world.page.shell("rootstock reconcile -f visited.json").await.succeeded();

    let all = contents(tenant).await;
    let plans = world.orphans("--garden-context garden --delete --dry-run").await.succeeded().stdout;
    assert!(plans.contains("4 to delete") && plans.contains("5 to delete"), "{plans}");
    assert_eq!(contents(tenant).await, all);
    world.orphans(DELETE).await.succeeded();
    assert_eq!(contents(tenant).await, before);
}

async fn what_is_in_use_stays_whole(world: &World, tenant: &Tenant) {
    let (before, used) = (contents(tenant).await, built(tenant, "shoot--dev--used").await);
    let is_blocked_by = async |what: &str| {
        let all = contents(tenant).await;
        let plan =
            world.orphans(&format!("{DELETE} --shoot {}", used.name)).await.failed(&["Nothing is removed"]).stdout;
        assert!(plan.lines().any(|line| line.starts_with("Blocked: ") && line.contains(what)), "{what}: {plan}");
        assert_eq!(contents(tenant).await, all);
    };
    let port = tenant.make("port", json!({"name": "a-node", "network_id": used.network_id()})).await;
    is_blocked_by("a-node").await;
    let peer = tenant.make("router", json!({"name": "peer"})).await;
    tenant.put(Neutron, &format!("/routers/{peer}/add_router_interface"), json!({"port_id": port})).await;
    is_blocked_by(&peer).await;
    tenant.put(Neutron, &format!("/routers/{peer}/remove_router_interface"), json!({"port_id": port})).await;
    tenant.remove("router", &peer).await;
    let subnet = json!({"name": "a-guests", "network_id": used.network_id(), "cidr": "10.9.0.0/24", "ip_version": 4});
    let subnet = tenant.make("subnet", subnet).await;
    is_blocked_by("a-guests").await;
    tenant.remove("subnet", &subnet).await;
    let balancer =
        tenant.make_load_balancer(&format!("kube_service_{}_default_web", used.name), &used.subnet_id()).await;
    let path = format!("/lbaas/loadbalancers/{}", text(&balancer["id"]));
    let is_active = async || tenant.get(Octavia, &path).await["loadbalancer"]["provisioning_status"] == "ACTIVE";
    wait_until("it has its listener", is_active).await;
    is_blocked_by(text(&balancer["vip_port_id"])).await;
    tenant.delete(Octavia, &format!("{path}?cascade=true")).await;
    wait_until("it is gone", async || tenant.call(Octavia, "GET", &path, None).await.0 == 404).await;

    // A shoot on another seed, with nothing made for it yet, is to use the router.
    world.put_in_garden("heir", &json!({}), &json!({"networks": {"router": {"id": used.router_id()}}})).await;
    world.orphans(DELETE).await.succeeded();
    tenant.remove("router", &used.router_id()).await;
    assert_eq!(contents(tenant).await, before);
}

async fn it_asks_and_then_looks_again(world: &World, tenant: &Tenant) {
    let before = contents(tenant).await;
    built(tenant, "shoot--dev--asked").await;
    let all = contents(tenant).await;
    assert!(world.answer("y", async {}).await.contains("not confirmed"));
    assert_eq!(contents(tenant).await, all);
    assert!(world.answer("yes", async {}).await.contains("Delete succeeded with 5 changes"));
    assert_eq!(contents(tenant).await, before);

    built(tenant, "shoot--dev--restored").await;
    let (all, nothing) = (contents(tenant).await, json!({}));
    let printed = world.answer("yes", world.put_in_garden("restored", &nothing, &nothing)).await;
    assert!(printed.contains("the plan no longer holds"), "{printed}");
    assert_eq!(contents(tenant).await, all);
}

/// Of this project the seed has only the Secret, which a forced deletion has left.
async fn every_project_is_searched(world: &World) {
    let tenant = world.cloud.project(&[]).await;
    Legacy::made_by_flow(&tenant, &Shoot::named(&tenant, "shoot--dev--upstreams")).await;
    let (mut lost, router) = (shoot(&tenant, "shoot--dev--lost"), tenant.make_router("the-users").await);
    let before = contents(&tenant).await;
    lost.config["networks"]["router"] = json!({"id": router});
    lost.config["networks"]["shareNetwork"] = json!({"enabled": true});
    lost.reconcile().await;
    tenant.add_route(&router, "100.96.0.0/24", "10.250.0.9").await;
    tenant.change("network", &lost.network_id(), json!({"name": "renamed"})).await;
    let variables = [
        ("OS_AUTH_URL", &tenant.auth_url),
        ("OS_REGION_NAME", &tenant.region),
        ("OS_USERNAME", &tenant.username),
        ("OS_PASSWORD", &tenant.password),
        ("OS_USER_DOMAIN_NAME", &tenant.domain),
        ("OS_PROJECT_ID", &tenant.project_id),
    ];
    for (flags, is_listed) in [("", true), ("-A --context seed-1 garden", false)] {
        let run = Run::of(world.page.command(&format!("rootstock orphans {flags}")).envs(variables)).await.succeeded();
        assert_eq!(run.said(&["Projects searched: 1."]).stdout.contains(&lost.name), is_listed, "{flags}");
    }
    let mut locked_out = shoot(&tenant, "shoot--dev--locked-out");
    locked_out.secret["username"] = "nobody".into();
    for shoot in [&lost, &locked_out] {
        world.seed.gardenlet(shoot).apply_namespace().await;
        world.seed.server.apply(&shoot.secret_manifest()).await;
    }
    let run =
        world.orphans(DELETE).await.failed(&["Secret shoot--dev--locked-out/cloudprovider", "Projects searched: 2."]);
    let run = run.said(&[r#"router "shoot--dev--upstreams""#, "stays, since it has no mark"]);
    assert!(run.stdout.ends_with("shoot--dev--lost: Delete succeeded with 6 changes.\n"), "{}", run.stdout);
    assert_no_secrets(&format!("{}{}", run.stdout, run.stderr), &lost.secret);
    assert_eq!(contents(&tenant).await, before);
}
