//! Reading the candidates for what an owner has: by name within the project, and by recorded ID.

use super::cloud_resource::CloudResource;
use super::{Claim, Error, Evidence, Owned, Owner, Resolution, ownership};
use crate::openstack::Cloud;

/// One owner's part of a project.
#[derive(Clone)]
pub struct Scope {
    pub cloud: Cloud,
    pub owner: Owner,
}

impl Scope {
    pub fn claim(&self, resource: &impl CloudResource) -> Claim {
        self.owner.claim(resource.header(), self.cloud.project_id())
    }

    pub fn resolve<T: CloudResource>(
        &self,
        candidates: impl IntoIterator<Item = T>,
        evidence: impl Fn(&T) -> Evidence,
    ) -> Resolution<T> {
        ownership::resolve(&self.owner, self.cloud.project_id(), candidates, evidence)
    }

    /// For a kind whose name and recorded ID are all the evidence there is.
    pub async fn find<T: CloudResource>(&self, name: &str, recorded: Option<&str>) -> Result<Resolution<T>, Error> {
        let candidates = self.candidates(&[name], recorded).await?;
        Ok(self.resolve(candidates, |one: &T| Evidence::by_id_or_name(one.id(), recorded)))
    }

    /// What a create of ours has made, if anything. `fits` narrows it, for example to one network.
    pub async fn created<T: CloudResource>(&self, name: &str, fits: impl Fn(&T) -> bool) -> Result<Option<T>, Error> {
        let named = self.named(&[name]).await?.into_iter().filter(|one| fits(one));
        Ok(self.resolve(named, |_| Evidence::None).into_owned().pop().map(Owned::into_inner))
    }

    /// The resource with this ID, whoever owns it.
    pub async fn recorded<T: CloudResource>(&self, id: Option<&str>) -> Result<Option<T>, Error> {
        match id {
            Some(id) => Ok(self.cloud.get(id).await?),
            None => Ok(None),
        }
    }

    /// The project's resources with one of these names, whoever has marked them.
    pub async fn named<T: CloudResource>(&self, names: &[&str]) -> Result<Vec<T>, Error> {
        let query = T::query(names, self.cloud.project_id());
        let filters: Vec<_> = query.iter().map(|(key, value)| (*key, value.as_str())).collect();
        let mut found: Vec<T> = self.cloud.list(&filters).await?;
        // The services' databases compare names without regard to case.
        found.retain(|resource| names.contains(&resource.name()));
        Ok(found)
    }

    /// As `named`, with the recorded resources too if they have been renamed.
    pub async fn candidates<T: CloudResource>(
        &self,
        names: &[&str],
        recorded: impl IntoIterator<Item = &str>,
    ) -> Result<Vec<T>, Error> {
        let recorded: Vec<_> = recorded.into_iter().collect();
        let mut found: Vec<T> = self.named(names).await?;
        for id in recorded {
            if found.iter().all(|one| one.id() != id) {
                found.extend(self.cloud.get(id).await?);
            }
        }
        Ok(found)
    }

    pub fn is_anothers(&self, resource: &impl CloudResource) -> bool {
        matches!(self.claim(resource), Claim::Foreign(_) | Claim::Namesake(_))
    }
}

/// Several matches are an error that lists them, never a guess.
pub fn only<T: CloudResource>(mut matches: Vec<T>) -> Result<Option<T>, Error> {
    if matches.len() > 1 { Err(Error::ambiguous(&matches)) } else { Ok(matches.pop()) }
}
