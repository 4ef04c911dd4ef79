//! The body of an upload. Glance activates whatever arrives whole, so the body ends only when it is told to.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use http_body::{Frame, SizeHint};
use tokio::sync::mpsc;

/// The writing end. Dropping it before `finish` breaks the request off.
pub struct ImageData {
    /// `None` is the end.
    blocks: mpsc::Sender<Option<Bytes>>,
    /// A body of a declared length is whole with its last byte, so the newest block waits here.
    held_back: Option<Bytes>,
}

struct Body {
    blocks: mpsc::Receiver<Option<Bytes>>,
    length: Option<u64>,
}

pub fn image_data(length: Option<u64>) -> (ImageData, reqwest::Body) {
    let (sender, blocks) = mpsc::channel(2);
    (ImageData { blocks: sender, held_back: None }, reqwest::Body::wrap(Body { blocks, length }))
}

impl ImageData {
    /// Waits for room. If the request has ended it waits for ever, since the request has the error to tell.
    pub async fn write(&mut self, block: Bytes) {
        if !block.is_empty()
            && let Some(earlier) = self.held_back.replace(block)
            && self.blocks.send(Some(earlier)).await.is_err()
        {
            std::future::pending().await
        }
    }

    pub async fn finish(self) {
        for block in self.held_back.map(Some).into_iter().chain([None]) {
            // The request stops reading once it has the declared length.
            let _ = self.blocks.send(block).await;
        }
    }
}

impl http_body::Body for Body {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        self.blocks.poll_recv(context).map(|received| match received {
            Some(block) => block.map(|block| Ok(Frame::data(block))),
            None => Some(Err(io::Error::other("the upload was broken off"))),
        })
    }

    fn size_hint(&self) -> SizeHint {
        self.length.map(SizeHint::with_exact).unwrap_or_default()
    }
}
