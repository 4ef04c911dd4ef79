//! What is alive, and so which of a project's resources are orphans.

use std::collections::{BTreeMap, BTreeSet};

use kube::{Api, Client};
use serde_json::Value;

use super::garden::Garden;
use crate::gardener::api::{Cluster, Infrastructure};
use crate::gardener::bastion::orphans as bastions;
use crate::gardener::error::Error;
use crate::gardener::identity::shoot_uid;
use crate::gardener::seed::{self, SELF_HOSTED};
use crate::operator::requests::{absent_as_none, with_retry};
use crate::resources::orphans::Orphan;

/// The shoots of the seeds and gardens that have been read.
#[derive(Default)]
pub struct Living {
    /// The cluster in which each was seen, by technical ID.
    shoots: BTreeMap<String, String>,
    /// The same, by UID.
    uids: BTreeMap<String, String>,
    /// Each string in their configs and statuses. A resource whose ID is among them is in use, whatever it is called.
    mentions: BTreeSet<String>,
    bastions: BTreeSet<String>,
    /// The shoots whose Bastions have been listed. Any other may have some.
    with_bastions: BTreeSet<String>,
    /// For each shoot of a seed that some mark names, the UID that it puts into its own. One for each seed that has it.
    marked_uids: BTreeMap<String, Vec<Option<String>>>,
    /// By identity, whether each is known to be the garden of one of the seeds.
    gardens: BTreeMap<Option<String>, bool>,
}

impl Living {
    /// A Cluster counts too: in a migration, a shoot has no Infrastructure for a while.
    ///
    /// So does an Infrastructure that cannot be read, whose problem is returned. Clusters are large, so only those are
    /// read that bear on `candidates`.
    pub async fn add_seed(&mut self, client: &Client, name: &str, candidates: &[&Orphan]) -> Result<Vec<Error>, Error> {
        let (mut shoots, api) = (seed::cluster_names(client).await?, Api::<Cluster>::all(client.clone()));
        let (mut infras, mut problems) = (Vec::new(), Vec::new());
        for found in seed::infrastructures(client, None).await? {
            infras.push(found.unwrap_or_else(|unreadable| {
                self.add_mentions(&unreadable.object.data);
                problems.push(unreadable.error());
                *unreadable.stand_in
            }));
        }
        infras.iter().for_each(|infra| self.add(infra, name));
        match bastions::living(client).await {
            Err(error) if error.has_code(403) => {}
            found => {
                self.bastions.extend(found?);
                self.with_bastions.extend(shoots.clone());
            }
        }
        let marked = candidates.iter().filter(|it| it.is_marked());
        let named: BTreeSet<_> = marked.map(|it| bastions::shoot_of(&it.owner).unwrap_or(&it.owner)).collect();
        let infras: BTreeMap<_, _> = infras.iter().map(|infra| (infra.shoot(), infra)).collect();
        for shoot in shoots.iter().filter(|shoot| named.contains(shoot.as_str())) {
            let infra = infras.get(shoot.as_str()).copied();
            let uid = match shoot_uid(infra, None) {
                None => shoot_uid(infra, absent_as_none(with_retry(|| api.get(shoot)).await)?.as_ref()),
                recorded => recorded,
            };
            self.marked_uids.entry(shoot.clone()).or_default().push(uid);
        }
        // A self-hosted shoot's Cluster is not named after it.
        if self.shoots.contains_key(SELF_HOSTED) || shoots.iter().any(|shoot| shoot == SELF_HOSTED) {
            let cluster = absent_as_none(with_retry(|| api.get(SELF_HOSTED)).await)?;
            shoots.extend(cluster.as_ref().and_then(Cluster::technical_id).map(Into::into));
        }
        self.shoots.extend(shoots.into_iter().map(|shoot| (shoot, name.into())));
        Ok(problems)
    }

    pub fn add_garden(&mut self, garden: Garden, name: &str, has_a_seed: bool) {
        garden.configs.iter().for_each(|config| self.add_mentions(config));
        for shoot in garden.technical_ids {
            self.shoots.entry(shoot).or_insert_with(|| name.into());
        }
        self.uids.extend(garden.uids.into_iter().map(|uid| (uid, name.into())));
        *self.gardens.entry(garden.identity).or_default() |= has_a_seed;
    }

    pub fn count(&self) -> usize {
        self.shoots.keys().filter(|shoot| *shoot != SELF_HOSTED).count()
    }

