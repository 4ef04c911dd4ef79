//! Hashing and decompressing a download in constant memory. It blocks, so it runs on a thread of its own.

use std::io::{self, BufReader, Read};

use bytes::{Buf, Bytes};
use md5::{Digest, Md5};
use ring::digest::{self, Context};
use tokio::sync::mpsc::{Receiver, Sender};

use crate::cluster_api::api::{ImageCompression, ImageHash, ImageHashAlgorithm};

const BLOCK: usize = 256 << 10;
/// An xz file says how large a dictionary it needs, up to 4 GiB. This admits that of `xz -9`, 64 MiB.
const MAX_XZ_KIB: u32 = 66 << 10;

enum Hasher {
    Md5(Md5),
    Sha(Context),
}

/// The download as a reader. It hashes all that it receives.
struct Input {
    chunks: Receiver<Bytes>,
    rest: Bytes,
    hasher: Option<Hasher>,
}

/// `Ok` only if all has been sent to `output` and the hash is right.
pub fn run(
    chunks: Receiver<Bytes>,
    output: &Sender<Bytes>,
    compression: Option<ImageCompression>,
    hash: Option<ImageHash>,
) -> Result<(), String> {
    let mut input = Input { chunks, rest: Bytes::new(), hasher: hash.as_ref().map(|hash| Hasher::new(hash.algorithm)) };
    copy(decoder(&mut input, compression), output).map_err(|error| match (compression, error.kind()) {
        (Some(ImageCompression::Xz), io::ErrorKind::OutOfMemory) => {
            "the xz file needs a dictionary of more than 64 MiB".into()
        }
        (Some(compression), _) => format!("the file is not a whole {compression} archive: {error}"),
        (None, _) => error.to_string(),
    })?;
    // The hash covers whatever a decoder has left unread, too.
    while input.refill() {}
    match hash.zip(input.hasher.map(Hasher::finish)) {
        Some((wanted, found)) if wanted.value != found => {
            Err(format!("the file's {} is {found}, not {}", wanted.algorithm, wanted.value))
        }
        _ => Ok(()),
    }
}

/// Parallel compressors write several streams one after another, so each decoder reads on to the end.
fn decoder(input: &mut Input, compression: Option<ImageCompression>) -> Box<dyn Read + '_> {
    match compression {
        None => Box::new(input),
        Some(ImageCompression::Gz) => Box::new(flate2::bufread::MultiGzDecoder::new(BufReader::new(input))),
        Some(ImageCompression::Bz2) => Box::new(bzip2::bufread::MultiBzDecoder::new(BufReader::new(input))),
        Some(ImageCompression::Xz) => Box::new(lzma_rust2::XzReader::new_mem_limit(input, true, MAX_XZ_KIB)),
    }
}

fn copy(mut from: impl Read, output: &Sender<Bytes>) -> io::Result<()> {
    loop {
        let mut block = Vec::with_capacity(BLOCK);
        if from.by_ref().take(BLOCK as u64).read_to_end(&mut block)? == 0 {
            return Ok(());
        }
        output.blocking_send(block.into()).map_err(|_| io::Error::other("the upload has ended"))?;
    }
}

impl Input {
    fn refill(&mut self) -> bool {
        let Some(chunk) = self.chunks.blocking_recv() else { return false };
        self.hasher.iter_mut().for_each(|hasher| hasher.update(&chunk));
        self.rest = chunk;
        true
    }
}

impl Read for Input {
    /// Only the end makes a read short, so that no decoder depends on how the network has cut the file.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() && (!self.rest.is_empty() || self.refill()) {
            let count = self.rest.len().min(buffer.len() - filled);
            self.rest.copy_to_slice(&mut buffer[filled..][..count]);
            filled += count;
        }
        Ok(filled)
    }
}

impl Hasher {
    fn new(algorithm: ImageHashAlgorithm) -> Self {
        match algorithm {
            ImageHashAlgorithm::Md5 => Self::Md5(Md5::new()),
            ImageHashAlgorithm::Sha1 => Self::Sha(Context::new(&digest::SHA1_FOR_LEGACY_USE_ONLY)),
            ImageHashAlgorithm::Sha256 => Self::Sha(Context::new(&digest::SHA256)),
            ImageHashAlgorithm::Sha512 => Self::Sha(Context::new(&digest::SHA512)),
        }
    }

    fn update(&mut self, data: &[u8]) {
        match self {
            Self::Md5(state) => state.update(data),
            Self::Sha(state) => state.update(data),
        }
    }

    fn finish(self) -> String {
        match self {
            Self::Md5(state) => hex::encode(state.finalize()),
            Self::Sha(state) => hex::encode(state.finish()),
        }
    }
}

