//! The lines that Terraform prints with `-json`.

use serde_json::Value;

use super::Diagnostic;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    Started {
        address: String,
    },
    /// A deletion has no ID.
    Finished {
        address: String,
        id: Option<String>,
    },
    Failed {
        address: String,
    },
}

pub(super) enum Line {
    Event(Event),
    Error(Diagnostic),
    Other,
}

impl Line {
    pub fn parse(line: &[u8]) -> Self {
        let Ok(message) = serde_json::from_slice::<Value>(line) else { return Self::Other };
        let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(String::from);
        let (hook, diagnostic) = (&message["hook"], &message["diagnostic"]);
        let address = text(&hook["resource"]["addr"]).filter(|address| !address.starts_with("data."));
        match (message["type"].as_str().unwrap_or_default(), address) {
            ("apply_start", Some(address)) => Self::Event(Event::Started { address }),
            ("apply_complete", Some(address)) => Self::Event(Event::Finished { address, id: text(&hook["id_value"]) }),
            ("apply_errored", Some(address)) => Self::Event(Event::Failed { address }),
            ("diagnostic", _) if diagnostic["severity"] == "error" => {
                let parts: Vec<_> =
                    [&diagnostic["summary"], &diagnostic["detail"]].into_iter().filter_map(text).collect();
                Self::Error(Diagnostic { address: text(&diagnostic["address"]), text: parts.join(": ") })
            }
            _ => Self::Other,
        }
    }
}
