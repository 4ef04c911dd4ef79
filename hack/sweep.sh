#!/usr/bin/env bash
# Injects a fault at every crash point, also where Terraform runs. An argument names one scenario.
set -euo pipefail
cd "$(dirname "$0")/.."
source hack/suite.sh

export CHECKPOINT_DISABLE=1 ROOTSTOCK_SWEEP=all
if ! provide tofu || ! provide_provider_mirror; then
    echo "error: the sweep needs tofu and terraform-provider-openstack; see docs/contributing/testing.md." >&2
    exit 1
fi
lighten_terraform
cargo test --locked --lib -- --include-ignored --nocapture "::tests::sweep::${1:-}"
