//! The search for a shoot's remains.

use std::sync::atomic::{AtomicBool, Ordering};

use futures::future::try_join_all;

use super::{Attachment, Remains};
use crate::flow::{Action, Change};
use crate::gardener::backend::target::{Origin, Part};
use crate::gardener::backend::{Job, Target};
use crate::gardener::error::Error;
use crate::gardener::state::Key;
use crate::gardener::state::terraform::address;
use crate::gardener::wanted::Purpose;
use crate::openstack::manila::ShareNetwork;
use crate::openstack::neutron::{FloatingIp, Network, Port, Router, SecurityGroup, Subnet};
use crate::openstack::nova::KeyPair;
use crate::openstack::octavia::LoadBalancer;
use crate::openstack::{Kind, Resource, Service};
use crate::resources::{self, Claim, Evidence, Named, Owned, interface, load_balancer, ownership, share_network};

struct Search<'a> {
    job: &'a Job<'a>,
    target: &'a Target<'a>,
    /// Whether something of the shoot's name has turned out to be another shoot's.
    met_namesake: AtomicBool,
}

pub(super) async fn everything(job: &Job<'_>, target: &Target<'_>) -> Result<Remains, Error> {
    let search = Search { job, target, met_namesake: AtomicBool::new(false) };
    let (scope, name) = (&job.scope, &[target.name]);
    let subnet_names = Purpose::ALL.map(|purpose| purpose.subnet_name(target.name));
    let subnet_names = subnet_names.each_ref().map(String::as_str);
    let subnet_ids: Vec<_> = Purpose::ALL.iter().filter_map(|purpose| job.recorded(Key::subnet(*purpose))).collect();
    let (routers, networks, subnets, groups, share_networks, key_pair) = tokio::try_join!(
        scope.candidates::<Router>(name, job.recorded(Key::ROUTER)),
        scope.candidates::<Network>(name, job.recorded(Key::NETWORK)),
        scope.candidates::<Subnet>(&subnet_names, subnet_ids),
        scope.candidates::<SecurityGroup>(name, job.recorded(Key::SECURITY_GROUP)),
        search.share_network_candidates(),
        async { Ok(scope.cloud.get::<KeyPair>(target.name).await?) },
    )?;
    let mut remains = Remains::default();
    remains.routers = search.unless_given(Part::Router, routers, &mut remains.doubts)?;
    remains.networks = search.unless_given(Part::Network, networks, &mut remains.doubts)?;
    remains.security_groups = search.ours(groups, Key::SECURITY_GROUP, |_| true)?;
    remains.subnets = search.subnets(&subnets, &remains.networks)?;
    let is_on_ours =
        |found: &ShareNetwork| remains.subnets.iter().any(|(_, subnet)| share_network::is_on(found, subnet));
    remains.share_networks = search.ours(share_networks, Key::SHARE_NETWORK, is_on_ours)?;
    (remains.attachments, remains.load_balancers, remains.guests) =
        tokio::try_join!(search.attachments(&remains), search.load_balancers(&remains), search.guests(&remains))?;
    remains.floating_ips = search.floating_ips(&remains.load_balancers).await?;
    remains.key_pair = key_pair.and_then(|pair| search.key_pair(&pair, &remains));
    Ok(remains)
}

