//! Makes what is missing of a bastion: its group and rules, its port and server, and last its floating IP.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::input::{Context, Input};
use super::lookup::Lookup;
use super::machine::{Image, Machine};
use super::network::{Ids, ShootNetwork};
use super::{ingress, names, rules};
use crate::engine::{Action, Change, Field, Journal};
use crate::gardener::api::Bastion;
use crate::gardener::error::Error;
use crate::gardener::validation::{Problems, decode_base64, hint};
use crate::openstack::neutron::{Port, SecurityGroup};
use crate::openstack::nova::{Flavor, Microversion, Server};
use crate::openstack::{Cloud, Resource};
use crate::operator::objects::Object;
use crate::resources::writes::Repairs;
use crate::resources::{self, Choice, CloudResource, Owned, Scope, Write, duplicates};
use crate::resources::{floating_ip, port, security_group, server};

/// Someone is waiting at a terminal.
const LOOK_AGAIN: Duration = Duration::from_secs(2);
/// In the server's description, before a digest.
const USER_DATA_NOTE: &str = "Bastion with user data ";

struct Build<'a> {
    scope: &'a Scope,
    name: &'a str,
    machine: &'a Result<Machine, Problems>,
    journal: &'a Journal,
    shoot: ShootNetwork,
    lookup: Lookup<'a>,
    /// In base64.
    user_data: String,
}

/// Returns the floating IP.
pub async fn run(cx: Context<'_>, bastion: &Bastion, input: &Input) -> Result<String, Error> {
    let (Input { scope, name, machine, .. }, journal) = (input, cx.journal);
    let ranges = ingress::ranges(bastion.spec.ingress.iter().map(|policy| &policy.ip_block))?;
    bastion.spec.ingress.iter().filter_map(|it| ingress::widening(&it.ip_block)).for_each(|it| journal.warn(it));
    let user_data = user_data(bastion)?;
    let shoot = ShootNetwork::read(&scope.cloud, ids(cx, bastion, input).await?).await?;
    let (lookup, groups) = Lookup::start(scope, name).await?;
    let build = Build { scope, name, machine, journal, shoot, lookup, user_data };
    let groups = duplicates::choose(&scope.cloud, groups).await?;
    // A new bastion is refused before anything is made. An old one's rules must not wait for an image.
    let boot = if groups.chosen.is_none() { Some(build.image_and_flavor().await?) } else { None };
    let group = build.repaired(groups).await?;
    let decision = security_group::decide(&names::group(name), &names::group(name), &scope.owner, group.as_ref());
    let group = decision.apply(scope).await?;
    decision.record(&group, journal);
    rules::apply(&scope.cloud, name, &ranges, (&group, &build.shoot.nodes_group), journal).await?;
    let server = match build.existing_server().await? {
        Some(server) => server,
        None => build.new_server(&group, boot).await?,
    };
    let port = build.plugged_port(&server, &group).await?;
    build.floating_ip(&port).await
}

fn waiting(reason: String) -> Error {
    resources::Error::Waiting { reason, delay: LOOK_AGAIN }.into()
}

fn user_data(bastion: &Bastion) -> Result<String, Problems> {
    let problem = match decode_base64(&bastion.spec.user_data).map(|data| STANDARD.encode(data)) {
        None => "is not base64".into(),
        Some(text) if text.is_empty() => "is required, since nobody could log in without it".into(),
        Some(text) if text.len() <= server::MAX_USER_DATA => return Ok(text),
        Some(text) => format!("is {} bytes, and Nova takes {}", text.len(), server::MAX_USER_DATA),
    };
    Err(Problems::one("spec.userData", problem))
}

async fn ids(cx: Context<'_>, bastion: &Bastion, input: &Input) -> Result<Ids, Error> {
    let shoot = bastion.home();
    let infra = input.infra.as_ref().filter(|infra| !infra.is_deleting()).ok_or_else(|| {
        Error::Operator(format!("{shoot} has no Infrastructure of type openstack, or it is being deleted"))
    })?;
    let ids = match Ids::of(infra) {
        None if cx.overrides.builds_infrastructure => Ids::placeholders(&input.scope.cloud, shoot).await?,
        ids => ids,
    };
    ids.ok_or_else(|| waiting(format!("Infrastructure {} to be built", infra.title())))
}

