//! All that a running cloud holds, and how it is loaded and saved.

use std::net::SocketAddr;

use super::cloud::Cloud;
use super::log::Log;
use super::{Error, Fault, Options, data_file, seed};

/// One lock guards it all, so each request is atomic and the log has the order of the effects.
pub struct State {
    pub options: Options,
    pub cloud: Cloud,
    pub faults: Vec<Fault>,
    pub log: Log,
    pub public_url: String,
}

impl State {
    pub fn open(options: Options, address: SocketAddr) -> Result<Self, Error> {
        let saved = options.data_file.as_deref().map(data_file::load).transpose()?.flatten();
        let is_new = saved.is_none();
        let mut cloud = saved
            .map_or_else(seed::cloud, Ok)
            .map_err(|refusal| Error::Seed { what: "the first contents".into(), reason: refusal.message })?;
        cloud.regions.values_mut().for_each(|region| region.glance.abandon_all());
        let public_url = match &options.public_url {
            Some(url) => url.trim_end_matches('/').into(),
            None => format!("http://{address}"),
        };
        let state = Self { options, cloud, faults: Vec::new(), log: Log::default(), public_url };
        if is_new {
            state.save()?;
        }
        Ok(state)
    }

    pub fn save(&self) -> Result<(), Error> {
        match &self.options.data_file {
            Some(path) if !self.options.discard_changes => data_file::save(path, &self.cloud),
            _ => Ok(()),
        }
    }
}
