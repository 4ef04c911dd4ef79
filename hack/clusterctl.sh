#!/usr/bin/env bash
# Writes clusterctl's release files into FOLDER, laid out as a local repository.
set -euo pipefail

usage="usage: clusterctl.sh IMAGE FOLDER"
image=${1:?$usage}
out=${2:?$usage}
[[ $out == /* ]] || out=$PWD/$out

cd "$(dirname "$0")/.."
source hack/tools.sh
require helm

version=$(sed -n 's/^version: //p' charts/rootstock/Chart.yaml)
IFS=. read -r major minor _ <<<"$version"
namespace=capo-system
release=$out/infrastructure-openstack/v$version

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
  - major: $major
    minor: $minor
    contract: v1beta1
END

echo "$release/infrastructure-components.yaml"
