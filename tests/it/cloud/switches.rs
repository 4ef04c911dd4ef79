//! A running shoot goes from one backend to the other.

use serde_json::{Value, json};

use super::changes::running;
use crate::support::cloud::Service::Neutron;
use crate::support::cloud::{Tenant, TestCloud, text};
use crate::support::neighbours::id;
use crate::support::program::Run;
use crate::support::shoot::{RETURN, Shoot, USE_FLOW, public_key};
use crate::support::upstream::{Legacy, envelope};

pub fn ask_to_return(shoot: &mut Shoot, program: &str) {
    shoot.use_terraform(program);
    shoot.annotations[RETURN] = "true".into();
}

/// Takes a flow shoot to Terraform, which is much quicker than making it there.
pub async fn move_to_terraform(shoot: &mut Shoot, program: &str) -> Run {
    ask_to_return(shoot, program);
    let run = shoot.reconcile().await;
    shoot.annotations = run.json()["metadata"]["annotations"].take();
    assert_eq!((shoot.backend(), shoot.annotations.get(RETURN)), ("terraform", None));
    run
}

async fn move_to_flow(shoot: &mut Shoot) -> Run {
    shoot.annotations[USE_FLOW] = "true".into();
    let run = shoot.reconcile().await;
    assert_eq!(shoot.backend(), "flow");
    run
}

fn make_rich(shoot: &mut Shoot) {
    shoot.networking["ipFamilies"] = json!(["IPv4", "IPv6"]);
    shoot.profile["dnsServers"] = json!(["192.0.2.9", "2001:db8::53", "192.0.2.1"]);
    shoot.config["networks"]["shareNetwork"] = json!({"enabled": true});
    shoot.config["networks"]["ipv6"] =
        json!({"nodeCIDR": "fd00:1::/64", "podCIDR": "fd00:2::/64", "serviceCIDR": "fd00:3::/64"});
}

