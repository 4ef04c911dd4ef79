//! What the families' crash-point sweeps share.

pub mod plans;
pub mod saboteur;
pub mod witness;
