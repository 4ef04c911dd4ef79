//! The one rule that says whose a resource is. It is pure, and the only source of an [`Owned`],
//! which is what a change or a deletion of something that exists starts from.

#[cfg(test)]
mod tests;

use std::ops::Deref;

use super::{Claim, CloudResource, Error, Owner};
use crate::engine::{Action, Change};

/// What ties a resource to an owner, apart from its mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    None,
    /// It has the name, and whatever else upstream would have given it.
    Name,
    /// It is joined to something that is ours.
    Attached,
    /// A state or a status has its ID.
    Recorded,
    /// The user supplied it.
    Given,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Ours,
    /// Ours, and still to be marked.
    Adopt,
    /// Used, and never changed or deleted.
    Given,
    Unrelated,
    /// It may be a namesake's. It stays, and no second one is made beside it.
    Contested,
    /// Recorded as ours, and another's.
    Foreign,
}

/// `adopts` says whether the owner may have resources from another controller.
pub fn judge(claim: &Claim, evidence: Evidence, adopts: bool) -> Verdict {
    match (claim, evidence) {
        (_, Evidence::Given) => Verdict::Given,
        (Claim::Ours, _) => Verdict::Ours,
        (Claim::Foreign(_) | Claim::Namesake(_), Evidence::Recorded) => Verdict::Foreign,
        (Claim::Foreign(_), _) | (Claim::Unmarked, Evidence::None) => Verdict::Unrelated,
        (Claim::Namesake(_), _) => Verdict::Contested,
        (_, Evidence::Attached | Evidence::Recorded) => Verdict::Adopt,
        _ if adopts => Verdict::Adopt,
        _ => Verdict::Contested,
    }
}

impl Verdict {
    pub fn permits_change(self) -> bool {
        matches!(self, Self::Ours | Self::Adopt)
    }
}

impl Evidence {
    /// For a candidate that has the name or the recorded ID.
    pub fn by_id_or_name(id: &str, recorded: Option<&str>) -> Self {
        if Some(id) == recorded { Self::Recorded } else { Self::Name }
    }

    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::None }
    }
}

/// A resource that its owner may change and delete.
#[derive(Debug, Clone)]
pub struct Owned<T> {
    resource: T,
    claim: Claim,
    evidence: Evidence,
    is_by_name: bool,
    marked_description: Option<String>,
}

/// The candidates, sorted by verdict.
pub struct Resolution<T> {
    owned: Vec<Owned<T>>,
    foreign: Vec<Error>,
    contested: Vec<Error>,
}

/// The one to use, and what a repeated create has left beside it.
pub struct Choice<T> {
    pub chosen: Option<Owned<T>>,
    pub duplicates: Vec<Owned<T>>,
}

pub fn resolve<T: CloudResource>(
    owner: &Owner,
    project_id: &str,
    candidates: impl IntoIterator<Item = T>,
    evidence: impl Fn(&T) -> Evidence,
) -> Resolution<T> {
    let mut resolution = Resolution { owned: Vec::new(), foreign: Vec::new(), contested: Vec::new() };
    for resource in candidates {
        let (claim, evidence) = (owner.claim(resource.header(), project_id), evidence(&resource));
        match judge(&claim, evidence, owner.adopts()) {
            Verdict::Ours | Verdict::Adopt => resolution.owned.push(Owned::new(owner, resource, claim, evidence)),
            Verdict::Foreign => resolution.foreign.push(refusal(&resource, claim)),
            Verdict::Contested => resolution.contested.push(refusal(&resource, claim)),
            Verdict::Given | Verdict::Unrelated => {}
        }
    }
    // So that a plan and the run after it keep the same one.
    resolution.owned.sort_by(|a, b| a.id().cmp(b.id()));
    resolution
}

fn refusal<T: CloudResource>(resource: &T, claim: Claim) -> Error {
    match claim {
        Claim::Foreign(owner) => Error::Foreign { kind: T::LABEL, id: resource.id().into(), owner },
        Claim::Namesake(uid) => Error::Contested { what: resource.title(), uid: Some(uid) },
        _ => Error::Contested { what: resource.title(), uid: None },
    }
}

