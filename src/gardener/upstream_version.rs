//! Which release of upstream's extension has to read what we write, and what suits it.
//!
//! Its Worker and ControlPlane controllers fail on a key of `providerStatus` that they
//! do not know, and after a hand-back its Infrastructure controller reads our state.

use serde_json::Value;

use super::desired::Desired;
use crate::resources::subnet::Range;

/// The oldest release of upstream's extension that has to read `providerStatus`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
#[non_exhaustive]
pub enum ProviderStatusVersion {
    /// That of upstream's pods in the seed, else the one that the status suits now.
    #[default]
    Auto,
    /// v1.44 and older: no `externalFixedIP` and no `cidr`.
    #[value(name = "v1.44")]
    V1_44,
    /// v1.45 and newer: `cidr` only where a subnet pool chose it.
    #[value(name = "v1.45")]
    V1_45,
    /// v1.55 and newer: every key.
    #[value(name = "v1.55")]
    V1_55,
}

/// The `N` of `v1.N`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u32);

/// Who reads an operation's results.
#[derive(Debug, Clone, Copy)]
pub enum Reader {
    Standalone,
    /// `None` if no pod of upstream's shows its version.
    InSeed(Option<Version>),
}

impl Version {
    /// From an image such as `provider-openstack:v1.44.2`, with or without a digest after it.
    pub fn of_image(image: &str) -> Option<Self> {
        let (_, tag) = image.split('@').next()?.rsplit_once(':')?;
        tag.strip_prefix("v1.")?.split('.').next()?.parse().ok().map(Self)
    }
}

impl Reader {
    /// Whether flow state is to have the kind that upstream gave it up to v1.40.
    pub fn needs_old_state_kind(self, stored: Option<&Value>) -> bool {
        match self {
            Self::InSeed(Some(Version(minor))) => minor <= 40,
            _ => stored.is_some_and(|state| state["kind"] == "FlowState"),
        }
    }
}

impl ProviderStatusVersion {
    /// Never `Auto`. `before` is the present `providerStatus`.
    pub(super) fn for_shoot(self, reader: Reader, before: Option<&Value>, desired: &Desired) -> Self {
        let networks = before.map(|status| &status["networks"]).filter(|networks| networks.is_object());
        let uses_pool = desired.subnets.first().is_some_and(|nodes| matches!(nodes.range, Some(Range::Pool { .. })));
        match (reader, networks) {
            _ if self != Self::Auto => self,
            (Reader::InSeed(Some(Version(55..))), _) => Self::V1_55,
            (Reader::InSeed(Some(Version(45..))), _) => Self::V1_45,
            (Reader::InSeed(Some(_)), _) => Self::V1_44,
            (_, Some(networks)) if !networks["subnets"][0]["cidr"].is_null() => Self::V1_55,
            (_, Some(networks)) if !networks["router"]["externalFixedIP"].is_null() => Self::V1_45,
            // No older release has these.
            _ if uses_pool || desired.is_dual_stack() => Self::V1_45,
            (Reader::Standalone, None) => Self::V1_45,
            // Every release reads this.
            _ => Self::V1_44,
        }
    }
}
