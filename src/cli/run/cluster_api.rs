//! The flags of the Cluster API controllers, spelt as upstream's.

use std::path::PathBuf;

use super::shared::{self, given};
use crate::cluster_api::{Controller, Options, webhook};
use crate::operator::{Error, endpoints};

const HEADING: &str = "Cluster API";

#[derive(clap::Args)]
#[group(id = "cluster-api")]
pub struct Args {
    /// Serve only objects whose label cluster.x-k8s.io/watch-filter has this value
    #[arg(long, help_heading = HEADING, value_name = "VALUE")]
    watch_filter: Option<String>,
    /// How many servers are worked on at once
    #[arg(long, help_heading = HEADING, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..), value_name = "COUNT")]
    openstackserver_concurrency: u16,
    /// How many machines are worked on at once
    #[arg(long, help_heading = HEADING, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..), value_name = "COUNT")]
    openstackmachine_concurrency: u16,
    /// How many clusters are worked on at once
    #[arg(long, help_heading = HEADING, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..), value_name = "COUNT")]
    openstackcluster_concurrency: u16,
    /// Loopback and link-local ranges from which images may be downloaded all the same
    #[arg(long, help_heading = HEADING, value_delimiter = ',', value_name = "CIDRS")]
    image_allowed_ranges: Vec<ipnet::IpNet>,
    /// Where the webhook that converts to and from v1beta2 is served, such as :9443; 0 turns it off
    #[arg(long, help_heading = HEADING, default_value = "0", value_name = "ADDRESS")]
    webhook_bind_address: String,
    /// The folder with the webhook's tls.crt and tls.key
    #[arg(long, help_heading = HEADING, default_value = "/etc/rootstock/webhook", value_name = "FOLDER")]
    webhook_cert_dir: PathBuf,
}

impl Args {
    /// Every replica serves it, whether it leads or not.
    pub async fn serve_webhook(&self) -> Error {
        endpoints::serve("webhook", &self.webhook_bind_address, Some(&self.webhook_cert_dir), webhook::routes()).await
    }

    pub fn options(&self, shared: &shared::Args, controllers: Vec<Controller>) -> anyhow::Result<Options> {
        Ok(Options {
            namespace: shared.namespace(),
            watch_filter: given(&self.watch_filter),
            ca_certs: shared.ca_certs()?,
            sync_period: shared.sync_period,
            drift_interval: shared.drift_interval(),
            server_concurrency: self.openstackserver_concurrency,
            machine_concurrency: self.openstackmachine_concurrency,
            cluster_concurrency: self.openstackcluster_concurrency,
            image_allowed_ranges: self.image_allowed_ranges.clone(),
            ..Options::new(controllers)
        })
    }
}
