//! That each field takes effect, and that each query reads a real Nova's answers.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::Instance;
use crate::cluster_api::project::Project;
use crate::support::apiserver::wait_until;
use crate::support::cloud::Service::{Cinder, Nova};
use crate::support::cloud::{send, text};

/// These fields of a resource.
fn pick(resource: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| resource[key].clone()).collect()
}

fn sorted(list: &Value) -> Vec<&str> {
    let mut texts: Vec<_> = list.as_array().unwrap().iter().map(text).collect();
    texts.sort_unstable();
    texts
}

#[tokio::test]
async fn the_fields_of_the_server_and_its_disks_take_effect() {
    let project = Project::on_any_cloud().await;
    project.create(Nova, "/os-keypairs", "keypair", json!({"name": "key"})).await;
    let group = project.make_server_group("together", "affinity").await;
    let hint = |name, kind: &str, it: Value| json!({"name": name, "value": {"type": kind, kind.to_lowercase(): it}});
    let data = json!({"type": "Volume", "volume": {"type": "ssd", "availabilityZone": {"name": "az3"}}});
    let spec = json!({
        "image": {"filter": null, "id": project.image_id().await},
        "flavor": "loses to the ID", "flavorID": project.flavor_id("m1.ephemeral").await,
        "sshKeyName": "key", "availabilityZone": "az2", "configDrive": true, "tags": ["blue", "green"],
        "serverMetadata": [{"key": "role", "value": "web"}], "serverGroup": {"id": group},
        "schedulerHintAdditionalProperties": [
            hint("fast", "Bool", json!(true)), hint("rack", "Number", json!(7)), hint("row", "String", json!("b")),
        ],
        "rootVolume": {"sizeGiB": 2, "availabilityZone": {"from": "Machine"}},
        "additionalBlockDevices": [
            {"name": "scratch", "sizeGiB": 4, "storage": {"type": "Local"}},
            {"name": "data", "sizeGiB": 3, "storage": data},
        ],
    });
    let mut web = Instance::new(&project, "web", spec).await;
    web.spec.user_data = Some(b"#cloud-config\n\xff".into());
    let instance = web.boot().await;
    assert_eq!((instance.name(), instance.availability_zone(), instance.ssh_key_name()), ("web", "az2", Some("key")));

    let server = project.server(instance.id()).await;
    let wanted = json!(["True", {"role": "web"}, [group], ""]);
    assert_eq!(pick(&server, &["config_drive", "metadata", "server_groups", "image"]), wanted);
    assert_eq!(
        (sorted(&server["tags"]), text(&server["flavor"]["original_name"])),
        (vec!["blue", "green"], "m1.ephemeral")
    );
    // A real Nova keeps each hint as text.
    let hints = pick(&server["scheduler_hints"], &["fast", "rack", "row"]).to_string();
    assert_eq!(hints.replace('"', "").to_lowercase(), "[[true],[7],[b]]");
    let request = project.cloud.admin().await.request(Nova, "GET", &format!("/servers/{}", instance.id()));
    let (_, for_admin) = send(request.header("x-openstack-nova-api-version", "2.3")).await;
    assert_eq!(for_admin["server"]["OS-EXT-SRV-ATTR:user_data"], STANDARD.encode(b"#cloud-config\n\xff"));
    let keys = ["name", "size", "volume_type", "availability_zone", "bootable", "status"];
    let volumes: Vec<_> = project.all("volumes").await.iter().map(|volume| pick(volume, &keys)).collect();
    let wanted = json!([
        ["web-data", 3, "ssd", "az3", "false", "in-use"],
        ["web-root", 2, "__DEFAULT__", "az2", "true", "in-use"]
    ]);
    assert_eq!(json!(volumes), wanted);

    web.delete().await;
    assert_eq!(project.holdings().await, "");
}

