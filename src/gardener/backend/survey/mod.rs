//! Everything that a reconcile needs to know of the cloud, read before anything is written.

mod checks;
mod gateway;
mod immutable;
mod observed;
mod overlaps;
mod read;
mod warnings;

pub use self::observed::{Source, SubnetSurvey, Survey};
pub use self::overlaps::subnet_description;
pub use self::read::floating_pool;
use super::Job;
use crate::gardener::error::Error;
use crate::gardener::state::Key;
use crate::gardener::wanted::{Purpose, Wanted, WantedSubnet};

/// gardenlet finishes a migration from dual stack only while the status has the ranges of both families.
fn with_leftover_subnets(job: &Job<'_>, mut wanted: Wanted) -> Wanted {
    for purpose in Purpose::ALL.into_iter().skip(wanted.subnets.len()) {
        if job.known.get(Key::subnet(purpose)).is_some() {
            wanted.subnets.push(WantedSubnet {
                purpose,
                spec: purpose.subnet_spec(&job.name),
                range: None,
                is_leftover: true,
            });
        }
    }
    wanted
}

impl Survey {
    /// Fails if the config cannot be met in this cloud.
    pub async fn take(job: &Job<'_>, wanted: &Wanted) -> Result<Self, Error> {
        job.observe("read the cloud", async {
            immutable::check_layout(job, wanted).await?;
            let wanted = with_leftover_subnets(job, wanted.clone());
            let found = read::everything(job, &wanted).await?;
            let mut survey = checks::complete(job, wanted, found).await?;
            survey.drift = warnings::drift(&survey);
            survey.check_project(job)?;
            warnings::report(job, &survey);
            Ok(survey)
        })
        .await
    }

    fn check_project(&self, job: &Job<'_>) -> Result<(), Error> {
        let Wanted { router_id, network_id, .. } = &self.wanted;
        let is_given = |id: &str| [router_id, network_id].iter().any(|given| given.as_deref() == Some(id));
        let finds_some = (self.router.is_some() && router_id.is_none())
            || (self.network.is_some() && network_id.is_none())
            || self.subnets.iter().any(|subnet| subnet.existing().is_some())
            || self.security_group.is_some()
            || self.share_network.is_some();
        if finds_some { Ok(()) } else { job.check_empty_project(is_given) }
    }
}
