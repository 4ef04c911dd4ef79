use super::Verdict::{Adopt, Contested, Foreign, Given, Ours, Unrelated};
use super::*;
use crate::openstack::neutron::{Header, Network};

const EVIDENCE: [Evidence; 5] =
    [Evidence::None, Evidence::Name, Evidence::Attached, Evidence::Recorded, Evidence::Given];

#[test]
fn every_mark_and_every_evidence_has_its_verdict() {
    for (claim, adopts, verdicts) in [
        (Claim::Ours, true, [Ours, Ours, Ours, Ours, Given]),
        (Claim::Ours, false, [Ours, Ours, Ours, Ours, Given]),
        (Claim::Unconfirmed, true, [Adopt, Adopt, Adopt, Adopt, Given]),
        (Claim::Unconfirmed, false, [Contested, Contested, Adopt, Adopt, Given]),
        (Claim::Unmarked, true, [Unrelated, Adopt, Adopt, Adopt, Given]),
        (Claim::Unmarked, false, [Unrelated, Contested, Adopt, Adopt, Given]),
        (Claim::Namesake("u".into()), true, [Contested, Contested, Contested, Foreign, Given]),
        (Claim::Namesake("u".into()), false, [Contested, Contested, Contested, Foreign, Given]),
        (Claim::Foreign("o".into()), true, [Unrelated, Unrelated, Unrelated, Foreign, Given]),
        (Claim::Foreign("o".into()), false, [Unrelated, Unrelated, Unrelated, Foreign, Given]),
    ] {
        assert_eq!(EVIDENCE.map(|evidence| judge(&claim, evidence, adopts)), verdicts, "{claim:?} {adopts}");
    }
}

/// Each word is a candidate and its ID: `ours`, `old`, `other` or `bare` for its mark, then `+rec` or `+used`.
fn resolution(owner: &Owner, candidates: &str) -> Resolution<Network> {
    let network = |word: &str| {
        let description = match word.split(['+', '2']).next().unwrap() {
            "ours" => "[rootstock:f/n][uid:1]",
            "old" => "[rootstock:f/n]",
            "other" => "[rootstock:f/n][uid:2]",
            _ => "",
        };
        let header = Header { id: word.into(), description: description.into(), ..Header::default() };
        Network { header, ..Network::default() }
    };
    let evidence = |one: &Network| if one.id().contains("+rec") { Evidence::Recorded } else { Evidence::Name };
    resolve(owner, "p", candidates.split(' ').map(network), evidence)
}

fn ids<'a>(all: impl IntoIterator<Item = &'a Owned<Network>>) -> String {
    all.into_iter().map(|one| one.id()).collect::<Vec<_>>().join(" ")
}

fn kind(error: Error) -> String {
    format!("{error:?}").split(' ').next().unwrap().into()
}

#[test]
fn a_reconcile_chooses_one_and_a_deletion_takes_what_is_proven() {
    let owner = Owner::new("f", "n").with_uid(Some("1"));
    for (candidates, chosen_and_duplicates, deleted) in [
        ("bare", "bare", "bare"),
        ("bare bare2", "Ambiguous", "Ambiguous"),
        ("bare ours", "ours", "ours"),
        ("bare+rec ours", "bare+rec ours", "bare+rec ours"),
        ("ours ours2 old", "ours2 old ours", "old ours ours2"),
        ("ours+used ours2", "ours+used ours2", "ours+used ours2"),
        ("ours+rec ours2+used", "ours+rec", "ours+rec ours2+used"),
        ("ours+used ours2+used", "Ambiguous", "ours+used ours2+used"),
        ("other", "Contested", ""),
        ("other ours", "ours", "ours"),
        ("other+rec ours", "Contested", "ours"),
    ] {
        let choice = resolution(&owner, candidates).choose(|one| one.id().contains("+used"));
        let choice = choice.map_or_else(kind, |choice| ids(choice.chosen.iter().chain(&choice.duplicates)));
        let deletion = resolution(&owner, candidates).for_deletion().map_or_else(kind, |all| ids(&all));
        assert_eq!((&*choice, &*deletion), (chosen_and_duplicates, deleted), "{candidates}");
    }
}

#[test]
fn adoption_marks_and_says_when_a_name_is_all_it_has() {
    let (blind, owner) = (Owner::new("f", "n"), Owner::new("f", "n").with_uid(Some("1")));
    for (owner, candidate, mark, is_by_name) in [
        (&owner, "ours", None, false),
        (&owner, "old", Some("[rootstock:f/n][uid:1]"), false),
        (&owner, "bare", Some("[rootstock:f/n][uid:1]"), true),
        (&owner, "bare+rec", Some("[rootstock:f/n][uid:1]"), false),
        (&blind, "bare", Some("[rootstock:f/n]"), true),
        (&blind, "other", None, true),
    ] {
        let found = resolution(owner, candidate).into_owned().remove(0);
        assert_eq!((found.marked_description(), found.is_by_name()), (mark, is_by_name), "{candidate}");
    }
}
