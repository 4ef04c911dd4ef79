//! The Host controller.

mod crds;
mod flags;
mod seed;
