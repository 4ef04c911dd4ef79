//! What a dry run has written, and the placeholders that it has given out.

use std::collections::{BTreeMap, HashSet};
use std::net::Ipv4Addr;

use parking_lot::Mutex;
use serde_json::Value;

/// In the reserved range 240.0.0.0/4, far from where people borrow addresses.
const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(255, 128, 0, 1);

/// The project, the region and the collection.
pub type Collection = (String, String, &'static str);

#[derive(Default)]
pub struct DryRun {
    /// By ID. `None` is a deletion.
    pub(super) written: Mutex<BTreeMap<Collection, BTreeMap<String, Option<Value>>>>,
    placeholders: Mutex<HashSet<String>>,
}

impl DryRun {
    /// Whether only a real run would know this ID, address or single-address range.
    pub fn is_placeholder(&self, text: &str) -> bool {
        self.placeholders.lock().contains(text.trim_end_matches("/32"))
    }

    pub(super) fn placeholder(&self, make: impl FnOnce(u32) -> String) -> String {
        let mut all = self.placeholders.lock();
        let text = make(all.len() as u32);
        all.insert(text.clone());
        text
    }

    pub(super) fn new_id(&self) -> String {
        self.placeholder(|count| format!("00000000-0000-0000-0000-{count:012x}"))
    }

    pub(super) fn new_address(&self) -> String {
        self.placeholder(|count| Ipv4Addr::from_bits(FIRST_ADDRESS.to_bits() + count).to_string())
    }
}