    /// The cluster that has the shoot of this technical ID or UID.
    pub fn place_of(&self, shoot: &str) -> Option<&str> {
        self.shoots.get(shoot).or(self.uids.get(shoot)).map(String::as_str)
    }

    /// Whether its mark names a garden that has been read.
    pub fn garden_would_know(&self, orphan: &Orphan) -> bool {
        orphan.garden.is_some() && self.gardens.get(&orphan.garden) == Some(&true)
    }

    /// Why the one owner of these marks may be alive, although none of the clusters has it.
    pub fn doubt(&self, marked: &[Orphan]) -> Option<String> {
        let Orphan { owner, uid, .. } = marked.first()?;
        let is_here = |shoot| self.marked_uids.get(shoot).is_some_and(|uids| uids.contains(uid));
        if bastions::shoot_of(owner).is_some_and(|shoot| self.with_bastions.contains(shoot) && is_here(shoot)) {
            return None;
        }
        let doubt = if self.shoots.contains_key(owner) {
            "a shoot of this name has another UID, but may be the same one, restored from a backup"
        } else if self.gardens.is_empty() {
            "it may live on another seed, which only the garden can rule out"
        } else if marked.iter().all(|orphan| orphan.garden.is_none()) {
            "its mark names no garden, so it may be another garden's, or be managed from files"
        } else {
            // A description may have had no room for the garden, so the marks that have one speak for all.
            let unproven = marked.iter().find(|orphan| orphan.garden.is_some() && !self.garden_would_know(orphan))?;
            if let Some(garden) = unproven.garden.as_ref().filter(|_| !self.gardens.contains_key(&unproven.garden)) {
                return Some(format!("its mark names the garden {garden:?}, which must be given too"));
            }
            "the seeds have no shoot, so nothing shows that the garden is theirs"
        };
        Some(doubt.into())
    }

    fn add(&mut self, infra: &Infrastructure, seed: &str) {
        self.shoots.insert(infra.shoot().into(), seed.into());
        let values = infra.spec.provider_config.iter().chain(infra.provider_status()).chain(infra.state());
        values.for_each(|value| self.add_mentions(value));
    }

    /// Not only the known fields: an ID under a misspelt or newer one must not pass for an orphan's.
    fn add_mentions(&mut self, value: &Value) {
        match value {
            // Neutron takes an ID in upper case too.
            Value::String(text) => self.mentions.extend([text.clone(), text.trim().to_lowercase()]),
            Value::Array(items) => items.iter().for_each(|item| self.add_mentions(item)),
            Value::Object(fields) => {
                self.mentions.extend(fields.keys().cloned());
                fields.values().for_each(|field| self.add_mentions(field));
            }
            _ => {}
        }
    }

    /// Those of `candidates` that belong to none of the shoots, in order.
    pub fn orphans(&self, mut candidates: Vec<Orphan>) -> Vec<Orphan> {
        candidates.retain(|found| !self.has_name(found) && !self.mentions.contains(&found.id));
        candidates.retain(|found| self.has_lost_its_bastion(found).unwrap_or_else(|| !self.has_uid(found)));
        candidates.sort();
        candidates
    }

    /// A name does not shield what an earlier shoot has left, or its successor could never be built.
    fn has_name(&self, found: &Orphan) -> bool {
        let differs = |uid: &Option<String>| uid.is_some() && found.uid.is_some() && *uid != found.uid;
        let is_a_namesakes = self.marked_uids.get(&found.owner).is_some_and(|uids| uids.iter().all(differs));
        self.shoots.contains_key(&found.owner) && !is_a_namesakes
    }

    fn has_uid(&self, found: &Orphan) -> bool {
        found.uid.as_ref().is_some_and(|uid| self.uids.contains_key(uid))
    }

