//! Which controllers run, and how.

use std::time::Duration;

use futures::future::{BoxFuture, FutureExt};
use kube::api::ApiResource;

use crate::cluster_api::Error;
use crate::cluster_api::api::core::{Cluster, IpAddress, IpAddressClaim, Machine};
use crate::cluster_api::api::definitions::Kind;
use crate::cluster_api::api::{
    Image, OpenStackCluster, OpenStackFloatingIpPool, OpenStackMachine, OpenStackMachineTemplate, OpenStackServer,
};
use crate::cluster_api::context::{Context, Next};
use crate::cluster_api::object_scope::{self, Reconciled};
use crate::operator::runner::kind;

/// A controller, by the kind that it serves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Controller {
    /// OpenStackServer.
    Server,
    /// OpenStackFloatingIPPool.
    FloatingIpPool,
    /// OpenStackCluster.
    Cluster,
    /// OpenStackMachine. The servers that it makes need [`Self::Server`], as a bastion does.
    Machine,
    /// The Image of the OpenStack Resource Controller. Leave it out where that is installed.
    Image,
    /// OpenStackMachineTemplate, whose capacity it finds. It runs whenever [`Self::Machine`] does.
    MachineTemplate,
}

/// Options of the Cluster API controllers.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// The controllers to run.
    pub controllers: Vec<Controller>,
    /// Serve only this namespace.
    pub namespace: Option<String>,
    /// Serve only objects whose label `cluster.x-k8s.io/watch-filter` has this value.
    pub watch_filter: Option<String>,
    /// PEM certificates to trust in place of the system's, where a Secret brings none.
    pub ca_certs: Option<String>,
    /// How often an object with nothing to do is compared with the cloud.
    pub sync_period: Duration,
    /// The pause between two rounds of drift detection. Without it, there is none.
    pub drift_interval: Option<Duration>,
    /// How many servers are worked on at once.
    pub server_concurrency: u16,
    /// How many machines are worked on at once.
    pub machine_concurrency: u16,
    /// How many clusters are worked on at once.
    pub cluster_concurrency: u16,
    /// Loopback and link-local ranges from which images may be downloaded all the same.
    pub image_allowed_ranges: Vec<ipnet::IpNet>,
}

impl Options {
    /// These controllers, in all namespaces, with upstream's defaults.
    pub fn new(controllers: impl IntoIterator<Item = Controller>) -> Self {
        Self {
            controllers: controllers.into_iter().collect(),
            namespace: None,
            watch_filter: None,
            ca_certs: None,
            sync_period: Duration::from_secs(600),
            drift_interval: None,
            server_concurrency: 10,
            machine_concurrency: 10,
            cluster_concurrency: 10,
            image_allowed_ranges: Vec::new(),
        }
    }

    pub(super) fn concurrency(&self, controller: Controller) -> u16 {
        match controller {
            Controller::Server => self.server_concurrency,
            Controller::Cluster => self.cluster_concurrency,
            Controller::Machine => self.machine_concurrency,
            // Upstream has one worker, which one pool on a dead cloud can hold.
            Controller::FloatingIpPool => 4,
            // An upload holds no worker.
            Controller::Image | Controller::MachineTemplate => 4,
        }
    }
}

impl Controller {
    /// Those that can be chosen by name, each after those whose results it needs.
    pub(crate) const ALL: [Self; 5] = [Self::Image, Self::Cluster, Self::FloatingIpPool, Self::Machine, Self::Server];

    pub(crate) fn served(self) -> Served {
        match self {
            Self::Cluster => Served::of::<OpenStackCluster>("cluster", Kind::Cluster),
            Self::Machine => Served::of::<OpenStackMachine>("machine", Kind::Machine),
            Self::Server => Served::of::<OpenStackServer>("server", Kind::Server),
            Self::FloatingIpPool => Served::of::<OpenStackFloatingIpPool>("pool", Kind::Pool),
            Self::Image => Served::of::<Image>("image", Kind::Image),
            Self::MachineTemplate => Served::of::<OpenStackMachineTemplate>("template", Kind::MachineTemplate),
        }
    }

    pub(crate) fn kind(self) -> ApiResource {
        self.served().kind
    }

    /// A server may refer to an Image, but that CRD is ORC's unless we run its controller.
    pub(crate) fn crds(self) -> &'static [Kind] {
        match self {
            Self::Server => &[Kind::Identity, Kind::Server],
            Self::FloatingIpPool => &[Kind::Identity, Kind::Pool],
            Self::Cluster => &[Kind::Identity, Kind::Server, Kind::Cluster, Kind::ClusterTemplate],
            Self::Machine => &[Kind::Identity, Kind::Server, Kind::Cluster, Kind::Machine, Kind::MachineTemplate],
            Self::Image => &[Kind::Image],
            Self::MachineTemplate => &[Kind::MachineTemplate],
        }
    }

    /// Secrets are read too, but not watched.
    pub(super) fn reads(self) -> Vec<ApiResource> {
        match self {
            Self::Cluster => vec![kind::<Cluster>(), kind::<Machine>(), kind::<OpenStackServer>()],
            Self::Machine => {
                vec![
                    kind::<Cluster>(),
                    kind::<Machine>(),
                    kind::<OpenStackCluster>(),
                    kind::<OpenStackServer>(),
                    kind::<OpenStackMachineTemplate>(),
                ]
            }
            Self::Server => vec![kind::<Cluster>(), kind::<Image>(), kind::<IpAddressClaim>(), kind::<IpAddress>()],
            Self::FloatingIpPool => vec![kind::<Cluster>(), kind::<IpAddressClaim>(), kind::<IpAddress>()],
            Self::Image => Vec::new(),
            Self::MachineTemplate => vec![kind::<Cluster>(), kind::<OpenStackCluster>(), kind::<Image>()],
        }
    }

    pub(crate) fn run<'a>(
        self,
        cx: &'a Context,
        namespace: &'a str,
        name: &'a str,
    ) -> BoxFuture<'a, Result<Next, Error>> {
        (self.served().run)(cx, namespace, name)
    }
}

/// A kind, for code that handles all kinds alike.
pub(crate) struct Served {
    pub kind: ApiResource,
    /// What it is called in ownership marks and in a plan's data.
    pub short_name: &'static str,
    pub finalizer: &'static str,
    pub definition: Kind,
    run: for<'a> fn(&'a Context, &'a str, &'a str) -> BoxFuture<'a, Result<Next, Error>>,
}

impl Served {
    fn of<K: Reconciled + 'static>(short_name: &'static str, definition: Kind) -> Self {
        Self {
            kind: kind::<K>(),
            short_name,
            finalizer: K::FINALIZER,
            definition,
            run: |cx, namespace, name| object_scope::run::<K>(cx, namespace, name).boxed(),
        }
    }
}
