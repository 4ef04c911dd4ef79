//! The ownership mark.
//!
//! It is part of the description, the one free field that Neutron takes in a
//! create request: tags need a second request, which a crash could lose.

use crate::openstack::neutron::Header;

const OPEN: &str = "[rootstock:";
/// The services' limit, in characters.
const LONGEST_DESCRIPTION: usize = 255;
/// Leaves room for some text before the mark.
const LONGEST_NAME: usize = 140;

/// Built from names alone, so it survives a move to another cluster.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Owner(String);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Claim {
    Ours,
    /// Made by hand or by upstream, which marks nothing.
    Unmarked,
    /// Says whose it is.
    Foreign(String),
}

impl Owner {
    /// A name that would not fit into a description ends in its digest instead.
    pub fn new(family: &str, name: &str) -> Self {
        if name.len() <= LONGEST_NAME {
            return Self(format!("{family}/{name}"));
        }
        let digest = ring::digest::digest(&ring::digest::SHA256, name.as_bytes());
        let digest = hex::encode(&digest.as_ref()[..10]);
        Self(format!("{family}/{}~{digest}", &name[..name.floor_char_boundary(LONGEST_NAME - digest.len())]))
    }

    /// As much of `text` as fits, with the mark after it.
    pub fn describe(&self, text: &str) -> String {
        let mark = format!("{OPEN}{}]", self.0);
        // A user's text must not pass for another owner's mark.
        let text = text.replace(OPEN, "[rootstock ");
        let text: String = text.chars().take(LONGEST_DESCRIPTION.saturating_sub(mark.len() + 1)).collect();
        format!("{text} {mark}")
    }

    pub fn description(&self) -> String {
        self.describe("Managed by Rootstock")
    }

    /// The owner that a description names.
    pub fn of(description: &str) -> Option<Self> {
        let (_, rest) = description.split_once(OPEN)?;
        Some(Self(rest.split_once(']')?.0.into()))
    }

    /// The owner's name, if it is of this family.
    pub fn name_in(&self, family: &str) -> Option<&str> {
        self.0.strip_prefix(family)?.strip_prefix('/')
    }

    pub fn claim(&self, resource: &Header, project_id: &str) -> Claim {
        if !resource.project_id.is_empty() && resource.project_id != project_id {
            return Claim::Foreign(format!("project {}", resource.project_id));
        }
        match Self::of(&resource.description) {
            Some(owner) if owner == *self => Claim::Ours,
            Some(Self(other)) => Claim::Foreign(other),
            None => Claim::Unmarked,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_and_odd_texts_still_give_each_owner_its_own_mark() {
        let [one, other] = ["a", "b"].map(|end| Owner::new("family", &("n".repeat(300) + end)));
        let description = one.describe(&(other.description() + &"é".repeat(300)));
        assert_ne!(one, other);
        assert_eq!((description.chars().count(), Owner::of(&description)), (LONGEST_DESCRIPTION, Some(one)));
    }

    #[test]
    fn a_claim_needs_the_whole_name_and_the_project() {
        let owner = Owner::new("gardener", "shoot--p--a");
        let claim = |description: String, project_id: &str| {
            owner.claim(&Header { description, project_id: project_id.into(), ..Header::default() }, "p")
        };
        let longer = Owner::new("gardener", "shoot--p--ab");
        assert_eq!(claim(owner.description() + " and a note", "p"), Claim::Ours);
        assert_eq!(claim("Cluster Nodes".into(), "p"), Claim::Unmarked);
        assert_eq!(claim(longer.description(), "p"), Claim::Foreign("gardener/shoot--p--ab".into()));
        assert_eq!(claim(owner.description(), "q"), Claim::Foreign("project q".into()));
    }
}
