//! Many cases on one API server and one operator, since starting those costs more than most cases do.

use std::panic::AssertUnwindSafe;

use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt};

use super::{Management, Space};
use crate::support::cloud::Tenant;
use crate::support::operator::Operator;

const AT_ONCE: usize = 12;

/// `cases!(&management, &operator, [one, module::another]).await` runs each `async fn(Stage)`, many at once.
macro_rules! cases {
    ($management:expr, $operator:expr, [$($case:path),+ $(,)?]) => {
        $crate::support::management::run_cases(vec![$({
            let name = stringify!($case);
            let stage = $crate::support::management::Stage { management: $management, operator: $operator, name };
            (name, futures::FutureExt::boxed_local($case(stage)))
        }),+])
    };
}
pub(crate) use cases;

/// What one case is given.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub management: &'a Management,
    pub operator: &'a Operator,
    pub name: &'static str,
}

impl Stage<'_> {
    /// A new namespace, named after the case, with the tenant's credentials.
    pub async fn space(&self, tenant: &Tenant) -> Space {
        let words: String = self.name.rsplit(':').next().unwrap().trim().replace('_', "-").chars().take(50).collect();
        self.management.space(&format!("{words}-{:08x}", fastrand::u32(..)), tenant).await
    }
}

/// Runs all to their end, and then fails with the name and the message of each that has failed.
///
/// With `make test CASE=name`, only the case of that name runs.
pub async fn run_cases(mut cases: Vec<(&'static str, LocalBoxFuture<'_, ()>)>) {
    if let Some(chosen) = std::env::var("ROOTSTOCK_TEST_CASE").ok().filter(|chosen| !chosen.is_empty()) {
        cases.retain(|(name, _)| name.rsplit(':').next().unwrap().trim() == chosen);
    }
    let outcomes = futures::stream::iter(cases).map(async |(name, case)| {
        let panic = AssertUnwindSafe(case).catch_unwind().await.err()?;
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Some(format!("case {name} failed: {}", message.unwrap_or_default()))
    });
    let failures: Vec<_> = outcomes.buffer_unordered(AT_ONCE).filter_map(std::future::ready).collect().await;
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
