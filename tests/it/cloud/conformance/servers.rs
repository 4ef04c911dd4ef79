use serde_json::{Value, json};

use super::{ABSENT, Neutron, assert_has, item, lab_image, merged, set_quota, subnet_fields, volume, wait_for};
use crate::support::cloud::Service::{Cinder, Nova};
use crate::support::cloud::{Tenant, TestCloud, send, text};

async fn call(tenant: &Tenant, version: &str, method: &str, path: &str, body: Value) -> (u16, Value) {
    let request = tenant.request(Nova, method, path).header("openstack-api-version", format!("compute {version}"));
    send(if body.is_null() { request } else { request.json(&body) }).await
}

async fn flavor(tenant: &Tenant, name: &str) -> Value {
    let flavors = tenant.list(Nova, "/flavors/detail?limit=4", "flavors").await;
    flavors.into_iter().find(|flavor| flavor["name"] == name).unwrap()["id"].take()
}

/// The server, once its build has ended one way or the other.
async fn boot(tenant: &Tenant, body: Value) -> Value {
    let (status, made) = call(tenant, "2.60", "POST", "/servers", body).await;
    assert_eq!((status, made["server"].get("status")), (202, None), "{made}");
    let path = item("server", &made["server"]["id"]);
    wait_for(tenant, Nova, &path, |_, body| body["server"]["status"] != "BUILD").await;
    call(tenant, "2.60", "GET", &path, Value::Null).await.1["server"].take()
}

fn disk(volume: &Value, boot_index: i32, delete: bool) -> Value {
    json!({
        "source_type": "volume", "destination_type": "volume", "uuid": volume["id"],
        "boot_index": boot_index, "delete_on_termination": delete,
    })
}

#[tokio::test]
async fn the_port_that_nova_makes_has_the_groups_and_goes_with_the_server() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let (network, _) = tenant.make_network("net", "10.0.0.0/24").await;
    let group = tenant.make("security_group", json!({"name": "mine"})).await;
    let fields = json!({
        "name": "vm", "flavorRef": flavor(&tenant, "m1.small").await, "imageRef": lab_image(&tenant).await,
        "networks": [{"uuid": network, "fixed_ip": "10.0.0.50"}], "security_groups": [{"name": "mine"}],
    });
    let server = boot(&tenant, json!({"server": fields})).await;
    let port = tenant.snapshot().await["ports"][0].take();
    assert_has(&port, json!({"name": "", "device_id": server["id"], "security_groups": [group], "status": "ACTIVE"}));
    assert_eq!(port["fixed_ips"][0]["ip_address"], "10.0.0.50");
    let path = item("server", &server["id"]);
    tenant.delete(Nova, &path).await;
    wait_for(&tenant, Nova, &path, |status, _| status == 404).await;
    assert_eq!(tenant.snapshot().await["ports"], json!([]));
}

