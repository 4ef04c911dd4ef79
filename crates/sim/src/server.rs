//! The HTTP server: it listens, applies latency and faults, and keeps the log.

use std::net::SocketAddr;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;
use std::{future, io};

use axum::body::{Body, to_bytes};
use axum::extract;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use parking_lot::{Mutex, MutexGuard};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::call::Call;
use super::reply::{Outcome, Refusal, Reply, Transfer};
use super::service::Target;
use super::slot::Slot;
use super::state::State;
use super::{Effect, Error, Options, Request, Service, fault, glance, transfer};

const MAX_BODY_BYTES: usize = 1 << 20;

pub struct Server {
    address: SocketAddr,
    socket: Socket,
    state: Arc<Mutex<State>>,
    stop: CancellationToken,
}

impl Server {
    pub async fn start(options: Options) -> Result<Self, Error> {
        let (listener, address) = bind(options.listen).await?;
        let server = Self {
            address,
            socket: Socket(Arc::new(Mutex::new(Some(listener)))),
            state: Arc::new(Mutex::new(State::open(options, address)?)),
            stop: CancellationToken::new(),
        };
        let (state, stop) = (server.state.clone(), server.stop.clone());
        let router = axum::Router::new().fallback(async move |request: extract::Request| {
            stop.run_until_cancelled(serve(&state, &stop, request)).await.unwrap_or_else(hang_up)
        });
        let serving =
            axum::serve(server.socket.clone(), router).with_graceful_shutdown(server.stop.clone().cancelled_owned());
        tokio::spawn(serving.into_future());
        Ok(server)
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.cancel();
        self.socket.0.lock().take();
    }
}

async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr), Error> {
    if !address.ip().is_loopback() {
        return Err(Error::NotLoopback(address));
    }
    let failed = |source| Error::Listen { address, source };
    let listener = TcpListener::bind(address).await.map_err(failed)?;
    let bound = listener.local_addr().map_err(failed)?;
    Ok((listener, bound))
}

async fn serve(state: &Arc<Mutex<State>>, stop: &CancellationToken, request: extract::Request) -> Response {
    let (head, body) = request.into_parts();
    let target = Target::of(head.uri.path());
    let response = if target.service == Service::Glance && glance::is_upload(head.method.as_str(), &target.path) {
        serve_upload(state, &target, &head, body).await
    } else {
        serve_call(state, stop, &target, &head, body).await
    };
    match response {
        Some(response) => response,
        None => future::pending().await,
    }
}

async fn serve_call(
    state: &Arc<Mutex<State>>,
    stop: &CancellationToken,
    target: &Target,
    head: &Parts,
    body: Body,
) -> Option<Response> {
    let body = to_bytes(body, MAX_BODY_BYTES).await.ok();
    wait_out_latency(state).await;
    let mut locked = state.lock();
    let mut exchange = locked.handle(target, head, body.as_deref());
    let transfer = exchange.reply.transfer.take();
    let response = locked.respond(exchange);
    drop(locked);
    if let Some(Transfer { image, url: Some(url) }) = transfer {
        let slot = Slot::new(state, &target.region, image);
        // A failed import is told by the image alone.
        tokio::spawn(
            stop.clone().run_until_cancelled_owned(async { slot.fill(transfer::download(url).await).is_ok() }),
        );
    }
    response
}

/// The body is read outside the lock, and never held as a whole.
async fn serve_upload(state: &Arc<Mutex<State>>, target: &Target, head: &Parts, body: Body) -> Option<Response> {
    wait_out_latency(state).await;
    let mut exchange = state.lock().handle(target, head, Some(&[]));
    match exchange.reply.transfer.take() {
        Some(Transfer { image, .. }) => {
            let slot = Slot::new(state, &target.region, image);
            if let Err(refusal) = slot.fill(transfer::receive(body).await) {
                exchange.reply = refusal.into_reply(target.service);
            }
        }
        None => transfer::discard(body).await,
    }
    state.lock().respond(exchange)
}

