//! The availability zones, which Nova and Cinder share.

pub const ZONES: [&str; 3] = ["az1", "az2", "az3"];
