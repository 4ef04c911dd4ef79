//! Stands between the actuator and both its cloud and its store. It notes each point that
//! a run passes, and injects a fault at one.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use async_trait::async_trait;
use regex::Regex;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::RwLock;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::operator::objects::{InMemory, ObjectKey, Store, Write};
use crate::operator::requests;
use crate::sim::Sim;

/// How the shape of a write to the store begins.
const SAVE: &str = "save";
const UNAVAILABLE: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\ncontent-length: 13\r\n\r\n<h1>Down</h1>";

/// Requests are concurrent, so only their order among those of one shape is the same in each run.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    /// The method and the URL with its IDs and addresses masked, or what is saved.
    pub shape: String,
    pub occurrence: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// It takes effect, and the caller is told of a failure.
    LoseReply,
    /// It fails without effect, as does each later one of its shape in this run.
    Fail,
    DieBefore,
    DieAfter,
    /// The caller is told of a failure, and it takes effect just ahead of its repetition, or else after the run.
    LandLate,
    /// Like `Fail`, with no answer at all.
    Hang,
    /// Every token becomes invalid just ahead of it.
    ExpireTokens,
}

impl Point {
    pub fn is_request(&self) -> bool {
        !self.shape.starts_with(SAVE)
    }

    pub fn is_login(&self) -> bool {
        self.shape.contains("/auth/tokens")
    }

    pub fn is_write(&self) -> bool {
        !self.shape.starts_with("GET") && !self.is_login()
    }

    pub fn faults(&self) -> Vec<Fault> {
        let creates = self.shape.starts_with("POST") && !self.is_login();
        let late = (creates || self.shape.contains("add_router_interface")).then_some(Fault::LandLate);
        [Fault::LoseReply, Fault::Fail, Fault::DieBefore, Fault::DieAfter].into_iter().chain(late).collect()
    }
}

/// What is planned for one run, and what came of it.
#[derive(Default)]
pub struct Run {
    plan: Option<(Point, Fault)>,
    held: Option<Vec<u8>>,
    death: CancellationToken,
    pub passed: Vec<Point>,
    pub injected: bool,
}

pub struct FaultInjector {
    sim: Arc<Sim>,
    run: Mutex<Run>,
    /// Held for reading while a request is with the cloud.
    traffic: RwLock<()>,
    pub state: Mutex<Value>,
}

impl FaultInjector {
    pub fn new(sim: Arc<Sim>) -> Arc<Self> {
        Arc::new(Self { sim, run: Mutex::default(), traffic: RwLock::default(), state: Mutex::default() })
    }

    pub async fn serve(self: Arc<Self>, listener: TcpListener) {
        let mut connections = JoinSet::new();
        loop {
            connections.spawn(self.clone().relay(listener.accept().await.unwrap().0));
        }
    }

    /// The token is cancelled when the process is to die.
    pub fn begin(&self, plan: Option<(Point, Fault)>) -> CancellationToken {
        *self.run() = Run { plan, ..Run::default() };
        self.run().death.clone()
    }

    /// Returns once the cloud has dealt with all that the run has sent.
    pub async fn end(&self) -> Run {
        self.run().death.cancel();
        // Lets what is still in a socket be read and dropped.
        tokio::time::sleep(std::time::Duration::from_millis(2)).await;
        drop(self.traffic.write().await);
        let held = self.run().held.take();
        if let Some(request) = held {
            self.deliver(&mut None, &request).await;
        }
        std::mem::take(&mut self.run())
    }

    /// For a test's own requests in the middle of a run.
    pub async fn unseen<T>(&self, work: impl Future<Output = T>) -> T {
        let plan = self.run().plan.take();
        let passed = self.run().passed.len();
        let result = work.await;
        let mut run = self.run();
        run.passed.truncate(passed);
        run.plan = plan;
        result
    }

    pub fn has_injected(&self) -> bool {
        self.run().injected
    }

    /// How many this run has tried so far, to the cloud and to the store.
    pub fn writes(&self) -> usize {
        self.run().passed.iter().filter(|point| point.is_write()).count()
    }

    /// Passes a write to the store. `None` tells the caller of a failure.
    pub async fn store<T>(&self, what: &str, write: impl Future<Output = T>) -> Option<T> {
        let fault = self.pass(&format!("{SAVE} {what}"));
        let written =
            if matches!(fault, None | Some(Fault::LoseReply | Fault::DieAfter)) { Some(write.await) } else { None };
        if matches!(fault, Some(Fault::DieBefore | Fault::DieAfter)) {
            self.run().death.cancel();
            std::future::pending::<()>().await;
        }
        written.filter(|_| fault.is_none())
    }

