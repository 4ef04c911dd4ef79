//! Finding a part of a system by its UUID.

use crate::reply::Outcome;
use crate::sysinv::wire;

/// Something that is found by its UUID.
pub trait Part {
    const NOUN: &str;

    fn uuid(&self) -> &str;
}

pub fn position<T: Part>(parts: &[T], id: &str) -> Outcome<usize> {
    parts.iter().position(|part| part.uuid() == id).ok_or_else(|| wire::missing(T::NOUN, id))
}

pub fn find<'a, T: Part>(parts: &'a [T], id: &str) -> Outcome<&'a T> {
    position(parts, id).map(|at| &parts[at])
}
