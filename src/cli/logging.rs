//! Logs on standard error.

use std::io::Write;

use serde_json::{Map, Value};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::output::note;
use crate::engine::text::one_line;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum LogLevel {
    Debug,
    Info,
    Error,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Json,
    Text,
}

/// Takes one whole line at a time, as the formatter writes it.
struct Lines(LogFormat);

impl Write for Lines {
    fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
        match self.0 {
            LogFormat::Json => note(&with_zaps_keys(serde_json::from_slice(line)?).to_string()),
            LogFormat::Text => note(&one_line(String::from_utf8_lossy(line).trim_end())),
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Gardener's logging stack finds a line's time, severity and text under the keys of Go's controllers.
fn with_zaps_keys(fields: Map<String, Value>) -> Value {
    let renamed = fields.into_iter().map(|(key, value)| match &*key {
        "timestamp" => ("ts".into(), value),
        "message" => ("msg".into(), value),
        "level" => (key, value.as_str().map(str::to_lowercase).into()),
        _ => (key, value),
    });
    Value::Object(renamed.collect())
}

pub fn start(level: LogLevel, format: LogFormat) {
    let level = match level {
        LogLevel::Debug => Level::DEBUG,
        LogLevel::Info => Level::INFO,
        LogLevel::Error => Level::ERROR,
    };
    // Libraries stay silent at every level: some log the bodies that they carry, Secrets included.
    let registry = tracing_subscriber::registry().with(Targets::new().with_target("rootstock", level));
    let layer = tracing_subscriber::fmt::layer()
        .with_writer(move || Lines(format))
        .with_target(false)
        .log_internal_errors(false);
    // This fails only in a program that has a logger already, which then keeps it.
    let _ = match format {
        LogFormat::Json => registry.with(layer.json().flatten_event(true).with_span_list(false)).try_init(),
        LogFormat::Text => registry.with(layer).try_init(),
    };
}
