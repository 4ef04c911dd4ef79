//! From a Host and its profiles to what the host is to be.
//!
//! ```text
//! built-in < root of the base chain < ... < spec.profile < spec.overrides  =  the composite
//! captured defaults < the composite                                        =  the desired profile
//! ```

mod capture;
mod defaults;
mod desired;
mod merge;
mod spelling;
mod unknown;
mod validation;

use kube::ResourceExt;

pub use self::capture::{capture, capture_interfaces};
pub use self::defaults::Defaults;
pub use self::desired::Desired;
pub use self::spelling::{canonical_bmc_type, canonical_ip, canonical_mac, subnet};
pub use self::unknown::refuse_unknown;
use super::api::{Host, HostProfile, Profile};
use super::report::Report;
use crate::operator::objects::{Object, Objects};

/// All that the manifests say of one host.
#[derive(Debug, Clone)]
pub struct Composite {
    /// Weakest first. They are kept apart until the host's disks are known, since one disk has several names.
    layers: Vec<Profile>,
    pub profile: Profile,
    /// Of the profile that the Host names.
    pub generation: Option<i64>,
}

impl Composite {
    /// Follows the chain, merges it and checks the result.
    pub async fn of(objects: &Objects, host: &Host) -> Result<Self, Report> {
        let chain = chain(objects, host).await?;
        let generation = chain.first().and_then(|profile| profile.metadata.generation);
        let layers = chain.into_iter().rev().map(|profile| profile.spec).chain(host.spec.overrides.clone());
        let composite = Self::of_layers(layers.collect()).map_err(Report::invalid)?;
        match validation::problems(host, &composite.profile) {
            problems if problems.is_empty() => Ok(Self { generation, ..composite }),
            problems => Err(Report::invalid(problems.join("; "))),
        }
    }

    fn of_layers(mut layers: Vec<Profile>) -> Result<Self, String> {
        let built_in = Profile { provisioning_mode: Some("dynamic".into()), ..Profile::default() };
        layers.insert(0, built_in);
        layers.iter_mut().for_each(spelling::normalise);
        Ok(Self { profile: merge::all(&layers)?, layers, generation: None })
    }
}

/// The profile that the Host names, then its bases.
async fn chain(objects: &Objects, host: &Host) -> Result<Vec<HostProfile>, Report> {
    if host.spec.profile.is_empty() {
        return Err(Report::invalid("spec.profile is required"));
    }
    let (mut chain, mut next) = (Vec::<HostProfile>::new(), Some(host.spec.profile.clone()));
    while let Some(name) = next {
        let path = || chain.iter().map(ResourceExt::name_any).chain([name.clone()]).collect::<Vec<_>>().join(" -> ");
        if chain.iter().any(|profile| profile.own_name() == name) {
            return Err(Report::invalid(format!("the base profiles form a cycle: {}", path())));
        }
        let Some((profile, stored)) = objects.get_as_stored::<HostProfile>(host.home(), &name).await? else {
            let field = chain.last().map_or("spec.profile".into(), |it| format!("the base of {:?}", it.own_name()));
            return Err(Report::unusable(format!("{field}: there is no HostProfile {name:?} in this namespace")));
        };
        refuse_unknown(&profile, &stored)?;
        next = profile.spec.base.clone().filter(|base| !base.is_empty());
        chain.push(profile);
    }
    Ok(chain)
}
