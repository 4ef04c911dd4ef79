//! HTTPS for the webhook.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::serve::Listener;
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

const MAX_HANDSHAKE: Duration = Duration::from_secs(10);

/// It reads its certificate for each connection, so a renewed one needs no restart.
pub struct TlsListener {
    tcp: TcpListener,
    folder: PathBuf,
    handshakes: JoinSet<Option<(TlsStream<TcpStream>, SocketAddr)>>,
}

impl TlsListener {
    /// `folder` holds `tls.crt` and `tls.key`.
    pub fn new(tcp: TcpListener, folder: &Path) -> std::io::Result<Self> {
        acceptor(folder)?;
        Ok(Self { tcp, folder: folder.into(), handshakes: JoinSet::new() })
    }
}

impl Listener for TlsListener {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, Self::Addr) {
        loop {
            tokio::select! {
                Some(ended) = self.handshakes.join_next() => {
                    if let Ok(Some(connection)) = ended {
                        return connection;
                    }
                }
                (stream, peer) = Listener::accept(&mut self.tcp) => {
                    _ = stream.set_nodelay(true);
                    self.handshakes.spawn(handshake(self.folder.clone(), stream, peer));
                }
            }
        }
    }

    fn local_addr(&self) -> std::io::Result<Self::Addr> {
        self.tcp.local_addr()
    }
}

async fn handshake(folder: PathBuf, stream: TcpStream, peer: SocketAddr) -> Option<(TlsStream<TcpStream>, SocketAddr)> {
    let shake = async { timeout(MAX_HANDSHAKE, acceptor(&folder)?.accept(stream)).await? };
    let stream = shake.await.inspect_err(|error| tracing::warn!(%error, %peer, "no TLS connection")).ok()?;
    Some((stream, peer))
}

fn acceptor(folder: &Path) -> std::io::Result<TlsAcceptor> {
    let build = || -> Result<_, Box<dyn std::error::Error>> {
        let chain = CertificateDer::pem_file_iter(folder.join("tls.crt"))?.collect::<Result<_, _>>()?;
        let key = PrivateKeyDer::from_pem_file(folder.join("tls.key"))?;
        crate::openstack::choose_tls_provider();
        let provider = CryptoProvider::get_default().ok_or("there is no TLS provider")?;
        let builder = ServerConfig::builder_with_provider(provider.clone()).with_safe_default_protocol_versions()?;
        Ok(builder.with_no_client_auth().with_single_cert(chain, key)?)
    };
    let explained = |error| std::io::Error::other(format!("tls.crt and tls.key in {}: {error}", folder.display()));
    Ok(Arc::new(build().map_err(explained)?).into())
}
