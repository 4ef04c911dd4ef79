//! What a service answers, and each service's way of wording a refusal.

use axum::body::Body;
use axum::http::{HeaderValue, StatusCode};
use axum::response::Response;
use serde_json::{Value, json};
use url::Url;

use super::Service;
use super::record::new_id;

pub type Outcome<T = Reply> = Result<T, Refusal>;

/// The kind of a refusal that comes from sysinv's router, which words its own differently.
pub const ROUTING: &str = "Routing";

pub struct Reply {
    pub status: u16,
    body: Option<(&'static str, String)>,
    headers: Vec<(&'static str, String)>,
    /// An image's data, which the server is to move once it has let go of the lock.
    pub transfer: Option<Transfer>,
}

pub struct Transfer {
    pub image: String,
    /// Without one, the data is the request's body.
    pub url: Option<Url>,
}

impl Reply {
    pub fn json(status: u16, body: Value) -> Self {
        Self { body: Some(("application/json", body.to_string())), ..Self::empty(status) }
    }

    pub fn empty(status: u16) -> Self {
        Self { status, body: None, headers: Vec::new(), transfer: None }
    }

    /// An error page such as a proxy in front of a service sends.
    pub fn html(status: u16) -> Self {
        let page = format!("<html><body><h1>{status} {}</h1></body></html>\n", title(status));
        Self { body: Some(("text/html", page)), ..Self::empty(status) }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    pub fn moving(self, transfer: Transfer) -> Self {
        Self { transfer: Some(transfer), ..self }
    }

    pub fn into_response(mut self, service: Service) -> Response {
        let request_id = format!("req-{}", new_id());
        if matches!(service, Service::Nova | Service::Manila | Service::Cinder) {
            self.headers.push(("x-compute-request-id", request_id.clone()));
        }
        self.headers.push(("x-openstack-request-id", request_id));
        let mut response = Response::new(Body::empty());
        if let Some((content_type, body)) = self.body {
            self.headers.push(("content-type", content_type.into()));
            *response.body_mut() = body.into();
        }
        *response.status_mut() = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        for (name, value) in self.headers {
            if let Ok(value) = HeaderValue::try_from(value) {
                response.headers_mut().insert(name, value);
            }
        }
        response
    }
}

#[derive(Debug)]
pub struct Refusal {
    pub status: u16,
    /// Neutron's error type, where it has one beyond the status.
    pub kind: Option<&'static str>,
    pub message: String,
}

impl Refusal {
    pub fn new(status: u16, message: impl Into<String>) -> Self {
        Self { status, kind: None, message: message.into() }
    }

    pub fn typed(status: u16, kind: &'static str, message: impl Into<String>) -> Self {
        Self { kind: Some(kind), ..Self::new(status, message) }
    }

    pub fn unauthorized() -> Self {
        Self::new(401, "The request you have made requires authentication.")
    }

    /// How Nova and Cinder refuse a field that fails their schema.
    pub fn invalid_field(field: &str, reason: &str) -> Self {
        Self::new(400, format!("Invalid input for field/attribute {field}. {reason}"))
    }

    /// How Nova and Cinder refuse by policy.
    pub fn against_policy(rule: &str) -> Self {
        Self::new(403, format!("Policy doesn't allow {rule} to be performed."))
    }

    pub fn no_such_path() -> Self {
        Self::new(404, "The resource could not be found.")
    }

    pub fn into_reply(self, service: Service) -> Reply {
        let Self { status, kind, message } = self;
        // Every service leaves the check of a token to Keystone's middleware.
        let body = match if status == 401 { Service::Keystone } else { service } {
            Service::Keystone => {
                json!({"error": {"code": status, "title": title(status), "message": message}})
            }
            Service::Neutron => {
                let by_status = || format!("HTTP{}", title(status).replace(' ', ""));
                let kind = kind.map_or_else(by_status, String::from);
                json!({"NeutronError": {"type": kind, "message": message, "detail": ""}})
            }
            Service::Nova | Service::Manila | Service::Cinder => {
                json!({fault_name(status): {"code": status, "message": message}})
            }
            Service::Glance => {
                json!({"message": message, "code": format!("{status} {}", title(status)), "title": title(status)})
            }
            Service::Octavia => fault(status, &message),
            Service::Sysinv => {
                let inner = match kind {
                    Some(ROUTING) => json!({"code": status, "title": title(status), "description": message}),
                    _ => fault(status, &message),
                };
                json!({"error_message": inner.to_string()})
            }
        };
        Reply::json(status, body)
    }
}

fn fault(status: u16, message: &str) -> Value {
    let culprit = if status < 500 { "Client" } else { "Server" };
    json!({"faultcode": culprit, "faultstring": message, "debuginfo": null})
}

fn title(status: u16) -> &'static str {
    StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason()).unwrap_or("Error")
}

fn fault_name(status: u16) -> &'static str {
    match status {
        400 => "badRequest",
        403 => "forbidden",
        404 => "itemNotFound",
        405 => "badMethod",
        409 => "conflictingRequest",
        413 | 429 => "overLimit",
        503 => "serviceUnavailable",
        _ => "computeFault",
    }
}
