//! `rootstock crds`.

use std::collections::BTreeSet;

use kube::CustomResourceExt;
use serde::Serialize;

use super::controllers::Name;
use super::output::{self, Format};
use crate::cluster_api::Controller;
use crate::gardener::api::{Cluster, Infrastructure};

#[derive(clap::Args)]
pub struct Args {
    /// Print the CRDs and admission policies that these controllers of `run` need
    #[arg(long, value_delimiter = ',', default_value = "infrastructure", value_name = "NAMES")]
    controllers: Vec<Name>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if args.controllers.contains(&Name::Infrastructure) {
        [Cluster::crd(), Infrastructure::crd()].iter().try_for_each(print)?;
    }
    let chosen = Controller::ALL.into_iter().filter(|it| args.controllers.contains(&Name::ClusterApi(*it)));
    let kinds: BTreeSet<_> = chosen.flat_map(Controller::crds).collect();
    kinds.into_iter().flat_map(|kind| kind.manifests()).try_for_each(|manifest| print(&manifest))?;
    if args.controllers.contains(&Name::Host) {
        crate::starlingx::crds::all().iter().try_for_each(print)?;
    }
    Ok(())
}

fn print(manifest: &impl Serialize) -> anyhow::Result<()> {
    output::print(&format!("---\n{}", Format::Yaml.encode(manifest)?))
}
