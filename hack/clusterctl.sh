#!/usr/bin/env bash
# Writes clusterctl's release files into FOLDER, laid out as a local repository.
# VERSION is upstream's, since clusterctl moves clusters only to a provider whose version is not lower.
set -euo pipefail

usage="usage: clusterctl.sh IMAGE FOLDER [VERSION]"
image=${1:?$usage}
out=${2:?$usage}
version=${3:-v0.15.0}
[[ $version =~ ^v0\.1[45]\.[0-9]+(-[0-9a-z.]+)?$ ]] || {
    echo "error: '$version' is no version of upstream's v0.14 or v0.15." >&2
    exit 2
}
[[ $out == /* ]] || out=$PWD/$out

cd "$(dirname "$0")/.."
source hack/tools.sh
require helm

namespace=capo-system
release=$out/infrastructure-openstack/$version

components=$(helm template rootstock charts/rootstock --namespace $namespace \
    --values hack/clusterctl-values.yaml --set-string "image.repository=$image")

mkdir -p "$release"
cp example/cluster-template*.yaml example/clusterclass-*.yaml "$release/"

cat >"$release/infrastructure-components.yaml" <<END
apiVersion: v1
kind: Namespace
metadata:
  name: $namespace
  labels:
    cluster.x-k8s.io/provider: infrastructure-openstack
$components
END

cat >"$release/metadata.yaml" <<END
apiVersion: clusterctl.cluster.x-k8s.io/v1alpha3
kind: Metadata
releaseSeries:
  - {major: 0, minor: 1, contract: v1beta1}
  - {major: 0, minor: 14, contract: v1beta1}
  - {major: 0, minor: 15, contract: v1beta2}
END

echo "$release/infrastructure-components.yaml"