    /// `None` unless it is of a bastion in a living shoot.
    fn has_lost_its_bastion(&self, found: &Orphan) -> Option<bool> {
        if self.bastions.contains(&found.owner) {
            return Some(false);
        }
        let shoots = self.shoots.keys().filter(|shoot| bastions::may_be_of(&found.owner, shoot));
        shoots.map(|shoot| self.with_bastions.contains(shoot)).min()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn marked(owner: &str, uid: &str, garden: Option<&str>) -> Orphan {
        Orphan { owner: owner.into(), uid: Some(uid.into()), garden: garden.map(Into::into), ..Orphan::default() }
    }

    #[test]
    fn a_resource_is_an_orphan_only_if_no_seed_can_have_its_owner() {
        let names = |names: &[&str]| names.iter().map(|name| (*name).into()).collect();
        let places = |names: &[&str]| names.iter().map(|name| ((*name).into(), "seed".into())).collect();
        let living = Living {
            shoots: places(&["shoot--a--here", "shoot--a--elsewhere"]),
            with_bastions: names(&["shoot--a--here"]),
            marked_uids: [("shoot--a--here".into(), vec![Some("u".into())])].into(),
            bastions: names(&["shoot--a--here/cli", "shoot--a--here-cli-bastion-00000"]),
            uids: places(&["u"]),
            ..Living::default()
        };
        for (owner, uid, is_orphan) in [
            ("shoot--a--here", Some("u"), false),
            ("shoot--a--here", None, false),
            ("shoot--a--here", Some("earlier"), true),
            ("shoot--a--elsewhere", Some("earlier"), false),
            ("shoot--a--here/cli", Some("u"), false),
            ("shoot--a--here/old", Some("u"), true),
            ("shoot--a--elsewhere/cli", None, false),
            ("shoot--a--gone/cli", Some("v"), true),
            ("shoot--a--here-cli-bastion-00000", None, false),
            ("shoot--a--here-old-bastion-00000", None, true),
            ("shoot--a--elsewhere-cli-bastion-00000", None, false),
        ] {
            let found = Orphan { owner: owner.into(), uid: uid.map(Into::into), ..Orphan::default() };
            assert_eq!(living.orphans(vec![found]).len(), usize::from(is_orphan), "{owner}");
        }
        // The second is of a namesake in another garden, whose Bastions have not been listed.
        let marks = [("shoot--a--here/old", "u"), ("shoot--a--here/old", "v"), ("shoot--a--gone/cli", "u")];
        assert_eq!(marks.map(|(owner, uid)| living.doubt(&[marked(owner, uid, None)]).is_some()), [false, true, true]);
    }

    #[test]
    fn an_id_under_any_field_of_a_living_shoot_is_no_orphans() {
        let infra = json!({
            "metadata": {"namespace": "shoot--a--living"},
            "spec": {"type": "openstack", "region": "r", "providerConfig": {"networks": {"ruoter": {"id": "given"}}}},
            "status": {"providerStatus": {"networks": {"subnets": [{"id": "reported"}]}}},
        });
        let mut living = Living::default();
        living.add(&serde_json::from_value(infra).unwrap(), "seed");
        let candidate =
            |id: &str| Orphan { owner: "shoot--a--dead".into(), kind: "router", id: id.into(), ..Orphan::default() };
        let found = living.orphans(["given", "reported", "report"].map(candidate).into());
        assert_eq!(found.iter().map(|orphan| &orphan.id).collect::<Vec<_>>(), ["report"]);
    }

    #[test]
    fn a_shoot_of_the_garden_is_known_by_its_uid_too_and_only_the_seeds_garden_lifts_a_doubt() {
        let garden = || {
            let mut garden = Garden { identity: Some("live".into()), ..Garden::default() };
            garden.projects.insert("garden-a-1f3e2".into(), "a".into());
            garden.add(&crate::gardener::validation::shoot::Shoot(
                json!({"metadata": {"name": "new", "namespace": "garden-a-1f3e2", "uid": "u"}}),
            ));
            garden
        };
        let mut living = Living::default();
        living.add_garden(garden(), "garden", false);
        let [by_name, by_uid, gone] = [("shoot--a--new", "v"), ("other", "u"), ("shoot--a--old", "w")]
            .map(|(owner, uid)| marked(owner, uid, Some("live")));
        let found = living.orphans(vec![by_name, by_uid, gone.clone()]);
        assert!(found == [gone] && living.doubt(&found).is_some());
        living.add_garden(garden(), "garden", true);
        for (gardens, is_sure) in [
            (&[Some("live")][..], true),
            (&[None, Some("live")], true),
            (&[None], false),
            (&[Some("dev")], false),
            (&[Some("live"), Some("dev")], false),
        ] {
            let marks = Vec::from_iter(gardens.iter().map(|garden| marked("shoot--a--old", "w", *garden)));
            assert_eq!(living.doubt(&marks).is_none(), is_sure, "{gardens:?}");
        }
    }
}
