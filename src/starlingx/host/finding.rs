//! Which of sysinv's records a Host means.

use crate::operator::objects::Object;
use crate::starlingx::api::{DmiMatch, Host, Match, Profile};
use crate::starlingx::profile::{canonical_bmc_type, canonical_ip, canonical_mac};
use crate::starlingx::sysinv;

pub fn by_id<'a>(host: &Host, all: &'a [sysinv::Host]) -> Option<&'a sysinv::Host> {
    let id = host.status.as_ref()?.id.as_ref()?;
    all.iter().find(|record| record.uuid == *id)
}

pub fn by_name<'a>(host: &Host, all: &'a [sysinv::Host]) -> Option<&'a sysinv::Host> {
    all.iter().find(|record| record.hostname == host.own_name())
}

/// The surer sign wins wherever it is in the list. Claiming a server erases it, so none is picked among several.
pub fn find<'a>(host: &Host, profile: &Profile, all: &'a [sysinv::Host]) -> Result<Option<&'a sysinv::Host>, String> {
    let by_mac = || all.iter().find(|record| Some(canonical_mac(&record.mgmt_mac)) == profile.boot_mac);
    if let Some(record) = by_id(host, all).or_else(|| by_name(host, all)).or_else(by_mac) {
        return Ok(Some(record));
    }
    let Some(criteria) = &host.spec.r#match else { return Ok(None) };
    match &all.iter().filter(|record| record.hostname.is_empty() && matches(criteria, record)).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        several => {
            let macs: Vec<_> = several.iter().map(|record| &*record.mgmt_mac).collect();
            Err(format!("spec.match fits {} servers, with the MAC addresses {}", macs.len(), macs.join(", ")))
        }
    }
}

/// A criterion whose field the record lacks does not hold.
fn matches(criteria: &Match, record: &sysinv::Host) -> bool {
    let is = |wanted: &str, found: &str| !found.is_empty() && wanted.eq_ignore_ascii_case(found);
    let dmi_holds = |DmiMatch { serial_number, asset_tag }: &DmiMatch| {
        let (serial, tag) = (serial_number.as_deref().unwrap_or_default(), asset_tag.as_deref().unwrap_or_default());
        (is(serial, &record.serialid) || is(serial, &record.serial_number))
            && (tag.is_empty() || is(tag, &record.asset_tag))
    };
    let bmc = criteria.board_management.as_ref();
    criteria.boot_mac.iter().all(|mac| is(&canonical_mac(mac), &record.mgmt_mac))
        && bmc.iter().flat_map(|it| &it.address).all(|ip| is(&canonical_ip(ip), &canonical_ip(&record.bm_ip)))
        && bmc
            .iter()
            .flat_map(|it| &it.r#type)
            .all(|word| is(canonical_bmc_type(word), canonical_bmc_type(&record.bm_type)))
        && criteria.dmi.iter().all(dmi_holds)
}

/// Why the wait for a server may never end.
pub fn asset_tag_warning(host: &Host, all: &[sysinv::Host]) -> Option<String> {
    let tag = host.spec.r#match.as_ref()?.dmi.as_ref()?.asset_tag.as_ref()?;
    let text =
        "sysinv reports no asset tags, so spec.match.dmi matches nothing; an empty assetTag goes by the serial number";
    (!tag.is_empty() && all.iter().all(|record| record.asset_tag.is_empty())).then(|| text.into())
}
