//! Everything that a reconcile needs to know of the cloud, read before anything is written.

mod checks;
mod gateway;
mod immutable;
mod overlaps;
mod read;
mod shoot;
mod warnings;

pub use self::overlaps::subnet_description;
pub use self::read::floating_pool;
pub use self::shoot::{Observed, ObservedSubnet, Source};
use super::Job;
use crate::gardener::desired::{Desired, DesiredSubnet, Purpose};
use crate::gardener::error::Error;
use crate::gardener::state::Key;
use crate::resources::listing::Listing;

/// gardenlet finishes a migration from dual stack only while the status has the ranges of both families.
fn with_leftover_subnets(job: &Job<'_>, mut desired: Desired) -> Desired {
    for purpose in Purpose::ALL.into_iter().skip(desired.subnets.len()) {
        if job.known.get(Key::subnet(purpose)).is_some() {
            desired.subnets.push(DesiredSubnet {
                purpose,
                spec: purpose.subnet_spec(&job.name),
                range: None,
                is_leftover: true,
            });
        }
    }
    desired
}

impl Observed {
    /// Fails if the config cannot be met in this cloud.
    pub async fn read(job: &Job<'_>, desired: &Desired) -> Result<Self, Error> {
        Self::read_unless_idle(job, desired, None).await
    }

    /// With `is_idle`, a listing of the whole project is tried first, and is believed only if there is nothing to do.
    pub async fn read_unless_idle(
        job: &Job<'_>,
        desired: &Desired,
        is_idle: Option<fn(&Job<'_>, &Self) -> bool>,
    ) -> Result<Self, Error> {
        job.observe("read the cloud", async {
            let listed = async {
                let (is_idle, listing) = (is_idle?, job.sharing?.listing(&job.scope.cloud)?);
                Box::pin(Self::look(job, desired, Some(&listing))).await.ok().filter(|listed| is_idle(job, listed))
            };
            let observed = match listed.await {
                Some(idle) => idle,
                None => Box::pin(Self::look(job, desired, None)).await?,
            };
            warnings::report(job, &observed);
            Ok(observed)
        })
        .await
    }

    async fn look(job: &Job<'_>, desired: &Desired, listing: Option<&Listing>) -> Result<Self, Error> {
        immutable::check_layout(job, desired).await?;
        let desired = with_leftover_subnets(job, desired.clone());
        let found = read::everything(job, &desired, listing).await?;
        let mut observed = checks::complete(job, desired, found).await?;
        observed.drift = warnings::drift(&observed);
        observed.check_project(job)?;
        Ok(observed)
    }

    fn check_project(&self, job: &Job<'_>) -> Result<(), Error> {
        let Desired { router_id, network_id, .. } = &self.desired;
        let is_given = |id: &str| [router_id, network_id].iter().any(|given| given.as_deref() == Some(id));
        let finds_some = (self.router.is_some() && router_id.is_none())
            || (self.network.is_some() && network_id.is_none())
            || self.subnets.iter().any(|subnet| subnet.existing().is_some())
            || self.security_group.is_some()
            || self.wanted_optional().any(|(_, found)| found.is_some());
        if finds_some { Ok(()) } else { job.check_empty_project(is_given) }
    }
}
