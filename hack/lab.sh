# shellcheck shell=bash
# Starts and stops the OpenStack lab. Source it in the project's root.

LAB=tests/lab/openstack-lab
started_lab=false

# Exports the lab's OS_* variables, starting it if it is not running.
use_lab() {
    local exports
    "$LAB" install
    if ! "$LAB" status >/dev/null 2>&1; then
        started_lab=true
        "$LAB" up
    fi
    exports=$("$LAB" env)
    # What is left of another cloud's settings, such as OS_CLOUD, would win over the lab's.
    unset "${!OS_@}"
    eval "$exports"
}

# A lab that was running before is left so.
stop_own_lab() {
    if $started_lab; then "$LAB" down; fi
}

# with_lab COMMAND...
with_lab() (
    trap stop_own_lab EXIT
    use_lab
    "$@"
)

# Gives a command a network of its own, because the webhooks of Go's controllers listen on every interface that there is.
on_loopback_only() {
    bwrap --dev-bind / / --unshare-net "$@"
}

# A lab that is up already cannot be reached from such a network.
with_lab_on_loopback_only() {
    if "$LAB" status >/dev/null 2>&1; then
        with_lab "$@"
    else
        on_loopback_only bash -ec 'source hack/lab.sh; with_lab "$@"' bash "$@"
    fi
}
