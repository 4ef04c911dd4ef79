//! The configuration file, in upstream's format: which parts of a host are looked after, and three options.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, bail};
use serde_json::Value;

use crate::yaml;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Host,
    Bmc,
    Kernel,
    Memory,
    Processor,
    Interface,
    Address,
    Route,
    Monitor,
    Osd,
    Partition,
    PhysicalVolume,
    VolumeGroup,
    FileSystemTypes,
    FileSystemSizes,
}

/// Each switch below `reconcilers.host`, and the parts that it turns off.
const SWITCHES: [(&str, &[Part]); 18] = {
    use Part::*;
    [
        ("", &[Host]),
        ("bmc", &[Bmc]),
        ("kernel", &[Kernel]),
        ("memory", &[Memory]),
        ("processor", &[Processor]),
        ("networking", &[Interface, Address, Route]),
        ("networking.interface", &[Interface]),
        ("networking.address", &[Address]),
        ("networking.route", &[Route]),
        ("storage", &[Monitor, Osd, Partition, PhysicalVolume, VolumeGroup, FileSystemTypes, FileSystemSizes]),
        ("storage.monitor", &[Monitor]),
        ("storage.osd", &[Osd]),
        ("storage.partition", &[Partition]),
        ("storage.physicalVolume", &[PhysicalVolume]),
        ("storage.volumeGroup", &[VolumeGroup]),
        ("storage.filesystems", &[FileSystemTypes, FileSystemSizes]),
        ("storage.fileSystemTypes", &[FileSystemTypes]),
        ("storage.fileSystemSizes", &[FileSystemSizes]),
    ]
};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Switches {
    off: Vec<Part>,
    pub stops_after_in_sync: bool,
    /// How many of a system's hosts may be out of service after a lock.
    pub max_unavailable: usize,
    /// `None` if the file does not say.
    pub requires_https: Option<bool>,
}

impl Default for Switches {
    fn default() -> Self {
        Self { off: Vec::new(), stops_after_in_sync: true, max_unavailable: 1, requires_https: None }
    }
}

impl Switches {
    /// A file that is not there leaves everything on.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            bytes => Self::parse(&yaml::decode(&bytes?)?),
        };
        read().with_context(|| format!("reading {}", path.display()))
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let root = yaml::parse(text)?.into_iter().find(|document| !document.is_null()).unwrap_or_default();
        let mut off = Vec::new();
        for (name, parts) in SWITCHES {
            if flag(&root, &format!("{name}.enabled"))? == Some(false) {
                off.extend(parts);
            }
        }
        let stops_after_in_sync = flag(&root, "stopAfterInSync")?.unwrap_or(true);
        let max_unavailable = match find(&root, "reconcilers.host.maxUnavailable")? {
            None | Some(Value::Null) => 1,
            Some(value) => (value.as_u64().and_then(|count| usize::try_from(count).ok()).filter(|count| *count > 0))
                .context("reconcilers.host.maxUnavailable must be a whole number, 1 or more")?,
        };
        Ok(Self { off, stops_after_in_sync, max_unavailable, requires_https: flag(&root, "bmc.httpsRequired")? })
    }

    pub fn is_on(&self, part: Part) -> bool {
        !self.off.contains(&part) && !self.off.contains(&Part::Host)
    }
}

fn flag(root: &Value, name: &str) -> anyhow::Result<Option<bool>> {
    let path = format!("reconcilers.host.{}", name.trim_start_matches('.'));
    match find(root, &path).with_context(|| format!("looking for {path}"))? {
        None | Some(Value::Null) => Ok(None),
        Some(Value::Bool(flag)) => Ok(Some(*flag)),
        Some(Value::String(text)) if text.eq_ignore_ascii_case("true") => Ok(Some(true)),
        Some(Value::String(text)) if text.eq_ignore_ascii_case("false") => Ok(Some(false)),
        Some(other) => bail!("{path} must be true or false, not {other}"),
    }
}

/// As upstream reads it: keys in any case, and a key may hold several steps of the path.
fn find<'a>(value: &'a Value, path: &str) -> anyhow::Result<Option<&'a Value>> {
    let fields = match value {
        Value::Null => return Ok(None),
        Value::Object(fields) => fields,
        other => bail!("there is {other} where a map should be"),
    };
    for (key, inner) in fields {
        let Some((_, rest)) = path.split_at_checked(key.len()).filter(|(head, _)| head.eq_ignore_ascii_case(key))
        else {
            continue;
        };
        let found = match rest.strip_prefix('.') {
            Some(rest) => find(inner, rest)?,
            None => rest.is_empty().then_some(inner),
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_switch_turns_off_what_is_below_it_in_any_spelling() {
        let text =
            "reconcilers: {system: {enabled: false}, Host: {networking.enabled: 'false', stopafterinsync: false}}";
        let switches = Switches::parse(text).unwrap();
        assert!(!switches.is_on(Part::Route) && switches.is_on(Part::Osd) && !switches.stops_after_in_sync);
        assert_eq!(Switches::parse("").unwrap(), Switches::default());
    }

    #[test]
    fn a_wrong_value_is_named() {
        let problem = |text| format!("{:#}", Switches::parse(text).unwrap_err());
        let wrong = problem("reconcilers: {host: {bmc: {httpsRequired: 7}}}");
        assert_eq!(wrong, "reconcilers.host.bmc.httpsRequired must be true or false, not 7");
        assert!(problem("reconcilers: {host: {bmc: false}}").ends_with("there is false where a map should be"));
    }
}