#[tokio::test]
async fn a_server_holds_its_port_and_volumes_until_it_is_gone() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let neutron = Neutron(tenant.clone());
    let network = neutron.make("network", json!({"name": "net"})).await["id"].take();
    neutron.route_out(&neutron.make("subnet", subnet_fields(&network, "10.0.0.0/24")).await).await;
    let port = neutron.make("port", json!({"network_id": network})).await;
    let floating =
        neutron.make("floatingip", json!({"floating_network_id": neutron.public().await, "port_id": port["id"]})).await;
    let root = volume(&tenant, json!({"imageRef": lab_image(&tenant).await})).await;
    let kept = volume(&tenant, json!({})).await;
    let local =
        json!({"source_type": "blank", "destination_type": "local", "boot_index": -1, "volume_size": 1, "tag": "l"});
    let shown = json!({"name": "vm-1", "tags": ["t"], "metadata": {"a": "b"}, "description": "d"});
    let fields = merged(
        shown.clone(),
        json!({
            "flavorRef": flavor(&tenant, "m1.ephemeral").await, "imageRef": "", "networks": [{"port": port["id"]}],
            "block_device_mapping_v2": [disk(&root, 0, true), disk(&kept, -1, false), local],
            "availability_zone": "az2", "config_drive": true, "user_data": "YQ==",
        }),
    );
    let server = boot(&tenant, json!({"server": fields})).await;
    assert_has(
        &server,
        merged(
            shown,
            json!({"status": "ACTIVE", "image": "", "config_drive": "True", "OS-EXT-AZ:availability_zone": "az2"}),
        ),
    );
    let address = |kind, address: &Value| json!({"version": 4, "addr": address, "OS-EXT-IPS:type": kind, "OS-EXT-IPS-MAC:mac_addr": port["mac_address"]});
    let addresses =
        [address("fixed", &floating["fixed_ip_address"]), address("floating", &floating["floating_ip_address"])];
    assert_eq!(server["addresses"], json!({"net": addresses}));

    let (id, path) = (&server["id"], item("server", &server["id"]));
    let old = tenant.get(Nova, &path).await["server"].take();
    assert_eq!((old.get("tags"), old.get("description"), &old["flavor"]["id"]), (None, None, &fields["flavorRef"]));
    assert_has(
        &neutron.read("port", &port["id"]).await,
        json!({"device_id": id, "device_owner": "compute:az2", "status": "ACTIVE"}),
    );
    assert_eq!(
        tenant.get(Nova, &format!("{path}/os-interface")).await["interfaceAttachments"][0]["port_id"],
        port["id"]
    );
    let attached = tenant.get(Cinder, &item("volume", &kept["id"])).await["volume"].take();
    assert_eq!((&attached["status"], &attached["attachments"][0]["server_id"]), (&json!("in-use"), id));
    assert_eq!(tenant.call(Cinder, "DELETE", &item("volume", &root["id"]), None).await.0, 400);
    assert_eq!(neutron.try_delete("port", &port["id"]).await, "403 PolicyNotAuthorized");
    assert_eq!(call(&tenant, "2.60", "POST", "/servers", json!({"server": fields})).await.0, 409);
    assert_eq!(
        tenant.create(Nova, &format!("{path}/metadata"), "metadata", json!({"c": "d"})).await,
        json!({"a": "b", "c": "d"})
    );
    check_actions(&tenant, &cloud.admin().await, &path).await;

    assert_eq!(tenant.call(Nova, "DELETE", &path, None).await.0, 204);
    wait_for(&tenant, Nova, &path, |status, _| status == 404).await;
    wait_for(&tenant, Cinder, &item("volume", &root["id"]), |status, _| status == 404).await;
    assert_has(
        &tenant.get(Cinder, &item("volume", &kept["id"])).await["volume"],
        json!({"status": "available", "attachments": []}),
    );
    assert_has(
        &neutron.read("port", &port["id"]).await,
        json!({"device_id": "", "device_owner": "", "status": "DOWN"}),
    );
    tenant.clean_up().await;
}

async fn check_actions(tenant: &Tenant, admin: &Tenant, path: &str) {
    let reset = json!({"os-resetState": {"state": "error"}});
    for (who, action, code, status) in [
        (tenant, json!({"os-start": null}), 409, "ACTIVE"),
        (tenant, json!({"os-stop": null}), 202, "SHUTOFF"),
        (tenant, json!({"reboot": {"type": "SOFT"}}), 409, "SHUTOFF"),
        (tenant, json!({"os-start": null}), 202, "ACTIVE"),
        (tenant, reset.clone(), 403, "ACTIVE"),
        (admin, reset, 202, "ERROR"),
        (tenant, json!({"reboot": {"type": "HARD"}}), 202, "ACTIVE"),
    ] {
        assert_eq!(who.call(Nova, "POST", &format!("{path}/action"), Some(action.clone())).await.0, code, "{action}");
        wait_for(tenant, Nova, path, |_, body| body["server"]["OS-EXT-STS:task_state"].is_null()).await;
        assert_eq!(tenant.get(Nova, path).await["server"]["status"], status, "{action}");
    }
}