async fn gateway(tenant: &Tenant, shoot: &Shoot) -> Value {
    tenant.show("router", &shoot.router_id()).await["external_gateway_info"].take()
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn to_flow_and_back_with_terraform() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.use_terraform("terraform");
    shoot.reconcile().await;
    let status = shoot.status["providerStatus"].clone();

    shoot.annotations[USE_FLOW] = "true".into();
    let plan = shoot.run(&["plan"]).await.succeeded().json();
    assert_eq!((&plan["switchesFrom"], plan["changes"].as_array().unwrap().len()), (&json!("terraform"), 0));
    move_to_flow(&mut shoot).await.wrote_nothing();

    let before = tenant.snapshot().await;
    shoot.annotations[RETURN] = "true".into();
    shoot.reconcile().await.said(&["has no effect while use-flow is true"]);
    shoot.annotations = json!({USE_FLOW: "false"});
    shoot.reconcile().await;
    assert_eq!(shoot.backend(), "flow");

    move_to_terraform(&mut shoot, "tofu").await;
    shoot.use_terraform("terraform");
    assert_eq!(shoot.planned(&[]).await, [""; 0]);
    assert_eq!((tenant.snapshot().await, &shoot.status["providerStatus"]), (before, &status));
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_rich_shoot_born_on_flow_moves_with_terraform() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    make_rich(&mut shoot);
    shoot.reconcile().await;
    let (before, status) = (tenant.snapshot().await, shoot.status.clone());

    let plan = shoot.run(&["plan", "--backend=terraform", "--terraform-bin=terraform"]).await.succeeded().json();
    let actions: Vec<_> = plan["changes"].as_array().unwrap().iter().map(|change| text(&change["action"])).collect();
    assert_eq!((&plan["switchesFrom"], actions), (&json!("flow"), vec!["import"; 19]), "{plan}");
    move_to_terraform(&mut shoot, "terraform").await.said(&["with no changes, and imported 19 into the state."]);
    shoot.use_terraform("tofu");
    assert_eq!(shoot.planned(&[]).await, [""; 0]);
    assert_eq!((tenant.snapshot().await, &shoot.status["providerStatus"]), (before, &status["providerStatus"]));

    shoot.run(&["reconcile", "--backend=flow"]).await.succeeded().wrote_nothing();
    assert_eq!(shoot.status["state"], status["state"]);
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn upstreams_flow_shoot_keeps_its_snat_until_the_profile_changes_with_terraform() {
    let cloud = TestCloud::start().await;
    let tenant = cloud.project(&["gateway"]).await;
    let mut shoot = Shoot::new(&tenant);
    shoot.status = json!({"state": Legacy::made_by_flow(&tenant, &shoot).await.flow_state("InfrastructureState")});
    shoot.profile["useSNAT"] = false.into();
    let report = ["has SNAT on, against the profile's useSNAT"];
    move_to_terraform(&mut shoot, "tofu").await.said(&report);
    assert_eq!(gateway(&tenant, &shoot).await["enable_snat"], true);
    let before = tenant.snapshot().await;
    shoot.reconcile().await.said(&report);
    move_to_flow(&mut shoot).await.said(&report);
    shoot.reconcile().await.said(&report);
    assert_eq!(tenant.snapshot().await, before);

    for snat in [true, false] {
        shoot.profile["useSNAT"] = snat.into();
        assert!(!shoot.reconcile().await.messages().contains("SNAT"));
        assert_eq!(gateway(&tenant, &shoot).await["enable_snat"], snat);
    }
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_take_over_leaves_a_gateway_on_another_network_with_terraform() {
    let cloud = TestCloud::embedded(Default::default()).await;
    cloud.sim().ensure_external_network(&cloud.region, "other").unwrap();
    let tenant = cloud.demo().await;
    let mut shoot = Shoot::new(&tenant);
    let legacy = Legacy::made_by_flow(&tenant, &shoot).await;
    shoot.status = json!({"state": envelope(&legacy.tfstate(&tenant, &shoot).await)});
    shoot.use_terraform("terraform");
    shoot.config["floatingPoolName"] = "other".into();
    let before = tenant.snapshot().await;
    for verb in [&["reconcile"][..], &["reconcile", "--backend=flow"]] {
        shoot.run(verb).await.failed(&["floatingPoolName: cannot change"]).wrote_nothing();
    }
    assert_eq!(tenant.snapshot().await, before);
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn a_failed_switch_leaves_the_old_state_working_with_terraform() {
    let (cloud, tenant, mut shoot) = running(&[]).await;
    let on_flow = shoot.status["state"].clone();
    ask_to_return(&mut shoot, "tofu");
    shoot.public_key = Some(public_key(2));
    let refused = shoot.run(&["reconcile"]).await.failed(&["spec.sshPublicKey", "reconcile on flow first"]);
    assert_eq!(shoot.error_codes(), ["ERR_RETRYABLE_CONFIGURATION_PROBLEM"]);
    assert_eq!(
        (&shoot.status["state"], &refused.json()["metadata"]["annotations"][RETURN]),
        (&on_flow, &json!("true"))
    );
    shoot.annotations[RETURN] = Value::Null;
    shoot.reconcile().await;
    move_to_terraform(&mut shoot, "tofu").await;

    let rules = tenant.show("security_group", &shoot.group_id()).await["security_group_rules"].take();
    let egress = rules.as_array().unwrap().iter().find(|rule| rule["ethertype"] == "IPv6").unwrap();
    tenant.remove("security_group_rule", &id(egress)).await;
    let own_rules = format!("/security-group-rules?project_id={}", tenant.project_id);
    let used = tenant.list(Neutron, &own_rules, "security_group_rules").await.len();
    let (path, quota) = (format!("/quotas/{}", tenant.project_id), json!({"quota": {"security_group_rule": used}}));
    cloud.admin().await.put(Neutron, &path, quota).await;
    let on_terraform = shoot.status["state"].clone();
    shoot.run(&["reconcile", "--backend=flow"]).await.failed(&["OverQuota"]);
    assert_eq!(shoot.status["state"], on_terraform);
    cloud.admin().await.put(Neutron, &path, json!({"quota": {"security_group_rule": -1}})).await;
    shoot.reconcile().await;
    assert_eq!(shoot.backend(), "terraform");
}

/// Without all that differs from one project or run to the next, and with each list in order.
fn normalised(value: &Value, names: &[(String, String)]) -> Value {
    const VARYING: [&str; 8] = [
        "created_at",
        "updated_at",
        "revision_number",
        "mac_address",
        "standard_attr_id",
        "ip",
        "externalFixedIP",
        "external_fixed_ips",
    ];
    match value {
        Value::String(text) => match names.iter().find(|(id, _)| id == text) {
            Some((_, name)) => name.as_str().into(),
            None if uuid::Uuid::parse_str(text).is_ok() => "ID".into(),
            None => value.clone(),
        },
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(|item| normalised(item, names)).collect();
            items.sort_by_key(Value::to_string);
            items.into()
        }
        Value::Object(fields) => {
            let is_kept = |(key, value): &(&String, &Value)| {
                !(VARYING.contains(&key.as_str()) || (*key == "id" && value.is_number()))
            };
            fields.iter().filter(is_kept).map(|(key, value)| (key, normalised(value, names))).collect()
        }
        _ => value.clone(),
    }
}

async fn rich_project(cloud: &TestCloud, backend: &str) -> Value {
    let tenant = cloud.project(&[]).await;
    let mut shoot = Shoot::new(&tenant);
    make_rich(&mut shoot);
    shoot.run(&["reconcile", "--backend", backend, "--terraform-bin=tofu"]).await.succeeded();
    assert_eq!(shoot.backend(), backend);
    let mut all = tenant.snapshot().await;
    // Flow keeps Neutron's own egress rules, which have no description.
    for rule in all["security_groups"][0]["security_group_rules"].as_array_mut().unwrap() {
        if rule["direction"] == "egress" {
            rule["description"] = Value::Null;
        }
    }
    let named = |kind: &'static str| {
        all[kind].as_array().unwrap().iter().map(move |it| (id(it), format!("{kind}/{}", text(&it["name"]))))
    };
    let names: Vec<_> = ["networks", "subnets", "routers", "security_groups"].into_iter().flat_map(named).collect();
    all["status"] = json!([shoot.status["providerStatus"], shoot.status["networking"]]);
    normalised(&all, &names)
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn both_backends_build_the_same_with_terraform() {
    let cloud = TestCloud::start().await;
    let (flow, terraform) = tokio::join!(rich_project(&cloud, "flow"), rich_project(&cloud, "terraform"));
    assert_eq!(json_patch::diff(&flow, &terraform).to_string(), "[]", "from {flow}");
}
