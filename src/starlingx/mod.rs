//! StarlingX's bare-metal hosts, brought to the state that `Host` and `HostProfile` describe.

#[allow(dead_code, reason = "the macro gives each kind a constructor, and we make none")]
pub(crate) mod api;
