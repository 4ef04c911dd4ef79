//! Which of the host's interfaces stays as which of the profile's, and what the profile leaves open.

use super::links::{self, Kind, Link};
use super::mtus;
use super::ports::wanted;
use crate::starlingx::api::{Common, items};
use crate::starlingx::plan::step::stand_in;
use crate::starlingx::plan::{Facts, Plan};
use crate::starlingx::sysinv::{Interface, Inventory};

pub struct Layout {
    /// Lowest first.
    pub links: Vec<Link>,
}

/// The host's interfaces, with UUIDs in `uses`.
pub fn rows(inventory: &Inventory) -> Vec<Interface> {
    let id = |name: &String| inventory.interfaces.iter().find(|it| it.ifname == *name).map(|it| it.uuid.clone());
    let row = |it: &Interface| Interface { uses: it.uses.iter().filter_map(id).collect(), ..it.clone() };
    inventory.interfaces.iter().map(row).collect()
}

impl Layout {
    pub fn new(facts: Facts, rows: &[Interface], plan: &mut Plan) -> Self {
        let stands_on = |link: &Link, placed: &[Link]| {
            (link.is_port() || !link.lowers.is_empty())
                && link.lowers.iter().all(|it| placed.iter().any(|lower| lower.name() == it))
        };
        let (all, adrift) = links::lowest_first(wanted(facts, rows, plan), stands_on);
        for link in adrift.iter().filter(|_| !plan.is_held()).collect::<Vec<_>>() {
            plan.block(format!(
                "interface {:?}: what it stands on, {:?}, does not lead down to a port",
                link.name(),
                link.lowers
            ));
        }
        let mut layout = Self { links: Vec::new() };
        for mut link in all.clone() {
            let row = layout.counterpart(&link, facts, rows, &all);
            (link.id, link.is_new) =
                (row.map_or_else(|| stand_in("interface", link.name()), |it| it.uuid.clone()), row.is_none());
            settle_networks(&mut link, row, facts, &all);
            settle_rates(&mut link, row, facts);
            layout.links.push(link);
        }
        mtus::settle(&mut layout.links, facts, plan);
        layout
    }

    pub fn named(&self, name: &str) -> Option<&Link> {
        self.links.iter().find(|link| link.name() == name)
    }

    pub fn keeping(&self, id: &str) -> Option<&Link> {
        self.links.iter().find(|link| link.id == id)
    }

    pub fn lowers<'a>(&'a self, link: &'a Link) -> impl Iterator<Item = &'a Link> {
        link.lowers.iter().filter_map(|name| self.named(name))
    }

    pub fn lower_ids(&self, link: &Link) -> Vec<String> {
        self.lowers(link).map(|lower| lower.id.clone()).collect()
    }

    /// An interface that sysinv cannot change into the wanted one is no counterpart, and so is made anew.
    fn counterpart<'a>(&self, link: &Link, facts: Facts, rows: &'a [Interface], all: &[Link]) -> Option<&'a Interface> {
        if let Kind::Port(port) = &link.kind {
            return rows.iter().find(|row| facts.inventory.port_of(row) == Some(port));
        }
        let class_now = |lower: &Link| rows.iter().find(|row| row.uuid == lower.id).map_or("none", Interface::class);
        let firm: Vec<_> =
            self.lowers(link).filter(|it| !drives_off_uppers(class_now(it), it.class())).map(|it| &it.id).collect();
        let fits = |row: &&Interface| {
            let is_like =
                row.iftype == link.iftype() && row.class() == link.class() && self.keeping(&row.uuid).is_none();
            is_like && row.uses.iter().any(|id| firm.contains(&id)) && is_same(link, row)
        };
        let is_anothers = |row: &&Interface| link.kind == Kind::Shared && all.iter().any(|it| it.name() == row.ifname);
        let mut fitting = rows.iter().filter(fits);
        fitting.clone().find(|row| row.ifname == link.name()).or_else(|| fitting.find(|row| !is_anothers(row)))
    }
}

/// sysinv refuses these changes of class while the interface is used.
fn drives_off_uppers(from: &str, to: &str) -> bool {
    matches!(
        (from, to),
        ("platform", "data" | "pci-passthrough") | ("data" | "pci-sriov" | "pci-passthrough", "platform")
    )
}

/// A VF is never patched in these. A new name would even count its functions twice.
fn is_same(link: &Link, row: &Interface) -> bool {
    match link.kind {
        Kind::Vlan(id) => row.vlan_id == id,
        Kind::Vf => {
            row.ifname == link.name()
                && link.vf_count == Some(row.sriov_numvfs)
                && link.vf_driver.iter().all(|driver| *driver == row.sriov_vf_driver)
                && link.common.max_tx_rate.iter().all(|rate| *rate == row.max_tx_rate.unwrap_or(0))
        }
        _ => true,
    }
}

/// A list that is left out keeps what the interface has, unless another is given it or the class rules it out.
fn settle_networks(link: &mut Link, row: Option<&Interface>, facts: Facts, all: &[Link]) {
    let row = row.filter(|row| row.class() == link.class());
    let settle = |list: fn(&Common) -> &Option<Vec<String>>, now: Option<Vec<String>>, is_exclusive: bool| {
        let rivals =
            || all.iter().filter(|it| it.name() != link.name() && (it.class() == "data") == (link.class() == "data"));
        let is_free = |name: &String| !is_exclusive || rivals().all(|it| !items(list(&it.common)).contains(name));
        let mut names =
            list(&link.common).clone().unwrap_or_else(|| now.into_iter().flatten().filter(is_free).collect());
        names.sort();
        names.dedup();
        names
    };
    let mut networks = settle(|it| &it.platform_networks, row.map(|it| facts.inventory.networks_of(it)), true);
    let data =
        settle(|it| &it.data_networks, row.map(|it| facts.inventory.data_networks_of(it)), link.class() == "data");
    // The other names are pools, which only say where addresses come from.
    networks.retain(|name| {
        link.class() != "data" && (facts.system.network(name).is_some() || facts.system.pool(name).is_none())
    });
    (link.networks, link.data_networks) = (networks, data);
}

/// A limit that is left out stays, unless a new class or network may rule it out.
fn settle_rates(link: &mut Link, row: Option<&Interface>, facts: Facts) {
    let gains_no_network =
        |row: &&Interface| link.networks.iter().all(|it| facts.inventory.networks_of(row).contains(it));
    if let Some(row) = row.filter(|row| row.class() == link.class()).filter(gains_no_network) {
        link.common.max_tx_rate = link.common.max_tx_rate.or(row.max_tx_rate);
        link.common.max_rx_rate = link.common.max_rx_rate.or(row.max_rx_rate);
    }
}