impl Build<'_> {
    fn cloud(&self) -> &Cloud {
        &self.scope.cloud
    }

    /// Marks the chosen one, and deletes its duplicates.
    async fn repaired<T: CloudResource>(&self, choice: Choice<T>) -> Result<Option<T>, Error> {
        let mut repairs = Repairs::default();
        let chosen = repairs.take(choice, |_| None);
        for write in repairs.writes {
            write.apply(self.cloud(), self.journal).await?;
        }
        Ok(chosen)
    }

    async fn image_and_flavor(&self) -> Result<[Field; 2], Error> {
        let Machine { flavor, image } = self.machine.clone()?;
        let refusal = |problem: String| Error::from(Problems::one("CloudProfile", problem));
        let flavors: Vec<Flavor> = self.cloud().list(&[]).await?;
        let flavor = flavors.iter().find(|one| one.name == flavor).ok_or_else(|| {
            let hint = hint(&flavor, &flavors.iter().map(|one| &*one.name).collect::<Vec<_>>());
            refusal(format!("the cloud has no flavor {flavor:?}; {hint}"))
        })?;
        let image = match image {
            Image::Id(id) => id,
            Image::Name(name) => match &self.cloud().find_images(Some(&name), &[], None).await?[..] {
                [one] => one.id.clone(),
                all => return Err(refusal(format!("the cloud has {} images named {name:?}, not one", all.len()))),
            },
        };
        Ok([Field::set("imageRef", image), Field::set("flavorRef", &*flavor.id)])
    }

    /// A bastion holds nothing worth keeping, so a server that cannot serve is deleted.
    async fn existing_server(&self) -> Result<Option<Server>, Error> {
        let found = self.lookup.servers().await?.keeping(|server| !server.is_deleted());
        let mut spent = Vec::new();
        for server in found.owned() {
            if server.status == "ERROR" || server.is_being_deleted() || self.is_unfit(server).await? {
                spent.push(server.clone());
            }
        }
        let found = found.keeping(|server| spent.iter().all(|other| other.id() != server.id()));
        let mut choice = found.choose(|server| self.lookup.has_port(server))?;
        // Of two that are being built, either may get the port.
        if choice.chosen.as_ref().is_some_and(|server| server.status == "BUILD") {
            choice.duplicates.clear();
        }
        for server in &spent {
            let deleted = server::delete(self.cloud(), server, self.journal).await;
            // The next try makes another, after the pause that a failure brings.
            if choice.chosen.is_none() && server.status == "ERROR" && !server.is_being_deleted() {
                let problem = format!("{} has failed, and is replaced: {}", server.title(), server::fault(server));
                return Err(resources::Error::Broken(problem).into());
            }
            deleted?;
        }
        self.repaired(choice).await
    }

    /// It was made for another key, or has lost its port.
    async fn is_unfit(&self, server: &Server) -> Result<bool, Error> {
        let description = &server.header.description;
        if description.starts_with(USER_DATA_NOTE) && !description.starts_with(&self.server_description()) {
            return Ok(true);
        }
        Ok(server.status == "ACTIVE" && !self.lookup.has_port(server) && self.ports_of(server).await?.is_empty())
    }

    fn server_description(&self) -> String {
        format!("{USER_DATA_NOTE}{}", &names::digest(self.user_data.as_bytes())[..12])
    }

    async fn ports_of(&self, server: &Server) -> Result<Vec<Port>, Error> {
        let mut ports = port::of_server(self.cloud(), server.id()).await?;
        ports.retain(|port| port.network_id == self.shoot.ids.network);
        Ok(ports)
    }

    async fn new_server(&self, group: &SecurityGroup, boot: Option<[Field; 2]>) -> Result<Server, Error> {
        let boot = if let Some(boot) = boot { boot } else { self.image_and_flavor().await? };
        let port = self.free_port(group).await?;
        let creation = Change::new(Action::Create, Server::LABEL, self.name).with_fields(boot).with_fields([
            Field::set("networks", json!([{"port": port.id()}])),
            // The group lets nothing out to the metadata service.
            Field::set("config_drive", true),
            Field::set("user_data", format!("({} bytes, not shown)", self.user_data.len())),
            Field::set("description", self.scope.owner.describe(&self.server_description())),
        ]);
        let known = [("user_data", json!(self.user_data))];
        let id = server::create(self.scope, &creation, &known, Microversion::BASE).await?.header.id;
        self.journal.record_applied([creation.with_id(&id)]);
        self.cloud().get(&id).await?.ok_or_else(|| waiting(format!("Nova to show server {id}")))
    }

    /// Left to itself, Nova might pick another shoot's subnet in a shared network.
    async fn free_port(&self, group: &SecurityGroup) -> Result<Port, Error> {
        let (ids, found) = (&self.shoot.ids, self.lookup.ports(&[], Vec::new()).await?);
        let is_free = |port: &Owned<Port>| port.device_id.is_empty() && port.is_on(&ids.subnet);
        for port in found.owned().iter().filter(|port| !is_free(port)) {
            port::delete(self.cloud(), port).await?;
            self.journal.record_applied([port.deletion()]);
        }
        let choice = found.keeping(is_free).choose(|_| false)?;
        if let Some(port) = &choice.chosen {
            self.confine(port, group).await?;
        }
        let mut options = vec![
            Field::set("fixed_ips", json!([{"subnet_id": ids.subnet}])),
            Field::set("security_groups", json!([group.id()])),
        ];
        // Without it, no group has any effect.
        if self.shoot.network.port_security_enabled == Some(false) {
            options.push(Field::set("port_security_enabled", true));
        }
        let (name, network_id) = (self.name.into(), ids.network.clone());
        let spec = port::Spec { name, description: "Bastion".into(), network_id, options };
        let decision = port::decide(&spec, &self.scope.owner, self.repaired(choice).await?.as_ref());
        let port = port::apply(&decision, &spec, self.scope).await?;
        decision.record(&port, self.journal);
        Ok(port)
    }

    async fn plugged_port(&self, server: &Server, group: &SecurityGroup) -> Result<Port, Error> {
        if server.status == "BUILD" {
            return Err(waiting(format!("{} to boot", server.title())));
        }
        let found = self.lookup.ports(&[server.id()], self.ports_of(server).await?).await?;
        let choice = found.choose(|port| port.device_id == server.id())?;
        let plugged = choice.chosen.clone().filter(|port| port.device_id == server.id());
        if let Some(port) = &plugged {
            self.confine(port, group).await?;
        }
        let Some(port) = plugged.filter(|_| server.status == "ACTIVE") else {
            let problem = format!("{} is {}; start it, or delete it to get a new one", server.title(), server.status);
            return Err(resources::Error::Broken(problem).into());
        };
        self.repaired(choice).await?;
        Ok(port.into_inner())
    }

    /// Any other group on the port would let in more than was asked for.
    async fn confine(&self, port: &Owned<Port>, group: &SecurityGroup) -> Result<(), Error> {
        let security =
            (port.port_security_enabled == Some(false)).then(|| Field::changed("port_security_enabled", false, true));
        let groups = (port.security_groups != [group.id()])
            .then(|| Field::changed("security_groups", port.security_groups.clone(), [group.id()]));
        for field in security.into_iter().chain(groups) {
            Write::update(port, field).apply(self.cloud(), self.journal).await?;
        }
        Ok(())
    }

    async fn floating_ip(&self, port: &Port) -> Result<String, Error> {
        let found = self.lookup.floating_ips(&[port.id()]).await?;
        // Upstream may have left several that are attached to nothing. Any of them will do.
        let best = found.owned().iter().max_by_key(|it| (it.port_id.as_deref() == Some(port.id()), it.is_marked()));
        let best = best.map(|address| address.id().to_owned());
        let choice = found.choose_preferring(best.as_deref(), |address| address.port_id.is_some())?;
        if let Some(address) = self.repaired(choice).await? {
            floating_ip::attach_to(self.cloud(), &address, port.id(), self.journal).await?;
            return Ok(address.floating_ip_address);
        }
        // Attached from the start, so Neutron refuses a second one that a repeated request would make.
        let description = self.scope.owner.describe(self.name);
        let creation = floating_ip::creation(&self.shoot.ids.floating_network, &description, None)
            .with_fields(self.shoot.floating_subnet().map(|id| Field::set("subnet_id", id)))
            .with_fields([Field::set("port_id", port.id())]);
        Ok(floating_ip::create(self.cloud(), &creation, |_| true, self.journal).await?.floating_ip_address)
    }
}
