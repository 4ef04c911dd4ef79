//! The ownership mark: `[rootstock:FAMILY/NAME][uid:UID]`, at the end of a description.
//!
//! The description is the one free field that Neutron takes in a create request: tags need a second request,
//! which a crash could lose. The UID has brackets of its own, so that a reader of names alone still finds the name.

use crate::openstack::neutron::Header;

const OPEN: &str = "[rootstock:";
const OPEN_UID: &str = "[uid:";
/// The services' limit, in characters.
const MAX_DESCRIPTION: usize = 255;
/// These leave room for some text before the mark.
const MAX_NAME: usize = 140;
const MAX_UID: usize = 36;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Owner {
    name: String,
    /// Tells apart owners of one name. It must survive a move to another cluster.
    uid: Option<String>,
    adopts: bool,
}

/// What a resource's mark says to an owner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Claim {
    Ours,
    /// The names are equal, and the mark or the owner has no UID to confirm it.
    Unconfirmed,
    /// The names are equal, and the mark has this other UID.
    Namesake(String),
    /// Made by hand or by upstream, which marks nothing.
    Unmarked,
    /// Says whose it is.
    Foreign(String),
}

impl Owner {
    /// A name that would not fit into a description ends in its digest instead.
    pub fn new(family: &str, name: &str) -> Self {
        let name = match name.len() <= MAX_NAME {
            true => name.into(),
            false => format!("{}~{}", &name[..name.floor_char_boundary(MAX_NAME - 20)], digest(name)),
        };
        Self { name: format!("{family}/{name}"), uid: None, adopts: true }
    }

    pub fn with_uid(self, uid: Option<&str>) -> Self {
        let is_plain =
            |uid: &str| uid.len() <= MAX_UID && uid.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
        let uid = uid.filter(|uid| !uid.is_empty()).map(|uid| if is_plain(uid) { uid.into() } else { digest(uid) });
        Self { uid, ..self }
    }

    /// Whether it may have resources from another controller, which only their names show.
    pub fn adopting(self, adopts: bool) -> Self {
        Self { adopts, ..self }
    }

    pub fn adopts(&self) -> bool {
        self.adopts
    }

    pub fn uid(&self) -> Option<&str> {
        self.uid.as_deref()
    }

    /// As much of `text` as fits, with the mark after it.
    pub fn describe(&self, text: &str) -> String {
        let mark = self.mark();
        // A user's text must not pass for another owner's mark.
        let text = text.replace(OPEN, "[rootstock ");
        let text: String = text.chars().take(MAX_DESCRIPTION.saturating_sub(mark.len() + 1)).collect();
        format!("{text} {mark}")
    }

    pub fn description(&self) -> String {
        self.describe("Managed by Rootstock")
    }

    /// An existing description with the mark in it. `None` if that would cost some of its text.
    pub(super) fn added_to(&self, description: &str) -> Option<String> {
        let earlier = format!("{OPEN}{}]", self.name);
        let marked = match description.contains(&earlier) {
            true => description.replacen(&earlier, &self.mark(), 1),
            false => format!("{description} {}", self.mark()).trim_start().into(),
        };
        Some(marked).filter(|marked| marked.chars().count() <= MAX_DESCRIPTION)
    }

    /// The owner that a description names.
    pub fn of(description: &str) -> Option<Self> {
        let (name, rest) = description.split_once(OPEN)?.1.split_once(']')?;
        let uid = rest.strip_prefix(OPEN_UID).and_then(|rest| rest.split_once(']')).map(|(uid, _)| uid.into());
        Some(Self { name: name.into(), uid, adopts: true })
    }

    /// The owner's name, if it is of this family.
    pub fn name_in(&self, family: &str) -> Option<&str> {
        self.name.strip_prefix(family)?.strip_prefix('/')
    }

    pub fn claim(&self, resource: &Header, project_id: &str) -> Claim {
        if !resource.project_id.is_empty() && resource.project_id != project_id {
            return Claim::Foreign(format!("project {}", resource.project_id));
        }
        self.claim_of(Self::of(&resource.description))
    }

    pub(super) fn claim_of(&self, marked: Option<Self>) -> Claim {
        let Some(marked) = marked else { return Claim::Unmarked };
        match (marked.uid, &self.uid) {
            _ if marked.name != self.name => Claim::Foreign(marked.name),
            (theirs, ours) if theirs == *ours => Claim::Ours,
            (Some(theirs), Some(_)) => Claim::Namesake(theirs),
            _ => Claim::Unconfirmed,
        }
    }

    fn mark(&self) -> String {
        let uid = self.uid.as_ref().map(|uid| format!("{OPEN_UID}{uid}]")).unwrap_or_default();
        format!("{OPEN}{}]{uid}", self.name)
    }
}

fn digest(text: &str) -> String {
    hex::encode(&ring::digest::digest(&ring::digest::SHA256, text.as_bytes()).as_ref()[..10])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_and_odd_texts_still_give_each_owner_its_own_mark() {
        let [one, other] = ["a", "b"].map(|end| Owner::new("family", &("n".repeat(300) + end)).with_uid(Some("]\n")));
        let description = one.describe(&(other.description() + &"é".repeat(300)));
        assert_ne!(one, other);
        assert_eq!((description.chars().count(), Owner::of(&description)), (MAX_DESCRIPTION, Some(one)));
    }

    /// Clouds hold these texts, so each stays readable for good.
    #[test]
    fn every_released_form_of_the_mark_opens() {
        let owner = Owner::new("gardener", "shoot--p--a").with_uid(Some("u-1"));
        for (description, project, claim) in [
            ("Cluster Nodes [rootstock:gardener/shoot--p--a]", "p", Claim::Unconfirmed),
            ("Cluster Nodes [rootstock:gardener/shoot--p--a][uid:u-1] and a note", "p", Claim::Ours),
            ("[rootstock:gardener/shoot--p--a][uid:u-2]", "p", Claim::Namesake("u-2".into())),
            ("[rootstock:gardener/shoot--p--ab][uid:u-1]", "p", Claim::Foreign("gardener/shoot--p--ab".into())),
            ("[rootstock:gardener/shoot--p--a][uid:u-1]", "q", Claim::Foreign("project q".into())),
            ("Cluster Nodes", "p", Claim::Unmarked),
        ] {
            let header = Header { description: description.into(), project_id: project.into(), ..Header::default() };
            assert_eq!(owner.claim(&header, "p"), claim, "{description}");
        }
    }

    #[test]
    fn adoption_keeps_the_whole_text_or_leaves_no_mark() {
        let owner = Owner::new("f", "n").with_uid(Some("u"));
        for (before, after) in [
            ("", Some("[rootstock:f/n][uid:u]")),
            ("Cluster Nodes", Some("Cluster Nodes [rootstock:f/n][uid:u]")),
            ("Old [rootstock:f/n] note", Some("Old [rootstock:f/n][uid:u] note")),
            (&"x".repeat(240), None),
        ] {
            assert_eq!(owner.added_to(before).as_deref(), after);
        }
    }
}
