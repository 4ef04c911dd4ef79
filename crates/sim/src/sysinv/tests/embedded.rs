//! The embedded sysinv's router, as a table's server.

use std::time::Duration;

use futures::FutureExt;
use serde_json::Value;

use super::System;
use super::table::Sysinv;
use crate::blueprint::Blueprint;
use crate::call::Call;
use crate::{Options, Service};

#[derive(Default)]
pub struct Embedded(Option<System>);

impl Embedded {
    fn system(&mut self) -> &mut System {
        self.0.as_mut().expect("a case starts with its system")
    }
}

impl Sysinv for Embedded {
    const HAS_OUR_WORDING: bool = true;

    fn bootstrap(&mut self, blueprint: &Blueprint) {
        self.0 = Some(System::bootstrap(blueprint).unwrap());
    }

    fn settle(&mut self) {
        self.system().settle(Duration::ZERO);
    }

    fn chore(&mut self, name: &str) {
        self.system().chore = (!name.is_empty()).then(|| serde_saphyr::from_str(name).unwrap());
    }

    fn force(&mut self, host: &str, availability: &str) {
        let at = self.system().find_host(host).unwrap();
        self.system().hosts[at].force(availability);
    }

    fn send(&mut self, method: &str, path: &str, body: Value) -> (u16, Value) {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let call = Call {
            method,
            path: &["v1"].into_iter().chain(path.split('/')).collect::<Vec<_>>(),
            query: url::form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
            headers: &Default::default(),
            body,
            root: "http://localhost".into(),
            options: &Options::default(),
        };
        let reply = self.system().answer(&call).unwrap_or_else(|refusal| refusal.into_reply(Service::Sysinv));
        let (head, body) = reply.into_response(Service::Sysinv).into_parts();
        let bytes = axum::body::to_bytes(body, usize::MAX).now_or_never().unwrap().unwrap();
        (head.status.as_u16(), serde_json::from_slice(&bytes).unwrap_or_default())
    }
}
