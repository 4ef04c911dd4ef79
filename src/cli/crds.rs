//! `rootstock crds`.

use std::collections::BTreeSet;

use kube::CustomResourceExt;
use serde::Serialize;

use super::controllers::Name;
use super::output::{self, Format};
use crate::cluster_api::Controller;
use crate::cluster_api::api::definitions::WebhookService;
use crate::gardener::api::{Bastion, Cluster, Infrastructure};

#[derive(clap::Args)]
pub struct Args {
    /// Print the CRDs and admission policies that these controllers of `run` need
    #[arg(long, value_delimiter = ',', default_value = "infrastructure", value_name = "NAMES")]
    controllers: Vec<Name>,
    /// Serve Cluster API's kinds as v1beta2 too, converted by the webhook behind this Service; add its caBundle yourself
    #[arg(long, value_parser = service, value_name = "NAMESPACE/NAME")]
    webhook_service: Option<WebhookService>,
}

fn service(text: &str) -> Result<WebhookService, &'static str> {
    let parts = text.split_once('/').filter(|(namespace, name)| !namespace.is_empty() && !name.is_empty());
    parts
        .map(|(namespace, name)| WebhookService { namespace: namespace.into(), name: name.into() })
        .ok_or("must be NAMESPACE/NAME")
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let has_bastions = args.controllers.contains(&Name::Bastion);
    if has_bastions || args.controllers.contains(&Name::Infrastructure) {
        let all = [Cluster::crd(), Infrastructure::crd()].into_iter().chain(has_bastions.then(Bastion::crd));
        all.into_iter().try_for_each(|crd| print(&crd))?;
    }
    let chosen = Controller::ALL.into_iter().filter(|it| args.controllers.contains(&Name::ClusterApi(*it)));
    let kinds: BTreeSet<_> = chosen.flat_map(Controller::crds).collect();
    kinds
        .into_iter()
        .flat_map(|kind| kind.manifests(args.webhook_service.as_ref()))
        .try_for_each(|manifest| print(&manifest))?;
    if args.controllers.contains(&Name::Host) {
        crate::starlingx::crds::all().iter().try_for_each(print)?;
    }
    Ok(())
}

fn print(manifest: &impl Serialize) -> anyhow::Result<()> {
    output::print(&format!("---\n{}", Format::Yaml.encode(manifest)?))
}
