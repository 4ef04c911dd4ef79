//! A system's networks, pools and PTP objects.
//!
//! Of a kind that the files have, there are just those, so that a misspelt name shows. Any other is made up.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{System, number};
use crate::sim::blueprint::{AddressPool, Blueprint, DataNetwork, Network, PtpInterface};
use crate::starlingx::api::{Common, items};

/// What a bootstrap can make, under the name of its type.
const USUAL: [&str; 9] =
    ["mgmt", "oam", "cluster-host", "pxeboot", "admin", "storage", "ironic", "cluster-pod", "cluster-service"];
const LEAST_MTU: u32 = 576;

impl System<'_> {
    pub(super) fn add_networks(&self, blueprint: &mut Blueprint) {
        blueprint.networks = self.networks();
        blueprint.address_pools = self.pools();
        blueprint.data_networks = self.data_networks();
        blueprint.ptp_interfaces = self.ptp_interfaces();
        blueprint.ptp_instances = self.ptp_instances(&blueprint.ptp_interfaces);
    }

    /// The names in one list of the interfaces.
    fn named(&self, list: impl Fn(&Common) -> &[String]) -> BTreeSet<&str> {
        let interfaces = self.profiles().filter_map(|profile| profile.interfaces.as_ref()).flat_map(|it| it.all());
        interfaces.flat_map(list).map(String::as_str).collect()
    }

    fn networks(&self) -> Vec<Network> {
        let given = self.specs("PlatformNetwork");
        let used = self.named(|it| if it.class == "data" { &[] } else { items(&it.platform_networks) });
        let used = used.into_iter().filter(|name| given.is_empty() || USUAL.contains(name));
        let network = |name: &str| {
            let spec = given.get(name).copied().unwrap_or(&Value::Null);
            let kind = spec["type"].as_str().unwrap_or(if USUAL.contains(&name) { name } else { "other" });
            Network {
                name: name.into(),
                kind: kind.into(),
                pool: spec["associatedAddressPools"][0].as_str().map(Into::into),
            }
        };
        used.chain(given.keys().copied()).collect::<BTreeSet<_>>().into_iter().map(network).collect()
    }

    /// In older manifests, a PlatformNetwork has its subnet in itself.
    fn pools(&self) -> Vec<AddressPool> {
        let pool = |(name, spec): (&str, &Value)| {
            Some(AddressPool {
                name: name.into(),
                network: spec["subnet"].as_str()?.into(),
                prefix: number(&spec["prefix"])?,
            })
        };
        let given = self.specs("PlatformNetwork").into_iter().chain(self.specs("AddressPool"));
        let given: Vec<_> = given.filter_map(pool).collect();
        if !given.is_empty() {
            return given;
        }
        let used = self.named(|it| if it.class == "data" { items(&it.platform_networks) } else { &[] });
        let made = |(index, name): (u8, &str)| AddressPool {
            name: name.into(),
            network: format!("100.65.{index}.0"),
            prefix: 24,
        };
        (0..=u8::MAX).zip(used).map(made).collect()
    }

    fn data_networks(&self) -> Vec<DataNetwork> {
        let given = self.specs("DataNetwork");
        if given.is_empty() {
            let made = |name: &str| DataNetwork { name: name.into(), kind: "flat".into(), mtu: LEAST_MTU };
            return self.named(|it| items(&it.data_networks)).into_iter().map(made).collect();
        }
        let network = |(name, spec): (&str, &Value)| {
            let usual = DataNetwork::default();
            let kind = spec["type"].as_str().map_or(usual.kind, Into::into);
            DataNetwork { name: name.into(), kind, mtu: number(&spec["mtu"]).unwrap_or(usual.mtu) }
        };
        given.into_iter().map(network).collect()
    }

    fn ptp_interfaces(&self) -> Vec<PtpInterface> {
        let mut given = self.specs("PtpInterface");
        if given.is_empty() {
            given.extend(self.named(|it| items(&it.ptp_interfaces)).into_iter().map(|name| (name, &Value::Null)));
        }
        let interface = |(name, spec): (&str, &Value)| PtpInterface {
            name: name.into(),
            instance: spec["ptpinstance"].as_str().unwrap_or(name).into(),
        };
        given.into_iter().map(interface).collect()
    }

    fn ptp_instances(&self, interfaces: &[PtpInterface]) -> Vec<String> {
        let mut names: BTreeSet<_> = self.specs("PtpInstance").into_keys().map(String::from).collect();
        if names.is_empty() {
            names.extend(self.profiles().flat_map(|profile| items(&profile.ptp_instances)).cloned());
        }
        names.extend(interfaces.iter().map(|interface| interface.instance.clone()));
        names.into_iter().collect()
    }
}
