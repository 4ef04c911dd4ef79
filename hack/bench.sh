#!/usr/bin/env bash
# Measures requests, time and memory, on the lab and the embedded cloud. Arguments go to the benchmark.
# Without any, all but `machines` run. A first argument `image`, `hosts` or `machines` picks that one, and any other that of the seed.
set -euo pipefail
cd "$(dirname "$0")/.."
source hack/tools.sh
source hack/lab.sh

trap stop_own_lab EXIT
benches=(--bench seed)
if (($# == 0)); then
    benches+=(--bench image --bench hosts)
elif [[ $1 == hosts ]]; then
    exec cargo bench --locked --bench hosts
elif [[ $1 == image ]]; then
    benches=(--bench image)
    shift
elif [[ $1 == machines ]]; then
    : "${UPSTREAM_DIR:?this benchmark needs the CRDs of Cluster API and of upstream}"
    # Optimised, unlike the build that the tests use.
    provide go
    CGO_ENABLED=0 go -C tests/neighbours/capo build -trimpath -buildvcs=false -ldflags=-s -o "$TOOLS/go/capo" tool
    require bwrap
    benches=(--bench machines)
    set -- --upstream "$TOOLS/go/capo" "${@:2}"
fi
require etcd kube-apiserver helm
if [[ ${benches[1]} == seed && " $* " != *" --no-terraform "* ]]; then
    require tofu
    provide_provider_mirror
fi
cargo bench --locked "${benches[@]}" --no-run
if [[ ${benches[1]} == machines ]]; then
    "$LAB" install
    with_lab_on_loopback_only env ROOTSTOCK_TEST_CLOUD=openstack cargo bench --locked "${benches[@]}" -- "$@"
    exit
fi
use_lab
ROOTSTOCK_TEST_CLOUD=openstack cargo bench --locked "${benches[@]}" -- "$@"
