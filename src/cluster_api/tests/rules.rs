//! A cluster's managed security groups.

use serde_json::{Value, json};

use super::layouts::{condition, items, machine_spec};
use super::world::World;
use crate::testing::witness::text;

/// A group's ingress rules, such as `IPv4 tcp 22-22 bastion`, sorted.
async fn ingress(world: &World, role: &str) -> Vec<String> {
    let groups = world.cloud("security_groups").await;
    let role_of = |group: &Value| text(&group["name"]).rsplit('-').next().unwrap().to_owned();
    let line = |rule: &Value| {
        let group = groups.iter().find(|group| group["id"] == rule["remote_group_id"]).map(role_of);
        let from = group.unwrap_or_else(|| rule["remote_ip_prefix"].as_str().unwrap_or("anywhere").into());
        let ports = format!("{}-{}", rule["port_range_min"], rule["port_range_max"]).replace("null", "");
        format!("{} {} {ports} {from}", text(&rule["ethertype"]), rule["protocol"].as_str().unwrap_or("any"))
    };
    let rules = items(&groups.iter().find(|group| role_of(group) == role).unwrap()["security_group_rules"]);
    assert_eq!(rules.iter().filter(|rule| rule["direction"] == "egress").count(), 2);
    let mut lines: Vec<_> = rules.iter().filter(|rule| rule["direction"] == "ingress").map(line).collect();
    lines.sort();
    lines
}

fn rule(fields: Value) -> Value {
    super::layouts::merged(json!({"name": "r", "direction": "ingress"}), fields)
}

/// The API's own port is opened, and a rule that is wanted twice is made once.
#[tokio::test]
async fn the_groups_have_the_built_in_rules_and_the_users_and_no_others() {
    let mut world = World::new().await;
    let kubelet =
        rule(json!({"protocol": "6", "portRangeMin": 10250, "portRangeMax": 10250, "remoteManagedGroups": ["worker"]}));
    world.add_cluster(json!({
        "apiServerPort": 443, "apiServerLoadBalancer": {"additionalPorts": [22623]}, "bastion": {"spec": machine_spec()},
        "managedSecurityGroups": {
            "allNodesSecurityGroupRules": [kubelet, rule(json!({"protocol": "4", "remoteGroupID": "self"}))],
            "workerNodesSecurityGroupRules": [rule(json!({"protocol": "icmp", "portRangeMin": 8, "remoteIPPrefix": "192.0.2.7"}))],
        },
    }));
    world.settle().await;
    insta::assert_snapshot!(ingress(&world, "controlplane").await.join("\n"), @r"
    IPv4 4 - controlplane
    IPv4 tcp 10250-10250 controlplane
    IPv4 tcp 10250-10250 worker
    IPv4 tcp 22-22 bastion
    IPv4 tcp 22623-22623 anywhere
    IPv4 tcp 2379-2380 controlplane
    IPv4 tcp 443-443 anywhere
    IPv4 tcp 6443-6443 anywhere
    ");
    assert_eq!(ingress(&world, "bastion").await, ["IPv4 tcp 22-22 anywhere"]);

    let stray = json!({"security_group_id": world.cluster()["status"]["workerSecurityGroup"]["id"], "direction": "ingress", "protocol": "udp"});
    world.witness.make("security_group_rule", stray).await;
    world
        .change_cluster(
            json!({"managedSecurityGroups": {"allowAllInClusterTraffic": true, "allNodesSecurityGroupRules": []}}),
        )
        .await;
    world.settle().await;
    insta::assert_snapshot!(ingress(&world, "worker").await.join("\n"), @r"
    IPv4 any - controlplane
    IPv4 any - worker
    IPv4 icmp 8- 192.0.2.7/32
    IPv4 tcp 22-22 bastion
    IPv4 tcp 30000-32767 10.6.0.0/24
    IPv4 tcp 30000-32767 controlplane
    IPv4 tcp 30000-32767 worker
    IPv4 udp 30000-32767 10.6.0.0/24
    IPv4 udp 30000-32767 controlplane
    IPv4 udp 30000-32767 worker
    ");
}

#[tokio::test]
async fn a_cluster_with_an_ipv6_subnet_gets_ipv6_rules() {
    let mut world = World::new().await;
    let [network, ..] = world.routed_network("mine", "10.0.0.0/24").await;
    world.witness.make("subnet", json!({"network_id": network, "ip_version": 6, "cidr": "fd00::/64"})).await;
    world.add_cluster(json!({"managedSubnets": null, "network": {"id": network}}));
    world.settle().await;
    assert!(ingress(&world, "controlplane").await.contains(&"IPv6 tcp 6443-6443 anywhere".into()));
    assert!(ingress(&world, "worker").await.contains(&"IPv6 udp 30000-32767 fd00::/64".into()));
}

#[tokio::test]
async fn a_bastion_group_that_is_still_in_use_holds_up_no_rule() {
    let mut world = World::new().await;
    world.add_cluster(json!({"bastion": {"spec": machine_spec()}}));
    world.settle().await;
    let status = world.cluster()["status"].take();
    let port =
        json!({"network_id": status["network"]["id"], "security_groups": [status["bastionSecurityGroup"]["id"]]});
    let port = world.witness.make("port", port).await;
    let groups = json!({"workerNodesSecurityGroupRules": [rule(json!({"protocol": "sctp"}))]});
    world.change_cluster(json!({"bastion": {"enabled": false}, "managedSecurityGroups": groups})).await;
    world.settle().await;
    let rules = ingress(&world, "worker").await;
    assert!(
        rules.contains(&"IPv4 sctp - anywhere".into()) && !rules.iter().any(|rule| rule.ends_with("bastion")),
        "{rules:?}"
    );
    assert!(world.warnings.iter().any(|warning| warning.contains(&port)), "{:?}", world.warnings);
}

#[tokio::test]
async fn a_rule_that_cannot_be_made_is_named() {
    let mut world = World::new().await;
    world.add_cluster(json!({}));
    for (fields, problem) in [
        (json!({"remoteManagedGroups": ["bastion"]}), "remoteManagedGroups names bastion, which is not enabled"),
        (json!({"remoteIPPrefix": "here"}), "remoteIPPrefix \"here\" is not a CIDR"),
        (json!({"portRangeMin": 70000}), "70000 is not a port"),
        (json!({"remoteGroupID": "g", "remoteIPPrefix": "::/0"}), "give one of"),
    ] {
        world.change_cluster(json!({"managedSecurityGroups": {"workerNodesSecurityGroupRules": [rule(fields)]}})).await;
        world.fail_with(&format!("spec.managedSecurityGroups.workerNodesSecurityGroupRules[0]: {problem}")).await;
        assert_eq!(condition(&world.cluster(), "SecurityGroupsReady")["reason"], "SecurityGroupCreateFailed");
    }
}
