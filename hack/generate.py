#!/usr/bin/env python3
"""Writes the manifests that register Rootstock in a garden, from the templates in hack/registration/."""

import argparse
import base64
import gzip
import io
import tarfile
from pathlib import Path
from string import Template

ROOT = Path(__file__).resolve().parent.parent
CHART = ROOT / "charts/rootstock"
# No seed needs the CRDs of Cluster API or StarlingX, and they would make each registration several times as large.
LEFT_OUT = {CHART / "cluster-api-crds.yaml", CHART / "starlingx-crds.yaml"}
TEMPLATES = ROOT / "hack/registration"
HEADER = "# Written by `make generate`, from hack/registration/ and charts/rootstock/.\n"


def pack(chart: Path) -> bytes:
    """The chart as a tgz. Unlike `helm package`, it records no time, owner or mode, so it is reproducible."""
    packed = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w", format=tarfile.USTAR_FORMAT) as archive,
    ):
        for path in sorted(set(filter(Path.is_file, chart.rglob("*"))) - LEFT_OUT):
            content = path.read_bytes()
            entry = tarfile.TarInfo(path.relative_to(chart.parent).as_posix())
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--image", required=True, help="the image's repository, without a tag")
    parser.add_argument("--chart", required=True, help="the OCI chart's reference, with its tag")
    parser.add_argument("--out", required=True, type=Path, help="the folder to write to")
    arguments = parser.parse_args()

    values = {"image": arguments.image, "chart": arguments.chart, "raw_chart": base64.b64encode(pack(CHART)).decode()}
    arguments.out.mkdir(parents=True, exist_ok=True)
    for template in TEMPLATES.glob("*.yaml"):
        (arguments.out / template.name).write_text(HEADER + Template(template.read_text()).substitute(values))


if __name__ == "__main__":
    main()
