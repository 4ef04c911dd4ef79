#!/usr/bin/env bash
# Runs every test that needs no real OpenStack. Arguments go to the test binaries.
set -euo pipefail
cd "$(dirname "$0")/.."
source hack/suite.sh

# The tests that bundle the case $CASE with others.
bundles_of_case() {
    local file
    git grep -lE "::$CASE(,|\])" -- tests/it | while read -r file; do
        file=${file#tests/it/} file=${file%.rs} file=${file%/mod}
        echo "${file//\//::}::$(grep -B 99 -m 1 -F 'cases!(' "tests/it/$file"{.rs,/mod.rs} 2>/dev/null |
            sed -n 's/.*async fn \([a-z_]*\)().*/\1/p' | tail -n 1)"
    done
}

# Arguments up to the first option are filters.
require_filters() {
    local filters=()
    while (($#)) && [[ $1 != -* ]]; do
        filters+=("$1")
        shift
    done
    ((${#filters[@]} == 0)) || require_tests "${filters[@]}"
}

if [[ -n ${CASE:-} ]]; then
    bundles=$(bundles_of_case) || {
        echo "error: no bundled case is called '$CASE'." >&2
        exit 1
    }
    # shellcheck disable=SC2086
    set -- $bundles "$@"
fi
export ROOTSTOCK_TEST_CASE=${CASE:-}

require_filters "$@"
trap report_left_out EXIT
provide_test_programs
lighten_api_server
lighten_terraform
# Whatever the caller's shell holds, this run stays on the embedded cloud.
unset ROOTSTOCK_TEST_CLOUD "${!OS_@}"
SKIPS+=(--skip openstack_client:: --skip neighbours::)

# More threads than cores: these tests mostly wait.
RUST_TEST_THREADS=${RUST_TEST_THREADS:-6} cargo test --locked --no-fail-fast -- --include-ignored "${SKIPS[@]}" "$@"
echo "Not part of 'make test': 'openstack_client::' (make test-openstack) and 'neighbours::' (make test-neighbours)."
