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
    needs with_terraform tofu terraform
    provide_provider_mirror || leave_out with_terraform terraform-provider-openstack
}

# Call it last, where it is not scrolled away.
report_left_out() {
    ((${#LEFT_OUT[@]})) || return 0
    {
        echo
        echo "!!!!!!!!!!!!!!!!!!!!!!!!!!!! SOME TESTS WERE NOT RUN !!!!!!!!!!!!!!!!!!!!!!!!!!!!"
        printf '!!  %s\n' "${LEFT_OUT[@]}"
        echo "!!  docs/testing.md says where these programs come from; micromamba, mamba or"
        echo "!!  conda on PATH lets make install them."
        echo "!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!!"
    } >&2
}
