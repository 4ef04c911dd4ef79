//! A host's processors and memory. Sizes are in MiB.

use serde::{Deserialize, Serialize};

/// One of the two threads of a core.
#[derive(Serialize, Deserialize)]
pub struct Cpu {
    pub uuid: String,
    pub number: u32,
    pub node: usize,
    pub core: u32,
    pub thread: u32,
    pub function: String,
}

impl Cpu {
    pub fn is_vswitch(&self) -> bool {
        self.function == "Vswitch"
    }
}

#[derive(Serialize, Deserialize)]
pub struct Memory {
    pub uuid: String,
    pub node: u32,
    pub total: i64,
    pub platform: Option<i64>,
    pub small: Pages,
    pub large: Pages,
    pub vswitch: Pages,
    pub vswitch_size: i64,
}
part!(Memory, "memory node");

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pages {
    pub now: i64,
    /// What there will be after the next unlock.
    pub pending: Option<i64>,
}

impl Pages {
    pub fn next(self) -> i64 {
        self.pending.unwrap_or(self.now)
    }

    /// The count that a patch is checked with. A pending 0 reads as none, so it does not free the pages.
    pub fn with(self, asked: Option<i64>) -> i64 {
        asked.or(self.pending.filter(|count| *count != 0)).unwrap_or(self.now)
    }
}
