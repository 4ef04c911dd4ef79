#!/usr/bin/env bash
# Measures requests, time and memory, on the lab and the embedded cloud. Arguments go to the benchmark.
# Without any, all benchmarks run. A first argument `image` or `hosts` picks that one, and any other that of the seed.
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
fi
require etcd kube-apiserver helm
if [[ ${benches[1]} == seed && " $* " != *" --no-terraform "* ]]; then
    require tofu
    provide_provider_mirror
fi
cargo bench --locked "${benches[@]}" --no-run
use_lab
ROOTSTOCK_TEST_CLOUD=openstack cargo bench --locked "${benches[@]}" -- "$@"
