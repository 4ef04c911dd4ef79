//! The two ends that a shoot may come to: exactly one of everything, or nothing.

use serde_json::{Value, json};

use super::world::{GIVEN_ROUTER, Layout, NAME, World};
use crate::gardener::Backend;
use crate::gardener::desired::Purpose;
use crate::gardener::state::terraform::address;
use crate::gardener::state::{Key, Stored};
use crate::testing::witness::text;

impl World {
    pub async fn assert_gone(&self) {
        assert_eq!(self.witness.contents().await, self.given, "{}", self.story);
    }

    pub async fn assert_whole(&self) {
        let (made, story, is_rich) = (self.made().await, &self.story, self.layout == Layout::Rich);
        let (families, subnets) = if is_rich { (2, 4) } else { (1, 1) };
        let counts = ["networks", "subnets", "routers", "security_groups", "keypairs", "share_networks"]
            .map(|kind| items(&made[kind]).len());
        assert_eq!(counts, [1, subnets, usize::from(!is_rich), 1, 1, usize::from(is_rich)], "{story}: {made}");

        let router = if is_rich { &json!(GIVEN_ROUTER) } else { &made["routers"][0]["id"] };
        let is_interface = |port: &&Value| port["device_owner"] == "network:router_interface";
        let interfaces: Vec<_> = items(&made["ports"]).iter().filter(is_interface).map(|it| &it["device_id"]).collect();
        assert_eq!(interfaces, vec![router; families], "{story}");
        let rules = items(&made["security_groups"][0]["security_group_rules"]);
        let count = |direction: &str| rules.iter().filter(|rule| rule["direction"] == direction).count();
        assert!(count("ingress") == 3 * families && count("egress") >= families, "{story}: {rules:?}");
        assert_eq!(text(&made["keypairs"][0]["keypair"]["public_key"]).trim(), self.public_key(), "{story}");
        assert_eq!(subnet(&made, Purpose::Nodes)["dns_nameservers"], json!(self.dns_servers), "{story}");
        self.assert_named(&made, router);
    }

    /// Both the state and `providerStatus` name what the cloud holds.
    fn assert_named(&self, made: &Value, router: &Value) {
        let stored = Stored::choose(Some(&self.state()), None).unwrap();
        assert_eq!(stored.backend(), Some(self.backend), "{}", self.story);
        let (known, status) = (stored.known(), &self.provider_status);
        let networks = &status["networks"];
        let subnets = Purpose::ALL.map(|purpose| {
            let reported = items(&networks["subnets"]).iter().find(|subnet| subnet["purpose"] == purpose.name());
            (Key::subnet(purpose), &subnet(made, purpose)["id"], reported.map_or(&Value::Null, |subnet| &subnet["id"]))
        });
        let others = [
            (Key::ROUTER, router, &networks["router"]["id"]),
            (Key::NETWORK, &made["networks"][0]["id"], &networks["id"]),
            (Key::SECURITY_GROUP, &made["security_groups"][0]["id"], &status["securityGroups"][0]["id"]),
            (
                Key::id_of(crate::gardener::optional::ALL[0]),
                &made["share_networks"][0]["id"],
                &networks["shareNetwork"]["id"],
            ),
            (Key::KEY_PAIR, &made["keypairs"][0]["keypair"]["name"], &status["node"]["keyName"]),
        ];
        for (key, real, reported) in others.into_iter().chain(subnets) {
            assert_eq!((known.get(key), reported), (real.as_str(), real), "{}: {key:?}", self.story);
        }
        if self.backend == Backend::Terraform {
            assert_eq!(stored.tfstate().id(address::NETWORK).as_deref(), known.get(Key::NETWORK), "{}", self.story);
        }
    }

    /// The project's contents apart from what was given, which must be as it was.
    async fn made(&self) -> Value {
        let mut contents = self.witness.contents().await;
        for (kind, list) in contents.as_object_mut().unwrap() {
            let given = items(&self.given[kind]);
            assert!(given.iter().all(|item| items(list).contains(item)), "{}: given {kind} changed", self.story);
            list.as_array_mut().unwrap().retain(|item| !given.contains(item));
        }
        contents
    }
}

fn subnet(made: &Value, purpose: Purpose) -> &Value {
    items(&made["subnets"]).iter().find(|subnet| subnet["name"] == purpose.subnet_name(NAME)).unwrap_or(&Value::Null)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}
