//! All printing. No text reaches a terminal with a control character in it, and a reader
//! that has gone, as with `| head`, causes no panic.

use std::io::{ErrorKind, Write};

use anyhow::Context;
use serde::Serialize;

use crate::engine::text::printable;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Json,
    Yaml,
}

/// Writes a result to standard output.
pub fn print(text: &str) -> anyhow::Result<()> {
    write(&printable(text))
}

fn write(text: &str) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("writing to standard output"),
    }
}

/// Writes a line to standard error.
pub fn note(line: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(line));
}

/// Aligned columns, as kubectl prints them. Names come from the cloud, so control characters are escaped.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows = rows.into_iter().map(|row| row.map(|cell| cell.escape_debug().to_string()));
    let rows: Vec<_> = std::iter::once(header.map(String::from)).chain(rows).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        row.iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}   ", width = width.min(255)))
            .collect::<String>()
    };
    rows.iter().map(|row| format!("{}\n", line(row).trim_end())).collect()
}

/// In its largest unit. Another machine's clock may be ahead of ours.
pub fn age(seconds: i64) -> String {
    let (length, unit) =
        [(86_400, 'd'), (3600, 'h'), (60, 'm')].into_iter().find(|it| seconds >= 2 * it.0).unwrap_or((1, 's'));
    format!("{}{unit}", seconds.max(0) / length)
}

impl Format {
    pub fn encode(self, value: &impl Serialize) -> anyhow::Result<String> {
        Ok(match self {
            Self::Json => serde_json::to_string_pretty(value)? + "\n",
            Self::Yaml => serde_saphyr::to_string(value)?,
        })
    }

    pub fn print(self, value: &impl Serialize) -> anyhow::Result<()> {
        let text = self.encode(value)?;
        // The escapes are JSON's. YAML has its own, and would read them as text.
        if self == Self::Json { print(&text) } else { write(&text) }
    }
}
