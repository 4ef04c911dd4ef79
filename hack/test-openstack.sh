#!/usr/bin/env bash
# Runs the cloud tests on real OpenStack: the cloud named by OS_*, or else the lab.
# A first argument --sample leaves the dearer ones out. Other arguments replace the default filters.
set -euo pipefail
cd "$(dirname "$0")/.."
source hack/suite.sh
source hack/lab.sh

BEYOND_THE_SAMPLE=(
    # Each differs little from a layout that stays, or from the rich shoot of cloud::switches.
    cloud::layouts::{given_router,given_network,snat_on,floating_subnet_by_glob,floating_subnet_from_the_profile}::
    cloud::layouts::{name_servers_and_the_old_spelling,dual_stack_by_ranges,share_network,no_ssh_key}::
    # These stay on flow.
    cloud::layouts::{snat_off,floating_subnet_by_negated_expression,subnet_pool}::with_terraform
    # They differ from base64_with_terraform in the state, not in what the cloud is asked.
    cloud::old_states::{plain_text_of_release_0_12,version_3_and_no_encoding}_with_terraform
    # The dearest test. A cluster from our own template stays.
    provider::seed::on_any_cloud::clusters_from_the_stock_templates
    # It builds seven shoots, and removes them with the requests of any deletion.
    seed::orphans_on_any_cloud::
)
unsampled=()
TARGETS="--test it"

take_sample() {
    local filter
    unsampled=("${BEYOND_THE_SAMPLE[@]}")
    require_tests "${unsampled[@]}"
    for filter in "${unsampled[@]}"; do
        SKIPS+=(--skip "$filter")
    done
}

report_sample() {
    ((${#unsampled[@]})) || return 0
    echo "This was a sample. 'make test-openstack' also runs these, as 'make test' does on the embedded cloud:"
    printf '  %s\n' "${unsampled[@]}"
}

finish() {
    stop_own_lab
    report_sample
    report_left_out
}

use_lab_and_its_client() {
    use_lab
    client=$(cd tests/lab && python3 -c 'import runpy; print(runpy.run_path("openstack-lab")["VENV"])')/bin/openstack
}

use_given_cloud() {
    echo "testing on $OS_AUTH_URL" >&2
    client=$(command -v openstack) || client=
}

trap finish EXIT
if [[ ${1:-} == --sample ]]; then
    shift
    take_sample
fi
(($#)) || set -- cloud:: openstack_client::
provide_test_programs
lighten_api_server
require_tests "$@"
if [[ -n ${OS_AUTH_URL:-} ]]; then use_given_cloud; else use_lab_and_its_client; fi

export ROOTSTOCK_TEST_CLOUD=openstack
export ROOTSTOCK_TEST_OPENSTACK_CLIENT=${ROOTSTOCK_TEST_OPENSTACK_CLIENT:-$client}
[[ -n $ROOTSTOCK_TEST_OPENSTACK_CLIENT ]] || leave_out openstack_client:: "openstack (python-openstackclient)"

# The lab's Neutron has four threads. The odd expansion lets Bash 3 take an empty array.
RUST_TEST_THREADS=${RUST_TEST_THREADS:-4} \
    cargo test --locked --test it -- --include-ignored ${SKIPS[@]+"${SKIPS[@]}"} "$@"
