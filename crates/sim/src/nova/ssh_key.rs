//! SSH keys in OpenSSH's formats.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use md5::{Digest, Md5};
use ring::rand::SystemRandom;
use ring::signature::{Ed25519KeyPair, KeyPair};

use crate::reply::{Outcome, Refusal};

const ED25519: &str = "ssh-ed25519";
const COMMENT: &str = "Generated-by-Nova";

/// The fingerprint of a public key, or `None` if the text is not one.
pub fn fingerprint(public_key: &str) -> Option<String> {
    let mut words = public_key.split_whitespace();
    let (algorithm, blob) = (words.next()?, STANDARD.decode(words.next()?).ok()?);
    let parts = split(&blob)?;
    let is_whole = match (algorithm, parts.as_slice()) {
        (ED25519, [_, key]) => key.len() == 32,
        ("ssh-rsa", [_, _, _]) | ("ssh-dss", [_, _, _, _, _]) => true,
        (_, [_, _, _]) => algorithm.starts_with("ecdsa-sha2-nistp"),
        _ => false,
    };
    (is_whole && parts.first() == Some(&algorithm.as_bytes()))
        .then(|| Md5::digest(&blob).iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(":"))
}

/// A new public key and its private key.
pub fn generate() -> Outcome<(String, String)> {
    let failed = || Refusal::new(500, "No key could be generated.");
    let seed: [u8; 32] = ring::rand::generate(&SystemRandom::new()).map_err(|_| failed())?.expose();
    let pair = Ed25519KeyPair::from_seed_unchecked(&seed).map_err(|_| failed())?;
    let public = pair.public_key().as_ref();
    let blob = join(&[ED25519.as_bytes(), public]);
    Ok((format!("{ED25519} {} {COMMENT}", STANDARD.encode(&blob)), private_key(&blob, &seed, public)))
}

fn private_key(blob: &[u8], seed: &[u8], public: &[u8]) -> String {
    // It opens with two equal check numbers, and is padded with 1, 2, 3 and so on.
    let mut secret = [&[0; 8], blob, &join(&[&[seed, public].concat(), COMMENT.as_bytes()])].concat();
    secret.extend((1..).take(secret.len().next_multiple_of(8) - secret.len()).collect::<Vec<u8>>());
    let no_cipher = join(&[b"none", b"none", b""]);
    let key_count = 1_u32.to_be_bytes();
    let file = [b"openssh-key-v1\0", &no_cipher[..], &key_count, &join(&[blob, &secret])].concat();
    let lines: String = file.chunks(48).map(|line| STANDARD.encode(line) + "\n").collect();
    let label = "OPENSSH PRIVATE KEY";
    format!("-----BEGIN {label}-----\n{lines}-----END {label}-----\n")
}

/// Puts each part behind its length.
fn join(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| [&(part.len() as u32).to_be_bytes(), *part].concat()).collect()
}

fn split(mut blob: &[u8]) -> Option<Vec<&[u8]>> {
    let mut parts = Vec::new();
    while !blob.is_empty() {
        let (length, rest) = blob.split_first_chunk()?;
        let (part, rest) = rest.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        parts.push(part);
        blob = rest;
    }
    Some(parts)
}
