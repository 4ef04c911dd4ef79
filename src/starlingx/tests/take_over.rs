//! Hosts whose status upstream has written, or is to read.

use serde_json::{Value, json};

use super::world::{World, assert_has};

const SETTINGS: &str = "{console: tty7, interfaces: {
    ethernet: [{name: radio, class: pci-sriov, port: {name: eth4}, vfCount: 8, vfDriver: netdevice}],
    bond: [{name: bond0, class: data, members: [eth2, eth3], mode: active_standby, dataNetworks: [tagged0]}]},
    storage: {volumeGroups: [{name: nova-local, physicalVolumes: [{type: partition, path: /dev/sdb, size: 10}]}]}}";

/// Changes our defaults into those of one of upstream's releases.
type Respell = fn(&mut Value);

fn each(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().unwrap().iter_mut()
}

fn remove(object: &mut Value, fields: &[&str]) {
    object.as_object_mut().unwrap().retain(|field, _| !fields.contains(&field.as_str()));
}

/// It lacks the newer fields, and has one that has gone since.
fn as_of_2_0_8(defaults: &mut Value) {
    remove(defaults, &["kernel", "appArmor", "hwSettle", "maxCPUMhzConfigured", "ptpInstances"]);
    for port in each(&mut defaults["interfaces"]["ethernet"]) {
        remove(port, &["uuid", "ptpInterfaces", "maxTxRate", "maxRxRate"]);
    }
    each(&mut defaults["storage"]["volumeGroups"]).for_each(|group| group["concurrentDiskOperations"] = 2.into());
}

/// Empty lists can be null, a volume's path names its partition, and a BMC gets a Secret that nobody has made.
fn as_of_master(defaults: &mut Value) {
    for port in each(&mut defaults["interfaces"]["ethernet"]) {
        port.as_object_mut().unwrap().values_mut().filter(|it| **it == json!([])).for_each(|it| *it = Value::Null);
    }
    for volume in each(&mut defaults["storage"]["volumeGroups"]).flat_map(|group| each(&mut group["physicalVolumes"])) {
        volume["path"] = format!("{}-part5", volume["path"].as_str().unwrap()).into();
    }
    defaults["boardManagement"]["credentials"] = json!({"password": {"secret": "bmc-secret"}});
}

#[tokio::test]
async fn upstreams_defaults_cause_no_write_and_are_returned_to() {
    for respell in [as_of_2_0_8 as Respell, as_of_master] {
        let mut world = World::with_worker("{}").await;
        world.set("worker-0", SETTINGS);
        world.sync("worker-0").await;
        world.writes();
        let mut defaults = serde_json::from_str(world.status("worker-0")["defaults"].as_str().unwrap()).unwrap();
        respell(&mut defaults);
        world.edit("Host", "worker-0", json!({"status": {"defaults": defaults.to_string()}}));
        world.restart();
        world.sync("worker-0").await;
        assert_eq!(world.writes(), [""; 0]);

        world.set("worker-0", "{console: null, interfaces: null}");
        world.sync("worker-0").await;
        assert_eq!(world.record("worker-0").await["console"], "ttyS0,115200");
        assert_eq!(
            world.table("worker-0", "iinterfaces", &["ifname", "ifclass"]).await,
            ["eth1 null", "eth2 null", "eth3 null", "eth4 null", "eth5 null", "mgmt0 platform"]
        );
        assert_eq!(world.status("worker-0")["defaults"], defaults.to_string());
    }
}

#[tokio::test]
async fn a_default_that_has_given_way_is_hidden_from_upstream_and_still_returned_to() {
    let stored = |world: &World| -> Value {
        serde_json::from_str(world.status("worker-0")["defaults"].as_str().unwrap()).unwrap()
    };
    let mtu = |defaults: &Value| {
        let ports = defaults["interfaces"]["ethernet"].as_array().unwrap();
        ports.iter().find(|it| it["name"] == "eth2").unwrap()["mtu"].clone()
    };
    let mut world =
        World::with_worker("{interfaces: {ethernet: [{name: eth2, class: none, port: {name: eth2}, mtu: 2000}]}}")
            .await;
    world.edit("Host", "worker-0", json!({"status": {"defaults": null}}));
    world.sync("worker-0").await;
    let captured = stored(&world);

    let bond = "{name: bond0, class: data, members: [eth2, eth3], mode: active_standby, mtu: 9000}";
    world.set("worker-0", &format!("{{interfaces: {{ethernet: null, bond: [{bond}]}}}}"));
    world.sync("worker-0").await;
    assert_eq!(mtu(&stored(&world)), 9000);
    assert_eq!(stored(&world)["asCaptured"], json!({"interfaces": captured["interfaces"]}));

    world.set("worker-0", "{interfaces: null}");
    world.restart();
    world.sync("worker-0").await;
    assert_has(world.table("worker-0", "iinterfaces", &["ifname", "imtu"]).await.join(", "), "eth2 2000");
    assert_eq!(stored(&world), captured);
}
