//! An upload, as a task of its own that the object's runs look at. It holds no worker.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::AbortHandle;

use super::download::{Download, Source};
use super::fetch::{Failure, Fetcher};
use super::unpack;
use crate::openstack::glance::{ImageData, image_data};
use crate::openstack::{Cloud, Kind};

/// With the limit on each decoder, this bounds the memory of all uploads.
const AT_ONCE: usize = 4;
/// Generous, since Glance may copy the whole image to its store before it answers.
const MAX_STALL: Duration = Duration::from_secs(600);

pub struct UploadTurns(Arc<Semaphore>);

/// One object's upload, which stops when the last clone is dropped.
#[derive(Clone, Default)]
pub struct UploadSlot(Arc<Mutex<Option<Upload>>>);

struct Upload {
    task: AbortHandle,
    progress: Arc<Progress>,
}

#[derive(Default)]
struct Progress {
    /// In bytes, as are the next two.
    length: OnceLock<u64>,
    received: AtomicU64,
    sent: AtomicU64,
    is_checked: AtomicBool,
    outcome: OnceLock<Result<(), Failure>>,
}

pub enum State {
    /// Says how far it is.
    Running(String),
    Failed(Failure),
    /// Glance has all the data, and it has passed its checks.
    Done,
}

impl Default for UploadTurns {
    fn default() -> Self {
        Self(Semaphore::new(AT_ONCE).into())
    }
}

impl UploadTurns {
    pub(super) fn take(&self) -> Option<OwnedSemaphorePermit> {
        self.0.clone().try_acquire_owned().ok()
    }
}

impl UploadSlot {
    pub(super) fn start(&self, turn: OwnedSemaphorePermit, fetcher: Fetcher, source: Source, cloud: Cloud, id: String) {
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let task = tokio::spawn(async move {
            let outcome = transfer(&fetcher, source, &cloud, &id, &shared).await;
            let was_whole = shared.is_checked.load(Relaxed);
            drop(turn);
            shared.outcome.get_or_init(|| outcome.map_err(|failure| Failure { was_whole, ..failure }));
        });
        *self.lock() = Some(Upload { task: task.abort_handle(), progress });
    }

    pub(super) fn state(&self) -> Option<State> {
        let slot = self.lock();
        let Upload { task, progress } = slot.as_ref()?;
        match (task.is_finished(), progress.outcome.get()) {
            (_, Some(outcome)) => Some(outcome.clone().map_or_else(State::Failed, |()| State::Done)),
            (true, None) => Some(State::Failed(Failure::new("the upload's task ended unexpectedly"))),
            (false, None) => Some(State::Running(progress.describe())),
        }
    }

    /// Breaks off one that is under way.
    pub(super) fn clear(&self) {
        *self.lock() = None;
    }

    fn lock(&self) -> MutexGuard<'_, Option<Upload>> {
        self.0.lock()
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Progress {
    fn describe(&self) -> String {
        let whole = self.length.get().map(|length| format!(" of {}", length >> 20)).unwrap_or_default();
        format!("the upload; {}{whole} MiB are downloaded", self.received.load(Relaxed) >> 20)
    }

    async fn stall(&self) {
        let moved = || (self.received.load(Relaxed), self.sent.load(Relaxed));
        let mut before = None;
        while before.replace(moved()) != Some(moved()) {
            tokio::time::sleep(MAX_STALL).await;
        }
    }
}

async fn transfer(
    fetcher: &Fetcher,
    source: Source,
    cloud: &Cloud,
    id: &str,
    progress: &Progress,
) -> Result<(), Failure> {
    let download = source.open(fetcher).await?;
    if let Some(length) = download.length {
        progress.length.get_or_init(|| length);
    }
    let (data, body) = image_data(download.length.filter(|_| source.compression.is_none()));
    tokio::select! {
        Err(failure) = feed(download, source, data, progress) => Err(failure),
        () = progress.stall() => Err(Failure::new(format!("Glance has neither read nor answered for {MAX_STALL:?}"))),
        result = cloud.upload_image(id, body) => match result {
            Ok(()) if progress.is_checked.load(Relaxed) => Ok(()),
            Ok(()) => Err(Failure::new("Glance answered before it had all the data")),
            Err(error) => Err(Failure { is_terminal: error.kind() == Kind::Invalid, ..Failure::new(error) }),
        },
    }
}

/// Lets the body end only once the download, the archive and the hash have all been found whole.
async fn feed(mut download: Download, source: Source, mut data: ImageData, progress: &Progress) -> Result<(), Failure> {
    let ((packed, input), (output, mut unpacked)) = (mpsc::channel(2), mpsc::channel(2));
    // The thread ends when either channel is closed.
    let worker = tokio::task::spawn_blocking(move || unpack::run(input, &output, source.compression, source.hash));
    let fetch = async move {
        while let Some(chunk) = download.next().await.map_err(Failure::new)? {
            progress.received.fetch_add(chunk.len() as u64, Relaxed);
            if packed.send(chunk).await.is_err() {
                break;
            }
        }
        Ok(())
    };
    let forward = async {
        while let Some(block) = unpacked.recv().await {
            progress.sent.fetch_add(block.len() as u64, Relaxed);
            data.write(block).await;
        }
        worker.await.map_err(|_| Failure::new("the decoder crashed on this file"))?.map_err(Failure::new)
    };
    tokio::try_join!(fetch, forward)?;
    progress.is_checked.store(true, Relaxed);
    data.finish().await;
    Ok(())
}