#[tokio::test]
async fn the_third_server_of_an_anti_affinity_group_finds_no_host_in_a_zone() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let zones = tenant.list(Nova, "/os-availability-zone", "availabilityZoneInfo").await;
    assert_eq!(zones.iter().map(|zone| text(&zone["zoneName"])).collect::<Vec<_>>(), ["az1", "az2", "az3"]);
    let group = json!({"name": "g", "policies": ["anti-affinity"]});
    let group = tenant.create(Nova, "/os-server-groups", "server_group", group).await["id"].take();
    let (flavor, image) = (flavor(&tenant, "m1.tiny").await, lab_image(&tenant).await);
    let request = |name, disks| {
        let fields = json!({"flavorRef": flavor, "imageRef": image, "networks": "none", "availability_zone": "az3"});
        let own = json!({"name": name, "block_device_mapping_v2": disks});
        json!({"server": merged(fields, own), "os:scheduler_hints": {"group": group}})
    };
    let (first, second) =
        (boot(&tenant, request("vm-1", json!([]))).await, boot(&tenant, request("vm-10", json!([]))).await);
    assert_eq!([&first["status"], &second["status"]], ["ACTIVE"; 2]);
    assert_ne!(first["hostId"], second["hostId"]);
    let extra = volume(&tenant, json!({})).await;
    let local = json!({"source_type": "image", "destination_type": "local", "uuid": image, "boot_index": 0});
    let third = boot(&tenant, request("other", json!([local, disk(&extra, -1, true)]))).await;
    assert_has(&third, json!({"status": "ERROR", "hostId": "", "addresses": {}}));
    assert!(text(&third["fault"]["message"]).starts_with("No valid host was found."), "{third}");

    for (query, names) in [("name=vm-1", "vm-10 vm-1"), ("name=^VM-1$", "vm-1"), ("limit=2", "other vm-10 vm-1")] {
        let found = tenant.list(Nova, &format!("/servers/detail?{query}"), "servers").await;
        assert_eq!(found.iter().map(|it| text(&it["name"])).collect::<Vec<_>>().join(" "), names);
    }
    let volume_path = item("volume", &extra["id"]);
    assert_eq!(tenant.get(Cinder, &volume_path).await["volume"]["status"], "reserved");
    tenant.delete(Nova, &item("server", &third["id"])).await;
    wait_for(&tenant, Cinder, &volume_path, |status, _| status == 404).await;
    let groups = call(&tenant, "2.64", "GET", "/os-server-groups", Value::Null).await.1["server_groups"].take();
    assert_eq!((text(&groups[0]["policy"]), groups[0]["members"].as_array().unwrap().len()), ("anti-affinity", 2));
    assert_eq!(tenant.census().await, "servers=2");
    tenant.clean_up().await;
    tenant.delete(Nova, &format!("/os-server-groups/{}", text(&group))).await;
}

#[tokio::test]
async fn a_bad_request_for_a_server_is_refused_at_once() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    assert_has(&tenant.get(Nova, "/").await["version"], json!({"min_version": "2.1", "version": "2.104"}));
    let image = lab_image(&tenant).await;
    let valid =
        json!({"name": "a", "flavorRef": flavor(&tenant, "m1.tiny").await, "imageRef": image, "networks": "none"});
    let (blank, shared) =
        (volume(&tenant, json!({})).await, volume(&tenant, json!({"volume_type": "multiattach"})).await);
    let root = json!({"source_type": "image", "destination_type": "local", "uuid": image, "boot_index": 0});
    let beside_root = |disk: Value| json!({"block_device_mapping_v2": [root, disk]});
    let local = json!({"source_type": "blank", "destination_type": "local", "boot_index": -1, "volume_size": 1});
    let refused = async |version, fields: Value, status, reason| {
        let reply = call(&tenant, version, "POST", "/servers", json!({"server": merged(valid.clone(), fields)})).await;
        assert!(reply.0 == status && reply.1.to_string().contains(reason), "{reason}: {reply:?}");
    };
    for (version, fields, reason) in [
        ("2.51", json!({"tags": ["a"]}), "'tags' was unexpected"),
        ("2.52", json!({"tags": ["a/b"]}), "Invalid input"),
        ("2.41", beside_root(merged(disk(&blank, -1, true), json!({"tag": "a"}))), "'tag' was unexpected"),
        ("2.59", beside_root(disk(&shared, -1, true)), "2.60"),
        ("2.60", beside_root(local), "Ephemeral disks"),
        ("2.60", json!({"imageRef": "", "block_device_mapping_v2": [disk(&blank, 0, true)]}), "not bootable"),
        ("2.60", json!({"imageRef": ABSENT}), "Can not find requested image"),
        ("2.60", json!({"flavorRef": "none"}), "Flavor none could not be found"),
        ("2.60", json!({"networks": [{"port": ABSENT}]}), "could not be found"),
        ("2.60", json!({"key_name": "none"}), "Invalid key_name"),
        ("2.60", json!({"availability_zone": "none"}), "zone is not available"),
        ("2.60", json!({"user_data": "a"}), "user_data"),
        ("2.60", json!({"metadata": {"a/b": "c"}}), "metadata"),
    ] {
        refused(version, fields, 400, reason).await;
    }
    refused("2.60", json!({"flavorRef": flavor(&tenant, "m1.diskless").await}), 403, "zero disk").await;
    set_quota(&cloud.admin().await, Nova, &tenant, json!({"cores": 0})).await;
    refused("2.60", json!({}), 403, "Quota exceeded for cores").await;
    assert_eq!(tenant.call(Nova, "GET", "/servers?name=(", None).await.0, 400);
    assert_eq!(tenant.census().await, "volumes=2");
    tenant.clean_up().await;
}
