#!/usr/bin/env bash
# Runs every test that needs no real OpenStack. Arguments go to the test binaries.
set -euo pipefail
cd "$(dirname "$0")/.."
source hack/suite.sh

trap report_left_out EXIT
provide_test_programs
lighten_api_server
lighten_terraform
# Whatever the caller's shell holds, this run stays on the embedded cloud.
unset ROOTSTOCK_TEST_CLOUD "${!OS_@}"
SKIPS+=(--skip openstack_client::)

# More threads than cores: these tests mostly wait.
RUST_TEST_THREADS=${RUST_TEST_THREADS:-6} cargo test --locked -- --include-ignored "${SKIPS[@]}" "$@"
echo "The 'openstack_client::' tests are not part of 'make test': 'make test-openstack' runs them."
