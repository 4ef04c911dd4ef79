//! What is remembered of an image's data.

use md5::{Digest, Md5};
use ring::digest::{Context, SHA512};
use serde_json::{Value, json};

const QCOW2_MAGIC: &[u8] = b"QFI\xfb";
const QCOW2_HEADER: u64 = 512;

pub struct Content {
    size: u64,
    start: Vec<u8>,
    md5: Md5,
    sha512: Context,
}

impl Default for Content {
    fn default() -> Self {
        Self { size: 0, start: Vec::new(), md5: Md5::default(), sha512: Context::new(&SHA512) }
    }
}

impl Content {
    pub fn absorb(&mut self, chunk: &[u8]) {
        self.size += chunk.len() as u64;
        self.start.extend(chunk.iter().take(QCOW2_MAGIC.len() - self.start.len()));
        self.md5.update(chunk);
        self.sha512.update(chunk);
    }

    pub fn is_qcow2(&self) -> bool {
        self.start == QCOW2_MAGIC && self.size >= QCOW2_HEADER
    }

    /// The fields of an image that has this data.
    pub fn into_fields(self) -> Value {
        let hash = hex::encode(self.sha512.finish());
        json!({
            "status": "active", "size": self.size, "virtual_size": self.size, "stores": "file",
            "checksum": hex::encode(self.md5.finalize()), "os_hash_algo": "sha512", "os_hash_value": hash,
        })
    }
}
