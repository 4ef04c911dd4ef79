//! Reads YAML and JSON as people have it.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;

use super::objects::Objects;
use crate::openstack::Tls;
use crate::yaml::decode;
pub use crate::yaml::parse;

const MAX_FILE_BYTES: u64 = 64 << 20;

/// One Kubernetes object, and the file that it came from.
pub struct Document {
    pub source: String,
    pub value: Value,
}

/// The objects in these files and folders, with Lists opened.
pub fn read(paths: &[PathBuf]) -> anyhow::Result<Vec<Document>> {
    let mut documents = Vec::new();
    for path in paths {
        for file in files(path).with_context(|| format!("reading {}", path.display()))? {
            let source = if file == Path::new("-") { "standard input".into() } else { file.display().to_string() };
            let text = read_text(&file).with_context(|| format!("reading {source}"))?;
            documents.extend(from_text(&source, &text)?);
        }
    }
    Ok(documents)
}

pub fn from_text(source: &str, text: &str) -> anyhow::Result<Vec<Document>> {
    let mut objects = Objects::default();
    for document in crate::yaml::parse_as(text).with_context(|| format!("reading {source}"))? {
        objects.extend(document);
    }
    ensure!(!objects.has_text, "reading {source}: it holds plain text where a Kubernetes object should be");
    Ok(objects.into_values().map(|value| Document { source: source.into(), value }).collect())
}

fn files(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| is_manifest(file));
    files.sort();
    Ok(files)
}

/// Editors and macOS leave hidden files with the same ending beside the real ones.
fn is_manifest(file: &Path) -> bool {
    let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let ending = file.extension().unwrap_or_default();
    ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known)) && !is_hidden && !file.is_dir()
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let reader: Box<dyn Read> =
        if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    let mut bytes = Vec::new();
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
    decode(&bytes)
}

/// PEM certificates.
pub fn read_ca(path: &Path) -> anyhow::Result<String> {
    let text = read_text(path)?;
    Tls { ca: Some(text.clone()), ..Tls::default() }.certificates().map_err(|problem| anyhow!("it {problem}"))?;
    Ok(text)
}
