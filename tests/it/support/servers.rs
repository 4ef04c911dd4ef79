//! Small loopback servers that stand between Rootstock and a cloud, or in a cloud's place.
//!
//! They last as long as the test's runtime, and forward only to the one address that they are given.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::extract::Request;
use axum::response::Response;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;

pub async fn listen() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

pub fn address_of(url: &str) -> SocketAddr {
    url.split('/').nth(2).unwrap().parse().unwrap()
}

/// A port that nobody should connect to.
pub struct Tripwire {
    pub url: String,
    listener: std::net::TcpListener,
}

impl Tripwire {
    pub fn set() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self { url: format!("http://{}", listener.local_addr().unwrap()), listener }
    }

    pub fn was_touched(&self) -> bool {
        self.listener.accept().is_ok()
    }
}

/// Answers each request with `answer`, or never if that gives `None`. Returns its URL.
pub async fn stub(answer: impl Fn(&Request) -> Option<Response> + Clone + Send + Sync + 'static) -> String {
    let (listener, address) = listen().await;
    let router = axum::Router::new().fallback(async move |request: Request| {
        let response = answer(&request);
        match response {
            Some(response) => response,
            None => std::future::pending().await,
        }
    });
    tokio::spawn(axum::serve(listener, router).into_future());
    format!("http://{address}")
}

/// An HTTP proxy, with `CONNECT`.
pub struct Proxy {
    pub url: String,
    seen: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    pub async fn to(target: SocketAddr) -> Self {
        let ((listener, address), seen) = (listen().await, Arc::<Mutex<Vec<String>>>::default());
        let proxy = Self { url: format!("http://{address}"), seen: seen.clone() };
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, target, seen.clone()));
            }
        });
        proxy
    }

    /// The first line of each connection since the last call.
    pub fn take_seen(&self) -> Vec<String> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }
}

async fn relay(client: TcpStream, target: SocketAddr, seen: Arc<Mutex<Vec<String>>>) -> std::io::Result<()> {
    let (mut client, mut head) = (BufReader::new(client), String::new());
    while !head.ends_with("\r\n\r\n") && client.read_line(&mut head).await? > 0 {}
    seen.lock().unwrap().extend(head.lines().next().map(String::from));
    let mut server = TcpStream::connect(target).await?;
    match head.starts_with("CONNECT ") {
        true => client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?,
        false => server.write_all(head.as_bytes()).await?,
    }
    copy_bidirectional(&mut client, &mut server).await.map(drop)
}

/// A new certificate authority.
pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn named(name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, name);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    /// Serves TLS for 127.0.0.1 on `listener`, and passes the plain text on to `target`.
    pub fn terminate(&self, listener: TcpListener, target: SocketAddr) {
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new(["127.0.0.1".into()]).unwrap().signed_by(&key, &self.0).unwrap();
        serve_tls(&certificate, &key, listener, target);
    }
}

pub fn serve_tls(certificate: &rcgen::Certificate, key: &KeyPair, listener: TcpListener, target: SocketAddr) {
    #[allow(deprecated, reason = "ring lacks only post-quantum algorithms")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().unwrap();
    let config = config.with_no_client_auth();
    let config = config.with_single_cert(vec![certificate.der().clone()], key.serialize_der().try_into().unwrap());
    let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let handshake = acceptor.accept(client);
            tokio::spawn(async move {
                copy_bidirectional(&mut handshake.await?, &mut TcpStream::connect(target).await?).await
            });
        }
    });
}
