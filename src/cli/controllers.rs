//! The controllers' names, as `--controllers` takes them.

use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::cluster_api::Controller;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Name {
    Infrastructure,
    Bastion,
    Heartbeat,
    ClusterApi(Controller),
    Host,
}

impl ValueEnum for Name {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Name>> = LazyLock::new(|| {
            [
                &[Name::Infrastructure, Name::Bastion, Name::Heartbeat],
                &Controller::ALL.map(Name::ClusterApi)[..],
                &[Name::Host],
            ]
            .concat()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Infrastructure => "infrastructure".into(),
            Self::Bastion => "bastion".into(),
            Self::Heartbeat => "heartbeat".into(),
            Self::ClusterApi(controller) => controller.kind().kind.to_lowercase(),
            Self::Host => "host".into(),
        }))
    }
}
