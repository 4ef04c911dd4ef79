#!/usr/bin/env bash
# Assembles the image with no container engine.
# Usage: image.sh ROOTSTOCK TAG ARCHIVE
set -euo pipefail
hack=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$hack/image-root.sh" "$1" "$work/root"
"$hack/oci.py" "$work/root" "$2" "$3"
echo "Wrote $3."
