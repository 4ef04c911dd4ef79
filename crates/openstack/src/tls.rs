//! Accepts the certificates that Go does, since the clouds were set up to suit Go's controllers.

use std::sync::{Arc, LazyLock};

use p521::ecdsa::signature::hazmat::PrehashVerifier;
use p521::ecdsa::{Signature, VerifyingKey};
use ring::digest;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::{
    AlgorithmIdentifier, CertificateDer, InvalidSignature, ServerName, SignatureVerificationAlgorithm, UnixTime, alg_id,
};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

/// Leaves a provider that the program has chosen already.
pub fn choose_tls_provider() {
    let _ = provider().install_default();
}

/// Trusts these certificates alone.
pub(super) fn trusting(certificates: Vec<CertificateDer<'static>>) -> Result<ClientConfig, Error> {
    let (provider, mut roots) = (Arc::new(provider()), RootCertStore::empty());
    certificates.iter().try_for_each(|certificate| roots.add(certificate.clone()))?;
    let usual = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build();
    let verifier = Verifier { usual: usual.map_err(|error| Error::General(error.to_string()))?, given: certificates };
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth())
}

/// ring's, with the curve P-521 added.
#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds without CMake or OpenSSL")]
fn provider() -> CryptoProvider {
    static P521_ALGORITHMS: [&dyn SignatureVerificationAlgorithm; 3] = [
        &P521(&digest::SHA512, alg_id::ECDSA_SHA512),
        &P521(&digest::SHA384, alg_id::ECDSA_SHA384),
        &P521(&digest::SHA256, alg_id::ECDSA_SHA256),
    ];
    static ALGORITHMS: LazyLock<WebPkiSupportedAlgorithms> = LazyLock::new(|| {
        let rings = rustls::crypto::ring::default_provider().signature_verification_algorithms;
        let mapping = [rings.mapping, &[(SignatureScheme::ECDSA_NISTP521_SHA512, &P521_ALGORITHMS[..1])]].concat();
        WebPkiSupportedAlgorithms { all: [rings.all, &P521_ALGORITHMS].concat().leak(), mapping: mapping.leak() }
    });
    CryptoProvider { signature_verification_algorithms: *ALGORITHMS, ..rustls::crypto::ring::default_provider() }
}

#[derive(Debug)]
struct P521(&'static digest::Algorithm, AlgorithmIdentifier);

impl SignatureVerificationAlgorithm for P521 {
    fn verify_signature(&self, public_key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        let hash = digest::digest(self.0, message);
        let verify = || {
            VerifyingKey::from_sec1_bytes(public_key)?.verify_prehash(hash.as_ref(), &Signature::from_der(signature)?)
        };
        verify().map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.1
    }
}

/// Also accepts a server that shows one of the given certificates itself, though that calls
/// itself a CA. `openssl req -x509` makes such a certificate.
#[derive(Debug)]
struct Verifier {
    usual: Arc<WebPkiServerVerifier>,
    given: Vec<CertificateDer<'static>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.usual.verify_server_cert(shown, chain, name, ocsp, now) {
            // The dates are checked before this, and the name after it.
            Err(Error::InvalidCertificate(CertificateError::Other(cause)))
                if cause.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity) && self.given.contains(shown) =>
            {
                verify_server_name(&ParsedCertificate::try_from(shown)?, name).map(|()| ServerCertVerified::assertion())
            }
            result => result,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.usual.verify_tls12_signature(message, shown, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        shown: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.usual.verify_tls13_signature(message, shown, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}
