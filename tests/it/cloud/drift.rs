//! Settings that were changed by hand, on either backend.

use serde_json::json;

use super::changes::running;
use super::switches::move_to_terraform;
use crate::support::cloud::Tenant;
use crate::support::shoot::Shoot;

async fn is_repaired_or_named(tenant: &Tenant, shoot: &mut Shoot) {
    let switched_off = [
        ("router", shoot.router_id(), "admin_state_up"),
        ("network", shoot.network_id(), "port_security_enabled"),
        ("subnet", shoot.subnet_id(), "enable_dhcp"),
    ];
    for (kind, id, field) in &switched_off {
        tenant.change(kind, id, json!({*field: false})).await;
    }
    let ssh = json!({
        "security_group_id": shoot.group_id(), "direction": "ingress", "protocol": "tcp", "port_range_min": 22, "port_range_max": 22,
    });
    let rule = tenant.make("security_group_rule", ssh).await;

    let plan = shoot.run(&["plan"]).await.succeeded().wrote_nothing().json();
    assert!(switched_off.iter().all(|(.., field)| plan["changes"].to_string().contains(field)), "{plan}");
    assert!(plan["drift"].to_string().contains(&rule), "{plan}");
    shoot.reconcile().await.said(&[&rule]);
    for (kind, id, field) in &switched_off {
        assert_eq!(tenant.show(kind, id).await[field], true, "{field}");
    }
    assert_eq!(tenant.show("security_group_rule", &rule).await["port_range_min"], 22);
    assert_eq!(shoot.planned(&[]).await, [""; 0]);
}

#[tokio::test]
async fn what_was_switched_off_is_repaired_and_an_open_port_is_named() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    is_repaired_or_named(&tenant, &mut shoot).await;
}

#[tokio::test]
#[ignore = "needs tofu, terraform and the provider; run by make test"]
async fn what_was_switched_off_is_repaired_with_terraform() {
    let (_cloud, tenant, mut shoot) = running(&[]).await;
    move_to_terraform(&mut shoot, "tofu").await;
    is_repaired_or_named(&tenant, &mut shoot).await;
}
