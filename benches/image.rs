//! What an image's upload costs in memory. `make bench` runs it; docs/performance.md has the method.

#[path = "../tests/it/support/mod.rs"]
#[expect(unused, reason = "the tests' harness has more than a benchmark needs")]
mod support;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::response::Response;
use clap::Parser;
use lzma_rust2::{XzOptions, XzWriter};
use ring::digest::{Context, SHA256};
use serde_json::{Value, json};

use self::support::cloud::TestCloud;
use self::support::management::{CLOUD, Management, SECRET, Space, condition};
use self::support::servers::stub;

/// The image is this part, over and over. It is large enough to fill the dictionary of `xz -6`.
const PART_MIB: usize = 8;

#[derive(Parser)]
struct Args {
    /// The size of the image
    #[arg(long, default_value_t = 2048)]
    mebibytes: usize,
    /// How the file is compressed, for each row
    #[arg(long, value_delimiter = ',', default_value = "none,xz", value_parser = ["none", "xz"])]
    compression: Vec<String>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[tokio::main]
async fn main() {
    let args = Args::parse();
    let parts = args.mebibytes.div_ceil(PART_MIB);
    let (management, cloud) = tokio::join!(Management::start(&["image"]), TestCloud::start());
    let space = management.space("bench", &cloud.project(&[]).await).await;
    println!("| Image | Compression | Seconds | Peak resident memory before | After |\n|---|---|---|---|---|");
    for compression in &args.compression {
        let (download, mut operator) =
            (serve(compression, parts).await, management.operator(&["--image-allowed-ranges=127.0.0.1/32"]).await);
        let (before, started) = (peak_memory(operator.pid()), Instant::now());
        let status = upload(&space, download).await;
        assert_eq!(status["resource"]["sizeB"], (parts * PART_MIB) << 20);
        let (seconds, after) = (started.elapsed().as_secs(), peak_memory(operator.pid()));
        println!("| {} MiB | {compression} | {seconds} | {before:.1} MiB | {after:.1} MiB |", parts * PART_MIB);
        space.remove("Image", "bench").await;
        operator.stop().await;
    }
}

/// Returns the spec's `download`. The host is faster than Glance, so whatever could pile up does.
async fn serve(compression: &str, parts: usize) -> Value {
    let mut part = vec![7; PART_MIB << 20];
    if compression == "xz" {
        // The fastest preset, with the default one's dictionary.
        let mut options = XzOptions::with_preset(0);
        options.lzma_options.dict_size = 8 << 20;
        let mut writer = XzWriter::new(Vec::new(), options).unwrap();
        writer.write_all(&part).unwrap();
        part = writer.finish().unwrap();
    }
    let (part, mut hasher) = (Bytes::from(part), Context::new(&SHA256));
    (0..parts).for_each(|_| hasher.update(&part));
    let hash = hex::encode(hasher.finish());
    let url = stub(move |_| {
        let chunks = futures::stream::iter(std::iter::repeat_n(part.clone(), parts).map(Ok::<_, io::Error>));
        Response::builder().header("content-length", part.len() * parts).body(Body::from_stream(chunks)).ok()
    });
    let mut download = json!({"url": url.await, "hash": {"algorithm": "sha256", "value": hash}});
    if compression != "none" {
        download["decompress"] = compression.into();
    }
    download
}

/// Returns the Image's status once it is available.
async fn upload(space: &Space, download: Value) -> Value {
    let spec = json!({
        "cloudCredentialsRef": {"secretName": SECRET, "cloudName": CLOUD},
        "resource": {"content": {"diskFormat": "raw", "download": download}},
    });
    space.apply("Image", "bench", json!({"spec": spec})).await;
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let mut image = space.get("Image", "bench").await;
        let progress = condition(&image, "Progressing");
        match progress["reason"].as_str() {
            Some("Success") => return image["status"].take(),
            None | Some("Progressing") => {}
            Some(_) => panic!("the upload failed: {}", progress["message"]),
        }
    }
}

/// The most that has been resident at once, in MiB, the program's own pages included.
fn peak_memory(pid: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    kibibytes.unwrap().parse::<f64>().unwrap() / 1024.0
}
