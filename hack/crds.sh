#!/usr/bin/env bash
# Writes the chart's copies of what `rootstock crds` prints.
set -euo pipefail
cd "$(dirname "$0")/.."

# write FILE SOURCE CONTROLLERS
write() {
    # Held back until the build has succeeded, so that a failure leaves the file as it was.
    local manifests
    manifests=$(cargo run --locked --quiet -- crds --controllers="$3" --webhook-service=rootstock/rootstock-webhook)
    printf '%s\n' "# Written by \`make crds\`, from $2." "$manifests" >"charts/rootstock/$1"
}

write cluster-api-crds.yaml src/cluster_api/api/ openstackcluster,openstackmachine,openstackserver,openstackfloatingippool,image
write starlingx-crds.yaml src/starlingx/ host
