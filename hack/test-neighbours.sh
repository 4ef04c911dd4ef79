#!/usr/bin/env bash
# Runs Rootstock beside the real programs that it works with, on the cloud named by OS_*, or else on the lab.
# Arguments name the neighbours: terraform, image, gardener, cluster_api, starlingx, sysinv. Without any, all of them run.
set -euo pipefail
cd "$(dirname "$0")/.."
source hack/suite.sh
source hack/lab.sh

# The oldest provider that we support, that of upstream's Terraformer, and that of Rootstock's earlier image.
provide_terraform() {
    local version package path providers mirrors=()
    package=$(install_package terraform-provider-openstack)
    providers=("$(find "$package" -type f -name 'terraform-provider-openstack_v*')")
    for version in 1.49 1.54; do
        providers+=("$(build_provider "terraform-$version" "$PROVIDER_MODULE")")
    done
    for path in "${providers[@]}"; do
        mirrors+=("$(mirror_provider "$path" "$TOOLS/mirror" && echo "$ROOTSTOCK_TERRAFORM_PLUGIN_DIR")")
    done
    ROOTSTOCK_TEST_EARLIER_MIRRORS=$(IFS=: && echo "${mirrors[*]}")
    export ROOTSTOCK_TEST_EARLIER_MIRRORS
}

provide_image() {
    install_package ca-certificates >/dev/null
}

provide_gardener() {
    go_in gardener build -o "$TOOLS/go/" ./... tool
    go_in gardener build -modfile=v1.50.mod -o "$TOOLS/go/decode-v1.50" ./decode
}

# release_provider LABEL GO_MODULE MODULE FOLDER: builds a provider's manager, and its components as its release does.
release_provider() {
    local label=$1 source version release
    read -r source version < <(go_in "$2" list -m -f '{{.Dir}} {{.Version}}' "$3")
    go_in "$2" build -o "$TOOLS/go/$label" "$3${4:+/$4}"
    release=$ROOTSTOCK_TEST_PROVIDERS/$label/$version
    install -D -m 644 -t "$release" "$source/metadata.yaml"
    ln -s "$TOOLS/go/$label" "$release/manager"
    kubectl kustomize "$source/${4:-}/config/default" >"$release/components.yaml"
}

provide_cluster_api() {
    local module=sigs.k8s.io/cluster-api version
    require kubectl kube-controller-manager
    version=$(go_in cluster-api list -m -f '{{.Version}}' $module)
    # clusterctl refuses to run if it does not know its version.
    go_in cluster-api build -ldflags="-s -X $module/version.gitVersion=$version" -o "$TOOLS/go/" $module/cmd/clusterctl
    go_in capo mod download $module-provider-openstack
    export ROOTSTOCK_TEST_PROVIDERS=$TOOLS/providers
    rm -rf "$ROOTSTOCK_TEST_PROVIDERS"
    release_provider cluster-api cluster-api $module core
    release_provider bootstrap-kubeadm cluster-api $module bootstrap/kubeadm
    release_provider control-plane-kubeadm cluster-api $module controlplane/kubeadm
    release_provider capo-0.14 capo $module-provider-openstack
    provide_magnum
    provide_first_release
    [[ -n ${ROOTSTOCK_TEST_CAPO:-} ]] || { ignore v0_15 ROOTSTOCK_TEST_CAPO && return; }
    mkdir "$ROOTSTOCK_TEST_PROVIDERS/capo-0.15"
    ln -s "$(realpath "$ROOTSTOCK_TEST_CAPO")" "$ROOTSTOCK_TEST_PROVIDERS/capo-0.15/"
}

# From the project's own history, which a shallow clone lacks.
provide_first_release() {
    local commit=2039f75
    git cat-file -e $commit || { leave_out cluster_api::upgrade "commit $commit" && return; }
    export ROOTSTOCK_TEST_FIRST_RELEASE=$TOOLS/rootstock-$commit
    [[ -f $ROOTSTOCK_TEST_FIRST_RELEASE/target/debug/rootstock ]] && return
    git archive --prefix="rootstock-$commit/" $commit | tar -x -C "$TOOLS"
    # Or cargo takes it for a stray member of the workspace around it.
    echo '[workspace]' >>"$ROOTSTOCK_TEST_FIRST_RELEASE/Cargo.toml"
    (cd "$ROOTSTOCK_TEST_FIRST_RELEASE" && cargo build --locked --target-dir target --bin rootstock)
}

provide_magnum() {
    # Magnum's clients ask for more than the embedded cloud has.
    [[ ${ROOTSTOCK_TEST_CLOUD-openstack} == openstack ]] || { ignore cluster_api::magnum ROOTSTOCK_TEST_CLOUD && return; }
    [[ -d $TOOLS/magnum ]] || python3 -m venv "$TOOLS/magnum"
    export ROOTSTOCK_TEST_MAGNUM_PYTHON=$TOOLS/magnum/bin/python
    "$ROOTSTOCK_TEST_MAGNUM_PYTHON" -m pip install --quiet --no-compile --no-deps \
        --requirement tests/neighbours/magnum/requirements.txt
}

provide_starlingx() {
    [[ -n ${ROOTSTOCK_TEST_DEPLOYMENT_MANAGER:-} ]] || ignore neighbours::starlingx ROOTSTOCK_TEST_DEPLOYMENT_MANAGER
}

provide_sysinv() {
    local prefix
    [[ -n ${ROOTSTOCK_TEST_SYSINV:-} ]] || { ignore neighbours::sysinv ROOTSTOCK_TEST_SYSINV && return; }
    prefix=$(install_package python3.9)
    export ROOTSTOCK_TEST_SYSINV_PYTHON=$prefix/bin/python
    "$ROOTSTOCK_TEST_SYSINV_PYTHON" -m pip install --quiet --root-user-action=ignore --no-deps --use-pep517 \
        --requirement tests/neighbours/sysinv/requirements.txt
}

# ignore FILTER VARIABLE: for a program that cannot be installed here, and that VARIABLE does not name.
ignore() {
    SKIPS+=(--skip "$1")
    LEFT_OUT+=("'$1' tests: ignored, since $2 is not set")
}

trap report_left_out EXIT
(($#)) || set -- terraform image gardener cluster_api starlingx sysinv
filters=("${@/#/neighbours::}")
require_tests "${filters[@]}"
require etcd kube-apiserver helm tofu terraform bwrap
provide_provider_mirror
for filter in "$@"; do
    "provide_${filter%%::*}"
done
export PATH=$TOOLS/go:$PATH CHECKPOINT_DISABLE=1
lighten_api_server
# An empty ROOTSTOCK_TEST_CLOUD means the embedded cloud, which is quicker while you work on a test.
export ROOTSTOCK_TEST_CLOUD=${ROOTSTOCK_TEST_CLOUD-openstack}
export RUST_TEST_THREADS=${RUST_TEST_THREADS:-2}

tests=(cargo test --locked --no-fail-fast --tests -- --include-ignored ${SKIPS[@]+"${SKIPS[@]}"} "${filters[@]}")
if [[ $ROOTSTOCK_TEST_CLOUD == openstack && -n ${OS_AUTH_URL:-} ]]; then
    "${tests[@]}"
elif [[ $ROOTSTOCK_TEST_CLOUD == openstack ]]; then
    "$LAB" install
    with_lab_on_loopback_only "${tests[@]}"
elif [[ $* == terraform ]]; then
    # Nothing of this listens beyond loopback.
    "${tests[@]}"
else
    on_loopback_only "${tests[@]}"
fi
