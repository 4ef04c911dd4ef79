//! Parses YAML and JSON, and says what is wrong without quoting the text, which may hold a password.

use anyhow::{anyhow, ensure};
use serde_json::Value;
use serde_saphyr::Error;
use serde_saphyr::budget::BudgetBreach;

const MAX_NESTING: usize = 64;
const MAX_DOCUMENTS: usize = 100_000;
const MAX_NODES: usize = 5_000_000;
const MAX_ALIASED_NODES: usize = 100_000;

const MAX_TEXT: usize = 64 << 20;
const MAX_ANCHORS: usize = 50_000;

const QUOTE_IT: &str = "if it is text, put it in quotes";

/// PowerShell's `>` writes UTF-16, and Notepad may put a mark before UTF-8.
pub fn decode(bytes: &[u8]) -> anyhow::Result<String> {
    let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    let line = || text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or_default() + 1;
    ensure!(!has_errors, "line {} is not {}; save the file as UTF-8", line(), encoding.name());
    ensure!(!text.contains('\0'), "it holds NUL bytes, so it is not text; save the file as UTF-8");
    // Files joined with `cat` have a mark at the start of each.
    Ok(text.replace("\n\u{feff}", "\n"))
}

pub fn parse(text: &str) -> anyhow::Result<Vec<Value>> {
    parse_as(text)
}

pub fn parse_as<T: serde::de::DeserializeOwned>(text: &str) -> anyhow::Result<Vec<T>> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        // Kept comments have a limit, which Gardener's own example of a Shoot exceeds.
        emit_comments: false,
        // Each of these would otherwise change a password or an ID that is not in quotes.
        reject_unsupported_tags: true,
        leading_zero_numbers_as_strings: true,
        underscored_numbers_as_strings: true,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_ALIASED_NODES },
        budget: serde_saphyr::budget! {
            max_depth: MAX_NESTING,
            max_documents: MAX_DOCUMENTS,
            max_nodes: MAX_NODES,
            max_total_scalar_bytes: MAX_TEXT,
            max_aliases: MAX_ANCHORS,
            max_anchors: MAX_ANCHORS,
            max_events: 2 * MAX_NODES,
        },
    };
    serde_saphyr::from_str_multiple_with_options(text, options).map_err(|error| anyhow!(explain(&error, text)))
}

fn explain(error: &Error, text: &str) -> String {
    let Some(at) = error.location() else { return cause(error, "") };
    let index = usize::try_from(at.line()).unwrap_or(usize::MAX).saturating_sub(1);
    let cause = cause(error, text.lines().nth(index).unwrap_or_default());
    format!("line {}, column {}: {cause}", at.line(), at.column())
}

/// The library's own wording is passed on only where it is known to quote nothing.
fn cause(error: &Error, line: &str) -> String {
    let too_deep = || format!("it is nested deeper than the limit of {MAX_NESTING} levels");
    match error {
        Error::AliasError { error, .. } => cause(error, ""),
        Error::ExternalMessage { msg, .. } if msg.starts_with("recursion limit") => too_deep(),
        Error::ExternalMessage { msg, .. } if msg.starts_with("unexpected character") => {
            format!("this character cannot stand here; {QUOTE_IT}")
        }
        Error::ExternalMessage { msg, .. } => msg.clone(),
        // Elsewhere in a line, what looks like a key may be part of a value.
        Error::DuplicateMappingKey { key: Some(key), .. } if starts_with_key(line, key) => {
            format!("the key {key:?} is given twice; is a `---` missing between two objects?")
        }
        Error::DuplicateMappingKey { .. } => "a key is given twice".into(),
        Error::UnknownAnchor { .. } => format!("a value that starts with * names no anchor; {QUOTE_IT}"),
        Error::UnsupportedTag { .. } => format!("a value that starts with ! has an unknown tag; {QUOTE_IT}"),
        Error::AliasReplayLimitExceeded { .. }
        | Error::Budget { breach: BudgetBreach::RecordedAnchorEvents { .. }, .. } => {
            format!("its aliases expand to more than the limit of {MAX_ALIASED_NODES} values")
        }
        Error::Budget { breach, .. } => match breach {
            BudgetBreach::Depth { .. } => too_deep(),
            BudgetBreach::Documents { .. } => format!("it has more than the limit of {MAX_DOCUMENTS} documents"),
            BudgetBreach::Nodes { .. } | BudgetBreach::Events { .. } => {
                format!("it has more than the limit of {MAX_NODES} values")
            }
            BudgetBreach::ScalarBytes { .. } | BudgetBreach::RecordedAnchorBytes { .. } => {
                format!("with its aliases expanded, its text is over the limit of {} MiB", MAX_TEXT >> 20)
            }
            BudgetBreach::Aliases { .. } | BudgetBreach::Anchors { .. } => {
                format!("it has more than the limit of {MAX_ANCHORS} anchors or aliases")
            }
            _ => "it has too many aliases or merge keys for its size; write the values out".into(),
        },
        _ => format!("the value cannot be read as YAML; {QUOTE_IT}"),
    }
}

fn starts_with_key(line: &str, key: &str) -> bool {
    let rest = line.trim_start_matches([' ', '\t', '"']).strip_prefix(key);
    rest.is_some_and(|rest| rest.trim_start_matches('"').starts_with(':'))
}
