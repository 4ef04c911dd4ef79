//! gardenlet makes a shoot's SSH key itself, so a plan has a stand-in for a key that it cannot know.

use crate::engine::{Action, Change, Plan};
use crate::openstack::Resource;
use crate::openstack::nova::KeyPair;

/// In base64, a well-formed line whose key is all zeros. Only plans get it, so it never reaches a cloud.
pub const STAND_IN: &str =
    "c3NoLWVkMjU1MTkgQUFBQUMzTnphQzFsWkRJMU5URTVBQUFBSUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUE=";

pub fn hide(plan: &mut Plan) {
    let fields = plan.changes.iter_mut().filter(|it| it.kind == KeyPair::LABEL).flat_map(|change| &mut change.fields);
    fields.filter(|field| field.name == "public_key").for_each(|field| field.to = None);
}

/// For when the shoot keeps its key, which only its seed knows.
pub fn keep_existing(plan: &mut Plan) {
    let is_replacement = |change: &mut Change| change.kind == KeyPair::LABEL && change.action == Action::Replace;
    if plan.changes.extract_if(.., is_replacement).count() > 0 {
        plan.warnings.push("the key pair is not compared, since only the seed has the key; -n reads it there".into());
    }
}
