//! What a bastion's resources are called. The names are upstream's, so that its bastions are found.

use crate::resources::Owner;

/// Apart from the shoot's, so that nothing takes a bastion's resource for one of an unknown shoot.
pub const FAMILY: &str = "gardener-bastion";
const MAX_PREFIX: usize = 33;
const INFIX: &str = "-bastion-";
const DIGEST_DIGITS: usize = 5;
const GROUP_SUFFIX: &str = "-sg";

pub fn owner(shoot: &str, bastion: &str) -> Owner {
    Owner::new(FAMILY, &format!("{shoot}/{bastion}"))
}

/// The name of the server and its port, and the description of the floating IP.
pub fn base(shoot: &str, bastion: &str) -> String {
    let whole = format!("{shoot}-{bastion}");
    format!("{}{INFIX}{}", &whole[..whole.floor_char_boundary(MAX_PREFIX)], &digest(whole.as_bytes())[..DIGEST_DIGITS])
}

pub fn group(base: &str) -> String {
    format!("{base}{GROUP_SUFFIX}")
}

/// The result of `base` within the name of a server or a group.
pub fn base_in(name: &str) -> Option<&str> {
    let base = name.strip_suffix(GROUP_SUFFIX).unwrap_or(name);
    let (prefix, digits) = base.rsplit_once(INFIX)?;
    let is_digest = digits.len() == DIGEST_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    (is_digest && prefix.starts_with("shoot-") && prefix.len() <= MAX_PREFIX).then_some(base)
}

/// Whether `base` may have given this for a bastion of the shoot.
pub fn may_be_of(base: &str, shoot: &str) -> bool {
    let start = format!("{shoot}-");
    base.starts_with(&start[..start.floor_char_boundary(MAX_PREFIX)])
}

pub fn digest(data: &[u8]) -> String {
    hex::encode(ring::digest::digest(&ring::digest::SHA256, data))
}
