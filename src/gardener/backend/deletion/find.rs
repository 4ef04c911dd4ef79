//! The search for a shoot's resources.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::future::try_join_all;

use super::{Attachment, DeletionTargets};
use crate::engine::{Action, Change};
use crate::gardener::backend::deletion_config::{Origin, Part};
use crate::gardener::backend::{DeletionConfig, Job};
use crate::gardener::desired::Purpose;
use crate::gardener::error::Error;
use crate::gardener::optional::{self, Candidates};
use crate::gardener::state::Key;
use crate::gardener::state::terraform::address;
use crate::openstack::neutron::{FloatingIp, Header, Network, Port, Router, SecurityGroup, Subnet};
use crate::openstack::nova::KeyPair;
use crate::openstack::octavia::LoadBalancer;
use crate::openstack::{Cloud, Kind, Resource};
use crate::resources::blockers::INTERFACE_OWNERS;
use crate::resources::{self, Claim, CloudResource, Evidence, Owned, blockers, load_balancer, ownership};

struct Search<'a> {
    job: &'a Job<'a>,
    config: &'a DeletionConfig<'a>,
    /// Whether something of the shoot's name has turned out to be another shoot's.
    met_namesake: AtomicBool,
}

pub(super) async fn everything(job: &Job<'_>, config: &DeletionConfig<'_>) -> Result<DeletionTargets, Error> {
    let search = Search { job, config, met_namesake: AtomicBool::new(false) };
    let (scope, name) = (&job.scope, &[config.name]);
    let subnet_names = Purpose::ALL.map(|purpose| purpose.subnet_name(config.name));
    let subnet_names = subnet_names.each_ref().map(String::as_str);
    let subnet_ids: Vec<_> = Purpose::ALL.iter().filter_map(|purpose| job.recorded(Key::subnet(*purpose))).collect();
    let (routers, networks, subnets, groups, optional, key_pair) = tokio::try_join!(
        scope.candidates::<Router>(name, job.recorded(Key::ROUTER)),
        scope.candidates::<Network>(name, job.recorded(Key::NETWORK)),
        scope.candidates::<Subnet>(&subnet_names, subnet_ids),
        scope.candidates::<SecurityGroup>(name, job.recorded(Key::SECURITY_GROUP)),
        try_join_all(optional::ALL.iter().map(|kind| search.optional_candidates(kind))),
        async { Ok(scope.cloud.get::<KeyPair>(config.name).await?) },
    )?;
    let mut targets = DeletionTargets::default();
    targets.routers = search.unless_given(Part::Router, routers, &mut targets.unknown_owner)?;
    targets.networks = search.unless_given(Part::Network, networks, &mut targets.unknown_owner)?;
    targets.security_groups = search.ours(groups, Key::SECURITY_GROUP, |_| true)?;
    targets.subnets = search.subnets(&subnets, &targets.networks)?;
    let subnets: Vec<_> = targets.subnets.iter().map(|(_, subnet)| &**subnet).collect();
    for (kind, candidates) in optional::ALL.iter().zip(optional) {
        let evidence = |id: &str, fits| search.evidence(Key::id_of(kind), id, fits);
        targets.optional.extend(candidates.deletions(scope, &evidence, &subnets, &|refusal| search.leave(refusal))?);
    }
    (targets.ports, targets.load_balancers, targets.foreign_subnets) = tokio::try_join!(
        ports(&scope.cloud, &targets),
        search.load_balancers(&targets),
        foreign_subnets(&scope.cloud, &targets)
    )?;
    targets.attachments = search.attachments(&targets).await?;
    targets.floating_ips = search.floating_ips(&targets.load_balancers).await?;
    targets.key_pair = key_pair.and_then(|pair| search.key_pair(&pair, &targets));
    Ok(targets)
}

/// One read for each network shows both the router interfaces and who else is on the subnets.
pub(super) async fn ports(cloud: &Cloud, targets: &DeletionTargets) -> Result<Vec<Port>, Error> {
    let ids: BTreeSet<_> = targets.subnets.iter().map(|(_, subnet)| &subnet.network_id).collect();
    let list = async |id: &String| {
        let network = Network { header: Header { id: id.clone(), ..Header::default() }, ..Network::default() };
        blockers::ports_using(cloud, &network).await
    };
    Ok(try_join_all(ids.into_iter().map(list)).await?.concat())
}

pub(super) async fn foreign_subnets(cloud: &Cloud, targets: &DeletionTargets) -> Result<Vec<Subnet>, Error> {
    let list = async |network: &Owned<Network>| cloud.list::<Subnet>(&[("network_id", network.id())]).await;
    let mut subnets = try_join_all(targets.networks.iter().map(list)).await?.concat();
    subnets.retain(|subnet| targets.subnets.iter().all(|(_, ours)| ours.id() != subnet.id()));
    Ok(subnets)
}