pub fn digits_of(algorithm: ImageHashAlgorithm) -> usize {
    Hasher::new(algorithm).finish().len()
}

#[cfg(test)]
mod tests {
    use ImageCompression::{Bz2, Gz, Xz};
    use base64::prelude::{BASE64_STANDARD, Engine};
    use tokio::sync::mpsc::channel;

    use super::*;

    /// In chunks of one byte, the worst that a network can do.
    fn unpack(file: &[u8], compression: Option<ImageCompression>, hash: Option<ImageHash>) -> Result<Vec<u8>, String> {
        let ((sender, chunks), (output, mut blocks)) = (channel(1000), channel(10));
        file.iter().for_each(|byte| sender.try_send(vec![*byte].into()).unwrap());
        drop(sender);
        run(chunks, &output, compression, hash)?;
        Ok(std::iter::from_fn(|| blocks.try_recv().ok()).flatten().collect())
    }

    fn hash(algorithm: ImageHashAlgorithm, value: &str) -> Option<ImageHash> {
        Some(ImageHash { algorithm, value: value.into() })
    }

    #[test]
    fn each_hash_passes_its_published_vector_and_nothing_else() {
        let sha512 = "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a\
                      2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f";
        for (algorithm, value) in [
            (ImageHashAlgorithm::Md5, "900150983cd24fb0d6963f7d28e17f72"),
            (ImageHashAlgorithm::Sha1, "a9993e364706816aba3e25717850c26c9cd0d89d"),
            (ImageHashAlgorithm::Sha256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
            (ImageHashAlgorithm::Sha512, sha512),
        ] {
            assert_eq!(unpack(b"abc", None, hash(algorithm, value)).unwrap(), b"abc");
            assert!(unpack(b"abd", None, hash(algorithm, value)).unwrap_err().ends_with(&format!("not {value}")));
        }
    }

    /// Each is a stream of 1000 `a` and one of 1000 `b`, from liblzma, zlib and libbz2.
    #[test]
    fn an_archive_is_read_to_its_last_stream_and_any_cut_within_a_stream_is_noticed() {
        let xz = "/Td6WFoAAATm1rRGAgAhAQwAAACPmEGc4APnAAtdADDv+7/+o7C5plYAAABs2eiL6u4QdgABJ+gHAAAA9FWPXLHEZ/sCAAAAAARZ\
                  Wv03elhaAAAE5ta0RgIAIQEMAAAAj5hBnOAD5wALXQAxb/u//qOwuaZWAAAAF5uwHBJ97uAAASfoBwAAAPRVj1yxxGf7AgAAAAAEWVo=";
        let gz = "H4sIAAAAAAACA0tMHAWjYBQMdwAAA9o4mugDAAAfiwgAAAAAAAIDS0oaBaNgFAx3AABPogS26AMAAA==";
        let bz2 = "QlpoOTFBWSZTWUncT2MAAAGBAaAAAIAACCAAIKptQZi6g8XckU4UJBJ3E9jA\
                   QlpoOTFBWSZTWbqQzEgAAAGBAZAAAIAACCAAIKptQZi6g8XckU4UJC6kMxIA";
        for (compression, text, md5) in [
            (Xz, xz, "f9fcd795d983579750a168d8d39299cf"),
            (Gz, gz, "dee124eb734bd712fc18e82c8c99c46e"),
            (Bz2, bz2, "00ac781435187234700873bc97ea8e28"),
        ] {
            let file = BASE64_STANDARD.decode(text).unwrap();
            let data = unpack(&file, Some(compression), hash(ImageHashAlgorithm::Md5, md5)).unwrap();
            assert_eq!(data, [[b'a'; 1000], [b'b'; 1000]].concat());
            for cut in (1..file.len()).filter(|cut| *cut != file.len() / 2) {
                let error = unpack(&file[..cut], Some(compression), None).expect_err(&format!("{compression} {cut}"));
                assert!(error.contains("not a whole"), "{error}");
            }
        }
    }

    #[test]
    fn an_xz_dictionary_may_have_64_mib_and_no_more() {
        let with = |header: &str| {
            let text = format!("/Td6WFoAAATm1rRGAgAhA{header}AQAAYQAAAAAFK2Uud4QCMwABGQGlLIHMH7bzfQEAAAAABFla");
            unpack(&BASE64_STANDARD.decode(text).unwrap(), Some(Xz), None)
        };
        assert_eq!(with("RwAAAAQz1jM").unwrap(), b"a");
        assert!(with("R0AAAB1qOR0").unwrap_err().contains("more than 64 MiB"));
    }
}
