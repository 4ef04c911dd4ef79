//! PTP instances and PTP interfaces.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct PtpInstance {
    pub id: usize,
    pub uuid: String,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
pub struct PtpInterface {
    pub id: usize,
    pub uuid: String,
    pub name: String,
    pub instance: usize,
}
