#!/usr/bin/env python3
"""Packs a folder of hack/image-root.sh as an OCI image archive, with the settings of the Dockerfile's last stage."""

import argparse
import gzip
import hashlib
import json
import platform
import shlex
import shutil
import tarfile
import tempfile
from pathlib import Path
from typing import Any

DOCKERFILE = Path(__file__).parent.parent / "Dockerfile"
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
MEDIA_TYPE = "application/vnd.oci.image."


def settings() -> dict[str, Any]:
    last_stage = DOCKERFILE.read_text().replace("\\\n", " ").rpartition("\nFROM ")[2]
    lines = dict(line.split(" ", 1) for line in last_stage.splitlines()[1:] if line)
    return {
        "User": lines["USER"],
        "Env": shlex.split(lines["ENV"]),
        "Entrypoint": json.loads(lines["ENTRYPOINT"]),
        "Cmd": json.loads(lines["CMD"]),
    }


def pack(folder: Path, archive: Path) -> None:
    """The same files give the same bytes, whoever packs them and when."""

    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = entry.mtime = 0
        entry.uname = entry.gname = ""
        return entry

    with tarfile.open(archive, "w") as tar:
        for child in sorted(folder.iterdir()):
            tar.add(child, child.name, filter=anonymous)


def sha256(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def add_blob(layout: Path, file: Path, kind: str) -> dict[str, Any]:
    digest, size = sha256(file), file.stat().st_size
    file.rename(layout / "blobs" / "sha256" / digest)
    return {"mediaType": MEDIA_TYPE + kind, "digest": f"sha256:{digest}", "size": size}


def add_json(layout: Path, content: dict[str, Any], kind: str) -> dict[str, Any]:
    file = layout / "next"
    file.write_text(json.dumps(content))
    return add_blob(layout, file, f"{kind}.v1+json")


def add_layer(layout: Path, root: Path) -> tuple[dict[str, Any], str]:
    """Returns its descriptor, and the digest that it has before compression."""
    plain, compressed = layout / "layer.tar", layout / "layer.tar.gz"
    pack(root, plain)
    with plain.open("rb") as source, gzip.GzipFile(compressed, "wb", compresslevel=4, mtime=0) as target:
        shutil.copyfileobj(source, target)
    diff_id = f"sha256:{sha256(plain)}"
    plain.unlink()
    return add_blob(layout, compressed, "layer.v1.tar+gzip"), diff_id


def write_layout(layout: Path, root: Path, tag: str) -> None:
    (layout / "blobs" / "sha256").mkdir(parents=True)
    layer, diff_id = add_layer(layout, root)
    target = {"os": "linux", "architecture": ARCHITECTURES[platform.machine()]}
    rootfs = {"type": "layers", "diff_ids": [diff_id]}
    config = add_json(layout, {**target, "config": settings(), "rootfs": rootfs}, "config")
    manifest = {"schemaVersion": 2, "mediaType": MEDIA_TYPE + "manifest.v1+json", "config": config, "layers": [layer]}
    entry = add_json(layout, manifest, "manifest")
    entry |= {"platform": target, "annotations": {"org.opencontainers.image.ref.name": tag}}
    (layout / "index.json").write_text(json.dumps({"schemaVersion": 2, "manifests": [entry]}))
    (layout / "oci-layout").write_text(json.dumps({"imageLayoutVersion": "1.0.0"}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("tag")
    parser.add_argument("archive", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as layout:
        write_layout(Path(layout), args.root, args.tag)
        pack(Path(layout), args.archive)


if __name__ == "__main__":
    main()