async fn wait_out_latency(state: &Mutex<State>) {
    let latency = state.lock().options.latency;
    if !latency.is_zero() {
        tokio::time::sleep(latency).await;
    }
}

/// A request that has been handled, and is not yet logged or answered.
struct Exchange {
    request: Request,
    effect: Option<Effect>,
    reply: Reply,
}

/// A body that fails at once makes the server close the connection.
fn hang_up() -> Response {
    let failure = future::ready(Err::<Vec<u8>, _>(io::Error::other("the reply is lost")));
    (StatusCode::GATEWAY_TIMEOUT, Body::from_stream(futures::stream::once(failure))).into_response()
}

impl State {
    fn handle(&mut self, target: &Target, head: &Parts, body: Option<&[u8]>) -> Exchange {
        let (service, path) = (target.service, target.path.clone());
        let request = Request { method: head.method.to_string(), service, path, status: 0 };
        if self.cloud.is_away(target, &self.options) {
            return Exchange { request, effect: Some(Effect::LoseReply), reply: Reply::empty(0) };
        }
        let effect = fault::strike(&mut self.faults, &request);
        let reply = match effect {
            Some(Effect::Hang | Effect::HangUp) => Reply::empty(0),
            Some(Effect::Status { code, html, retry_after }) => injected(service, code, html, retry_after),
            _ => self.act(target, head, body, request.is_write()).unwrap_or_else(|refusal| refusal.into_reply(service)),
        };
        Exchange { request, effect, reply }
    }

    /// The response, or `None` if the request is to hang.
    fn respond(&mut self, Exchange { request, effect, reply }: Exchange) -> Option<Response> {
        let service = request.service;
        self.log.push(Request { status: reply.status, ..request });
        match effect {
            Some(Effect::Hang | Effect::ActThenHang) => None,
            Some(Effect::LoseReply | Effect::HangUp) => Some(hang_up()),
            _ => Some(reply.into_response(service)),
        }
    }

    fn act(&mut self, target: &Target, head: &Parts, body: Option<&[u8]>, write: bool) -> Outcome {
        let body = body.ok_or_else(|| Refusal::new(413, "Request is too large."))?;
        let segments = target.segments();
        let query = head.uri.query().unwrap_or_default();
        let call = Call {
            method: head.method.as_str(),
            path: &segments.iter().map(String::as_str).collect::<Vec<_>>(),
            query: url::form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
            headers: &head.headers,
            body: serde_json::from_slice(body).unwrap_or_default(),
            root: format!("{}{}", self.public_url, target.service.mount(&target.region)),
            options: &self.options,
        };
        let reply = self.cloud.answer(target, &call)?;
        // A transfer is saved when it ends.
        if write && reply.status < 400 && reply.transfer.is_none() {
            self.save().map_err(|error| Refusal::new(500, error.to_string()))?;
        }
        Ok(reply)
    }
}

fn injected(service: Service, code: u16, html: bool, retry_after: Option<u32>) -> Reply {
    let reply = match html {
        true => Reply::html(code),
        false => Refusal::new(code, "This fault was injected.").into_reply(service),
    };
    match retry_after {
        Some(seconds) => reply.header("retry-after", seconds),
        None => reply,
    }
}

/// The listener, shared so that a drop frees the port at once and not when a task next runs.
#[derive(Clone)]
struct Socket(Arc<Mutex<Option<TcpListener>>>);

impl axum::serve::Listener for Socket {
    type Io = TcpStream;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (TcpStream, SocketAddr) {
        loop {
            let accepted =
                future::poll_fn(|context| self.0.lock().as_ref().map_or(Poll::Pending, |it| it.poll_accept(context)));
            match accepted.await {
                Ok(connection) => return connection,
                // Most likely out of file descriptors, until some connection closes.
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.lock().as_ref().ok_or(io::ErrorKind::NotConnected)?.local_addr()
    }
}
