#!/usr/bin/env bash
# Measures requests, time and memory, on the lab and the embedded cloud. Arguments go to the benchmark.
# Without any, all but `machines` run. A first argument `image`, `hosts` or `machines` picks that one, and any other that of the seed.
# `gardener` runs that of the seed beside upstream's controller.
set -euo pipefail
cd "$(dirname "$0")/.."
source hack/tools.sh
source hack/lab.sh

# build_upstream MODULE NAME: optimised, unlike the build that the tests use.
build_upstream() {
    : "${UPSTREAM_DIR:?this benchmark needs the CRDs of upstream}"
    require go bwrap
    CGO_ENABLED=0 go -C "tests/neighbours/$1" build -trimpath -buildvcs=false -ldflags=-s -o "$TOOLS/bench/$2" tool
    has_upstream=true
}

trap stop_own_lab EXIT
has_upstream=false
benches=(--bench seed)
if (($# == 0)); then
    benches+=(--bench image --bench hosts)
elif [[ $1 == hosts ]]; then
    exec cargo bench --locked --bench hosts
elif [[ $1 == image ]]; then
    benches=(--bench image)
    shift
elif [[ $1 == machines ]]; then
    build_upstream capo capo
    benches=(--bench machines)
    set -- --upstream "$TOOLS/bench/capo" "${@:2}"
elif [[ $1 == gardener ]]; then
    build_upstream gardener upstream
    flags=(--config-file=benches/seed/upstream.yaml '--disable-webhooks=*' --heartbeat-namespace=default
        --webhook-config-{server-host=127.0.0.1,server-port=10250,mode=url,url=127.0.0.1,"cert-dir=$TOOLS/bench/certificates"})
    set -- --controller "$TOOLS/bench/upstream" "${flags[@]/#/--controller-arg=}" "${@:2}"
fi
require etcd kube-apiserver helm
if [[ ${benches[1]} == seed && " $* " != *" --no-terraform "* ]]; then
    require tofu
    provide_provider_mirror
fi
cargo bench --locked "${benches[@]}" --no-run
if $has_upstream; then
    "$LAB" install
    with_lab_on_loopback_only env ROOTSTOCK_TEST_CLOUD=openstack cargo bench --locked "${benches[@]}" -- "$@"
    exit
fi
use_lab
ROOTSTOCK_TEST_CLOUD=openstack cargo bench --locked "${benches[@]}" -- "$@"
