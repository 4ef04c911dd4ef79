//! The Host controller.

mod crds;
