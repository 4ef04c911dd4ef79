//! `status.state`: its formats, and where it goes.

mod flow;
mod store;
pub mod terraform;
#[cfg(test)]
mod tests;

use serde_json::Value;

pub use self::flow::{FlowState, Key};
pub use self::store::{SaveError, StateStore};
pub use self::terraform::TerraformState;
use super::Backend;
use super::api::PROVIDER_API_VERSION;
use super::error::Error;

#[derive(Debug, Clone)]
pub enum Stored {
    Nothing,
    Flow(FlowState),
    Terraform(TerraformState),
}

impl Stored {
    /// The state that counts, of `status.state` and the tfstate in Terraformer's ConfigMap.
    ///
    /// The ConfigMap is the newer while upstream runs the shoot on Terraform, since the status is
    /// copied from it only after a success. It stays behind, stale, after a switch or a take-over.
    pub fn choose(state: Option<&Value>, terraformers: Option<&str>) -> Result<Self, Error> {
        let stored = Self::decode(state)?;
        let newer = terraformers.filter(|text| match &stored {
            Self::Nothing => true,
            Self::Terraform(state) => !state.is_ours() && !text.trim().is_empty(),
            Self::Flow(_) => false,
        });
        let Some(text) = newer else { return Ok(stored) };
        let parsed = TerraformState::parse(text.as_bytes()).map(Self::Terraform);
        parsed.map_err(|problem| Error::UnreadableState(format!("in Terraformer's ConfigMap, {problem}")))
    }

    /// A state that we do not understand is an error, never "no state".
    fn decode(state: Option<&Value>) -> Result<Self, Error> {
        let Some(state) = state.filter(|state| !state.is_null()) else { return Ok(Self::Nothing) };
        let fields = state.as_object().ok_or_else(|| Error::UnreadableState("it is not an object".into()))?;
        let is_flow = |kind: &Value| kind == "InfrastructureState" || kind == "FlowState";
        let decoded = match (&state["apiVersion"], &state["kind"]) {
            _ if fields.is_empty() => Ok(Self::Nothing),
            (version, kind) if version == PROVIDER_API_VERSION && is_flow(kind) => {
                FlowState::decode(&state["data"]).map(Self::Flow)
            }
            // Upstream's marker for a shoot that it is switching to flow. It is merged over the old envelope.
            (Value::Null, Value::Null) if fields.contains_key("Data") => {
                FlowState::decode(&state["Data"]).map(Self::Flow)
            }
            (Value::Null, Value::Null) if fields.contains_key("data") || fields.contains_key("encoding") => {
                TerraformState::decode(state).map(Self::Terraform)
            }
            (Value::Null, Value::Null) => Err("it has neither an apiVersion nor data".into()),
            (version, kind) => Err(format!("kind {kind} of apiVersion {version} is unknown to this release")),
        };
        decoded.map_err(Error::UnreadableState)
    }

    pub fn backend(&self) -> Option<Backend> {
        match self {
            Self::Nothing => None,
            Self::Flow(_) => Some(Backend::Flow),
            Self::Terraform(_) => Some(Backend::Terraform),
        }
    }

    /// What the state knows of the cloud, whichever backend wrote it.
    pub fn known(&self) -> FlowState {
        match self {
            Self::Nothing => FlowState::default(),
            Self::Flow(state) => state.clone(),
            Self::Terraform(state) => state.known(),
        }
    }

    /// Empty unless this is Terraform state.
    pub fn tfstate(&self) -> crate::terraform::State {
        if let Self::Terraform(state) = self { state.tfstate.clone() } else { Default::default() }
    }
}
