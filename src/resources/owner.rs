//! The ownership mark: `[rootstock:FAMILY/NAME][uid:UID][garden:IDENTITY]`, at the end of a description.
//!
//! The description is the one free field that Neutron takes in a create request: tags need a second request,
//! which a crash could lose. Each part has brackets of its own, so that a reader of the earlier parts still finds those.

use crate::openstack::neutron::Header;

const OPEN: &str = "[rootstock:";
const OPEN_UID: &str = "[uid:";
const OPEN_GARDEN: &str = "[garden:";
/// The services' limit, in characters.
const MAX_DESCRIPTION: usize = 255;
/// These leave room for some text before the mark.
const MAX_NAME: usize = 140;
const MAX_PART: usize = 36;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Owner {
    name: String,
    /// Tells apart owners of one name. It must survive a move to another cluster.
    uid: Option<String>,
    /// Whom to ask whether the owner is alive. It has no say in whose a resource is.
    garden: Option<String>,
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
        Self { name: format!("{family}/{name}"), uid: None, garden: None, adopts: true }
    }

    pub fn with_uid(self, uid: Option<&str>) -> Self {
        Self { uid: uid.and_then(Self::spelling), ..self }
    }

    pub fn in_garden(self, identity: Option<&str>) -> Self {
        Self { garden: identity.and_then(Self::spelling), ..self }
    }

    /// A UID or a garden's identity as a mark has it: itself if it is short and plain, else its digest.
    pub fn spelling(text: &str) -> Option<String> {
        let is_plain = text.len() <= MAX_PART && text.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
        (!text.is_empty()).then(|| if is_plain { text.into() } else { digest(text) })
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

    pub fn garden(&self) -> Option<&str> {
        self.garden.as_deref()
    }

    /// As much of `text` as fits, with the mark after it. The garden is left out before any text is.
    pub fn describe(&self, text: &str) -> String {
        // A user's text must not pass for another owner's mark.
        let text = text.replace(OPEN, "[rootstock ");
        let [whole, mark] = self.marks();
        if text.chars().count() + whole.len() < MAX_DESCRIPTION {
            return format!("{text} {whole}");
        }
        let text: String = text.chars().take(MAX_DESCRIPTION.saturating_sub(mark.len() + 1)).collect();
        format!("{text} {mark}")
    }

    pub fn description(&self) -> String {
        self.describe("Managed by Rootstock")
    }

    /// An existing description with the mark in it. `None` if it has it already, or if that would cost some of its text.
    pub(super) fn added_to(&self, description: &str) -> Option<String> {
        let earlier = Self::of(description);
        // An owner that does not know its garden takes the mark's word for it.
        let garden = self.garden.clone().or_else(|| earlier.as_ref()?.garden.clone());
        let marked = Self { garden, ..self.clone() }.marks().map(|mark| match earlier.as_ref().map(Self::marks) {
            Some([earlier, _]) => description.replacen(&earlier, &mark, 1),
            None => format!("{description} {mark}").trim_start().into(),
        });
        marked.into_iter().find(|it| it.chars().count() <= MAX_DESCRIPTION).filter(|marked| marked != description)
    }

    /// The owner that a description names.
    pub fn of(description: &str) -> Option<Self> {
        let (name, mut rest) = description.split_once(OPEN)?.1.split_once(']')?;
        let [uid, garden] = [OPEN_UID, OPEN_GARDEN].map(|open| {
            let value;
            (value, rest) = rest.strip_prefix(open)?.split_once(']')?;
            Some(value.into())
        });
        Some(Self { name: name.into(), uid, garden, adopts: true })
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

    /// With the garden, and without.
    fn marks(&self) -> [String; 2] {
        let part = |open, value: &Option<String>| value.as_ref().map(|it| format!("{open}{it}]")).unwrap_or_default();
        let short = format!("{OPEN}{}]{}", self.name, part(OPEN_UID, &self.uid));
        [format!("{short}{}", part(OPEN_GARDEN, &self.garden)), short]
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
            ("Cluster Nodes [rootstock:gardener/shoot--p--a][uid:u-1][garden:live]", "p", Claim::Ours),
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

    #[test]
    fn the_garden_is_added_where_it_is_known_and_has_room() {
        let unaware = Owner::new("f", "n").with_uid(Some("u"));
        let (owner, short) = (unaware.clone().in_garden(Some("live")), "[rootstock:f/n][uid:u]");
        let (whole, text) = (format!("{short}[garden:live]"), "x".repeat(230));
        for (owner, before, after) in [
            (&owner, format!("a {short} b"), Some(format!("a {whole} b"))),
            (&owner, format!("a {short}[garden:dev] b"), Some(format!("a {whole} b"))),
            (&owner, whole.clone(), None),
            (&unaware, whole.clone(), None),
            (&owner, text.clone(), Some(format!("{text} {short}"))),
            (&owner, format!("{text} {short}"), None),
        ] {
            assert_eq!(owner.added_to(&before), after);
        }
        assert_eq!(owner.describe(&text), format!("{text} {short}"));
        let odd = unaware.in_garden(Some("x][garden:live"));
        assert_eq!(Owner::of(&odd.description()), Some(odd));
    }
}
