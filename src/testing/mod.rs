//! What the families' crash-point sweeps share.

pub mod fault_injector;
pub mod plans;
pub mod witness;
