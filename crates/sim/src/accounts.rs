//! The projects and users that every cloud starts with.

use super::record::stable_id;

pub const ADMIN: &str = "admin";
pub const DEMO: &str = "demo";
pub const PASSWORD: &str = "sim-password";

pub fn project_id(name: &str) -> String {
    stable_id(&format!("project {name}"))
}

pub fn user_id(name: &str) -> String {
    stable_id(&format!("user {name}"))
}
