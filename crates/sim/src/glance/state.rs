//! The images that Glance holds, and who finds them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::content::Content;
use super::image::{is_visible, new_image};
use crate::accounts;
use crate::call::Caller;
use crate::record::Record;
use crate::reply::{Outcome, Refusal};
use crate::table::Table;

#[derive(Serialize, Deserialize)]
pub struct Glance {
    pub(super) images: Table,
    /// The images whose data had the wrong format. Glance leaves it in the store, in the way of any more.
    #[serde(default)]
    pub(super) spoiled: BTreeSet<String>,
}

/// Every region has one public image, also one from a data file that knew no images.
impl Default for Glance {
    fn default() -> Self {
        let mut content = Content::default();
        content.absorb(&[0; 512]);
        let fields =
            json!({"name": "lab-image", "visibility": "public", "disk_format": "raw", "container_format": "bare"});
        let mut images = Table::default();
        images.insert(new_image(&accounts::project_id(accounts::ADMIN)).with(fields).with(content.into_fields()));
        Self { images, spoiled: BTreeSet::new() }
    }
}

impl Glance {
    pub fn find(&self, caller: &Caller, id: &str) -> Outcome<&Record> {
        let image = self.images.get(id).filter(|image| is_visible(image, caller));
        image.ok_or_else(|| Refusal::new(404, format!("No image found with ID {id}")))
    }

    pub(super) fn find_to_change(&self, caller: &Caller, id: &str) -> Outcome<&Record> {
        let image = Some(self.find(caller, id)?).filter(|image| caller.may_manage(image));
        image.ok_or_else(|| Refusal::new(403, "You are not authorized to complete this action."))
    }
}