impl<T: CloudResource> Owned<T> {
    fn new(owner: &Owner, resource: T, claim: Claim, evidence: Evidence) -> Self {
        // An owner that does not know its UID can neither confirm a mark nor improve it.
        let is_blind = claim == Claim::Unconfirmed && owner.uid().is_none();
        let is_by_name = evidence <= Evidence::Name && (claim == Claim::Unmarked || is_blind);
        let marked_description = owner.added_to(&resource.header().description).filter(|_| !is_blind);
        Self { resource, claim, evidence, is_by_name, marked_description }
    }

    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    pub fn is_marked(&self) -> bool {
        self.claim != Claim::Unmarked
    }

    /// Whether nothing but a name shows it to be ours.
    pub fn is_by_name(&self) -> bool {
        self.is_by_name
    }

    /// The description that adoption gives it, if it needs one and has room.
    pub fn marked_description(&self) -> Option<&str> {
        self.marked_description.as_deref()
    }

    pub fn deletion(&self) -> Change {
        Change::new(Action::Delete, T::LABEL, self.name()).with_id(self.id()).found_by_name(self.is_by_name)
    }

    pub fn into_inner(self) -> T {
        self.resource
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.resource
    }
}

impl<T: CloudResource> Resolution<T> {
    pub fn owned(&self) -> &[Owned<T>] {
        &self.owned
    }

    /// For a kind of which an owner has any number.
    pub fn into_owned(self) -> Vec<Owned<T>> {
        self.owned
    }

    /// Why each candidate stays that looked like ours.
    pub fn refusals(&self) -> impl Iterator<Item = &Error> {
        self.foreign.iter().chain(self.contested.iter().filter(|_| self.owned.is_empty()))
    }

    pub fn keeping(mut self, keep: impl Fn(&Owned<T>) -> bool) -> Self {
        self.owned.retain(keep);
        self
    }

    /// What a deletion takes. An unmarked namesake counts only if it is the only candidate.
    pub fn for_deletion(self) -> Result<Vec<Owned<T>>, Error> {
        let (proven, named): (Vec<_>, Vec<_>) =
            self.owned.into_iter().partition(|one| one.is_marked() || one.evidence > Evidence::Name);
        if proven.is_empty() && named.len() > 1 {
            return Err(Error::ambiguous(named.iter().map(Deref::deref)));
        }
        Ok(if proven.is_empty() { named } else { proven })
    }

    /// The recorded one, else the attached one, else one that `is_used`, else a marked one, else an unmarked one.
    pub fn choose(self, is_used: impl Fn(&T) -> bool) -> Result<Choice<T>, Error> {
        let only = |evidence| match &self.owned.iter().filter(|one| one.evidence == evidence).collect::<Vec<_>>()[..] {
            [one] => Some(one.id().to_owned()),
            _ => None,
        };
        let known = only(Evidence::Recorded).or_else(|| only(Evidence::Attached));
        self.choose_preferring(known.as_deref(), is_used)
    }

    /// As `choose`, with `preferred` in the first place.
    pub fn choose_preferring(self, preferred: Option<&str>, is_used: impl Fn(&T) -> bool) -> Result<Choice<T>, Error> {
        let Self { mut owned, foreign, contested } = self;
        if let Some(refusal) = foreign.into_iter().chain(contested.into_iter().filter(|_| owned.is_empty())).next() {
            return Err(refusal);
        }
        let rank = |one: &Owned<T>| (Some(one.id()) == preferred, is_used(one), one.is_marked());
        owned.sort_by_key(rank);
        let chosen = owned.pop();
        if let Some(best) = chosen.as_ref().filter(|best| is_used(best) || !best.is_marked())
            && owned.last().is_some_and(|next| rank(next) == rank(best))
        {
            let equals = owned.iter().chain([best]).filter(|one| rank(one) == rank(best));
            return Err(Error::ambiguous(equals.map(Deref::deref)));
        }
        owned.retain(|one| one.is_marked() && !is_used(one) && one.evidence != Evidence::Attached);
        Ok(Choice { chosen, duplicates: owned })
    }
}

impl<T> Default for Choice<T> {
    fn default() -> Self {
        Self { chosen: None, duplicates: Vec::new() }
    }
}
