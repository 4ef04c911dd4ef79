//! What a handler is given beside Nova itself.

use crate::call::{Call, Caller};
use crate::cinder::Cinder;
use crate::glance::Glance;
use crate::neutron::Neutron;

/// The services that Nova calls.
pub struct Peers<'a> {
    pub neutron: &'a mut Neutron,
    pub cinder: &'a mut Cinder,
    pub glance: &'a Glance,
}

/// A call, who made it, and the `N` of its microversion `2.N`.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub(super) call: &'a Call<'a>,
    pub(super) caller: &'a Caller,
    pub(super) version: u32,
}
