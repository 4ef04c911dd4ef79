//! `rootstock crds`.

use std::collections::BTreeSet;

use kube::CustomResourceExt;
use serde::Serialize;

use super::output::{self, Format};
use crate::cluster_api::api::definitions::Kind;
use crate::gardener::api::{Cluster, Infrastructure};

#[derive(clap::Args)]
pub struct Args {
    /// Print the CRDs and admission policies that these controllers of `run` need
    #[arg(long, value_delimiter = ',', default_value = "infrastructure", value_name = "NAMES")]
    controllers: Vec<Controller>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "lower")]
enum Controller {
    Infrastructure,
    Heartbeat,
    OpenStackServer,
    OpenStackFloatingIpPool,
    OpenStackCluster,
    OpenStackMachine,
    Image,
    Host,
}

impl Controller {
    /// A server may refer to an Image, but that CRD is ORC's unless we run its controller.
    fn cluster_api_kinds(self) -> &'static [Kind] {
        match self {
            Self::Infrastructure | Self::Heartbeat | Self::Host => &[],
            Self::OpenStackServer => &[Kind::Identity, Kind::Server],
            Self::OpenStackFloatingIpPool => &[Kind::Identity, Kind::Pool],
            Self::OpenStackCluster => &[Kind::Identity, Kind::Server, Kind::Cluster, Kind::ClusterTemplate],
            Self::OpenStackMachine => {
                &[Kind::Identity, Kind::Server, Kind::Cluster, Kind::Machine, Kind::MachineTemplate]
            }
            Self::Image => &[Kind::Image],
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if args.controllers.contains(&Controller::Infrastructure) {
        [Cluster::crd(), Infrastructure::crd()].iter().try_for_each(print)?;
    }
    let kinds: BTreeSet<_> = args.controllers.iter().flat_map(|controller| controller.cluster_api_kinds()).collect();
    kinds.into_iter().flat_map(|kind| kind.manifests()).try_for_each(|manifest| print(&manifest))?;
    if args.controllers.contains(&Controller::Host) {
        crate::starlingx::crds::all().iter().try_for_each(print)?;
    }
    Ok(())
}

fn print(manifest: &impl Serialize) -> anyhow::Result<()> {
    output::print(&format!("---\n{}", Format::Yaml.encode(manifest)?))
}
