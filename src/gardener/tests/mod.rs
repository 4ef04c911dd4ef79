//! The actuator under faults, on the embedded cloud. `docs/contributing/fault-injection.md` says what they show.

mod duplicates;
mod forwarding;
mod histories;
mod judge;
mod parsers;
mod sweep;
mod transient_faults;
mod world;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run, and no files left behind.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 64, ..Config::default() }
}
