//! The board management controller.

use secrecy::{ExposeSecret, SecretString};

use super::edit::Edit;
use super::{Facts, Needs, Plan, Step, if_on};
use crate::engine::Field;
use crate::starlingx::profile::{canonical_bmc_type, canonical_ip};
use crate::starlingx::switches::Part;
use crate::starlingx::wait::Wait;

const OVER_HTTP: &str = "sysinv is reached over plain HTTP, which would show the BMC's password; \
    switch HTTPS on, or set reconcilers.host.bmc.httpsRequired to false";

/// The BMC's share of a request.
#[derive(Default)]
pub struct Fields {
    pub edit: Edit,
    pub password: Option<SecretString>,
    pub wait: Option<Wait>,
}

pub fn plan(facts: Facts) -> Plan {
    if_on(facts, Part::Bmc, |plan| {
        let (host, path) = (facts.host(), ["ihosts", &facts.host().uuid]);
        let kind = facts.profile.board_management.as_ref().and_then(|bmc| bmc.r#type.as_deref());
        if kind == Some("none") && host.has_bmc() && host.is_inventoried() {
            let mut edit = Edit::default();
            edit.set("bm_type", &*host.bm_type, "none");
            let step = edit.step("BMC", facts.name, &path);
            return plan.steps.extend(step.map(|it| it.risking("removes the host's BMC")));
        }
        let Fields { edit, password, wait } = fields(facts, plan);
        let step = edit.step("BMC", facts.name, &path);
        plan.steps.extend(step.map(|it| with_password(it, password).needs(Needs::Any).after(wait)));
    })
}

pub fn fields(facts: Facts, plan: &mut Plan) -> Fields {
    let (host, mut all) = (facts.host(), Fields::default());
    let Some(bmc) = facts.profile.bmc().filter(|_| facts.switches.is_on(Part::Bmc)) else { return all };
    all.edit.text("bm_type", canonical_bmc_type(&host.bm_type), bmc.r#type.as_deref().map(canonical_bmc_type));
    all.edit.text("bm_ip", &canonical_ip(&host.bm_ip), bmc.address.as_deref());
    let (secret, has_login) = (bmc.secret().unwrap_or_default(), host.has_bmc() && !host.bm_username.is_empty());
    match facts.login {
        None if has_login => {
            plan.warnings.push(format!("there is no Secret {secret:?}, so the BMC's login is left as it is"))
        }
        None => {
            all.edit.show(Field::reference("bm_username", None));
            all.wait = Some(Wait::BmcSecret(secret.into()));
        }
        Some(login) if has_login && login.username == host.bm_username && !login.is_rotated => {}
        // The Secret's version also changes with a label, and that must not keep hosts out of service.
        Some(login) if has_login && login.username == host.bm_username && !facts.may_send_password => {
            plan.warnings.push(format!("the Secret {secret:?} has changed, and is not applied; {OVER_HTTP}"));
        }
        Some(login) => {
            plan.block_if(!facts.may_send_password, format!("boardManagement: {OVER_HTTP}"));
            // The name is half of a login, so it is kept out of plans and statuses too.
            all.edit.send("bm_username", &*login.username);
            all.edit.send("bm_password", login.password.expose_secret());
            all.edit.show(Field::set("login", format!("(from the Secret {secret})")));
            all.password = Some(login.password.clone());
        }
    }
    all
}

pub fn with_password(mut step: Step, password: Option<SecretString>) -> Step {
    step.write.secret = password;
    step
}

impl Step {
    /// Whether all it does is to give the BMC the login that its Secret has now.
    pub fn is_only_a_login(&self) -> bool {
        self.write.secret.is_some() && self.change.fields.iter().all(|field| field.name == "login")
    }
}
