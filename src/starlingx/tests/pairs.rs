//! From any valid profile to any other, on a locked host.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::random;
use super::world::{MAY_CHANGE, World, blueprint, mac, yaml};
use crate::sim::blueprint::Blueprint;
use crate::starlingx::report::Verdict;

const PROFILES_IN_A_ROW: usize = 8;
/// All that sysinv cannot do between two of these profiles. Data is in the way of each.
const IMPOSSIBLE: [&str; 6] = [
    "sysinv cannot remove the OSD",
    "it is a physical volume",
    "it is used by Ceph",
    "until the file system instances is gone",
    "it cannot go with the volume group nova-local",
    "the old one is still there",
];

#[tokio::test]
async fn on_an_all_in_one_controller() {
    go_through("controller-0", "controller", 0..4).await;
}

#[tokio::test]
async fn on_a_worker() {
    go_through("worker-0", "worker", 134..138).await;
}

#[tokio::test]
async fn on_a_storage_host() {
    go_through("storage-0", "storage", 200..202).await;
}

/// `ROOTSTOCK_PAIR_SEEDS` gives each test that many seeds.
async fn go_through(name: &str, personality: &str, mut seeds: std::ops::Range<u64>) {
    seeds.end =
        std::env::var("ROOTSTOCK_PAIR_SEEDS").map_or(seeds.end, |count| seeds.start + count.parse::<u64>().unwrap());
    let mut in_sync = 0;
    for seed in seeds.clone() {
        let (mut world, mut rng) = (world_with(name, personality).await, fastrand::Rng::with_seed(seed));
        let (mut last, mut storage) = (Value::Null, Value::Null);
        for at in 0..PROFILES_IN_A_ROW {
            let mut profile = random::profile(&mut rng, personality, personality != "storage");
            // Disks fill up for good, so new storage each time would soon make every change impossible.
            if at > 0 && rng.bool() {
                profile["storage"] = storage.clone();
            }
            let case = format!("seed {seed}, profile {at}\nfrom {last}\nto {profile}");
            world.edit("HostProfile", "random", json!({"spec": null}));
            world.edit("HostProfile", "random", json!({"spec": profile}));
            if change(&mut world, name, &profile, &case).await {
                (in_sync, storage) = (in_sync + 1, profile["storage"].clone());
            }
            // Pending pages, partitions and OSDs become real. A lone storage host could not be locked again.
            if personality != "storage" && rng.u8(..3) == 0 && world.by_hand(name, "action", "unlock").await.is_ok() {
                world.by_hand(name, "action", "lock").await.unwrap();
            }
            last = profile;
        }
    }
    assert!(in_sync * 2 > seeds.count() * PROFILES_IN_A_ROW, "only {in_sync} changes were possible");
}

async fn world_with(name: &str, personality: &str) -> World {
    // With Ceph, a worker could not be unlocked before the third monitor is there.
    let backend = blueprint(false).backend.filter(|_| personality != "worker");
    let mut world = World::new(Blueprint { backend, ..blueprint(personality == "controller") }).await;
    world.bring_up(["controller", "worker", "storage"].iter().position(|it| *it == personality).unwrap()).await;
    world.secret("bmc-a", &[("username", "first"), ("password", "one")]);
    world.secret("bmc-b", &[("username", "second"), ("password", "two")]);
    let overrides =
        json!({"provisioningMode": "static", "bootMAC": mac(if personality == "controller" { 0 } else { 2 })});
    world.edit("Host", name, json!({"spec": {"profile": "random", "overrides": overrides}}));
    world.edit("Host", name, yaml(MAY_CHANGE));
    world
}

/// Says whether it ended in sync.
async fn change(world: &mut World, name: &str, profile: &Value, case: &str) -> bool {
    let report = world.run(name).await;
    let refused: Vec<_> =
        world.writes().into_iter().filter(|it| !it.ends_with("200") && !it.ends_with("204")).collect();
    assert!(refused.is_empty(), "{refused:?}: {}\n{case}", world.status(name)["delta"].as_str().unwrap());
    check_interfaces(world, name, profile, case).await;
    if report.verdict != Verdict::InSync {
        let is_named = |text: &str| IMPOSSIBLE.iter().any(|it| text.contains(it));
        assert!(report.verdict == Verdict::Refused && report.message.split("; ").all(is_named), "{report:?}\n{case}");
        return false;
    }
    world.restart();
    assert_eq!((world.pass(name).await.verdict, world.writes()), (Verdict::InSync, Vec::new()), "{case}");
    check_the_rest(world, name, profile, case).await;
    true
}