#[tokio::test]
async fn the_fields_of_ports_take_effect() {
    let project = Project::on_any_cloud().await;
    let (_, back) = project.make_network("back", "10.7.0.0/24").await;
    let group = async |name| project.make("security_group", json!({"name": name})).await;
    let (common, own) = (group("common").await, group("own").await);
    let spec = json!({
        "securityGroups": [{"filter": {"name": "common"}}, {"id": common}], "tags": ["blue"], "trunk": true,
        "ports": [
            {"network": {"filter": {"name": "nodes"}}, "tags": ["first", "blue"], "vnicType": "normal"},
            {
                "fixedIPs": [{"subnet": {"filter": {"cidr": "10.7.0.0/24"}}, "ipAddress": "10.7.0.77"}],
                "nameSuffix": "back", "description": "For storage", "securityGroups": [{"id": own}], "trunk": false,
                "macAddress": "fa:16:3e:00:00:07", "allowedAddressPairs": [{"ipAddress": "10.8.0.0/24"}],
            },
            {
                "network": {"id": project.network}, "trunk": false, "disablePortSecurity": true,
                "allowedAddressPairs": [{"ipAddress": "10.9.0.1"}], "adminStateUp": false,
            },
        ],
    });
    let mut web = Instance::new(&project, "web", spec).await;
    web.spec.cluster_name = "blue".into();
    web.boot().await;

    let [first, third, second] = <[Value; 3]>::try_from(project.all("ports").await).unwrap();
    let mark = "[rootstock:cluster-api/server/team/web]";
    let wanted = json!(["web-0", format!("Created by cluster-api-provider-openstack cluster blue {mark}"), [common]]);
    assert_eq!(pick(&first, &["name", "description", "security_groups"]), wanted);
    let wanted = json!([
        "web-back", format!("For storage {mark}"), [own], [{"subnet_id": back, "ip_address": "10.7.0.77"}],
        [{"ip_address": "10.8.0.0/24", "mac_address": "fa:16:3e:00:00:07"}], ["blue"],
    ]);
    assert_eq!(
        pick(&second, &["name", "description", "security_groups", "fixed_ips", "allowed_address_pairs", "tags"]),
        wanted
    );
    let keys = ["name", "port_security_enabled", "security_groups", "allowed_address_pairs", "admin_state_up"];
    assert_eq!(pick(&third, &keys), json!(["web-2", false, [], [], false]));
    let trunk = project.only("trunks").await;
    assert_eq!(pick(&trunk, &["name", "port_id"]), pick(&first, &["name", "id"]));
    assert_eq!([sorted(&first["tags"]), sorted(&trunk["tags"])], [["blue", "first"]; 2]);
    let recorded = json!([{"id": first["id"]}, {"id": second["id"]}, {"id": third["id"]}]);
    assert_eq!(json!(web.status)["resources"]["ports"], recorded);

    web.delete().await;
    assert_eq!(project.holdings().await, "");
}

#[tokio::test]
async fn a_server_is_found_and_shows_its_addresses() {
    let project = Project::on_any_cloud().await;
    project.route_out(&project.subnet).await;
    let mut bastion = Instance::new(&project, "a.b", json!({})).await;
    let (id, compute) = (bastion.boot().await.id().to_owned(), bastion.compute.clone());
    assert_eq!(project.server(&id).await["image"]["id"], project.image_id().await);
    assert_eq!(compute.availability_zones().await.unwrap(), ["az1", "az2", "az3"]);

    // Nova reads a name as a pattern, and ignores its case.
    for (name, found) in [("a.b", Some(&*id)), ("A.B", None), ("a..", None), ("a", None), ("(", None)] {
        assert_eq!(compute.instance_named(name).await.unwrap().as_ref().map(|it| it.id()), found, "{name}");
    }
    assert!(compute.instance(&project.network).await.unwrap().is_none());

    let port = compute.management_port(&id, &project.network).await.unwrap().unwrap();
    assert_eq!(project.only("ports").await["id"], port.id());
    assert!(compute.management_port(&id, &project.subnet).await.unwrap().is_none());
    let (fixed, floating) = (port.address().to_string(), project.make_floating_ip("", &[]).await);
    project.change("floatingip", text(&project.only("floatingips").await["id"]), json!({"port_id": port.id()})).await;
    let now = async || compute.instance(&id).await.unwrap().unwrap();
    wait_until("Nova shows the floating IP", async || now().await.floating_ip("nodes") == Some(&floating)).await;
    let instance = now().await;
    assert_eq!(instance.fixed_ip("nodes"), Some(&*fixed));
    let addresses = json!([{"type": "InternalIP", "address": fixed}, {"type": "ExternalIP", "address": floating}]);
    assert_eq!(json!(instance.addresses()), addresses);
    let status = json!({"id": id, "name": "a.b", "state": "ACTIVE", "ip": fixed, "floatingIP": floating});
    assert_eq!(json!(instance.bastion_status("nodes")), status);

    bastion.delete().await;
    assert_eq!(project.holdings().await, "floatingips=1");
    project.clean_up().await;
}

