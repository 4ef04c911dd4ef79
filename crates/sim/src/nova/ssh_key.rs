//! SSH keys in OpenSSH's formats.

use md5::{Digest, Md5};
use ring::rand::SystemRandom;
use ring::signature::{Ed25519KeyPair, KeyPair};
use ssh_key::private::{Ed25519Keypair, Ed25519PrivateKey};
use ssh_key::{LineEnding, PrivateKey, PublicKey};

use crate::reply::{Outcome, Refusal};

/// The fingerprint of a public key, or `None` if the text is not one.
pub fn fingerprint(public_key: &str) -> Option<String> {
    // Nova reads no further than the key, whatever the comment is like.
    let key = public_key.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
    let blob = PublicKey::from_openssh(&key).ok()?.to_bytes().ok()?;
    Some(Md5::digest(&blob).iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(":"))
}

/// A new public key and its private key.
pub fn generate() -> Outcome<(String, String)> {
    let texts = || {
        let seed: [u8; 32] = ring::rand::generate(&SystemRandom::new()).ok()?.expose();
        let public = Ed25519KeyPair::from_seed_unchecked(&seed).ok()?.public_key().as_ref().try_into().ok()?;
        let pair = Ed25519Keypair { public, private: Ed25519PrivateKey::from_bytes(&seed) };
        let key = PrivateKey::new(pair.into(), "Generated-by-Nova").ok()?;
        Some((key.public_key().to_openssh().ok()?, key.to_openssh(LineEnding::LF).ok()?.to_string()))
    };
    texts().ok_or_else(|| Refusal::new(500, "No key could be generated."))
}
