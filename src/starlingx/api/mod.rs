//! The kinds of Wind River's deployment manager that we serve, as of its release 26.03.
//!
//! The comments on the types become the CRDs' descriptions. A closed set of values is a plain string here, which
//! only the schema limits: the same types hold `status.defaults`, where sysinv may have put any word.

mod host;
mod networking;
mod platform_network;
mod profile;
mod storage;

pub use self::host::*;
pub use self::networking::*;
pub use self::platform_network::*;
pub use self::profile::*;
pub use self::storage::*;

pub const GROUP: &str = "starlingx.windriver.com";
/// All of upstream's, also those that we do not serve.
pub const KINDS: [&str; 8] =
    ["Host", "HostProfile", "System", "DataNetwork", "PlatformNetwork", "AddressPool", "PtpInstance", "PtpInterface"];

const MAC: &str = r"^([0-9a-fA-Z]{2}[:-]){5}([0-9a-fA-Z]{2})$";
const DEVICE: &str = r"^/dev/.+$";
const NAME: &str = r"^[a-zA-Z0-9\-_]+$";
const INTERFACE_NAME: &str = r"^[a-zA-Z0-9\-_\.]+$";
const BMC_TYPES: [&str; 5] = ["none", "bmc", "dynamic", "ipmi", "redfish"];

/// The items of a list that may be absent.
pub fn items<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}
