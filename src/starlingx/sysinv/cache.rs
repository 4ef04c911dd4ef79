//! What the workers of a large system all read, shared among their passes.
//!
//! A list of N hosts costs in step with N. It is kept for a time in step with N, so that N passes do not cost N².

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use super::system::read_hosts;
use super::{Host, Sysinv, System};
use crate::openstack::Error;

/// A system with up to this many hosts is always read afresh.
const SMALL_SYSTEM: usize = 10;
const AGE_FOR_EACH_HOST: Duration = Duration::from_millis(10);
const MAX_AGE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Cache {
    hosts: Mutex<Option<Entry<Arc<[Host]>>>>,
    system: Mutex<Option<Entry<System>>>,
}

struct Entry<T> {
    value: T,
    asked: Instant,
    /// How many the system had.
    hosts: usize,
}

impl Cache {
    /// A list that was asked for after `since`, and whether it comes from the cache.
    pub async fn hosts(&self, sysinv: &Sysinv, since: Option<Instant>) -> Result<(Arc<[Host]>, bool), Error> {
        get(&self.hosts, since, read_hosts(sysinv), |hosts| hosts.len()).await
    }

    pub async fn system(&self, sysinv: &Sysinv, hosts: Arc<[Host]>, since: Option<Instant>) -> Result<System, Error> {
        let read = Box::pin(System::read(sysinv, hosts.clone()));
        Ok(System { hosts, ..get(&self.system, since, read, |system| system.hosts.len()).await?.0 })
    }
}

async fn get<T: Clone>(
    slot: &Mutex<Option<Entry<T>>>,
    since: Option<Instant>,
    read: impl Future<Output = Result<T, Error>>,
    count_hosts: fn(&T) -> usize,
) -> Result<(T, bool), Error> {
    let mut guard = slot.lock().await;
    if let Some(Entry { value, asked, hosts }) = &*guard
        && since < Some(*asked)
        && asked.elapsed() < MAX_AGE.min(AGE_FOR_EACH_HOST * *hosts as u32)
    {
        return Ok((value.clone(), true));
    }
    // The others wait for this read only if the last one worked, or each would wait for a timeout in turn.
    let guard = guard.take().is_some().then_some(guard);
    let (asked, value) = (Instant::now(), read.await?);
    let hosts = count_hosts(&value);
    let mut guard = if let Some(guard) = guard { guard } else { slot.lock().await };
    *guard = (hosts > SMALL_SYSTEM).then(|| Entry { value: value.clone(), asked, hosts });
    Ok((value, false))
}