#[tokio::test]
async fn a_detached_volume_and_one_with_a_snapshot_stay() {
    let project = Project::on_any_cloud().await;
    let data = json!({"name": "data", "sizeGiB": 1, "storage": {"type": "Volume"}});
    let mut web =
        Instance::new(&project, "web", json!({"rootVolume": {"sizeGiB": 1}, "additionalBlockDevices": [data]})).await;
    let (server, volumes) = (web.boot().await.id().to_owned(), project.all("volumes").await);
    let [root, data] =
        ["web-root", "web-data"].map(|name| text(&volumes.iter().find(|it| it["name"] == name).unwrap()["id"]));
    let is_available = async |path: &str, key: &str| project.get(Cinder, path).await[key]["status"] == "available";
    project.delete(Nova, &format!("/servers/{server}/os-volume_attachments/{data}")).await;
    wait_until("it is detached", async || is_available(&format!("/volumes/{data}"), "volume").await).await;
    let snapshot = project.create(Cinder, "/snapshots", "snapshot", json!({"volume_id": root, "force": true})).await;
    let snapshot = format!("/snapshots/{}", text(&snapshot["id"]));
    wait_until("the snapshot is made", async || is_available(&snapshot, "snapshot").await).await;

    web.delete().await;
    assert_eq!(project.holdings().await, "volumes=2");
    project.delete(Cinder, &snapshot).await;
    project.clean_up().await;
}

#[tokio::test]
async fn upstreams_server_takes_its_marks() {
    let project = Project::on_any_cloud().await;
    let theirs = project.upstream_server("web").await;
    let mut web = Instance::new(&project, "web", crate::cluster_api::leftovers::upstream_spec()).await;
    assert_eq!(theirs["instanceID"], web.create().await.unwrap().id());
    let server = project.server(text(&theirs["instanceID"])).await;
    for marked in [server, project.only("volumes").await, project.only("ports").await] {
        assert!(text(&marked["description"]).contains("[rootstock:cluster-api/server/"), "{marked}");
    }
    web.delete().await;
    assert_eq!(project.holdings().await, "");
}

#[tokio::test]
async fn a_request_does_not_depend_on_another_runtime() {
    let project = Project::on_any_cloud().await;
    let compute = Instance::new(&project, "web", json!({})).await.compute;
    let (elsewhere, (finish, finished)) = (compute.clone(), std::sync::mpsc::channel::<()>());
    let (report, reported) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        // Two at once, so that this runtime opens a connection of its own.
        let both = async { tokio::try_join!(elsewhere.availability_zones(), elsewhere.availability_zones()) };
        report.send(runtime.block_on(both).is_ok()).unwrap();
        let _ = finished.recv();
    });
    assert!(reported.await.unwrap());
    let both = async { tokio::try_join!(compute.availability_zones(), compute.availability_zones()) };
    let (zones, _) = tokio::time::timeout(std::time::Duration::from_secs(25), both).await.unwrap().unwrap();
    assert_eq!(zones, ["az1", "az2", "az3"]);
    drop(finish);
}
