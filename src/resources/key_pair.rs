//! Nova key pairs.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use ring::agreement::{ECDH_P256, EphemeralPrivateKey};
use ring::{digest, rand};

use super::Error;
use super::decision::create_once;
use crate::engine::{Action, Change, Field};
use crate::openstack::nova::KeyPair;
use crate::openstack::{Cloud, Kind, Resource};

/// The comments of keys that nobody holds: ours, and those that Nova made for upstream.
const NO_ACCESS: [&str; 2] = ["rootstock-no-ssh-access", "Generated-by-Nova"];

#[derive(Debug, Clone)]
pub struct Decision {
    name: String,
    /// `None` asks for a key that lets nobody in.
    wanted: Option<String>,
    observed: Option<KeyPair>,
}

pub fn decide(name: &str, wanted: Option<&str>, observed: Option<&KeyPair>) -> Decision {
    Decision { name: name.into(), wanted: wanted.map(Into::into), observed: observed.cloned() }
}

impl Decision {
    pub fn change(&self) -> Option<Change> {
        let to = self.wanted.as_deref().map_or_else(|| "a key whose private half nobody has".into(), summary);
        let (action, field) = match &self.observed {
            Some(pair) if self.is_met_by(pair) => return None,
            Some(pair) => (Action::Replace, Field::changed("public_key", summary(&pair.public_key), to)),
            None => (Action::Create, Field::set("public_key", to)),
        };
        Some(Change::new(action, KeyPair::LABEL, &self.name).with_fields([field]))
    }

    /// The key that is there if it will do, else the one to put there.
    pub fn public_key(&self) -> Result<String, Error> {
        match (&self.observed, &self.wanted) {
            (Some(pair), _) if self.is_met_by(pair) => Ok(pair.public_key.clone()),
            (_, Some(key)) => Ok(key.clone()),
            (_, None) => no_access_key(),
        }
    }

    pub async fn apply(&self, cloud: &Cloud) -> Result<(), Error> {
        if self.change().is_none() {
            return Ok(());
        }
        let key = self.public_key()?;
        if self.observed.is_some() {
            // Nova cannot change a key pair.
            cloud.delete::<KeyPair>(&self.name).await?;
        }
        let result = import(cloud, &self.name, &key).await;
        if result.as_ref().is_err_and(|error| error.cloud_kind() == Some(Kind::Invalid)) {
            self.put_back(cloud).await?;
        }
        result
    }

    /// For when Nova has refused the new key: with no key pair at all, no machine could be made.
    pub async fn put_back(&self, cloud: &Cloud) -> Result<(), Error> {
        match &self.observed {
            Some(old) => import(cloud, &self.name, &old.public_key).await,
            None => Ok(()),
        }
    }

    fn is_met_by(&self, pair: &KeyPair) -> bool {
        let observed = pair.public_key.trim();
        match &self.wanted {
            Some(wanted) => wanted.trim() == observed,
            None => NO_ACCESS.iter().any(|comment| observed.ends_with(comment)),
        }
    }
}

async fn import(cloud: &Cloud, name: &str, key: &str) -> Result<(), Error> {
    let find = || async { Ok(cloud.get::<KeyPair>(name).await?.filter(|pair| pair.public_key.trim() == key.trim())) };
    create_once(cloud, || cloud.import_key_pair(name, key), find).await.map(drop)
}

/// The type and the decoded body of an authorized-keys line, whose body starts with the type again.
/// Not `ssh-key`'s parser, which refuses what Nova takes: certificates, and tabs between the words.
fn parse(line: &str) -> Option<(&str, Vec<u8>)> {
    let mut words = line.split_whitespace();
    let (kind, body) = (words.next()?, STANDARD.decode(words.next()?).ok()?);
    body.starts_with(&with_lengths(&[kind.as_bytes()])).then_some((kind, body))
}

pub fn is_public_key(line: &str) -> bool {
    parse(line).is_some()
}

/// As `ssh-keygen -l` shows it.
fn summary(line: &str) -> String {
    let Some((kind, body)) = parse(line) else { return "a text that is no OpenSSH key".into() };
    format!("{kind} SHA256:{}", STANDARD_NO_PAD.encode(digest::digest(&digest::SHA256, &body)))
}

/// P-256 passes where FIPS mode refuses Ed25519, and ring cannot export the private half.
fn no_access_key() -> Result<String, Error> {
    const KIND: &str = "ecdsa-sha2-nistp256";
    let point = EphemeralPrivateKey::generate(&ECDH_P256, &rand::SystemRandom::new())
        .and_then(|private| private.compute_public_key())
        .map_err(|_| Error::Broken("the system gives no random numbers for a key".into()))?;
    let body = with_lengths(&[KIND.as_bytes(), b"nistp256", point.as_ref()]);
    Ok(format!("{KIND} {} {}", STANDARD.encode(body), NO_ACCESS[0]))
}

/// SSH's wire form of a list of strings.
fn with_lengths(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| [&(part.len() as u32).to_be_bytes(), *part].concat()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn action(wanted: Option<&str>, observed: &str) -> Option<Action> {
        let pair = KeyPair { name: "k".into(), public_key: observed.into(), created_at: None };
        decide("k", wanted, Some(&pair)).change().map(|change| change.action)
    }

    #[test]
    fn with_no_key_wanted_only_a_usable_key_is_replaced() {
        assert_eq!(action(None, &no_access_key().unwrap()), None);
        assert_eq!(action(None, "ssh-rsa AAAA Generated-by-Nova"), None);
        assert_eq!(action(None, "ssh-rsa AAAA someone"), Some(Action::Replace));
    }

    #[test]
    fn a_trailing_newline_is_no_rotation() {
        assert_eq!(action(Some("ssh-rsa AAAA"), "ssh-rsa AAAA\n"), None);
        assert_eq!(action(Some("ssh-rsa BBBB"), "ssh-rsa AAAA"), Some(Action::Replace));
    }

    #[test]
    fn a_key_names_its_type_twice() {
        let key = no_access_key().unwrap();
        assert!(is_public_key(&key));
        assert!(!is_public_key(&key.replacen("ecdsa-sha2-nistp256", "ssh-rsa", 1)));
        assert!(!is_public_key("-----BEGIN OPENSSH PRIVATE KEY-----"));
    }
}