fn all(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn texts<'a>(values: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    values.into_iter().map(|it| it.to_string().replace('"', "")).collect()
}

/// An empty plan proves nothing if the planner overlooks a field, so sysinv's own words are held against the profile.
async fn check_interfaces(world: &World, name: &str, profile: &Value, case: &str) {
    let rows = world.rows(name, "iinterfaces").await;
    let (networks, data) =
        (world.rows(name, "interface_networks").await, world.rows(name, "interface_datanetworks").await);
    let fields = [
        ("mtu", "imtu"),
        ("vid", "vlan_id"),
        ("mode", "aemode"),
        ("transmitHashPolicy", "txhashpolicy"),
        ("vfCount", "sriov_numvfs"),
        ("vfDriver", "sriov_vf_driver"),
        ("primaryReselect", "primary_reselect"),
    ];
    let wanted: Vec<_> = profile["interfaces"].as_object().unwrap().values().flat_map(all).collect();
    for own in &wanted {
        let row =
            rows.iter().find(|row| row["ifname"] == own["name"]).unwrap_or_else(|| panic!("{own} is missing\n{case}"));
        let on = |list: &[Value], key| texts(list.iter().filter(|it| it["ifname"] == own["name"]).map(|it| &it[key]));
        let pools = all(&own["platformNetworks"]).filter(|it| it.as_str().unwrap().starts_with("pool")).count();
        let holds = fields.iter().all(|(ours, theirs)| own[ours].is_null() || own[ours] == row[theirs])
            && row["ifclass"].as_str().unwrap_or("none") == own["class"]
            && own["maxTxRate"].as_i64().is_none_or(|rate| rate == row["max_tx_rate"].as_i64().unwrap_or(0))
            && texts(all(&row["uses"])) == texts(all(&own["members"]).chain(own.get("lower")))
            && on(&data, "datanetwork_name") == texts(all(&own["dataNetworks"]))
            && ["ipv4_mode", "ipv6_mode"].iter().filter(|it| row[it] == "pool").count() == pools
            && (pools > 0 || on(&networks, "network_name") == texts(all(&own["platformNetworks"])));
        assert!(holds, "{own} is {row}\n{case}");
    }
    let uppers = rows.iter().filter(|row| !row["uses"][0].is_null()).count();
    assert_eq!(uppers, wanted.iter().filter(|it| it.get("lower").or(it.get("members")).is_some()).count(), "{case}");
}

async fn check_the_rest(world: &World, name: &str, profile: &Value, case: &str) {
    let lines = |list: &Value, keys: &[&str]| -> BTreeSet<_> {
        all(list)
            .map(|it| keys.iter().map(|key| it[key].to_string().replace('"', "")).collect::<Vec<_>>().join(" "))
            .collect()
    };
    let statics: Value =
        world.rows(name, "addresses").await.into_iter().filter(|it| it["pool_uuid"].is_null()).collect();
    assert_eq!(
        lines(&statics, &["ifname", "address"]),
        lines(&profile["addresses"], &["interface", "address"]),
        "{case}"
    );
    let routes = lines(&world.rows(name, "routes").await.into(), &["ifname", "network", "gateway"]);
    assert_eq!(routes, lines(&profile["routes"], &["interface", "subnet", "gateway"]), "{case}");
    let labels =
        profile["labels"].as_object().into_iter().flatten().map(|(key, it)| format!("{key} {}", it.as_str().unwrap()));
    assert_eq!(
        world.table(name, "labels", &["label_key", "label_value"]).await,
        Vec::from_iter(labels.collect::<BTreeSet<_>>()),
        "{case}"
    );
    let cpus = world.rows(name, "icpus").await;
    for (node, cores) in
        all(&profile["processors"]).flat_map(|it| all(&it["functions"]).map(|cores| (&it["node"], cores)))
    {
        let has_it = |cpu: &&Value| {
            cpu["numa_node"] == *node && cpu["allocated_function"].as_str().unwrap().to_lowercase() == cores["function"]
        };
        assert_eq!(cpus.iter().filter(has_it).count() / 2, cores["count"], "{case}");
    }
    let stors = world.rows(name, "istors").await;
    let external = stors.iter().filter(|it| it["function"] == "osd" && it["journal_location"] != it["uuid"]).count();
    let osds = || all(&profile["storage"]["osds"]);
    assert_eq!(
        (stors.len(), external),
        (osds().count(), osds().filter(|it| !it["journal"].is_null()).count()),
        "{case}"
    );
}
