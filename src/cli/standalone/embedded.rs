//! `--sim`: an embedded cloud that has whatever the manifests take for granted.

use std::path::{Path, PathBuf};

use anyhow::anyhow;

use super::state_file::{Access, beside};
use crate::gardener::api::{Cluster, Infrastructure};
use crate::gardener::validation::validate;
use crate::openstack::{Auth, Connector, Credentials, Reference, Settings, Tls, User};
use crate::operator::DEFAULT_BUDGET;
use crate::resources::pattern::Pattern;
use crate::resources::subnet::Range;
use crate::sim::{Options, Sim};

/// With a state file, the cloud's contents are kept beside it.
pub async fn start(state: Option<&Path>, access: Access) -> anyhow::Result<Sim> {
    let data_file: Option<PathBuf> = state.map(|state| beside(state, "cloud"));
    let sim = Sim::start(Options { data_file, discard_changes: access == Access::Read, ..Options::default() }).await?;
    sim.grant_gateway_role()?;
    Ok(sim)
}

/// For a run on this embedded cloud, or else on a real one.
pub fn connector(sim: Option<&Sim>) -> Connector {
    Connector::new(Settings { use_proxies: sim.is_none(), ..Settings::default() })
        .with_budget(sim.is_none().then_some(DEFAULT_BUDGET))
}

pub fn credentials(sim: &Sim) -> anyhow::Result<Credentials> {
    let account = sim.account();
    let domain = Reference::Name(account.domain);
    let auth = Auth::Password {
        user: User::Name { name: account.username, domain: domain.clone() },
        password: account.password.into(),
        project: Reference::Name(account.project),
        project_domain: domain,
    };
    let url = Credentials::parse_auth_url(&sim.auth_url())
        .map_err(|problem| anyhow!("the embedded cloud's URL {problem}"))?;
    Ok(Credentials::new(url, auth, Tls::default()))
}

/// Adds the region, the floating pool, and the router, network and pools that the config names.
pub fn provide(sim: &Sim, infra: &Infrastructure, cluster: Option<&Cluster>) -> anyhow::Result<()> {
    let (desired, region) = (validate(infra.shoot(), infra, cluster, None, true).desired, &infra.spec.region);
    let pool = if desired.floating_pool.is_empty() { "public" } else { &desired.floating_pool };
    sim.ensure_external_network(region, pool)?;
    // What cannot be made here is reported by the run itself, with its field's path.
    if let Some(name) = desired.gateway_pattern().and_then(|pattern| Pattern::parse(pattern).ok()?.example()) {
        let _ = sim.ensure_external_subnet(region, pool, &name);
    }
    let _ = desired.router_id.as_ref().map(|id| sim.ensure_router(region, id, pool));
    let _ = desired.network_id.as_ref().map(|id| sim.ensure_network(region, id));
    for subnet in &desired.subnets {
        if let Some(Range::Pool { id, .. }) = &subnet.range {
            let _ = sim.ensure_subnet_pool(region, id, subnet.spec.ip_version);
        }
    }
    Ok(())
}
