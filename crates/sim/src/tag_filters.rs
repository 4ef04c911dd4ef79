//! The four tag filters, which Neutron, Nova and Octavia share.

use super::record::Record;

pub const NAMES: [&str; 4] = ["tags", "tags-any", "not-tags", "not-tags-any"];

/// Whether the record passes a filter, or `None` if that is not a tag filter.
pub fn passes(record: &Record, filter: &str, values: &[&str]) -> Option<bool> {
    let mut wanted = values.iter().flat_map(|value| value.split(','));
    let has = |tag: &str| record.list("tags").iter().any(|it| it == tag);
    match filter {
        "tags" => Some(wanted.all(has)),
        "tags-any" => Some(wanted.any(has)),
        "not-tags" => Some(!wanted.all(has)),
        "not-tags-any" => Some(!wanted.any(has)),
        _ => None,
    }
}
