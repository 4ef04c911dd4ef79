//! The platform's share of each NUMA node's memory, and huge pages.

use super::edit::Edit;
use super::{Facts, Plan, if_on};
use crate::engine::Field;
use crate::starlingx::api::{Pages, Profile, items};
use crate::starlingx::switches::Part;
use crate::starlingx::sysinv::Memory;

const PAGES_IN_A_MIB: i64 = 256;
const SMALL: &str = "vm_hugepages_nr_2M_pending";
const LARGE: &str = "vm_hugepages_nr_1G_pending";

/// What one node is to have.
struct Share {
    platform_mib: i64,
    small: i64,
    large: i64,
    vswitch: i64,
    vswitch_page_mib: i64,
}

pub fn plan(facts: Facts) -> Plan {
    if_on(facts, Part::Memory, |plan| {
        let rows = &facts.inventory.memory;
        for stated in items(&facts.stated.memory).iter().filter(|it| rows.iter().all(|row| row.numa_node != it.node)) {
            let is_used = stated.functions.iter().any(|it| it.page_count > 0);
            plan.block_if(is_used, format!("memory: the host has no node {}", stated.node));
        }
        let shares: Vec<_> = rows.iter().map(|row| Share::of(facts, row)).collect();
        for (row, share) in rows.iter().zip(&shares) {
            let Some(step) =
                share.edit(row, facts).step("memory", &format!("node {}", row.numa_node), &["imemorys", &row.uuid])
            else {
                continue;
            };
            if facts.host().personality == "storage" {
                return plan.cannot("memory: sysinv cannot change a storage host's");
            }
            share.check(row, facts, plan);
            plan.steps.push(step);
        }
        let is_mixed = shares.iter().any(|it| it.small > 0) && shares.iter().any(|it| it.large > 0);
        plan.block_if(
            is_mixed && !plan.steps.is_empty(),
            "memory: a host can have huge pages of 2MB or of 1GB, not both",
        );
    })
}

fn pages<'a>(profile: &'a Profile, row: &Memory, function: &str) -> Vec<&'a Pages> {
    let own = items(&profile.memory).iter().filter(|it| it.node == row.numa_node).flat_map(|it| &it.functions);
    own.filter(|it| it.function == function).collect()
}

impl Share {
    fn of(facts: Facts, row: &Memory) -> Self {
        let count = |function, size: &str| {
            pages(facts.profile, row, function).iter().find(|it| it.page_size == size).map(|it| it.page_count)
        };
        // A host has huge pages of one size, so those that the manifests do not give make way for those that they do.
        let vm = |size: &str, now| {
            let mut all = items(&facts.stated.memory).iter().flat_map(|it| &it.functions);
            let has_rival = all.any(|it| it.function == "vm" && it.page_size != size && it.page_count > 0);
            let is_stated = pages(facts.stated, row, "vm").iter().any(|it| it.page_size == size);
            if has_rival && !is_stated { 0 } else { count("vm", size).unwrap_or(now) }
        };
        let (vswitch, stated) = (pages(facts.profile, row, "vswitch"), pages(facts.stated, row, "vswitch"));
        let in_use = vswitch.iter().find(|it| it.page_count > 0);
        let platform = count("platform", "4KB").map(|pages| pages / PAGES_IN_A_MIB).filter(|mib| *mib > 0);
        // Each unlock raises the platform's share to what the release needs, so a default is only a floor.
        let floor = if facts.host().is_locked() {
            row.minimum_platform_reserved_mib.min(row.platform_reserved_mib)
        } else {
            row.platform_reserved_mib
        };
        let is_stated = !pages(facts.stated, row, "platform").is_empty();
        Self {
            platform_mib: platform
                .map_or(row.platform_reserved_mib, |mib| if is_stated { mib } else { mib.max(floor) }),
            small: vm("2MB", row.vm_2m()),
            large: vm("1GB", row.vm_1g()),
            vswitch: in_use.or(vswitch.first()).map_or(row.vswitch(), |it| it.page_count),
            vswitch_page_mib: match in_use.or(stated.first()).map(|it| &*it.page_size) {
                Some("2MB") => 2,
                Some("1GB") => 1024,
                _ => row.vswitch_hugepages_size_mib,
            },
        }
    }

    fn edit(&self, row: &Memory, facts: Facts) -> Edit {
        let mut edit = Edit::default();
        edit.set("platform_reserved_mib", row.platform_reserved_mib, self.platform_mib);
        edit.set(SMALL, row.vm_2m(), self.small);
        edit.set(LARGE, row.vm_1g(), self.large);
        edit.set("vswitch_hugepages_reqd", row.vswitch(), self.vswitch);
        let size_counts = self.vswitch > 0 || (facts.system.has_vswitch() && self.small + self.large > 0);
        if size_counts && self.vswitch_page_mib != row.vswitch_hugepages_size_mib {
            edit.show(Field::changed(
                "vswitch_hugepages_size_mib",
                row.vswitch_hugepages_size_mib,
                self.vswitch_page_mib,
            ));
        }
        // For a count that it is not sent, sysinv checks the pages in use, even if they are to go.
        if [self.small, self.large, row.pages_2m, row.pages_1g].iter().any(|count| *count > 0) {
            edit.send(SMALL, self.small);
            edit.send(LARGE, self.large);
        }
        if size_counts {
            edit.send("vswitch_hugepages_reqd", self.vswitch);
            edit.send("vswitch_hugepages_size_mib", self.vswitch_page_mib);
        }
        edit
    }

    fn check(&self, row: &Memory, facts: Facts, plan: &mut Plan) {
        let mut rule =
            |is_broken, text: &str| plan.block_if(is_broken, format!("memory: node {}: {text}", row.numa_node));
        let (least, has_vswitch) = (row.minimum_platform_reserved_mib, facts.system.has_vswitch());
        let is_too_little = self.platform_mib != row.platform_reserved_mib && self.platform_mib < least;
        rule(is_too_little, &format!("the platform needs {least} MiB, which is {} pages", least * PAGES_IN_A_MIB));
        rule(
            !facts.is_worker() && self.small + self.large + self.vswitch > 0,
            "huge pages need the worker subfunction",
        );
        rule(self.vswitch > 0 && !has_vswitch, "the system has no vswitch to give huge pages to");
        let unlike_vswitch = if self.vswitch_page_mib == 1024 { self.small } else { self.large };
        rule(has_vswitch && unlike_vswitch > 0, "huge pages must have the size of the vswitch's");
        let sizes = pages(facts.profile, row, "vswitch").iter().filter(|it| it.page_count > 0).count();
        rule(sizes > 1, "the vswitch can have pages of only one size");
    }
}
