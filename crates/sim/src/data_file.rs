//! The file in which the cloud's contents last between runs.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Error;
use super::cloud::Cloud;

const FORMAT: &str = "rootstock-sim";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Document<C> {
    format: String,
    version: u64,
    cloud: C,
}

/// The saved cloud, or `None` if there is no file yet.
pub fn load(path: &Path) -> Result<Option<Cloud>, Error> {
    let loaded = match std::fs::read(path) {
        Ok(bytes) => decode(&bytes).map(Some),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.to_string()),
    };
    loaded.map_err(|reason| Error::Load { path: path.into(), reason })
}

fn decode(bytes: &[u8]) -> Result<Cloud, String> {
    let corrupt = |error| format!("it is corrupt, or not such a file: {error}");
    // The version comes first, since a newer file's contents may have any shape.
    let head: Document<Option<serde::de::IgnoredAny>> = serde_json::from_slice(bytes).map_err(corrupt)?;
    if head.format != FORMAT {
        return Err(format!("its format is {:?}, not {FORMAT:?}", head.format));
    }
    if head.version > VERSION {
        return Err(format!(
            "it has version {}, from a newer Rootstock; this one reads version {VERSION}",
            head.version
        ));
    }
    serde_json::from_slice(bytes).map(|document: Document<Cloud>| document.cloud).map_err(corrupt)
}

pub fn save(path: &Path, cloud: &Cloud) -> Result<(), Error> {
    replace(path, cloud).map_err(|source| Error::Save { path: path.into(), source })
}

fn replace(path: &Path, cloud: &Cloud) -> io::Result<()> {
    let document = Document { format: FORMAT.into(), version: VERSION, cloud };
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut file = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?;
    file.write_all(&serde_json::to_vec_pretty(&document)?)?;
    file.write_all(b"\n")?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