impl Search<'_> {
    async fn optional_candidates(&self, kind: &optional::Kind) -> Result<Box<dyn Candidates>, resources::Error> {
        let (scope, recorded) = (&self.job.scope, self.job.recorded(Key::id_of(kind)));
        let may_exist = recorded.is_some() || (self.config.may_have(kind) && scope.cloud.offers(kind.service));
        kind.api.candidates(scope, may_exist.then_some(self.config.name), recorded).await
    }

    /// A name counts only for a candidate that `fits`.
    fn evidence(&self, key: Key, id: &str, fits: bool) -> Evidence {
        // On a second pass ours may be gone, and what is left of that name is someone else's.
        let is_first_pass = self.job.known.get(Key::DELETING).is_none();
        match self.job.evidence(key, id) {
            _ if matches!(key, Key::ROUTER | Key::NETWORK) && self.config.mentions(id) => Evidence::Given,
            Evidence::Name => Evidence::Name.when(is_first_pass && fits),
            evidence => evidence,
        }
    }

    fn leave(&self, refusal: &resources::Error) {
        self.met_namesake.store(true, Ordering::Relaxed);
        self.job.journal.warn(format!("{refusal}, so it stays"));
    }

    fn ours<T: CloudResource>(
        &self,
        candidates: Vec<T>,
        key: Key,
        fits: impl Fn(&T) -> bool,
    ) -> Result<Vec<Owned<T>>, Error> {
        let found = self.job.scope.resolve(candidates, |one| self.evidence(key, one.id(), fits(one)));
        found.refusals().for_each(|refusal| self.leave(refusal));
        Ok(found.for_deletion()?)
    }

    /// Upstream's state records a user's router or network like its own, so an
    /// unmarked one is deleted only if the config shows that it was not given.
    fn unless_given<T: CloudResource>(
        &self,
        part: Part,
        candidates: Vec<T>,
        unknown_owner: &mut Vec<String>,
    ) -> Result<Vec<Owned<T>>, Error> {
        let (key, address) =
            if part == Part::Router { (Key::ROUTER, address::ROUTER) } else { (Key::NETWORK, address::NETWORK) };
        // Unlike flow state, a tfstate tells its own from the user's, which it has as data sources.
        let (origin, managed) = (self.config.origin(part), self.job.stored.tfstate().id(address));
        let (sure, unsure): (Vec<_>, Vec<_>) = (self.ours(candidates, key, |_| !matches!(origin, Origin::Given(_)))?)
            .into_iter()
            .partition(|one| origin == Origin::Own || one.is_marked() || managed.as_deref() == Some(one.id()));
        for title in unsure.iter().map(|one| one.title()) {
            match origin {
                Origin::Unclear => unknown_owner.push(format!(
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
        let Self { job, config, .. } = self;
        let is_in_our_network = |subnet: &Subnet| {
            let id = subnet.network_id.as_str();
            networks.iter().any(|network| network.id() == id)
                || job.known.get(Key::NETWORK) == Some(id)
                || config.mentions(id)
        };
        let mut subnets = Vec::new();
        for purpose in Purpose::ALL {
            let (key, name) = (Key::subnet(purpose), purpose.subnet_name(config.name));
            let is_candidate = |subnet: &&Subnet| Some(subnet.id()) == job.recorded(key) || subnet.name() == name;
            let candidates = candidates.iter().filter(is_candidate).cloned().collect();
            let fits = |subnet: &Subnet| is_in_our_network(subnet) && purpose.suits(subnet.cidr);
            subnets.extend(self.ours(candidates, key, fits)?.into_iter().map(|subnet| (purpose, subnet)));
        }
        Ok(subnets)
    }

    /// Only on the shoot's router. Any other that is on its subnets is the user's, and blocks the deletion.
    async fn attachments(&self, targets: &DeletionTargets) -> Result<Vec<Attachment>, Error> {
        let Self { job, config, .. } = self;
        let is_interface = |port: &&Port| INTERFACE_OWNERS.contains(&&*port.device_owner);
        let interfaces = targets.ports.iter().filter(is_interface);
        let own = |port: &Port| targets.routers.iter().find(|router| router.id() == port.device_id);
        let is_on_shoots_router = |port: &&Port| {
            let known = [job.known.get(Key::ROUTER), job.reported(Key::ROUTER)];
            own(port).is_some() || known.contains(&Some(&port.device_id)) || config.mentions(&port.device_id)
        };
        let mut attachments = Vec::new();
        for (_, subnet) in &targets.subnets {
            for port in interfaces.clone().filter(|port| port.is_on(subnet.id())).filter(is_on_shoots_router) {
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
    async fn load_balancers(&self, targets: &DeletionTargets) -> Result<Vec<Owned<LoadBalancer>>, Error> {
        let subnets = targets.subnets.iter().filter(|(purpose, _)| purpose.is_routed());
        let lists = subnets.map(|(_, subnet)| load_balancer::on_subnet(&self.job.scope.cloud, subnet.id()));
        let found = match try_join_all(lists).await {
            // A user with no role in Octavia has made none. Any other's port blocks the subnet, and is named then.
            Err(error) if error.cloud_kind() == Some(Kind::Forbidden) => Vec::new(),
            result => result?.concat(),
        };
        let prefix = format!("kube_service_{}_", self.config.name);
        Ok(self.job.scope.resolve(found, |one| Evidence::Attached.when(one.name().starts_with(&prefix))).into_owned())
    }

    /// The cloud controller describes the addresses that it allocates, and leaves a user's as they are.
    async fn floating_ips(&self, balancers: &[Owned<LoadBalancer>]) -> Result<Vec<Owned<FloatingIp>>, Error> {
        let (scope, end) = (&self.job.scope, format!(" from cluster {}", self.config.name));
        let mut found = Vec::new();
        for port_id in balancers.iter().filter_map(|balancer| balancer.vip_port_id.as_deref()) {
            let listed: Vec<FloatingIp> = scope.cloud.list(&[("port_id", port_id)]).await?;
            found.extend(listed.into_iter().filter(|address| address.port_id.as_deref() == Some(port_id)));
        }
        let is_allocated =
            |text: &str| text.starts_with("Floating IP for Kubernetes external service ") && text.ends_with(&end);
        Ok(scope.resolve(found, |one| Evidence::Attached.when(is_allocated(&one.header.description))).into_owned())
    }

    /// It takes no mark, so it is judged by the state and by what else has been found.
    fn key_pair(&self, pair: &KeyPair, targets: &DeletionTargets) -> Option<Change> {
        let (job, others) = (self.job, targets.changes());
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
