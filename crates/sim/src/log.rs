//! The record of the requests that the cloud has handled.

use std::collections::VecDeque;

use super::Service;

const CAPACITY: usize = 100_000;

/// One request that reached the cloud.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The HTTP method, in capitals.
    pub method: String,
    /// The service that was called.
    pub service: Service,
    /// The path within the service, with the version and without the query: `/v2.0/routers`.
    pub path: String,
    /// The status of the cloud's reply, even if that was then lost or withheld. It is 0 for a
    /// request that hangs, or is dropped, without having been acted on.
    pub status: u16,
}

impl Request {
    /// Whether the request asked for a change, granted or not. A login is not a write.
    pub fn is_write(&self) -> bool {
        let login = self.service == Service::Keystone && self.path.ends_with("/auth/tokens");
        !login && !matches!(self.method.as_str(), "GET" | "HEAD")
    }
}

#[derive(Default)]
pub(super) struct Log(VecDeque<Request>);

impl Log {
    pub fn push(&mut self, request: Request) {
        if self.0.len() == CAPACITY {
            self.0.pop_front();
        }
        self.0.push_back(request);
    }

    pub fn all(&self) -> Vec<Request> {
        self.0.iter().cloned().collect()
    }

    pub fn take(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.0).into()
    }
}