impl Search<'_> {
    async fn share_network_candidates(&self) -> Result<Vec<ShareNetwork>, resources::Error> {
        let (scope, recorded) = (&self.job.scope, self.job.recorded(Key::SHARE_NETWORK));
        if recorded.is_none() && !(self.target.may_have_share_network() && scope.cloud.offers(Service::Manila)) {
            return Ok(Vec::new());
        }
        scope.candidates(&[self.target.name], recorded).await
    }

    /// A name counts only for a candidate that `fits`.
    fn ours<T: Named>(&self, candidates: Vec<T>, key: Key, fits: impl Fn(&T) -> bool) -> Result<Vec<Owned<T>>, Error> {
        let Self { job, target, .. } = self;
        // On a second pass ours may be gone, and what is left of that name is someone else's.
        let is_first_pass = job.known.get(Key::DELETING).is_none();
        let found = job.scope.resolve(candidates, |one| match job.evidence(key, one.id()) {
            _ if matches!(key, Key::ROUTER | Key::NETWORK) && target.mentions(one.id()) => Evidence::Given,
            Evidence::Name => Evidence::Name.when(is_first_pass && fits(one)),
            evidence => evidence,
        });
        for refusal in found.refusals() {
            self.met_namesake.store(true, Ordering::Relaxed);
            job.journal.warn(format!("{refusal}, so it stays"));
        }
        Ok(found.for_deletion()?)
    }

    /// Upstream's state records a user's router or network like its own, so an
    /// unmarked one is deleted only if the config shows that it was not given.
    fn unless_given<T: Named>(
        &self,
        part: Part,
        candidates: Vec<T>,
        doubts: &mut Vec<String>,
    ) -> Result<Vec<Owned<T>>, Error> {
        let (key, address) =
            if part == Part::Router { (Key::ROUTER, address::ROUTER) } else { (Key::NETWORK, address::NETWORK) };
        // Unlike flow state, a tfstate tells its own from the user's, which it has as data sources.
        let (origin, managed) = (self.target.origin(part), self.job.stored.tfstate().id(address));
        let (sure, unsure): (Vec<_>, Vec<_>) = (self.ours(candidates, key, |_| !matches!(origin, Origin::Given(_)))?)
            .into_iter()
            .partition(|one| origin == Origin::Own || one.is_marked() || managed.as_deref() == Some(one.id()));
        for title in unsure.iter().map(|one| one.title()) {
            match origin {
                Origin::Unclear => doubts.push(format!(
                    "{title} bears no mark of ours, and spec.providerConfig.networks is too broken to show whether \
                     the user supplied it; mend the config, or delete it by hand if it is the shoot's"
                )),
                _ => self
                    .job
                    .journal
                    .warn(format!("{title} stays: it bears no mark of ours, and the config names another")),
            }
        }
        Ok(sure)
    }

    fn subnets(
        &self,
        candidates: &[Subnet],
        networks: &[Owned<Network>],
    ) -> Result<Vec<(Purpose, Owned<Subnet>)>, Error> {
        let Self { job, target, .. } = self;
        let is_in_our_network = |subnet: &Subnet| {
            let id = subnet.network_id.as_str();
            networks.iter().any(|network| network.id() == id)
                || job.known.get(Key::NETWORK) == Some(id)
                || target.mentions(id)
        };
        let mut subnets = Vec::new();
        for purpose in Purpose::ALL {
            let (key, name) = (Key::subnet(purpose), purpose.subnet_name(target.name));
            let is_candidate = |subnet: &&Subnet| Some(subnet.id()) == job.recorded(key) || subnet.name() == name;
            let candidates = candidates.iter().filter(is_candidate).cloned().collect();
            let fits = |subnet: &Subnet| is_in_our_network(subnet) && purpose.suits(subnet.cidr);
            subnets.extend(self.ours(candidates, key, fits)?.into_iter().map(|subnet| (purpose, subnet)));
        }
        Ok(subnets)
    }

    /// Only on the shoot's router. Any other that is on its subnets is the user's, and blocks the deletion.
    async fn attachments(&self, remains: &Remains) -> Result<Vec<Attachment>, Error> {
        let Self { job, target, .. } = self;
        let mut network_ids: Vec<_> = remains.subnets.iter().map(|(_, subnet)| subnet.network_id.as_str()).collect();
        network_ids.sort_unstable();
        network_ids.dedup();
        let ports =
            try_join_all(network_ids.iter().map(|id| interface::in_network(&job.scope.cloud, id))).await?.concat();
        let own = |port: &Port| remains.routers.iter().find(|router| router.id() == port.device_id);
        let is_on_shoots_router = |port: &&Port| {
            let known = [job.known.get(Key::ROUTER), job.reported(Key::ROUTER)];
            own(port).is_some() || known.contains(&Some(&port.device_id)) || target.mentions(&port.device_id)
        };
        let mut attachments = Vec::new();
        for (_, subnet) in &remains.subnets {
            for port in ports.iter().filter(|port| port.is_on(subnet.id())).filter(is_on_shoots_router) {
                let router = match own(port) {
                    Some(router) => Some(Router::clone(router)),
                    None => job.scope.recorded(Some(&port.device_id)).await?,
                };
                let (subnet, port_id) = (subnet.clone(), port.header.id.clone());
                attachments.extend(router.map(|router| Attachment { router, subnet, port_id }));
            }
        }
        Ok(attachments)
    }

    /// Those that the shoot's cloud controller made on its subnets. The closing `_` keeps `a` from matching `ab`.
    async fn load_balancers(&self, remains: &Remains) -> Result<Vec<Owned<LoadBalancer>>, Error> {
        let subnets = remains.subnets.iter().filter(|(purpose, _)| purpose.is_routed());
        let lists = subnets.map(|(_, subnet)| load_balancer::on_subnet(&self.job.scope.cloud, subnet.id()));
        let found = match try_join_all(lists).await {
            // A user with no role in Octavia has made none. Any other's port blocks the subnet, and is named then.
            Err(error) if error.cloud_kind() == Some(Kind::Forbidden) => Vec::new(),
            result => result?.concat(),
        };
        let prefix = format!("kube_service_{}_", self.target.name);
        Ok(self.job.scope.resolve(found, |one| Evidence::Attached.when(one.name().starts_with(&prefix))).into_owned())
    }

    /// The cloud controller describes the addresses that it allocates, and leaves a user's as they are.
    async fn floating_ips(&self, balancers: &[Owned<LoadBalancer>]) -> Result<Vec<Owned<FloatingIp>>, Error> {
        let (scope, end) = (&self.job.scope, format!(" from cluster {}", self.target.name));
        let mut found = Vec::new();
        for port_id in balancers.iter().filter_map(|balancer| balancer.vip_port_id.as_deref()) {
            let listed: Vec<FloatingIp> = scope.cloud.list(&[("port_id", port_id)]).await?;
            found.extend(listed.into_iter().filter(|address| address.port_id.as_deref() == Some(port_id)));
        }
        let is_allocated =
            |text: &str| text.starts_with("Floating IP for Kubernetes external service ") && text.ends_with(&end);
        Ok(scope.resolve(found, |one| Evidence::Attached.when(is_allocated(&one.header.description))).into_owned())
    }

    async fn guests(&self, remains: &Remains) -> Result<Vec<Subnet>, Error> {
        let list =
            async |network: &Owned<Network>| self.job.scope.cloud.list::<Subnet>(&[("network_id", network.id())]).await;
        let mut subnets = try_join_all(remains.networks.iter().map(list)).await?.concat();
        subnets.retain(|subnet| remains.subnets.iter().all(|(_, ours)| ours.id() != subnet.id()));
        Ok(subnets)
    }

    /// It takes no mark, so it is judged by the state and by what else has been found.
    fn key_pair(&self, pair: &KeyPair, remains: &Remains) -> Option<Change> {
        let (job, others) = (self.job, remains.changes());
        let evidence = match job.evidence(Key::KEY_PAIR, &pair.name) {
            _ if others.is_empty() && self.met_namesake.load(Ordering::Relaxed) => Evidence::None,
            Evidence::Name if others.iter().any(|change| !change.by_name_only) => Evidence::Attached,
            evidence => evidence,
        };
        let deletion =
            Change::new(Action::Delete, KeyPair::LABEL, &pair.name).found_by_name(evidence == Evidence::Name);
        ownership::judge(&Claim::Unmarked, evidence, job.scope.owner.adopts()).permits_change().then_some(deletion)
    }
}