    fn run(&self) -> MutexGuard<'_, Run> {
        self.run.lock().unwrap()
    }

    fn pass(&self, shape: &str) -> Option<Fault> {
        let mut run = self.run();
        if run.death.is_cancelled() {
            return Some(Fault::DieBefore);
        }
        let occurrence = 1 + run.passed.iter().filter(|point| point.shape == shape).count();
        run.passed.push(Point { shape: shape.into(), occurrence });
        let (point, fault) = run.plan.clone().filter(|(point, _)| point.shape == shape)?;
        let is_due = occurrence == point.occurrence || (run.injected && matches!(fault, Fault::Fail | Fault::Hang));
        run.injected |= is_due;
        is_due.then_some(fault)
    }

    /// Returning closes the connection.
    async fn relay(self: Arc<Self>, client: TcpStream) -> Option<()> {
        let (mut client, mut cloud) = (BufReader::new(client), None);
        let death = self.run().death.clone();
        loop {
            let request = read_message(&mut client).await.filter(|_| !death.is_cancelled())?;
            let shape = shape_of(&request);
            let overtaken = self.run().held.take_if(|held| shape_of(held) == shape);
            if let Some(held) = overtaken {
                self.deliver(&mut cloud, &held).await;
            }
            let mut fault = self.pass(&shape);
            if fault.take_if(|fault| *fault == Fault::ExpireTokens).is_some() {
                self.sim.revoke_tokens();
            }
            let reply = match fault {
                Some(Fault::Fail) => UNAVAILABLE.to_vec(),
                Some(Fault::DieBefore | Fault::LandLate | Fault::Hang) => Vec::new(),
                _ => self.deliver(&mut cloud, &request).await?,
            };
            match fault {
                None | Some(Fault::Fail) => client.write_all(&reply).await.ok()?,
                Some(Fault::LoseReply) => return None,
                Some(Fault::LandLate) => return self.run().held.replace(request).map(drop),
                Some(Fault::DieBefore | Fault::DieAfter) => death.cancel(),
                Some(Fault::Hang | Fault::ExpireTokens) => {}
            }
        }
    }

    async fn deliver(&self, connection: &mut Option<BufReader<TcpStream>>, request: &[u8]) -> Option<Vec<u8>> {
        let _busy = self.traffic.read().await;
        if connection.is_none() {
            *connection = Some(BufReader::new(TcpStream::connect(self.sim.auth_url().split('/').nth(2)?).await.ok()?));
        }
        let connection = connection.as_mut()?;
        connection.write_all(request).await.ok()?;
        read_message(connection).await
    }
}

/// Objects whose writes pass the injector.
pub struct FaultyStore(pub Arc<InMemory>, pub Arc<FaultInjector>);

#[async_trait]
impl Store for FaultyStore {
    async fn get(&self, key: &ObjectKey) -> Result<Option<Value>, requests::Error> {
        self.0.get(key).await
    }

    async fn list(&self, key: &ObjectKey) -> Result<Vec<Value>, requests::Error> {
        self.0.list(key).await
    }

    async fn write(&self, key: &ObjectKey, write: Write<'_>) -> Result<Option<Value>, requests::Error> {
        let what = format!("{} {} {:?}", key.kind.kind, key.name, std::mem::discriminant(&write));
        let written = self.1.store(&what, self.0.write(key, write)).await;
        written.unwrap_or_else(|| Err(requests::Error::Unreachable("it is down".into())))
    }
}

fn shape_of(request: &[u8]) -> String {
    static ID: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[0-9a-f][0-9a-f-]{30,34}[0-9a-f]|\d+(\.\d+){3}").unwrap());
    let text = String::from_utf8_lossy(request);
    ID.replace_all(text.split(" HTTP/").next().unwrap(), "*").into()
}

/// One HTTP request or reply. All who pass through here state their body's length.
async fn read_message(stream: &mut BufReader<TcpStream>) -> Option<Vec<u8>> {
    let (mut head, mut length) = (String::new(), 0);
    while !head.ends_with("\r\n\r\n") {
        let start = head.len();
        stream.read_line(&mut head).await.ok().filter(|read| *read > 0)?;
        if let Some(value) = head[start..].to_ascii_lowercase().strip_prefix("content-length:") {
            length = value.trim().parse().unwrap();
        }
    }
    let mut body = vec![0; length];
    stream.read_exact(&mut body).await.ok()?;
    Some([head.into_bytes(), body].concat())
}
