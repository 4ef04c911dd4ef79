# shellcheck shell=bash
# Decides which tests can run on this machine, and reports the rest. Source it in the project's root.

source hack/tools.sh
source hack/lighten.sh

SKIPS=()    # arguments for the test binaries
LEFT_OUT=() # the same, for people

# leave_out FILTER WHAT: skips the tests whose path contains FILTER, for want of WHAT.
leave_out() {
    if [[ ${CI:-} == true ]]; then
        echo "error: the '$1' tests need $2, and under CI=true none may be left out." >&2
        exit 1
    fi
    SKIPS+=(--skip "$1")
    LEFT_OUT+=("'$1' tests: no $2")
}

# needs FILTER PROGRAM...: provides the programs, or leaves the tests out.
needs() {
    local filter=$1 program missing=
    shift
    for program; do
        provide "$program" || missing+="${missing:+, }$program"
    done
    [[ -z $missing ]] || leave_out "$filter" "$missing"
}

provide_test_programs() {
    export CHECKPOINT_DISABLE=1 # or Terraform asks the internet for its newest version
    # Tests of the library follow the shell's proxy, and must stay on loopback.
    export NO_PROXY=127.0.0.1${NO_PROXY:+,$NO_PROXY}${no_proxy:+,$no_proxy}
    needs chart:: helm
    needs seed:: etcd kube-apiserver helm
    needs with_prometheus prometheus
    needs with_terraform tofu terraform
    provide_provider_mirror || leave_out with_terraform terraform-provider-openstack
    [[ -n ${UPSTREAM_DIR:-} ]] || leave_out with_upstream_dir UPSTREAM_DIR
}

# require_tests FILTER...: a filter that matches nothing would pass without a word.
# $TARGETS narrows the test binaries that are asked.
require_tests() {
    local listed filter
    # shellcheck disable=SC2086
    listed=$(cargo test --locked ${TARGETS:-} -- --list)
    for filter; do
        [[ $listed == *"$filter"* ]] && continue
        echo "error: no test matches '$filter'." >&2
        exit 1
    done
}

# Call it last, where it is not scrolled away.
report_left_out() {
    ((${#LEFT_OUT[@]})) || return 0
    {
        echo
        echo "!!!!!!!!!!!!!!!!!!!!!!!!!!!! SOME TESTS WERE NOT RUN !!!!!!!!!!!!!!!!!!!!!!!!!!!!"
        printf '!!  %s\n' "${LEFT_OUT[@]}"
        echo "!!  docs/contributing/testing.md says where these come from; micromamba, mamba or conda"
        echo "!!  on PATH lets make install the programs."
        echo "!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!"
    } >&2
}
